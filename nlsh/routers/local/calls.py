"""Turns clauses into tool calls, following "it" and "there" from one clause to the next."""

import os
import re
from dataclasses import replace

from nlsh.errors import Unclear
from nlsh.messages import t
from nlsh.routers.base import Unsure
from nlsh.routers.local.actions import WITH_FILES, WITHOUT_FILES, Job, Lacking
from nlsh.routers.local.conditions import CONDITIONS, Arguments
from nlsh.routers.local.labels import NON_ACTIONS
from nlsh.routers.local.reading import Clause, Span, not_understood
from nlsh.routers.local.subjects import GENERIC, LOOKING, SUBJECTS, Subjects
from nlsh.tools.base import Call, Workspace

_HARMLESS = (*GENERIC, "all", "one", "it", "original", "later", "first")
_SELECTING = (*SUBJECTS, *CONDITIONS, "in", "deep")
_WHOLE_FOLDER = ("list", "find", "count", "size", "usage", "tree", "search", "duplicates")
_WHOLE_FOLDER += ("dedupe", "organize", "flatten")  # type: ignore[assignment]
_SINGULAR = re.compile(r"it|(?:that|this|the) (?:file|one)|它|[这那]个(?:文件|档案)?")


class Incomplete(Exception):
    """The clause at `index` lacks a span."""

    def __init__(self, index: int, lack: Lacking) -> None:
        self.index, self.role, self.question = index, lack.role, lack.question


def build_calls(clauses: list[Clause], workspace: Workspace) -> list[Call]:
    return _Sequence(workspace).build(clauses)


def _decline(action: str) -> Unsure:
    if action == "negated":
        return Unsure(t("That says what not to do, so nothing was changed."))
    if action == "question":
        return Unsure(
            t("That reads as a question, not a request, so nothing was changed."),
            hint=t("To see what a request would do, add --dry-run."),
        )
    if action == "chat":
        return Unsure(
            t("That doesn't look like a request about files."),
            hint=t("Try something like “move the pdfs to docs”."),
        )
    return Unsure(t("No tool of mine does that."), hint=t("`nlsh tools` lists them."))


