"""The last check of a hand. It cannot fire while the proofs hold, so these hands are falsified."""

import pytest

from mentalpoker.deck.audit import audit
from mentalpoker.sra.errors import ProofError
from tests.long.schedules.planted import rewritten
from tests.support.table.sim_table import table_of


def misplay(cards):
    one, other, *_ = cards.physical
    cards.physical[one], cards.physical[other] = cards.physical[other], cards.physical[one]


def count_a_card_twice(cards):
    cards.jobs[0].cards = (1, *cards.jobs[0].cards[1:])


@pytest.mark.parametrize(
    ("falsify", "cause", "guard"),
    [
        (misplay, "not played as it lay", "physical[cards.at[slot].origin] != card"),
        (count_a_card_twice, "each of its cards once", "sorted(deck) != sorted(job.cards)"),
    ],
)
def test_a_false_hand_fails_the_audit_and_would_pass_without_that_check(falsify, cause, guard):
    evening, (ann, _) = table_of(2, hands=1)
    evening.until(lambda: ann.heard("hand_verified"))
    play = ann.state.play
    falsify(play.cards)
    with pytest.raises(ProofError, match=cause):
        audit(play.cards, play.reveals)
    with rewritten("deck.audit", [(guard, "False")]):
        assert audit(play.cards, play.reveals) == play.revealed
