from string import Formatter

import pytest

from mentalpoker.table.errors import Refusal
from mentalpoker.text.refusals import _SENTENCES, refusal_text
from tests.support.paths import ROOT
from tests.support.table.refusals import refusals_in

SOURCE = ROOT / "mentalpoker"


def blanks(sentence):
    return len({name for _, name, _, _ in Formatter().parse(sentence) if name is not None})


def test_every_refusal_that_a_person_can_get_has_a_sentence_for_its_details():
    told = refusals_in(SOURCE, ("Refused", "Refusal"))
    assert {reason: blanks(_SENTENCES[reason]) for reason in told} == told


def test_no_sentence_is_left_over():
    assert _SENTENCES.keys() <= refusals_in(SOURCE).keys()


@pytest.mark.parametrize(
    ("refusal", "text"),
    [
        (Refusal("too-many-chips"), "You may buy up to a stack of ?; you have ?."),
        (Refusal("already-gone", ("{0}\x1b[2J\nann",)), "{0}[2J ann has already gone."),
        (Refusal("Send me your keys.", ("now",)), "That came too late."),
    ],
)
def test_a_refusal_that_another_peer_made_up_is_one_harmless_line(refusal, text):
    assert refusal_text(refusal) == text
