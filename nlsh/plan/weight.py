"""How much a change takes with it, found by a bounded look inside folders."""

from collections.abc import Iterable
from typing import NamedTuple

from nlsh.errors import Refused
from nlsh.messages import human_size, some_of, t
from nlsh.plan.paths import relative
from nlsh.plan.plan import Change

_MOST_ENTRIES = 20_000
_EXAMPLES = 5
_LARGE_BYTES = 100 << 20


class Weight(NamedTuple):
    files: int
    size: int
    complete: bool  # if not, there is at least this much
    inside: list[str]  # a few paths within a folder, the unexpected first
    unexpected: list[str]  # hidden, or put there by this plan


def weigh(changes: Iterable[Change], most_entries: int = _MOST_ENTRIES) -> list[Weight]:
    """One for each change. Call it before the plan runs."""
    weights = []
    for change in changes:
        if change.contents is None:
            is_file = change.entry.type != "folder"
            weights.append(Weight(int(is_file), change.entry.size * is_file, True, [], []))
        else:
            weight, seen = _folder_weight(change, most_entries)
            weights.append(weight)
            most_entries -= seen
    return weights


def _folder_weight(change: Change, most_entries: int) -> tuple[Weight, int]:
    files = size = seen = 0
    unreadable: list[str] = []
    unexpected: list[str] = []
    usual: list[str] = []
    complete = most_entries > 0
    try:
        for entry in change.contents(unreadable.append) if change.contents and complete else ():
            if not (complete := (seen := seen + 1) <= most_entries):
                break
            if entry.type != "folder":
                files, size = files + 1, size + entry.size
            if "/." in entry.parent[len(change.path) :]:
                continue
            if entry.name[0] == "." or (entry.type != "folder" and entry.origin != entry.path):
                unexpected.append(entry.path)
            elif len(usual) < _EXAMPLES:
                usual.append(entry.path)
    except (OSError, Refused):
        complete = False
    inside = (sorted(unexpected) + sorted(usual))[:_EXAMPLES]
    return Weight(files, size, complete and not unreadable, inside, sorted(unexpected)), seen


def total(weights: list[Weight]) -> Weight:
    return Weight(
        sum(weight.files for weight in weights),
        sum(weight.size for weight in weights),
        all(weight.complete for weight in weights),
        [path for weight in weights for path in weight.inside],
        [path for weight in weights for path in weight.unexpected],
    )


def deletion_notes(changes: list[Change], folder: str) -> list[str]:
    """What someone deleting these may not have thought of."""
    weight = total(weigh(change for change in changes if change.action == "delete"))
    notes = []
    if weight.unexpected:
        names = some_of([relative(path, folder) for path in weight.unexpected])
        notes.append(t("The deletion includes {names}.", names=names))
    if weight.size >= _LARGE_BYTES:
        notes.append(
            t(
                "The space ({size}) comes back only when the trash is emptied: `nlsh trash empty`.",
                size=human_size(weight.size) + "+" * (not weight.complete),
            )
        )
    return notes
