"""What a request spares. Doubt is settled in favour of sparing more."""

import os
import re

from nlsh.errors import Unclear
from nlsh.messages import t
from nlsh.plan.entry import Entry
from nlsh.tools import names
from nlsh.tools.base import Workspace
from nlsh.tools.patterns import any_glob, escape_glob, is_glob


class Exclusions:
    def __init__(self, excluded: list[str], base: str, workspace: Workspace) -> None:
        self.workspace, self.base = workspace, base
        self.names: list[str] = []
        self.paths: list[str] = []
        name_globs, path_globs = [], []
        for typed in excluded:
            text = re.sub(r"^(\*+/)+|(/\*+)+$|(?<=.)/+$", "", typed)
            if "/" not in text:
                name_globs += [text, escape_glob(text)]
                self.names += [] if is_glob(text) else [text]
            elif is_glob(text):
                path_globs.append(os.path.normpath(os.path.join(escape_glob(base), text)))
            else:
                self.paths.append(self._path_of(text))
        self._name_globs = name_globs
        self._path_globs = path_globs + list(map(escape_glob, self.paths))
        self._matches_name = re.compile(any_glob(name_globs) if name_globs else "(?!)").match
        self._matches_path = re.compile(
            any_glob(self._path_globs) if self._path_globs else "(?!)"
        ).match

    def _path_of(self, typed: str) -> str:
        """A path may be given from the folder searched, or from the current one."""
        path = names.locate(self.workspace, typed, self.base)
        return path if self.workspace.view.entry(path) else names.locate(self.workspace, typed)

    def bars(self, path: str, name: str) -> bool:
        """Whether a folder is spared with all that is in it."""
        return bool(self._matches_name(name) or self._matches_path(path))

    def apply(self, entries: list[Entry], *, changing: bool, deep: bool) -> list[Entry]:
        if not (self._name_globs or self._path_globs):
            return entries
        view = self.workspace.view
        # A selected folder goes whole, so what is spared may lie inside one.
        inner = [
            child
            for entry in entries
            if changing and entry.type == "folder" and not self.bars(entry.path, entry.name)
            for child in view.walk(entry.path)
        ]
        spared = {entry.path for entry in entries if self.bars(entry.path, entry.name)}
        nested = {entry.path for entry in inner if self._matches_path(entry.path)}
        if deep or not spared:
            nested |= {entry.path for entry in inner if self._matches_name(entry.name)}
        nearby = view.children(self.base) + entries + inner if self.names else []
        for name in self.names:
            found = names.best_matches(name, nearby)
            if changing and not found and not self._names_a_folder(name, deep):
                raise names.NotFound(
                    t("Nothing here is called “{name}”, so I cannot tell what to keep.", name=name),
                    hint=t("Check the spelling."),
                )
            spared |= {entry.path for entry in found}
            if found and all(entry.path not in map(_path, entries) for entry in found[:1]):
                nested |= {entry.path for entry in found}
        for path in self.paths:
            if changing and view.entry(path) is None:
                names.existing(self.workspace, path)
        holders = {folder for path in nested for folder in _ancestors(path)}
        kept = [
            e for e in entries if e.path not in spared and spared.isdisjoint(_ancestors(e.path))
        ]
        if not deep and (holder := next((e for e in kept if e.path in holders), None)):
            raise Unclear(
                t(
                    "{path} holds something that is to be kept.",
                    path=self.workspace.shown(holder.path),
                ),
                hint=t(
                    "Say “everything in {path} except …”.", path=self.workspace.shown(holder.path)
                ),
            )
        return [entry for entry in kept if entry.path not in holders]

    def _names_a_folder(self, name: str, deep: bool) -> bool:
        """Whether the name is somewhere that the filters, or the exclusion itself, passed over."""
        wanted = re.compile(any_glob([escape_glob(name)])).match
        return deep and any(self.workspace.view.walk(self.base, wanted=wanted))


def _path(entry: Entry) -> str:
    return entry.path


def _ancestors(path: str) -> list[str]:
    return [path[:end] for end, character in enumerate(path) if character == "/" and end]
