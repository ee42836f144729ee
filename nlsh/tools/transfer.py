"""move and copy."""

from dataclasses import dataclass

from nlsh.disk.sandbox import is_within
from nlsh.disk.steps import Copy, IfExists, Move, Step
from nlsh.errors import Unclear
from nlsh.messages import t
from nlsh.plan.entry import Entry
from nlsh.plan.paths import split_extension
from nlsh.plan.view import join
from nlsh.tools import names
from nlsh.tools.base import Workspace, file_tool
from nlsh.tools.patterns import is_glob
from nlsh.tools.select import select_whole
from nlsh.tools.selection import Selection


@dataclass(kw_only=True, eq=False, repr=False)
class TransferArgs(Selection):
    destination: str
    """Folder, or one file's new path."""
    if_exists: IfExists = "ask"
    """For a taken name; replace only if the user says so."""


@file_tool("move")
def move(args: TransferArgs, workspace: Workspace) -> list[Step]:
    """Move files or folders."""
    return [Move(*route, args.if_exists, merge=True) for route in _routes(args, workspace)]


@file_tool("copy")
def copy(args: TransferArgs, workspace: Workspace) -> list[Step]:
    """Copy files or folders."""
    return [Copy(*route, args.if_exists, merge=True) for route in _routes(args, workspace)]


def _routes(args: TransferArgs, workspace: Workspace) -> list[tuple[str, str]]:
    if not args.destination:
        raise Unclear(t("Where to?"), hint=t("Name a folder."))
    view = workspace.view
    path = names.locate(workspace, args.destination, folders_only=True, partial=False)
    sources = select_whole(args, workspace)
    occupant = view.entry(path)
    if occupant and (target := view.followed(occupant)) and target.type == "folder":
        path = target.path
    elif _is_new_name(args, sources, workspace):
        return [(sources[0].path, path)]
    elif workspace.exact and sources:
        raise Unclear(t("“{name}” is not a folder.", name=args.destination))
    if not _all_named(args):
        # "Move everything to archive" does not mean archive, nor what is already in it.
        gathering = not is_within(workspace.folder, path) and not args.folder
        sources = [
            entry
            for entry in sources
            if path not in (entry.path, entry.parent)
            and not (gathering and is_within(entry.path, path))
        ]
    return [(entry.path, join(path, entry.name)) for entry in sources]


def _all_named(args: TransferArgs) -> bool:
    return bool(args.paths) and not args.recursive and not any(map(is_glob, args.paths))


def _is_new_name(args: TransferArgs, sources: list[Entry], workspace: Workspace) -> bool:
    """Whether a destination that is not a folder is the one source's new name."""
    if len(sources) != 1:
        return False
    is_folder = sources[0].type == "folder"
    if workspace.exact:
        return is_folder or not args.destination.endswith("/")
    if args.destination.endswith("/"):
        return False
    name = args.destination.rpartition("/")[2]
    looks_like_a_file = split_extension(name)[1] or (
        name.startswith(".") and sources[0].name[0] == "."
    )
    return bool(looks_like_a_file) or (is_folder and (_all_named(args) or args.previous))
