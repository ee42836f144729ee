"""One run of the model on a request: the best reading, and how sure it is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from nlsh.errors import NlshError
from nlsh.messages import t
from nlsh.routers.base import Unsure
from nlsh.routers.local.calls import Incomplete, build_calls
from nlsh.routers.local.labels import NO_ROLE, NON_ACTIONS
from nlsh.routers.local.pieces import FILE, MOST_PIECES, Word
from nlsh.routers.local.reading import Clause
from nlsh.routers.local.subjects import LOOKING
from nlsh.tools.base import Call, Workspace

if TYPE_CHECKING:
    from nlsh.routers.local.model import Model

Risk = Literal["look", "change", "destroy"]
Outcome = list[Call] | Incomplete | NlshError
_MOST_RIVALS = 12
_HARMLESS_ACTIONS = (*LOOKING, *NON_ACTIONS, "pwd", "cd", "history", "trash")


@dataclass
class Interpretation:
    clauses: list[Clause]
    outcome: Outcome
    confidence: float = 1.0  # one less the chance of the likeliest reading that would do otherwise
    doubtful: str = ""  # the words on which that reading differs

    @property
    def risk(self) -> Risk:
        actions = {clause.action for clause in self.clauses}
        if actions & {"delete", "dedupe", "purge"} or any(c.all("overwrite") for c in self.clauses):
            return "destroy"
        return "look" if actions.issubset(_HARMLESS_ACTIONS) else "change"


def outcome_of(clauses: list[Clause], workspace: Workspace) -> Outcome:
    try:
        return build_calls(clauses, workspace)
    except (Incomplete, NlshError) as error:
        return error


def interpret(
    model: "Model", text: str, words: list[Word] | None, workspace: Workspace
) -> Interpretation:
    from nlsh.routers.local.decoding import Guess, clauses_of

    if words is None or sum(len(word.pieces) for word in words) + 2 > MOST_PIECES:
        raise Unsure(
            t("That is too long for the built-in model."), hint=t("Ask for one thing at a time.")
        )
    if not words:
        raise Unsure(t("The request is empty."))
    folded = model.cutter.fold(text)
    guess = Guess(model.log_chances(words), model.roles, model.actions)
    clauses = clauses_of(text, folded, words, guess.tags)
    best = Interpretation(clauses, outcome_of(clauses, workspace))
    if isinstance(best.outcome, NlshError):
        return best
    if best.risk != "look" and (name := _unexplained_file(text, words, clauses)):
        best.confidence, best.doubtful = 0.0, name
        return best
    for rival in guess.rivals()[:_MOST_RIVALS]:
        other = clauses_of(text, folded, words, rival.tags)
        if other != clauses and _competes(other, best.outcome, workspace):
            word = words[rival.word]
            best.confidence, best.doubtful = 1 - float(rival.chance), _around(text, word)
            break
    return best


def _competes(rival: list[Clause], best: Outcome, workspace: Workspace) -> bool:
    """A rival that makes no sense is no rival, unless its point is that nothing should happen."""
    if any(
        clause.action in NON_ACTIONS or any(s.role == "vague" for s in clause.spans)
        for clause in rival
    ):
        return True
    outcome = outcome_of(rival, workspace)
    return isinstance(outcome, list) and outcome != best


def _unexplained_file(text: str, words: list[Word], clauses: list[Clause]) -> str:
    """A real file that the request names and no span covers, such as a missed exception."""
    spans = [span for clause in clauses for span in clause.spans]
    said = " ".join(span.text.lower() for span in spans)
    for word in words:
        covered = any(span.start <= word.start < span.end for span in spans)
        name = text[word.start : word.end]
        if (
            word.mark == FILE
            and "." in name.strip(".")
            and not covered
            and name.lower() not in said
        ):
            return name
    return ""


def _around(text: str, word: Word) -> str:
    return (
        text[word.start : word.end]
        if word.end - word.start > 2
        else text[max(word.start - 4, 0) : word.end + 4].strip()
    )