class _Sequence:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.done: list[tuple[Job, list[Call]]] = []
        self.place: str | None = None  # what "there" means

    def build(self, clauses: list[Clause]) -> list[Call]:
        for clause in clauses:
            if clause.action in NON_ACTIONS:
                raise _decline(clause.action)
        numbered = _folded(list(enumerate(clauses)))
        for index, clause in numbered:
            try:
                self._add(self._with_places(clause))
            except Lacking as lack:
                raise Incomplete(index, lack) from None
        return _with_swaps([call for _, calls in _in_running_order(self.done) for call in calls])

    def _add(self, clause: Clause) -> None:
        has_files = clause.action in WITH_FILES
        builder, own = (WITH_FILES if has_files else WITHOUT_FILES)[clause.action]
        for span in clause.spans:
            known = (*own, *_HARMLESS, *_SELECTING * has_files)
            is_lost_exception = (
                span.negated
                and span.family in ("it", "one")
                and not clause.all(*SUBJECTS, *CONDITIONS, negated=True)
            )
            if span.family not in known or is_lost_exception:
                raise not_understood(span)
        about = replace(clause, spans=[span for span in clause.spans if span.family not in own])
        is_batch = clause.action == "rename" and any(
            s.family in own and s.family not in ("as", "to") for s in clause.spans
        )
        job = Job(clause, self._selections(about, is_batch) if has_files else [], self.workspace)
        calls = builder(job)
        self.done.append((job, calls))
        last = calls[-1].arguments
        if clause.action == "mkdir":
            self.place = last["paths"][-1] + "/"
        elif clause.action == "cd":
            self.place = "."
        else:
            self.place = last.get("destination") or last.get("folder") or self.place

    def _with_places(self, clause: Clause) -> Clause:
        """Puts the folder's name in place of "there"."""
        spans = [self._named(s) if s.role in ("to:it", "in:it") else s for s in clause.spans]
        last_action = self.done[-1][0].clause.action if self.done else None
        if (
            clause.action in ("move", "copy")
            and last_action == "mkdir"
            and not clause.all("to", "as")
        ):
            spans.append(self._named(Span("to:it", False, clause.end, clause.end, "", "")))
        if clause.action == "append" and not clause.all("name"):  # "add it to notes.txt"
            spans = [s._replace(role="name" if s.role == "to" else s.role) for s in spans]
        return replace(clause, spans=spans)

    def _named(self, span: Span) -> Span:
        place, workspace = self.place, self.workspace
        if place is None and (previous := workspace.previous):
            is_folder = len(previous) == 1 and workspace.view.is_folder(previous[0])
            folders = set(previous if is_folder else map(os.path.dirname, previous))
            place = workspace.shown(folders.pop()) if len(folders) == 1 else None
        if place is None and span.family == "to":
            raise Lacking("to", t("Where to?"))
        place = place or "."
        return span._replace(role=span.family, text=place, folded=place, quoted=True)

    def _selections(self, clause: Clause, is_batch: bool) -> list[Arguments]:
        settled = all(job.clause.action in LOOKING for job, _ in self.done)
        subjects = Subjects(clause, self.workspace, settled=settled)
        earlier = next(
            (
                job
                for job, _ in reversed(self.done)
                if job.selections or job.clause.action == "create"
            ),
            None,
        )
        is_bare = not clause.all(*SUBJECTS, *CONDITIONS, *GENERIC, "in")
        points_back = bool(clause.all("it", "original") and not clause.all("name", "in"))
        if earlier and (points_back or is_bare or (clause.all("one") and not clause.all("name"))):
            return self._from_earlier(earlier, clause, subjects)
        if (
            self.done
            and points_back
            and self.done[-1][0].clause.action == "mkdir"
            and self.workspace.previous is None
        ):
            return [{"previous": True}]
        has_previous = self.workspace.previous is not None
        if points_back and (has_previous or not self._may_mean_here(clause)):
            return [self._previous(clause, subjects)]
        if not (is_batch or self._is_enough(clause, subjects)):
            if is_bare and has_previous and clause.action != "delete":
                return [{"previous": True}]
            raise Lacking("name", t("Which files?"))
        selections = subjects.selections()
        if subjects.changing and any(
            "sort" in s and not s.keys() & {"limit", "skip"} for s in selections
        ):
            if not self.done and clause.action != "rename":
                raise Lacking("limit", t("How many?"))
        return selections

    def _may_mean_here(self, clause: Clause) -> bool:
        """ "Sort these files" with nothing before it is about the folder."""
        return clause.action in _WHOLE_FOLDER or (
            clause.action == "rename" and bool(clause.all("files", "ext", "kind"))
        )

    def _is_enough(self, clause: Clause, subjects: Subjects) -> bool:
        if clause.action in _WHOLE_FOLDER or clause.all(
            *SUBJECTS, *CONDITIONS, "in", "everything", "links"
        ):
            return True
        return bool(subjects.exceptions or clause.all("all", "deep"))

    def _previous(self, clause: Clause, subjects: Subjects) -> Arguments:
        previous = self.workspace.previous or []
        word = clause.all("it", "original")[0]
        if word.role == "original" or (
            len(previous) > 1 and subjects.changing and _SINGULAR.fullmatch(word.folded)
        ):
            raise Unclear(
                t("“{word}” could mean several files.", word=word.text), hint=t("Name the files.")
            )
        narrowing = subjects.narrowing()
        narrowing.pop("recursive", None)
        return narrowing | {"previous": True}

    def _from_earlier(self, earlier: Job, clause: Clause, subjects: Subjects) -> list[Arguments]:
        action = earlier.clause.action
        narrowing = subjects.narrowing() if not clause.all("one", "original") else {}
        if action in ("list", "find", "count", "size"):
            if action in ("list", "find"):  # "find X and delete them" is one job
                self.done = [step for step in self.done if step[0] is not earlier]
            return [
                _narrowed(s, narrowing, subjects.changing, earlier.clause)
                for s in earlier.selections
            ]
        if action == "duplicates":
            raise not_understood(clause.spans[0] if clause.spans else earlier.clause.spans[0])
        made_a_new_name = bool(earlier.clause.all("as")) or action in ("archive", "extract")
        means_source = action in ("copy", "archive", "extract", "read", "link") and (
            clause.all("original")
            or clause.action == "delete"
            or not (made_a_new_name or clause.action == "rename" and action == "copy")
        )
        if means_source or earlier.clause.all("later") or clause.all("first"):
            if (
                action == "extract"
                and clause.all("one", "ext", "kind")
                and clause.action != "delete"
                and not clause.all("original")
            ):
                return [narrowing | {"previous": True}]
            return [selection | narrowing for selection in earlier.selections]
        if len(earlier.selections) > 1:
            raise not_understood(clause.spans[0] if clause.spans else earlier.clause.spans[0])
        return [narrowing | {"previous": True}]


