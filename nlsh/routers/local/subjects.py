"""Works out which files a clause is about, as one or more selections."""

import os
import re
from datetime import date
from itertools import pairwise

from nlsh.errors import NlshError
from nlsh.messages import t
from nlsh.plan.entry import Entry
from nlsh.plan.paths import split_extension
from nlsh.routers.base import Unsure
from nlsh.routers.local import lexicon
from nlsh.routers.local.conditions import CONDITIONS, TIMES, Arguments, filters
from nlsh.routers.local.reading import Clause, Span, not_understood
from nlsh.tools import names
from nlsh.tools.base import Workspace
from nlsh.tools.patterns import is_glob
from nlsh.tools.select import select
from nlsh.tools.selection import Selection

SUBJECTS = ("name", "topic", "ext", "kind")
GENERIC = ("files", "folders", "links", "everything")
LOOKING = ("list", "find", "count", "size", "usage", "tree", "read", "search", "duplicates")
_JOINER = re.compile(
    r"[,;、/&+和与跟及或同とや와과랑]|还有|하고|\b(?:and|n|or|nor|plus|well as|along with|together with"
    r"|y|o|et|ou|und|oder|sowie|e)\b"
)
_ITSELF_RECURSIVELY = re.compile("recursi|rekursi|递归|递回|再帰|재귀|-r")


def joined(clause: Clause, first: Span, second: Span) -> bool:
    """Whether two spans are items of a list, and not words of one phrase."""
    return bool(_JOINER.search(clause.between(first, second)))


