"""Finds the entries that a selection means."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import attrgetter

from nlsh.errors import Refused, Unclear
from nlsh.messages import t
from nlsh.plan.entry import Entry
from nlsh.tools import names
from nlsh.tools.base import Workspace
from nlsh.tools.exclusions import Exclusions
from nlsh.tools.filters import entry_tests, name_conditions, only_about_files, size_reader
from nlsh.tools.patterns import any_glob, is_glob, regex_time_limit
from nlsh.tools.selection import Selection

_SCOPE = ("paths", "previous", "folder", "recursive", "min_depth", "max_depth", "hidden", "sort")
_FILTERS = tuple(item.name for item in fields(Selection) if item.name not in _SCOPE)


def select(
    selection: Selection, workspace: Workspace, *, changing: bool, open_folders: bool = False
) -> list[Entry]:
    """The selected entries, in order.

    When `changing`, filters alone select only files, and nothing is passed over quietly: an
    unreadable folder or an exclusion that matches nothing is an error. With `open_folders`, a named
    folder stands for what is in it.
    """
    with regex_time_limit():
        return _Search(selection, workspace, changing, open_folders).run()


def select_whole(selection: Selection, workspace: Workspace) -> list[Entry]:
    """For tools that take a folder with all that is in it, and must be told what to take."""
    if not (selection.paths or selection.previous or selection.folder or is_filtered(selection)):
        raise Unclear(t("Which files?"), hint=t("Name them, or say “all files”."))
    entries = select(selection, workspace, changing=True)
    folders = {entry.path for entry in entries if entry.type == "folder"}
    return (
        [entry for entry in entries if not _is_below(entry.parent, folders)] if folders else entries
    )


def is_filtered(selection: Selection) -> bool:
    return selection.empty is not None or any(getattr(selection, name) for name in _FILTERS)


def _is_below(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


class _Search:
    def __init__(
        self, selection: Selection, workspace: Workspace, changing: bool, open_folders: bool
    ) -> None:
        _check_numbers(selection)
        self.selection, self.workspace, self.view = selection, workspace, workspace.view
        self.changing, self.open_folders = changing, open_folders
        self.base = workspace.folder
        if selection.folder:
            self.base = names.existing_folder(workspace, selection.folder)
        self.deep = (
            selection.recursive or max(selection.min_depth or 1, selection.max_depth or 1) > 1
        )
        self.conditions = name_conditions(selection, exact=workspace.exact)
        self.tests = list(entry_tests(selection, workspace))
        self.exclusions = Exclusions(selection.exclude, self.base, workspace)
        self.type = selection.type
        if self.type is None and (
            only_about_files(selection)
            or (selection.sort in ("largest", "smallest") and selection.limit)
            or (changing and not (selection.paths or selection.previous or selection.named))
        ):
            self.type = "file"

    def run(self) -> list[Entry]:
        selection = self.selection
        entries: Iterable[Entry] = self._candidates()
        if self.type not in (None, "any"):
            entries = (entry for entry in entries if entry.type == self.type)
        for test in self.tests:
            entries = filter(test, entries)
        if len(selection.paths) > 1:
            entries = {entry.path: entry for entry in entries}.values()
        found = self.exclusions.apply(list(entries), changing=self.changing, deep=self.deep)
        self._sort(found)
        end = None if selection.limit is None else selection.skip + selection.limit
        return found[selection.skip : end] if selection.skip or end is not None else found

    def _candidates(self) -> Iterator[Entry]:
        selection = self.selection
        if selection.previous:
            yield from self._pass_names(self._previous())
        for typed in selection.paths:
            yield from self._from_path(typed)
        if not (selection.paths or selection.previous):
            yield from self._inside(self.base)

    def _previous(self) -> list[Entry]:
        if self.workspace.previous is None:
            raise Unclear(t("There is no earlier result to refer to."), hint=t("Name the files."))
        exact = self.view.resolve
        found = [self.view.entry(exact("/", path)) for path in self.workspace.previous]
        if not all(found):
            gone = self.workspace.shown(self.workspace.previous[found.index(None)])
            raise names.NotFound(
                t("{path} is no longer there.", path=gone), hint=t("Name the files.")
            )
        return [entry for entry in found if entry]

    def _from_path(self, typed: str) -> Iterator[Entry]:
        plain_name = "/" not in typed and typed not in (".", "..", "~")
        at_hand = typed and self.view.entry(self.view.resolve(self.base, typed))
        if is_glob(typed) and not at_hand:
            yield from self._from_glob(typed)
        elif self.deep and plain_name and not (at_hand and at_hand.type in ("folder", "link")):
            yield from self._by_name(self.base, [typed])
        else:
            entry = at_hand or names.existing(self.workspace, typed, self.base)
            if self._stands_for_contents(entry) and (folder := self._as_folder(entry)):
                yield from self._inside(folder)
            else:
                yield from self._pass_names([entry])

    def _stands_for_contents(self, entry: Entry) -> bool:
        return self.open_folders or (entry.type == "folder" and self.type in ("file", "link"))

    def _as_folder(self, entry: Entry) -> str | None:
        target = self.view.followed(entry)
        return target.path if target and target.type == "folder" else None

    def _from_glob(self, pattern: str) -> Iterator[Entry]:
        parent, last = os.path.split(pattern.rstrip("/"))
        deep = self.deep
        if os.path.basename(parent) == "**":
            parent, deep = os.path.dirname(parent), True
        for folder in self._glob_folders(parent):
            if last in (".", ".."):
                raise Unclear(t("“{pattern}” cannot end in . or ..", pattern=pattern))
            for entry in self._pass_named(self._walk(folder, [last], deep)):
                if entry.type == "folder" or not pattern.endswith("/"):
                    yield entry

    def _glob_folders(self, pattern: str) -> list[str]:
        if not pattern:
            return [self.base]
        if not is_glob(pattern) or self.view.entry(self.view.resolve(self.base, pattern)):
            return [names.existing_folder(self.workspace, pattern, self.base)]
        parent, last = os.path.split(pattern)
        matches = re.compile(_visible(last) + any_glob([last], exact=self.workspace.exact)).match
        depths = (1, None if last == "**" else 1)
        return [
            entry.path
            for folder in self._glob_folders(parent)
            for entry in self.view.walk(
                folder, wanted=matches, depths=depths, enter=lambda _, name: name[0] != "."
            )
            if entry.type == "folder"
        ]

    def _inside(self, folder: str) -> Iterator[Entry]:
        if self.selection.named:
            return self._by_name(folder, self.selection.named)
        return self._walk(folder, [], self.deep)

    def _by_name(self, folder: str, wanted: list[str]) -> Iterator[Entry]:
        """Every entry with one of these names, matched loosely only if none matches as typed."""
        found = {entry.path: entry for entry in self._walk(folder, wanted, self.deep)}
        seen = {names.caseless(entry.name) for entry in found.values()}
        missed = [name for name in wanted if not is_glob(name) and names.caseless(name) not in seen]
        if missed and not self.workspace.exact:
            for name in missed:
                rough = "*" + "*".join(names.loose(name)) + "*" if name.isascii() else "*"
                entries = list(self._walk(folder, [rough], self.deep))
                for entry in names.best_matches(name, entries, partial=not self.changing):
                    found[entry.path] = entry
        return iter(found.values())

    def _walk(self, folder: str, globs: list[str], deep: bool) -> Iterator[Entry]:
        selection, sandbox = self.selection, self.view.sandbox
        conditions = list(self.conditions)
        hidden_named = any(text.startswith(".") for text in selection.name_starts)
        if selection.hidden == "only":
            conditions.append(r"\.")
        if globs:
            exact, show_all = self.workspace.exact, selection.hidden or hidden_named
            parts = [("" if show_all else _visible(g)) + any_glob([g], exact=exact) for g in globs]
            conditions.append("(?:" + "|".join(parts) + ")")
        elif not (selection.hidden or hidden_named):
            conditions.append(r"[^.]")

        def enter(path: str, name: str) -> bool:
            if name[0] == "." and not selection.hidden:
                return False
            return not (sandbox.is_protected(path) or self.exclusions.bars(path, name))

        return self.view.walk(
            folder,
            wanted=_all_of(conditions).match if conditions else None,
            enter=enter,
            depths=(selection.min_depth or 1, selection.max_depth or (None if deep else 1)),
            unreadable=self._unreadable,
        )

    def _unreadable(self, path: str) -> None:
        if not self.changing:
            return self.workspace.note_unreadable(path)
        raise Refused(
            t(
                "Cannot read {path}, so some files might be missed.",
                path=self.workspace.shown(path),
            ),
            hint=t("Fix its permissions, or leave it out with “except”."),
        )

    def _pass_names(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        matches = _all_of([*self.conditions, r"\." * (self.selection.hidden == "only")]).match
        return self._pass_named(entry for entry in entries if matches(entry.name))

    def _pass_named(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        if not self.selection.named:
            return iter(entries)
        matches = re.compile(any_glob(self.selection.named, exact=self.workspace.exact)).match
        return (entry for entry in entries if matches(entry.name))

    def _sort(self, entries: list[Entry]) -> None:
        selection = self.selection
        as_given = selection.previous or (
            len(selection.paths) > 1 and not any(map(is_glob, selection.paths))
        )
        if selection.sort or not as_given:
            entries.sort(key=lambda entry: entry.path.lower())
        if selection.sort in ("largest", "smallest"):
            entries.sort(key=size_reader(self.workspace), reverse=selection.sort == "largest")
        elif selection.sort in ("newest", "oldest"):
            entries.sort(key=attrgetter("mtime"), reverse=selection.sort == "newest")


def _visible(glob: str) -> str:
    return "" if glob.startswith(".") else r"(?!\.)"


def _all_of(conditions: list[str]) -> re.Pattern[str]:
    *first, last = conditions
    return re.compile("".join(f"(?={condition})" for condition in first) + last)


def _check_numbers(selection: Selection) -> None:
    for name in ("min_depth", "max_depth", "limit", "skip"):
        value, least = getattr(selection, name), int(name != "skip")
        if value is not None and value < least:
            raise Unclear(t("{name} must be at least {count}.", name=name, count=least))
