"""The training data, as far as it can be checked without torch."""

from nlsh.routers.local.labels import ACTIONS, ROLES
from nlsh.routers.local.model import SHIPPED, load_cutter
from training.examples import encode, generate, validation


def test_the_phrasings_teach_every_label():
    taught = set()
    for draft, _ in generate(12_000, seed=1):
        taught.update(action for _, action in draft.clauses)
        taught.update(role for _, _, role, _ in draft.spans)
    assert taught == {*ACTIONS, *ROLES[1:]}


def test_the_validation_set_reads_and_fits_the_model():
    cutter = load_cutter(SHIPPED)
    encoded = [encode(cutter, draft, entries) for _, draft, entries in validation()]
    assert len(encoded) > 1_500 and all(example is not None for example in encoded)