def _narrowed(
    selection: Arguments, narrowing: Arguments, changing: bool, found: Clause
) -> Arguments:
    clashes = [
        name for name in narrowing.keys() & selection.keys() if narrowing[name] != selection[name]
    ]
    if set(clashes) - {"exclude", "type"}:
        raise not_understood(found.spans[0])
    exclude = selection.get("exclude", []) + narrowing.get("exclude", [])
    merged = selection | narrowing | ({"exclude": exclude} if exclude else {})
    if changing and found.action == "list" and "paths" in merged and not found.all(*GENERIC):
        # "List docs and delete them" could mean the folder, or what is in it.
        if any("." not in path and "*" not in path for path in merged["paths"]):
            raise not_understood(found.all("name")[0])
    return merged


def _folded(clauses: list[tuple[int, Clause]]) -> list[tuple[int, Clause]]:
    """ "Make a copy of X and put it in Y" is one copy; "find duplicates and delete them" one job."""
    kept: list[tuple[int, Clause]] = []
    for index, clause in clauses:
        before = kept[-1][1] if kept else None
        carries_on = before and not clause.all(*SUBJECTS, *CONDITIONS, "original")
        if (
            before
            and carries_on
            and before.action == "copy"
            and not before.all("to", "as")
            and clause.action in ("move", "rename", "copy")
        ):
            extra = clause.all("to", "as", "overwrite", "keepboth")
            kept[-1] = (
                kept[-1][0],
                replace(
                    before,
                    spans=before.spans + extra + [s for s in clause.spans if s.family == "vague"],
                ),
            )
        elif (
            before
            and carries_on
            and before.action == "duplicates"
            and clause.action in ("delete", "dedupe")
        ):
            kept[-1] = (
                kept[-1][0],
                replace(
                    before,
                    action="dedupe",
                    spans=before.spans + [s for s in clause.spans if s.family not in _HARMLESS],
                ),
            )
        else:
            kept.append((index, clause))
    return kept


def _in_running_order(done: list[tuple[Job, list[Call]]]) -> list[tuple[Job, list[Call]]]:
    ordered = list(done)
    for position in range(len(done) - 1):
        first, second = done[position][0].clause, done[position + 1][0].clause
        if first.all("later") or second.all("first"):
            ordered[position], ordered[position + 1] = ordered[position + 1], ordered[position]
    return ordered


def _with_swaps(calls: list[Call]) -> list[Call]:
    """ "Rename a to b and b to a" happens all at once."""
    is_plain = all(
        c.tool == "rename" and c.arguments.keys() == {"paths", "new_names"} for c in calls
    )
    if len(calls) < 2 or not is_plain:
        return calls
    paths, new_names = (
        [n for c in calls for n in c.arguments[key]] for key in ("paths", "new_names")
    )
    if len(paths) != len(new_names) or not set(paths) & set(new_names):
        return calls
    return [Call("rename", {"paths": paths, "new_names": new_names})]
