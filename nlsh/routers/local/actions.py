"""For each action, the tool and the arguments beyond its selection."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nlsh.messages import t
from nlsh.plan.paths import split_extension
from nlsh.routers.local import lexicon, numbers
from nlsh.routers.local.conditions import Arguments
from nlsh.routers.local.reading import Clause, Span, not_understood
from nlsh.routers.local.subjects import joined
from nlsh.tools import names
from nlsh.tools.base import Call, Workspace
from nlsh.tools.patterns import is_glob
from nlsh.tools.select import select
from nlsh.tools.selection import Selection

_FOLDER_WORD = (
    "(?:folder|director|dir\\b|文件夹|资料夹|目录|carpeta|dossier|ordner|pasta|フォルダ|폴더)"
)
_FOLDER_BEFORE = re.compile(rf"{_FOLDER_WORD}\w*(?: called| named)?\W{{1,2}}$")
_FOLDER_AFTER = re.compile(rf"\W{{0,2}}(?:的|这个)?{_FOLDER_WORD}")
_MODES = {"executable": "+x", "readonly": "a-w", "writable": "u+w", "private": "go-rwx"}
_OPPOSITE_MODES = {"executable": "a-x", "readonly": "u+w", "writable": "a-w"}
_MEASURES = {
    "lines": "line|row|zeile|l[ií]n|lign|行|줄|-l",
    "characters": "char|字符|字元|文字|글자|-[cm]",
}


class Lacking(Exception):
    """A clause needs one more span, in this role."""

    def __init__(self, role: str, question: str) -> None:
        self.role, self.question = role, question


@dataclass
class Job:
    clause: Clause
    selections: list[Arguments]
    workspace: Workspace

    def calls(self, tool: str, **arguments: object) -> list[Call]:
        return [call(tool, **selection, **arguments) for selection in self.selections]

    def need(self, role: str, question: str) -> Span:
        if span := self.clause.one(role):
            return span
        raise Lacking(role, question)

    @property
    def if_exists(self) -> str | None:
        clause = self.clause
        if clause.all("keepboth"):
            return "keep_both"
        if clause.all("overwrite", negated=True):
            return "skip"
        return "replace" if clause.all("overwrite") else None

    def destinations(self) -> list[str]:
        return list(dict.fromkeys(map(self._place, self.clause.all("to"))))

    def destination(self) -> str | None:
        places = self.destinations()
        if len(places) == 2 and not joined(self.clause, *self.clause.all("to")[:2]):
            # "The 2024 folder in docs", in either order.
            view, here = self.workspace.view, self.workspace.folder
            outer = [place for place in places if view.entry(view.resolve(here, place))]
            if len(outer) == 1:
                return os.path.join(outer[0], next(p for p in places if p != outer[0]))
        if len(places) > 1:
            raise not_understood(self.clause.all("to")[-1])
        return places[0] if places else None

    def _place(self, span: Span) -> str:
        workspace, request = self.workspace, self.clause.request
        match span.variety:
            case "here":
                return "."
            case "top":
                return workspace.shown(workspace.view.sandbox.root)
            case "up":
                levels = self.clause.one("limit", "depth")
                steps = (
                    numbers.count(levels) if levels else numbers.amount(numbers.plain(span.folded))
                )
                return os.path.normpath(
                    os.path.join(self._source_folder(), *[".."] * int(min(steps or 1, 99)))
                )
        is_folder = _FOLDER_BEFORE.search(request, 0, span.start) or _FOLDER_AFTER.match(
            request, span.end
        )
        name = lexicon.name(span)
        view = workspace.view
        if view.entry(view.resolve(workspace.folder, span.text)):
            return span.text
        return name.rstrip("/") + "/" if is_folder else name

    def _source_folder(self) -> str:
        selection = self.selections[0] if self.selections else {}
        previous = self.workspace.previous if selection.get("previous") else None
        first = self.workspace.shown(previous[0]) if previous else selection.get("paths", [""])[0]
        return os.path.join(selection.get("folder", ""), os.path.dirname(first))

    def only_path(self) -> str | None:
        """The one file that the clause names, if that is all that it selects."""
        (selection, *others), previous = self.selections, self.workspace.previous
        paths = selection.get("paths", [])
        if selection == {"previous": True} and previous and len(previous) == 1:
            return self.workspace.shown(previous[0])
        if others or len(paths) != 1 or is_glob(paths[0]):
            return None
        return str(os.path.join(selection.get("folder", ""), paths[0]))


def call(tool: str, **arguments: object) -> Call:
    return Call(tool, {name: value for name, value in arguments.items() if value is not None})


def _listing(show: str | None) -> Callable[[Job], list[Call]]:
    def build(job: Job) -> list[Call]:
        if show == "count":
            _gather(job)
        for selection in job.selections:
            if selection.get("sort") in ("largest", "smallest") and show == "usage":
                selection.pop("type", None)
        return job.calls("list", show=show)

    return build


def _gather(job: Job) -> None:
    """Several selections become one, for a tool that must see all the files at once."""
    if len(job.selections) > 1:
        workspace = job.workspace
        found = [select(Selection(**s), workspace, changing=True) for s in job.selections]
        paths = [workspace.shown(entry.path) for entries in found for entry in entries]
        job.selections = [{"paths": paths}] if paths else job.selections[:1]


def _read(job: Job) -> list[Call]:
    clause = job.clause
    arguments: Arguments = {}
    for span in clause.all("head", "tail"):
        text = numbers.plain(span.folded)
        is_one = (
            re.search(r"\bline\b|^(?:first|last|final|primera|erste|derni)", text)
            and "few" not in text
        )
        is_one = is_one and not re.match(r"\w+ (?:lines|bit|part)", clause.request[span.start :])
        arguments[span.role] = int(numbers.amount(text) or (1 if is_one else 10))
    measures = [
        next((name for name, words in _MEASURES.items() if re.search(words, span.folded)), "words")
        for span in clause.all("measure")
    ]
    return [
        c
        for measure in dict.fromkeys(measures or [None])
        for c in job.calls("read", **arguments, measure=measure)
    ]


def _search(job: Job) -> list[Call]:
    pattern = job.clause.one("regex") or job.need("text", t("What text should I look for?"))
    return job.calls("search", text=pattern.text, regex=pattern.role == "regex" or None)


def _transfer(job: Job) -> list[Call]:
    clause, tool = job.clause, job.clause.action
    new_name = clause.one("as")
    if new_name and tool == "move" and not clause.all("to"):
        return _rename(job)
    if new_name:
        destinations = [_new_path(job, new_name)]
    elif (
        tool == "copy"
        and len(spans := clause.all("to")) > 1
        and (len(spans) > 2 or joined(clause, *spans))
    ):
        destinations = job.destinations()
    elif destination := job.destination():
        destinations = [destination]
    else:
        raise Lacking("to", t("Where to?"))
    return [
        transfer
        for destination in destinations
        for transfer in job.calls(tool, destination=destination, if_exists=job.if_exists)
    ]


def _new_path(job: Job, span: Span) -> str:
    """Where a copy "called X" goes: beside the original, and with its extension."""
    name, folder, source = lexicon.name(span), job.destination(), job.only_path()
    if source:
        entry = names.existing(job.workspace, source)
        if entry.type == "file" and not split_extension(name)[1] and not name.startswith("."):
            name += split_extension(entry.name)[1]
        if folder is None and "/" not in name:
            folder = job.workspace.shown(entry.parent)
    return os.path.normpath(os.path.join(folder or "", name))


def _rename(job: Job) -> list[Call]:
    clause = job.clause
    arguments = dict(_rename_rules(job))
    new_names = [lexicon.name(span) for span in clause.all("as") or clause.all("to")]
    if clause.all("numbered"):
        arguments["numbered"] = new_names[0] if new_names else ""
    elif new_names and re.fullmatch(r"\*?\.\w+", new_names[0]) and not job.only_path():
        arguments["extension"] = new_names[0].lstrip("*.")
    elif new_names:
        if arguments or any(map(is_glob, new_names)):
            raise not_understood(clause.all("as", "to")[0])
        if clause.all("as") and clause.all("to"):
            return job.calls(
                "move", destination=_new_path(job, clause.all("as")[0]), if_exists=job.if_exists
            )
        arguments["new_names"] = new_names
    if not arguments:
        raise Lacking("as", t("What should the new name be?"))
    return job.calls("rename", **arguments, if_exists=job.if_exists)


def _rename_rules(job: Job) -> Iterator[tuple[str, object]]:
    clause = job.clause
    old, new = clause.one("old", "drop"), clause.one("new")
    if old and old.role == "old" and not new:
        raise Lacking("new", t("Replace it with what?"))
    replacement = lexicon.characters(new) if new else ""
    if old:
        characters = lexicon.character_set(old)
        yield from {"find": characters or lexicon.characters(old), "replace": replacement}.items()
        if characters:
            yield "regex", True
    elif new:
        yield from _changed_part(job, new, replacement)
    for role in ("prefix", "suffix"):
        if span := clause.one(role):
            yield role, lexicon.characters(span)
    if span := clause.one("newext"):
        yield "extension", lexicon.extensions(span, exactly=True)[0]
    if span := clause.one("case"):
        yield "case", span.variety
    if clause.all("dated"):
        yield "dated", True


def _changed_part(job: Job, new: Span, replacement: str) -> Iterator[tuple[str, object]]:
    """ "Files ending in X, so that they end in Y": what selects them is what is replaced."""
    selection = job.selections[0]
    anchors = {"name_ends": "{}$", "name_starts": "^{}", "name_contains": "{}"}
    parts = [(anchor, text) for key, anchor in anchors.items() for text in selection.get(key, ())]
    parts += [(anchors["name_ends"], p[1:]) for p in selection.get("paths", ()) if p[0] == "*"]
    if not parts and "extensions" in selection:
        yield "extension", replacement.lstrip("*.")
        return
    if len(parts) != 1 or is_glob(parts[0][1]):
        raise not_understood(new)
    anchor, text = parts[0]
    if anchor == "{}$" and "." not in text:
        anchor = r"{}(?=(?:\.\w+)?$)"
    yield "find", anchor.format(re.escape(text))
    yield from {"replace": replacement.lstrip("*").replace("\\", "\\\\"), "regex": True}.items()


def _new_names(job: Job, question: str) -> list[str]:
    clause = job.clause
    spans = clause.all("name", "as", "topic") or ([] if clause.all("in") else clause.all("to"))
    if not spans:
        raise Lacking("name", question)
    parents = [lexicon.name(span) for span in clause.all("in")]
    parents = parents or ([] if spans[0].family == "to" else job.destinations())
    found = [lexicon.name(span) for span in spans]
    if clause.action == "create" and len(formats := clause.all("ext", "kind")) == 1:
        extensions = (
            lexicon.extensions(formats[0])
            if formats[0].role == "ext"
            else lexicon.KIND_EXTENSIONS.get(formats[0].variety)
        )
        found = [
            f"{name}.{extensions[0]}" if extensions and "." not in name else name for name in found
        ]
    return [os.path.join(parent, name) for parent in parents or [""] for name in found]


def _mkdir(job: Job) -> list[Call]:
    return [call("mkdir", paths=_new_names(job, t("What should the folder be called?")))]


def _text(job: Job) -> str:
    return "\n".join(span.text for span in job.clause.all("text"))


def _create(job: Job) -> list[Call]:
    paths = _new_names(job, t("What should the file be called?"))
    return [call("write", paths=paths, text=_text(job) or None, if_exists=job.if_exists)]


def _append(job: Job) -> list[Call]:
    if not _text(job):
        raise Lacking("text", t("What text should I add?"))
    return job.calls("write", mode="append", text=_text(job))


def _edit(job: Job) -> list[Call]:
    drop = job.clause.one("drop")
    old = drop or job.need("old", t("What text should I replace?"))
    new = "" if drop else lexicon.characters(job.need("new", t("Replace it with what?")))
    return job.calls("write", mode="replace", find=lexicon.characters(old), text=new)


def _link(job: Job) -> list[Call]:
    name, folder = job.clause.one("as"), job.destination()
    if (path := job.only_path()) is None:
        raise Lacking("name", t("Which file?"))
    if not (name or folder):
        raise Lacking("as", t("What should the link be called?"))
    destination = os.path.join(folder or "", lexicon.name(name) if name else "").rstrip("/")
    hard = bool(re.search(r"\bhard|硬", job.clause.request)) or None
    return [call("link", path=path, destination=destination, hard=hard, if_exists=job.if_exists)]


def _chmod(job: Job) -> list[Call]:
    clause = job.clause
    modes = [_MODES.get(span.variety, span.folded) for span in clause.all("mode")]
    for span in clause.all("mode", negated=True):
        if span.variety not in _OPPOSITE_MODES:
            raise not_understood(span)
        modes.append(_OPPOSITE_MODES[span.variety])
    if not modes:
        raise Lacking("mode", t("Which mode (such as 644 or +x)?"))
    return job.calls("chmod", mode=",".join(dict.fromkeys(modes)))


def _organize(job: Job) -> list[Call]:
    ways = {span.variety for span in job.clause.all("by")}
    if job.clause.action == "flatten":
        ways = {"flatten"}
    elif not ways:
        raise Lacking("by", t("By kind, extension, year or month?"))
    if ways == {"kind", "extension"}:  # "by type, one folder for each extension"
        ways = {"extension"}
    if len(ways) > 1 and ways != {"year", "month"}:
        raise not_understood(job.clause.all("by")[-1])
    for selection in job.selections:
        if selection.get("type") == "any":
            del selection["type"]
    return job.calls(
        "organize", by=min(ways), destination=job.destination(), if_exists=job.if_exists
    )


def _archive(job: Job) -> list[Call]:
    _gather(job)
    clause = job.clause
    name, folder, selection = clause.one("as"), job.destination(), job.selections[0]
    if (
        selection.keys() == {"folder", "type"}
        and selection["type"] == "any"
        and not clause.all("everything")
    ):
        job.selections = [{"paths": [selection["folder"]]}]
    destination = os.path.join(folder or "", lexicon.name(name)) if name else folder
    formats = {span.variety for span in clause.all("format")}
    format = "tar.gz" if "tgz" in formats or len(formats) > 1 else next(iter(formats), None)
    if destination and re.search(r"(?i)\.(?:zip|tar|tgz|gz)$", destination):
        format = None
    return job.calls("archive", destination=destination, format=format, if_exists=job.if_exists)


def _extract(job: Job) -> list[Call]:
    name = job.clause.one("as")
    destination = job.destination() or (name and lexicon.name(name))
    return job.calls("extract", destination=destination, if_exists=job.if_exists)


def _cd(job: Job) -> list[Call]:
    place = job.destination() or next((lexicon.name(s) for s in job.clause.all("name", "in")), None)
    if place is None:
        raise Lacking("to", t("Where to?"))
    parents = [lexicon.name(span) for span in job.clause.all("in") if job.clause.all("to")]
    return [call("cd", path=os.path.join(*parents, place))]


def _once(tool: str) -> Callable[[Job], list[Call]]:
    def build(job: Job) -> list[Call]:
        # Which plan "undo the last three" means is not for guessing.
        for span in job.clause.all("limit"):
            if numbers.count(span) != 1:
                raise not_understood(span)
        return [call(tool)]

    return build


def _history(job: Job) -> list[Call]:
    limit = job.clause.one("limit")
    return [call("history", limit=limit and numbers.count(limit))]


def _restore(job: Job) -> list[Call]:
    clause = job.clause
    paths = [lexicon.name(span) for span in clause.all("name")]
    paths += [
        f"*.{extension}" for span in clause.all("ext") for extension in lexicon.extensions(span)
    ]
    if not paths and clause.all("it"):
        return [call("undo")]
    if not paths and not clause.all("all", "everything"):
        raise Lacking("name", t("Which file?"))
    return [call("trash", action="restore", paths=paths or ["*"])]


Builder = Callable[[Job], list[Call]]
_PICKING = ("to", "as", "overwrite", "keepboth")
_RENAMING = ("old", "new", "drop", "prefix", "suffix", "newext", "case", "numbered", "dated")

# Each action's builder, and the roles that it reads itself. Any other role picks files.
WITH_FILES: dict[str, tuple[Builder, tuple[str, ...]]] = {
    "list": (_listing(None), ()),
    "find": (_listing(None), ()),
    "count": (_listing("count"), ()),
    "size": (_listing("total_size"), ()),
    "usage": (_listing("usage"), ()),
    "tree": (_listing("tree"), ()),
    "read": (_read, ("head", "tail", "measure")),
    "search": (_search, ("text", "regex")),
    "move": (_transfer, _PICKING),
    "copy": (_transfer, _PICKING),
    "delete": (lambda job: job.calls("delete"), ()),
    "rename": (_rename, (*_PICKING, *_RENAMING)),
    "append": (_append, ("text",)),
    "edit": (_edit, ("old", "new", "drop")),
    "link": (_link, _PICKING),
    "chmod": (_chmod, ("mode",)),
    "organize": (_organize, ("by", "to", "overwrite", "keepboth")),
    "flatten": (_organize, ("to", "deep", "overwrite", "keepboth")),
    "duplicates": (lambda job: job.calls("duplicates"), ()),
    "dedupe": (lambda job: job.calls("duplicates", delete=True), ()),
    "archive": (_archive, (*_PICKING, "format")),
    "extract": (_extract, (*_PICKING, "format")),
}
WITHOUT_FILES: dict[str, tuple[Builder, tuple[str, ...]]] = {
    "mkdir": (
        _mkdir,
        ("name", "as", "topic", "in", "to", "empty", "hidden", "deep", "limit", "overwrite"),
    ),
    "create": (
        _create,
        ("name", "in", "text", "empty", "hidden", "ext", "kind", "limit", *_PICKING),
    ),
    "cd": (_cd, ("to", "name", "in", "limit", "depth")),
    "pwd": (lambda _: [call("cd", path=".")], ()),
    "undo": (_once("undo"), ("limit", "single")),
    "redo": (_once("redo"), ("limit", "single")),
    "history": (_history, ("limit", "single", "sort", "during")),
    "trash": (lambda _: [call("trash")], ()),
    "restore": (_restore, ("name", "ext")),
    "purge": (lambda _: [call("trash", action="empty")], ()),
}