class Subjects:
    """`settled` says that no earlier clause changes the disk, so it can be asked what is there."""

    def __init__(self, clause: Clause, workspace: Workspace, *, settled: bool) -> None:
        self.clause, self.workspace, self.settled = clause, workspace, settled
        self.changing = clause.action not in LOOKING
        self.today = date.fromtimestamp(workspace.now)
        self.deep = bool(clause.action in ("find", "search") or clause.all("deep"))
        self.deep &= not clause.all("deep", negated=True)
        self.exceptions = self._exceptions()

    def selections(self) -> list[Arguments]:
        phrases = self._phrases()
        found = [s for phrase in phrases for s in self._selections_of(phrase, len(phrases) > 1)]
        return _merged(found)

    def narrowing(self) -> Arguments:
        """What this clause adds to files that an earlier one chose."""
        narrowed = self._selections_of(self._phrases()[0], among_others=False)[0]
        implied = () if self.clause.all("files", "folders", "links") else ("type",)
        return {name: value for name, value in narrowed.items() if name not in implied}

    def _exceptions(self) -> list[Span]:
        clause = self.clause
        spans = clause.all(*SUBJECTS, *CONDITIONS, "in", negated=True)
        for first, second in pairwise(list(spans)):
            pair = {first.family, second.family}
            if joined(clause, first, second) or len(pair) == 1 or "hidden" in pair:
                continue
            if pair & {"name", "topic"} and pair & {"ext", "kind"} or pair == {"ext", "kind"}:
                spans.remove(max(first, second, key=lambda span: SUBJECTS.index(span.family)))
            elif pair == {"name", "in"}:
                spans.remove(first if first.family == "in" else second)
            elif "limit" not in pair and second.start - first.end < 25:
                # "Except the pdfs from May" needs an "and" inside the "not", which filters lack.
                raise not_understood(second)
        return spans

    def _phrases(self) -> list[list[Span]]:
        """The clause's noun phrases, each with the conditions that belong to it."""
        clause = self.clause
        heads = clause.all(*SUBJECTS)
        conditions = clause.all(*CONDITIONS, "in")
        heads = sorted(heads + self._lone_generics(heads), key=lambda span: span.start)
        phrases: list[list[Span]] = [heads[:1]]
        edges = [0]
        for first, second in pairwise(heads):
            joiners = list(_JOINER.finditer(clause.request, first.end, second.start))
            if joiners or first.family == second.family != "kind":
                phrases.append([])
                edges.append(joiners[-1].start() if joiners else second.start)
            phrases[-1].append(second)
        edges.append(len(clause.request))
        interleaved = heads and any(heads[0].start < s.start < heads[-1].start for s in conditions)
        places = [span for span in conditions if span.family == "in"]
        for phrase, (start, end) in zip(phrases, pairwise(edges), strict=True):
            for span in conditions:
                is_shared = (
                    span.family == "hidden"
                    or [span] == places
                    and interleaved
                    and _outside(span, heads)
                )
                if not interleaved or is_shared or start <= span.start < end:
                    phrase.append(span)
        return phrases

    def _lone_generics(self, heads: list[Span]) -> list[Span]:
        """In "the logs and the empty folders", "folders" heads a phrase of its own."""
        clause = self.clause
        if not any(span.family in ("ext", "kind") or "." in span.text for span in heads):
            return []
        return [
            span
            for span in clause.all("files", "folders")
            if all(joined(clause, *sorted((span, head), key=_start)) for head in heads)
            and any(
                not joined(clause, *sorted((span, condition), key=_start))
                and all(joined(clause, *sorted((condition, head), key=_start)) for head in heads)
                for condition in clause.all("empty")
            )
        ]

    def _selections_of(self, phrase: list[Span], among_others: bool) -> list[Arguments]:
        conditions = [span for span in phrase if span.family in CONDITIONS]
        is_one_file = among_others and any(
            s.family == "name" and not is_glob(s.text) for s in phrase
        )
        common = filters(
            [] if is_one_file and not self.deep else conditions + self.exceptions, self.today
        )
        if self.deep:
            common["recursive"] = True
        found = []
        for folder in self._folders([span for span in phrase if span.family == "in"]):
            selection = common | ({"folder": folder} if folder else {})
            self._add_formats(phrase, selection)
            for span in phrase:
                if span.family in ("name", "topic"):
                    self._add_name(span, selection)
            self._add_type(phrase, selection)
            found.append(self._single(selection) if self._wants_one(phrase) else selection)
        return found

    def _folders(self, spans: list[Span]) -> list[str | None]:
        folders = [lexicon.name(span) for span in spans]
        if len(spans) == 2 and not joined(self.clause, *spans) and folders[0] != folders[1]:
            nested = (os.path.join(*pair) for pair in (folders, folders[::-1]))
            found = next((path for path in nested if self._entry(path)), None)
            if found is None:
                raise not_understood(spans[1])
            return [found]
        return list(dict.fromkeys(folders)) or [None]

    def _add_formats(self, phrase: list[Span], selection: Arguments) -> None:
        typed = [span.text for span in phrase if span.family == "name"]
        if any(split_extension(text)[1] for text in typed):
            return  # "the text file notes.md" means notes.md
        formats = [span for span in phrase if span.family == "ext"]
        if formats:
            exactly = bool(self.clause.all("newext"))
            selection["extensions"] = lexicon.extensions(formats[0], exactly=exactly)
        kinds = [span.variety for span in phrase if span.family == "kind"]
        if "screenshot" in kinds:
            selection["name_contains"], kinds = lexicon.SCREENSHOT_NAMES, ["image"]
        if kinds and not formats and not any("." in end for end in selection.get("name_ends", ())):
            # In "text documents" and "image files" the first word is the narrower.
            if kinds[0] in lexicon.KIND_EXTENSIONS:
                selection["extensions"] = lexicon.KIND_EXTENSIONS[kinds[0]]
            else:
                selection["kinds"] = kinds[:1]

    def _add_name(self, span: Span, selection: Arguments) -> None:
        clause, text = self.clause, lexicon.name(span)
        if self._entry(span.text, selection, exactly=True):
            text = span.text
        folder = selection.get("folder")
        entry = None if is_glob(text) else self._entry(text, selection)
        is_destination = any(to.folded == span.folded for to in clause.all("to"))
        has_format = "extensions" in selection or "kinds" in selection
        several = bool(clause.all("all", *GENERIC))
        if span.family == "topic" and entry and not (is_destination or has_format or self.deep):
            selection["paths"] = [text]
        elif span.family == "topic" or (is_destination and several):
            self._add_topic(span, selection)
        elif "/" in text or text in (".", "..", "~"):
            selection["paths"] = [text]
        elif is_glob(text) and not self._entry(text, selection, exactly=True):
            selection["paths"] = [text]
        elif has_format and not is_glob(text):
            self._add_described(span, selection, several)
        elif self._is_search(entry, several):
            selection["named"], selection["recursive"] = [text], True
        elif entry is None and self.settled and self._is_plural(span, folder):
            self._add_topic(span, selection)
        else:
            selection["paths"] = [text]
            if self.changing:
                selection.pop("recursive", None)

    def _is_search(self, entry: Entry | None, several: bool) -> bool:
        """Whether a name stands for everything of that name in the tree, not for one entry."""
        clause = self.clause
        is_folder = entry is not None and entry.type == "folder"
        if not self.deep:
            asks = clause.action == "count" or (clause.action == "list" and entry is None)
            return (
                asks
                and not is_folder
                and bool(clause.all("files", "folders"))
                and not clause.all("deep", negated=True)
            )
        if clause.action == "find" or entry is None:
            return True
        recursively = any(_ITSELF_RECURSIVELY.search(span.folded) for span in clause.all("deep"))
        if is_folder and clause.action != "delete":
            return bool(clause.all("folders")) and self.changing
        return several or not (recursively or clause.action == "search")

    def _is_plural(self, span: Span, folder: str | None) -> bool:
        """A name that nothing has may be a word that several names hold."""
        if span.quoted or split_extension(span.text)[1]:
            return False
        base = self._entry(folder) if folder else None
        nearby = self.workspace.view.children(base.path if base else self.workspace.folder)
        if names.best_matches(span.text, nearby):
            return (
                bool(self.clause.all("all")) or not self.changing and self.clause.action != "read"
            )
        stem = lexicon.singular(span.text)
        return stem != span.text and len(names.best_matches(stem, nearby)) > 1

    def _add_topic(self, span: Span, selection: Arguments) -> None:
        if "name_contains" in selection:
            raise not_understood(span)
        stem = lexicon.singular(span.text)
        selection["name_contains"] = list(
            dict.fromkeys(stem.replace(" ", gap) for gap in (" ", "_", "-", ""))
        )
        if self.settled and not self._select(
            {k: v for k, v in selection.items() if k in ("name_contains", "folder", "recursive")}
        ):
            raise Unsure(
                t("No name here holds “{word}”, so I cannot tell which files you mean.", word=stem),
                hint=t("I can pick files by name, kind, size, date, or the text in them."),
            )

    def _add_described(self, span: Span, selection: Arguments, several: bool) -> None:
        """ "The budget spreadsheet", or "the holiday photos"."""
        if not self.settled:
            selection["paths"] = [span.text]
            return
        found = names.best_matches(span.text, self._select(selection))
        if len(found) > 1 and self.changing and not several and self.clause.all("one"):
            raise names.ambiguous(self.workspace, span.text, found)
        if len(found) == 1 and not self.clause.all("all"):
            self._pin(selection, found)
        elif not found and (entry := self._entry(span.text, selection)) and entry.type == "folder":
            selection["folder"] = self.workspace.shown(entry.path)
        else:
            self._add_topic(span, selection)

    def _add_type(self, phrase: list[Span], selection: Arguments) -> None:
        clause = self.clause
        said = {s.family for s in phrase if s.family in GENERIC} or {
            s.family for s in clause.all(*GENERIC)
        }
        if "extensions" in selection or "kinds" in selection:
            return
        named = [path for path in selection.get("paths", ()) if not is_glob(path)]
        if named and not (clause.action in LOOKING and self._entry(named[0], selection)):
            return
        by_measure = any(s.family in (*TIMES, "single", "sort") for s in phrase) or bool(
            selection.keys() & {"larger_than", "smaller_than", "contains"}
        )
        if {"files", "folders"} <= said or said == {"folders", "everything"}:
            selection["type"] = "any"
        elif "links" in said:
            selection["type"] = "link"
        elif "folders" in said or clause.all("files", negated=True) and not self.exceptions:
            selection["type"] = "folder"
        elif (
            "files" in said
            or by_measure
            or clause.all("folders", negated=True)
            and not self.exceptions
        ):
            selection["type"] = "file"
        elif self.changing and (
            "everything" in said
            or selection.keys() <= {"folder", "exclude", "hidden"}
            and "folder" in selection
        ):
            selection["type"] = "any"

    def _wants_one(self, phrase: list[Span]) -> bool:
        clause = self.clause
        is_picked = any(span.family in ("name", "single", "limit") for span in phrase)
        definite = clause.all("one") and not clause.all("all") and not is_picked
        return bool(definite and self.settled and (self.changing or clause.action == "read"))

    def _single(self, selection: Arguments) -> Arguments:
        """ "The pdf" is a question if there are several."""
        found = self._select(selection)
        recent = [entry for entry in found if entry.path in (self.workspace.previous or ())]
        if len(found) > 1 and len(recent) != 1:
            heads = self.clause.all(*SUBJECTS, *GENERIC, "one")
            raise names.ambiguous(self.workspace, heads[-1].text, found)
        return self._pin(selection, recent or found) if found else selection

    def _pin(self, selection: Arguments, entries: list[Entry]) -> Arguments:
        selection.clear()
        selection["paths"] = [self.workspace.shown(entry.path) for entry in entries]
        return selection

    def _select(self, selection: Arguments) -> list[Entry]:
        return select(Selection(**selection), self.workspace, changing=False)

    def _entry(
        self, typed: str, selection: Arguments | None = None, *, exactly: bool = False
    ) -> Entry | None:
        """The entry that a whole name means, if there is just one."""
        workspace, folder = self.workspace, (selection or {}).get("folder")
        try:
            base = names.existing_folder(workspace, folder) if folder else workspace.folder
            if exactly:
                return workspace.view.entry(workspace.view.resolve(base, typed))
            return workspace.view.entry(names.locate(workspace, typed, base, partial=False))
        except NlshError:
            return None  # the planner will say what is wrong with it


def _start(span: Span) -> int:
    return span.start


def _outside(span: Span, heads: list[Span]) -> bool:
    return not heads[0].start < span.start < heads[-1].start


def _merged(selections: list[Arguments]) -> list[Arguments]:
    """Selections that differ only in a list of alternatives become one."""
    merged: list[Arguments] = []
    for selection in selections:
        for earlier in merged:
            if keys := _alternatives(earlier, selection):
                for key in keys & selection.keys():
                    earlier[key] = list(dict.fromkeys(earlier.get(key, []) + selection[key]))
                break
        else:
            merged.append(dict(selection))
    return merged


def _alternatives(first: Arguments, second: Arguments) -> set[str]:
    for keys in ({"paths"}, {"named"}, {"extensions", "kinds"}, {"name_contains"}):
        both_have = keys & first.keys() and keys & second.keys()
        rest = (first.keys() | second.keys()) - keys
        if both_have and all(first.get(key) == second.get(key) for key in rest):
            return keys
    return set()
