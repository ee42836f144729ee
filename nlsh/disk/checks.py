"""What must hold before a plan starts. The executor trusts neither the planner nor a plugin."""

import os
import re
import stat
import time
from collections.abc import Mapping, Sequence

from nlsh.disk import steps, trash
from nlsh.disk.folders import Folders, parent_of
from nlsh.disk.journal import Run
from nlsh.disk.sandbox import Sandbox
from nlsh.disk.steps import Stamp, Step
from nlsh.disk.timeline import Timeline
from nlsh.disk.trees import statuses
from nlsh.errors import Refused
from nlsh.messages import t

_UNRESOLVED = re.compile(r"/\.{0,2}(?:/|\Z)|\0")


def check_resolved(path: str) -> None:
    if path[:1] != "/" or _UNRESOLVED.search(path):
        raise Refused(t("{path} is not a plain absolute path.", path=path))


def check_steps(plan: Sequence[Step], sandbox: Sandbox) -> None:
    for step in plan:
        check_resolved(step.path)
        if isinstance(step, steps.Transfer):
            check_resolved(step.target)
            sandbox.check_change(step.target)
        if isinstance(step, steps.Copy):
            sandbox.check(step.path)
            continue
        removing = isinstance(step, (steps.Move, steps.Trash, steps.RemoveFolder))
        sandbox.check_change(step.path, removing=removing)
        if isinstance(step, (steps.Restore, steps.Purge)):
            _check_item(step, sandbox)
        elif isinstance(step, steps.Link) and step.hard:
            check_resolved(step.points_to)
            sandbox.check_change(step.points_to)


def _check_item(step: steps.Restore | steps.Purge, sandbox: Sandbox) -> None:
    check_resolved(step.item)
    in_a_can = parent_of(step.item).endswith("/files") and trash.is_can(trash.can_of(step.item))
    if not (item := in_a_can and trash.describe(step.item)):
        raise Refused(t("{path} is no longer in the trash.", path=step.path))
    sandbox.check(item.path)


def check_still_due(run: Run, timeline: Timeline) -> None:
    """Another nlsh may have done the same undo or redo while this one showed its preview."""
    id = run.undoes or run.redoes
    if id in timeline.plans and timeline.is_undone(id) == bool(run.undoes):
        raise Refused(
            t("Another nlsh has just undone or redone plan {id}.", id=id),
            hint=t("`nlsh history` shows where things stand."),
        )


def changed_path(plan: Sequence[Step], stamps: Mapping[str, Stamp], folders: Folders) -> str | None:
    """Something that is no longer as the preview saw it."""
    trashed = {step.path: step.planned_ns for step in plan if isinstance(step, steps.Trash)}
    for path, stamp in stamps.items():
        try:
            status = folders.status(path)
        except FileNotFoundError:
            return path
        if stamp_of(status) != stamp:
            return path
        if stat.S_ISDIR(status.st_mode) and path in trashed:
            inside = statuses(*folders.locate(path), best_effort=True)
            if any(trashed[path] < entry.st_ctime_ns <= time.time_ns() for entry in inside):
                return path
    return None


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns
