"""What lies inside the folders that a plan moves, copies or deletes."""

from dataclasses import dataclass, field
from itertools import islice

from nlsh.disk import steps
from nlsh.errors import NlshError
from nlsh.plan.plan import Plan
from nlsh.plan.view import View

_MOST_ENTRIES = 20_000  # for the whole plan, so that a preview is never slow
_MOST_NAMES = 8


@dataclass
class Contents:
    count: int = 0
    size: int = 0
    names: list[str] = field(default_factory=list)
    complete: bool = True


def folder_contents(plan: Plan, after: View) -> dict[str, Contents]:
    """Each folder as it is when its step comes, since earlier steps may have filled it."""
    wanted = {
        change.path
        for change in plan.changes
        if change.entry.type == "folder" and change.action in ("move", "copy", "delete")
    }
    view, budget = View(after.sandbox), _MOST_ENTRIES
    found: dict[str, Contents] = {}
    placed: dict[str, list[str]] = {}  # what the plan itself puts in each folder
    for step in plan.steps if wanted else ():
        if isinstance(step, steps.Transfer | steps.Trash) and step.path in wanted:
            # Even with the budget spent, each folder gets a glance.
            found[step.path] = _look(view, step.path, max(budget, _MOST_NAMES), placed)
            budget -= found[step.path].count
        if isinstance(step, steps.Transfer):
            placed.setdefault(step.target.rpartition("/")[0], []).append(step.target)
        view.apply(step)
    return found


def _look(view: View, folder: str, most: int, placed: dict[str, list[str]]) -> Contents:
    contents, paths = Contents(), []

    def incomplete(_path: str) -> None:
        contents.complete = False

    try:
        entries = view.walk(folder, unreadable=incomplete)
        for entry in islice(entries, most):
            contents.count += 1
            contents.size += entry.size if entry.type == "file" else 0
            paths.append(entry.path + "/" * (entry.type == "folder"))
        if next(entries, None):
            incomplete(folder)
    except (OSError, NlshError):
        incomplete(folder)
    # First what would be a surprise: files that this plan put there, then hidden ones.
    arrivals = {
        path
        for place, new in placed.items()
        if f"{place}/".startswith(f"{folder}/")
        for path in new
    }
    cut = len(folder) + 1
    paths.sort(key=lambda p: (p not in arrivals, p.rstrip("/").count("/"), p[cut] != ".", p))
    contents.names = [path[cut:] for path in paths[:_MOST_NAMES]]
    return contents
