"""list."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from nlsh.messages import human_size, t
from nlsh.plan.entry import Entry
from nlsh.plan.paths import printable
from nlsh.plan.summary import count_of
from nlsh.tools.base import Answer, Workspace, file_tool
from nlsh.tools.filters import size_reader
from nlsh.tools.select import is_filtered, outermost, select
from nlsh.tools.selection import Selection


@dataclass(kw_only=True, eq=False, repr=False)
class ListArgs(Selection):
    show: Literal["names", "count", "total_size", "usage", "tree"] = "names"
    """usage: what takes up space."""


@file_tool("list", read_only=True)
def list_entries(args: ListArgs, workspace: Workspace) -> Answer:
    """List, find, count or measure files and folders."""
    if args.show == "total_size":
        return _total_size(args, workspace)
    if args.show == "usage":
        return _usage(args, workspace)
    if args.show == "tree":
        args = replace(args, recursive=True)
    entries = select(args, workspace, changing=False, open_folders=True)
    if args.show == "count":
        return Answer(str(len(entries)), entries, _summary(entries))
    if args.show == "tree" and entries:
        return Answer(_tree(entries, workspace), entries, _summary(entries))
    return listing(entries)


def listing(entries: list[Entry]) -> Answer:
    return Answer(entries=entries, message=_summary(entries), style="listing")


def _summary(entries: list[Entry]) -> str:
    return t("{sentence}.", sentence=count_of(entries)) if entries else t("Nothing matches.")


def _total_size(args: ListArgs, workspace: Workspace) -> Answer:
    is_whole = not (is_filtered(args) or args.min_depth or args.max_depth)
    if is_whole and not (args.paths or args.previous):
        args = replace(args, paths=["."])
    entries = select(args, workspace, changing=False, open_folders=not is_whole)
    total = sum(map(size_reader(workspace), outermost(entries)))
    text = t("{size} ({count} bytes)", size=human_size(total), count=total)
    return Answer(text, entries, _summary(entries))


def _usage(args: ListArgs, workspace: Workspace) -> Answer:
    # Several named folders are to be compared; a single one is to be looked into.
    size = size_reader(workspace)
    unranked = replace(args, sort=None, skip=0, limit=None)
    entries = select(unranked, workspace, changing=False, open_folders=len(args.paths) < 2)
    entries.sort(key=size, reverse=args.sort != "smallest")
    entries = entries[args.skip :][: args.limit]
    if not entries:
        return listing([])
    sizes = list(map(size, entries))
    lines = [
        f"{human_size(bytes_)}\t{printable(workspace.shown(entry.path))}"
        for entry, bytes_ in zip(entries, sizes, strict=True)
    ]
    message = t("{size} in all.", size=human_size(sum(map(size, outermost(entries)))))
    return Answer("\n".join(lines), entries, message, "usage", sizes)


def _tree(entries: list[Entry], workspace: Workspace) -> str:
    """Folders on the way to an entry are drawn even if they were not selected."""
    branches: dict[str, dict[str, bool]] = defaultdict(dict)  # folder: {name: is a folder}
    for entry in entries:
        path, is_folder = workspace.shown(entry.path), entry.type == "folder"
        while path:
            path, _, name = path.rpartition("/")
            if name in branches[path]:
                break
            branches[path][name], is_folder = is_folder, True
    lines = ["."]

    def draw(folder: str, indent: str) -> None:
        branch = branches.get(folder, {})
        for number, (name, is_folder) in enumerate(branch.items(), 1):
            fork, stem = ("└── ", "    ") if number == len(branch) else ("├── ", "│   ")
            lines.append(indent + fork + printable(name) + "/" * is_folder)
            if is_folder:
                draw(f"{folder}/{name}" if folder else name, indent + stem)

    draw("", "")
    return "\n".join(lines)
