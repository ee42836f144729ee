"""From the model's chances to a reading of the request, and the rival readings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlsh.routers.local.labels import NO_ROLE
from nlsh.routers.local.pieces import FILE, FOLDER, Word
from nlsh.routers.local.reading import Clause, Span

_WORTH_CHECKING = 0.02
_VERBATIM = {"name", "in", "to", "as", "text", "regex", "contains", "starts", "ends", "ext"}
_VERBATIM |= {"old", "new", "drop", "prefix", "suffix", "newext", "topic"}
_QUOTED = re.compile(
    r"""(?<![a-z0-9])(?:"[^"]+"|[`'‘][^`'’]+[`'’])(?![a-z0-9])"""
    r"|“[^“”]+”|„[^“]+“|«[^»]+»|「[^」]+」|『[^』]+』|《[^》]+》|【[^】]+】"
)


@dataclass(frozen=True)
class Tags:
    """One label of each sort for each word. `actions` holds one where a clause opens."""

    roles: list[str]
    negated: list[bool]
    opens_span: list[bool]
    actions: dict[int, str]


@dataclass(frozen=True)
class Rival:
    chance: float
    tags: Tags
    word: int  # where it differs


class Guess:
    def __init__(
        self, heads: list[NDArray[np.float32]], roles: list[str], actions: list[str]
    ) -> None:
        self._role_names, self._action_names = roles, actions
        self._roles, negated, opens_span, self._actions, opens_clause = map(np.exp, heads)
        self._negated, self._opens_span = negated[:, 1], opens_span[:, 1]
        self._opens_clause = opens_clause[:, 1]
        starts = _clause_starts(heads[3], heads[4])
        self.tags = Tags(
            [roles[index] for index in self._roles.argmax(axis=1)],
            (self._negated > 0.5).tolist(),
            (self._opens_span > 0.5).tolist(),
            self._likeliest_actions(starts),
        )

    def _action_chances(self, starts: list[int]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for start, end in pairwise([*starts, len(self._actions)]):
            yield start, self._actions[start:end].mean(axis=0)

    def _likeliest_actions(self, starts: list[int]) -> dict[int, str]:
        return {at: self._action_names[row.argmax()] for at, row in self._action_chances(starts)}

    def rivals(self) -> list[Rival]:
        """Readings that differ in one decision, likeliest first."""
        found = [*self._other_actions(), *self._other_roles(), *self._other_edges()]
        return sorted((r for r in found if r.chance > _WORTH_CHECKING), key=lambda r: -r.chance)

    def _other_actions(self) -> Iterator[Rival]:
        tags = self.tags
        for start, row in self._action_chances(list(tags.actions)):
            for index in np.flatnonzero(row > _WORTH_CHECKING):
                if (action := self._action_names[index]) != tags.actions[start]:
                    yield Rival(
                        row[index], replace(tags, actions=tags.actions | {start: action}), start
                    )
        for at in range(1, len(tags.roles)):
            chance = self._opens_clause[at]
            chance = 1 - self._opens_clause[at - 1 : at + 2].sum() if at in tags.actions else chance
            if chance > _WORTH_CHECKING and not tags.actions.keys() & {at - 1, at + 1}:
                starts = sorted(tags.actions.keys() ^ {at})
                yield Rival(chance, replace(tags, actions=self._likeliest_actions(starts)), at)

    def _other_roles(self) -> Iterator[Rival]:
        tags = self.tags
        for at, index in np.argwhere(self._roles > _WORTH_CHECKING):
            if (role := self._role_names[index]) != tags.roles[at]:
                roles = [*tags.roles[:at], role, *tags.roles[at + 1 :]]
                yield Rival(self._roles[at, index], replace(tags, roles=roles), at)

    def _other_edges(self) -> Iterator[Rival]:
        tags = self.tags
        for field, chances in (("negated", self._negated), ("opens_span", self._opens_span)):
            doubts = np.minimum(chances, 1 - chances)
            for at in np.flatnonzero(doubts > _WORTH_CHECKING):
                if tags.roles[at] != NO_ROLE:
                    flipped = list(getattr(tags, field))
                    flipped[at] = not flipped[at]
                    yield Rival(doubts[at], replace(tags, **{field: flipped}), int(at))  # type: ignore[arg-type]


def _clause_starts(actions: NDArray[np.float32], opens: NDArray[np.float32]) -> list[int]:
    """The likeliest cut into clauses, given that a clause has one action throughout (Viterbi)."""
    best = actions[0].copy()
    starts: list[list[int]] = [[0]] * len(best)
    for at in range(1, len(actions)):
        leader = int(best.argmax())
        carried, fresh = best + opens[at, 0], best[leader] + opens[at, 1]
        opened = [*starts[leader], at]
        starts = [
            opened if is_new else old for is_new, old in zip(fresh > carried, starts, strict=True)
        ]
        best = np.maximum(carried, fresh) + actions[at]
    return starts[int(best.argmax())]


def clauses_of(text: str, folded: str, words: list[Word], tags: Tags) -> list[Clause]:
    quotes = [(match.start() + 1, match.end() - 1) for match in _QUOTED.finditer(folded)]
    clauses = []
    for first, stop in pairwise([*tags.actions, len(words)]):
        spans: list[Span] = []
        for role, negated, start, end in _stretches(words, tags, first, stop):
            around = next((q for q in quotes if q[0] - 1 <= start and end <= q[1] + 1), None)
            quoted = around is not None and role in _VERBATIM
            if around and quoted:
                start, end = around
            if spans and _is_one_word(spans[-1], role, folded, start):
                start = spans.pop().start
            if not (spans and spans[-1].end > start):
                spans.append(
                    Span(role, negated, start, end, text[start:end], folded[start:end], quoted)
                )
        clauses.append(
            Clause(tags.actions[first], spans, folded, words[first].start, words[stop - 1].end)
        )
    return clauses


def _is_one_word(before: Span, role: str, folded: str, start: int) -> bool:
    """Whether a span only goes on across a mark, as in "14*24" or ".txt"."""
    return (before.role, before.end) == (role, start) and any(
        mark in folded[start - 1 : start + 1] for mark in "*._-"
    )


def _goes_on(word: Word) -> bool:
    return bool(word.mark) and not word.opens_name


def _is_next_name(words: list[Word], first: int, at: int) -> bool:
    """Real names that stand side by side are a list."""
    return (
        words[at].opens_name
        and all(word.mark in (FILE, FOLDER) for word in words[first : at + 1])
        and words[at].start > words[at - 1].end
    )


def _stretches(
    words: list[Word], tags: Tags, first: int, stop: int
) -> Iterator[tuple[str, bool, int, int]]:
    at = first
    while at < stop:
        role, last = tags.roles[at], at
        while last + 1 < stop and tags.roles[last + 1] == role and not tags.opens_span[last + 1]:
            if role == "name" and _is_next_name(words, at, last + 1):
                break
            last += 1
        if role != NO_ROLE:
            if role in ("name", "in", "to"):  # a real name is never cut short
                while last + 1 < stop and _goes_on(words[last + 1]):
                    last += 1
                while at > first and _goes_on(words[at]) and tags.roles[at - 1] == NO_ROLE:
                    at -= 1
            negated = any(tags.negated[i] for i in range(at, last + 1) if tags.roles[i] == role)
            yield role, negated, words[at].start, words[last].end
        at = last + 1
