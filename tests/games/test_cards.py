"""Cards as people write them."""

import pytest

from games.cards import CardError, card_text, cards_text, parse_card, parse_cards


@pytest.mark.parametrize("text", ["Th", "10h", "th", "TH", "T♥", "10♡", " T♥\ufe0f "])
def test_spellings_of_a_card(text):
    assert card_text(parse_card(text)) == "Th"
    assert cards_text(parse_cards(f"As{text}, joker 2c")) == "As Th Jk 2c"


@pytest.mark.parametrize(("text", "named"), [("AhXx", "'Xx'"), ("Ah K", "'K'"), ("1h", "'1h'")])
def test_an_unknown_card_is_named(text, named):
    with pytest.raises(CardError, match=named):
        parse_cards(text)
