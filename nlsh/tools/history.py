"""undo, redo and history."""

import time
from dataclasses import dataclass

from nlsh.disk import recovery
from nlsh.disk.journal import Journal, Run, opened
from nlsh.disk.timeline import Timeline
from nlsh.errors import Refused, Unclear
from nlsh.messages import some_of, t
from nlsh.plan.paths import printable, quote
from nlsh.tools.base import Answer, Proposal, ToolArgs, Workspace, file_tool
from nlsh.tools.reversal import Reversal


@dataclass(kw_only=True, eq=False, repr=False)
class PlanArgs(ToolArgs):
    id: int | None = None
    """From history; default the latest."""


@dataclass(kw_only=True, eq=False, repr=False)
class HistoryArgs(ToolArgs):
    limit: int = 20
    """How many."""


@file_tool("undo")
def undo(args: PlanArgs, workspace: Workspace) -> Proposal | Answer:
    """Take back an earlier change."""
    with opened() as journal:
        timeline = Timeline(journal.runs())
        undoable = timeline.undoable(workspace.view.sandbox.root)
        if args.id is None and not undoable:
            raise Unclear(t("There is nothing to undo here."), hint=_elsewhere(timeline, workspace))
        plan = undoable[0] if args.id is None else _named(args.id, timeline)
        _check_undoable(plan, timeline, journal)
        reversal = Reversal(journal, timeline.latest[plan.id], workspace.view.sandbox)
        if plan.unfinished and not reversal.steps:
            recovery.dismiss(journal, plan)
            message = t("Plan {id} was interrupted with nothing left changed.", id=plan.id)
            return Answer(message=message)
    remarks = _remarks(reversal, workspace)
    if not reversal.steps:
        earlier = [other.id for other in undoable if other.id < plan.id]
        raise Refused(
            " ".join([t("Plan {id} can no longer be undone.", id=plan.id), *remarks]),
            hint=t("`nlsh undo {id}` undoes the one before it.", id=earlier[0]) if earlier else "",
        )
    workspace.notes += remarks
    return Proposal(reversal.steps, undoes=plan.id)


@file_tool("redo")
def redo(args: PlanArgs, workspace: Workspace) -> Proposal:
    """Do an undone change again."""
    with opened() as journal:
        timeline = Timeline(journal.runs())
        plan = _last_undone(timeline, workspace) if args.id is None else _named(args.id, timeline)
        if plan.unfinished:
            raise Unclear(t("Plan {id} was interrupted.", id=plan.id), hint=t("Ask for it afresh."))
        if not timeline.is_undone(plan.id):
            raise Unclear(t("Plan {id} has not been undone.", id=plan.id), hint=_see_history())
        reversal = Reversal(journal, timeline.latest[plan.id], workspace.view.sandbox)
    remarks = _remarks(reversal, workspace)
    if not reversal.steps:
        raise Refused(
            " ".join([t("Plan {id} can no longer be redone.", id=plan.id), *remarks]),
            hint=t("Ask for it afresh."),
        )
    workspace.notes += remarks
    return Proposal(reversal.steps, redoes=plan.id)


@file_tool("history", read_only=True)
def history(args: HistoryArgs, workspace: Workspace) -> Answer:
    """List earlier changes and their ids."""
    if args.limit < 1:
        raise Unclear(t("The limit must be at least 1."))
    with opened() as journal:
        timeline = Timeline(journal.runs())
        root = workspace.view.sandbox.root
        plans = [plan for plan in timeline.plans.values() if plan.root == root][: args.limit]
        if not plans:
            message = t("nlsh has changed nothing here.")
            return Answer(message=f"{message} {_elsewhere(timeline, workspace)}".strip())
        width = len(str(plans[0].id))
        lines = [_line(plan, width, _status(plan, timeline, journal)) for plan in reversed(plans)]
    return Answer("\n".join(lines), message=t("`nlsh undo ID` takes one back."))


def _line(plan: Run, width: int, status: str) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(plan.time))
    request = plan.request if len(plan.request) <= 60 else plan.request[:59] + "…"
    outcome = "" if plan.unfinished else f"→ {plan.summary}"
    parts = (f"{plan.id:>{width}}", when, request, outcome, status)
    return printable("  ".join(filter(None, parts)))


def _status(plan: Run, timeline: Timeline, journal: Journal) -> str:
    if timeline.is_undone(plan.id):
        return t("(interrupted, then undone)") if plan.unfinished else t("(undone)")
    if plan.unfinished:
        return t("(running)") if recovery.is_running(journal, plan) else t("(interrupted)")
    return ""


def _named(id: int, timeline: Timeline) -> Run:
    if id not in timeline.plans:
        raise Unclear(t("There is no plan {id}.", id=id), hint=_see_history())
    return timeline.plans[id]


def _check_undoable(plan: Run, timeline: Timeline, journal: Journal) -> None:
    if timeline.is_undone(plan.id):
        raise Unclear(t("Plan {id} is already undone.", id=plan.id), hint=_see_history())
    if not plan.reversible:
        raise Refused(t("Plan {id} emptied the trash, which cannot be undone.", id=plan.id))
    if plan.unfinished and recovery.is_running(journal, plan):
        raise Refused(
            t("Another nlsh is still carrying out plan {id}.", id=plan.id),
            hint=t("Wait for it, or press Ctrl-C there to roll it back."),
        )


def _last_undone(timeline: Timeline, workspace: Workspace) -> Run:
    """As in an editor, a new change ends the run of things to redo."""
    root = workspace.view.sandbox.root
    nothing = t("There is nothing to redo here.")
    if not (undone := timeline.redoable(root)):
        raise Unclear(nothing)
    plan = undone[0]
    if any(other.id > timeline.latest[plan.id].id for other in timeline.undoable(root)):
        raise Unclear(nothing, hint=t("`nlsh redo {id}` redoes an older plan.", id=plan.id))
    return plan


def _see_history() -> str:
    return t("`nlsh history` shows where things stand.")


def _elsewhere(timeline: Timeline, workspace: Workspace) -> str:
    """Points to a plan made one folder up or down, which is an easy thing to forget."""
    sandbox = workspace.view.sandbox
    for plan in timeline.plans.values():
        related = sandbox.contains(plan.root) or sandbox.root.startswith(plan.root + "/")
        if related and plan.root != sandbox.root and not timeline.is_undone(plan.id):
            return t("For changes made from {folder}, add -C {folder}", folder=quote(plan.root))
    return ""


def _remarks(reversal: Reversal, workspace: Workspace) -> list[str]:
    remarks = []
    for kind, paths in reversal.remarks.items():
        names = some_of([workspace.shown(path) for path in dict.fromkeys(reversed(paths))])
        wordings = {
            "missing": t("Moved or deleted since, so left out: {names}.", names=names),
            "emptied": t(
                "No longer in the trash, which was emptied or restored from: {names}.", names=names
            ),
            "changed": t("Changed since; it moves as it is now: {names}.", names=names),
            "kept": t("Changed since, so left as it is: {names}.", names=names),
            "edited": t(
                "Edited since; the edited version goes to the trash: {names}.", names=names
            ),
        }
        remarks.append(wordings[kind])
    return remarks
