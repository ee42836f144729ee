"""Which plans are in effect and which are undone, worked out from the journal's runs."""

from nlsh.disk.journal import Run


class Timeline:
    """A plan is known by the id of its first run. An interrupted run is a plan of its own."""

    def __init__(self, runs: list[Run]) -> None:
        """`runs` come newest first, and so does everything here."""
        self.plans = {run.id: run for run in runs if _plan_id(run) == run.id}
        self.latest: dict[int, Run] = {}  # the run that an undo or redo of each plan reverses
        for run in runs:
            if _plan_id(run) in self.plans:
                self.latest.setdefault(_plan_id(run), run)

    def is_undone(self, id: int) -> bool:
        return self.latest[id].undoes == id

    def undoable(self, root: str) -> list[Run]:
        plans = (self.plans[id] for id in self.latest if not self.is_undone(id))
        return [plan for plan in plans if plan.root == root and plan.reversible]

    def redoable(self, root: str) -> list[Run]:
        plans = (self.plans[id] for id in self.latest if self.is_undone(id))
        return [plan for plan in plans if plan.root == root and not plan.unfinished]


def _plan_id(run: Run) -> int:
    return run.id if run.unfinished else run.undoes or run.redoes or run.id
