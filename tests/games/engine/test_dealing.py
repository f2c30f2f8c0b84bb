"""Deals, draws, changes of card, face-up rules, and hands that die."""

import pytest

from games.actions import Accept, Check, Decline, Discard, Expose, Fold, Raise, Show
from games.cards import cards_text, parse_cards
from games.engine.pending import Delay, Deliver, Return
from games.events import Recycled, Shown, Uncalled
from games.format.library import bundled_game
from games.rules.capacity import cards_needed
from games.slots import Audience, Place
from games.text.wording import faces_text
from games.turns import DiscardTurn, OfferTurn
from tests.support.games.tables import BOARD, DOWN, TEN, UP, Table, game_of

ANTE = 'ante call="no"'
DRAW = 'discard redealcardtype="player"'
RETURNED = f'{DRAW} returndiscardstodeck="yes"'
SIX_CARDS = TEN + "<DeckCards>2c 3c 4c 5c 6c 7c</DeckCards><MaxPlayers>3</MaxPlayers>"


def board(table):
    return cards_text(card.face for card in table.dealer.view(None).board if card.face is not None)


@pytest.mark.parametrize(
    ("visibility", "owner", "opponent", "spectator"),
    [
        ("none", "??", "??", "??"),
        ("player", "Ac", "??", "??"),
        ("opponents", "??", "Ac", "??"),
        ("all", "Ac", "Ac", "Ac"),
    ],
)
def test_who_sees_a_card(visibility, owner, opponent, spectator):
    game = game_of(f'dealcard cardtype="player" cardvisibility="{visibility}"', "bet")
    table = Table(game, [50, 50], "Ac Kc")
    assert table.turn
    assert [table.sees(viewer, 0) for viewer in (0, 1, None)] == [owner, opponent, spectator]


def test_deals_in_a_row_are_one_delivery_and_a_bare_one_burns_one_card():
    hand = Table(game_of(DOWN, "dealcard", BOARD, 'wait seconds="3"'), [50] * 3).hand
    assert hand.pending == Deliver((0, 1, 2, 3, 4))
    assert [slot.place for slot in hand.slots[2:]] == [Place.HELD, Place.BURNED, Place.BOARD]
    with pytest.raises(ValueError, match="Slot 4"):
        hand.delivered({})
    hand.delivered({0: 7, 4: 9})
    assert hand.pending == Delay(3)
    assert [slot.face for slot in hand.slots] == [None, None, None, None, 9]


def test_cards_needed():
    assert cards_needed(bundled_game("holdem"), 6) == 17
    assert cards_needed(bundled_game("holdem"), 6, run_twice=True) == 22
    assert cards_needed(bundled_game("2-7-triple-draw"), 6) == 52
    table = Table("seven-card-stud", [50] * 3, "2c3c 4c5c 6c7c 2d Kd Ad").play(0, (1, Fold()))
    assert table.hand.cards_needed() == 8


def test_a_discard_with_no_attributes_takes_any_cards_and_gives_none_back():
    table = Table(game_of(DOWN, UP, "discard", "bet"), [50, 50], "Ac Kc 2d 3d")
    assert table.turn == DiscardTurn(0, (0, 2), 0, 2, False)
    table.refuses(0, Discard((1,))).refuses(0, Discard((0, 0))).play((0, Discard((0, 2))), 1)
    assert table.turn and table.sees(0, 0) == ""


def test_a_redrawn_card_is_as_visible_as_the_discard():
    table = Table(game_of(DOWN, UP, DRAW, "bet"), [50, 50], "Ac Kc 2d 3d 7h 8h")
    assert table.play((0, Discard((0, 2))), 1).turn
    assert (table.sees(0, 0), table.sees(1, 0)) == ("7h 8h", "?? 8h")


def test_discard_filters_and_forced_discards():
    step = 'discard discardcardvisibility="player" mindiscards="1" maxdiscards="1"'
    table = Table(game_of(DOWN, DOWN, UP, step), [50, 50])
    assert table.turn == DiscardTurn(0, (0, 2), 1, 1, False)
    table.refuses(0, Discard(())).refuses(0, Discard((0, 2))).refuses(0, Discard((4,)))


def test_returned_discards_go_under_the_stub_in_order():
    game = game_of(f'{DOWN} count="2"', RETURNED, "bet", head=SIX_CARDS)
    table = Table(game, [50, 50]).play((0, Discard((1, 0))), (1, Discard((2,))))
    assert table.hand.pending == Return((1, 0, 2), False)
    assert table.turn and (table.sees(0, 0), table.sees(1, 1)) == ("6c 7c", "5c 3c")


def test_a_shuffle_follows_the_redraws_and_takes_in_folded_cards():
    game = game_of(DOWN, "bet", f'{RETURNED} shuffleondiscardreturn="yes"', "bet", head=SIX_CARDS)
    table = Table(game, [50] * 3).play((0, Fold()), 1, 2, (1, Discard((1,))), 2)
    assert table.hand.pending == Deliver((3,))
    table.dealer.step()
    assert table.hand.pending == Return((0, 1), True)


def test_a_shuffle_comes_early_and_once_if_the_stub_empties():
    step = f'{RETURNED} shuffleondiscardreturn="yes"'
    table = Table(game_of(f'{DOWN} count="2"', step, "bet", head=SIX_CARDS), [50, 50])
    table.play((0, Discard((0, 1))), (1, Discard((2, 3))))
    assert table.hand.pending == Deliver((4, 5))
    assert table.turn and len(table.hand.slots) == 8
    assert table.events(Recycled) == [Recycled((0, 1, 2, 3), True)]


def test_reshuffling_if_short_shuffles_only_if_short():
    step = f'{DRAW} ifshort="reshuffle"'
    table = Table(game_of(f'{DOWN} count="2"', step, step, "bet", head=SIX_CARDS), [50, 50])
    assert table.play((0, Discard((0, 1))), 1).turn and not table.events(Recycled)
    assert table.play(0, (1, Discard((2,)))).turn
    assert table.events(Recycled) == [Recycled((0, 1, 2), True)]


def test_a_full_stud_table_shares_its_last_card():
    table = Table("seven-card-stud", [100] * 8)
    table.finish()
    assert len(table.hand.slots) == 49 and table.hand.slots[48].place is Place.BOARD
    assert {len(event.faces) for event in table.events(Shown)} == {6}


def test_changecard_takes_the_oldest_match():
    step = 'changecard cardvisibility="player" newcardvisibility="all" maxchanges="1"'
    table = Table(game_of(UP, DOWN, DOWN, step, "bet"), [50, 50], "2c 3c Ac Kc Ad Kd")
    assert table.turn and table.sees(1, 0) == "2c Ac ??"


def test_changecard_reaches_the_board_only_when_asked():
    hidden = 'dealcard cardtype="community" count="2"'
    turn_up = 'changecard newcardvisibility="all"'
    steps = (hidden, DOWN, turn_up, "bet", f'{turn_up} cardtype="community" maxchanges="1"', "bet")
    table = Table(game_of(*steps), [50, 50], "Ac Kc")
    assert table.turn and board(table) == ""
    assert table.play(0, 1).turn and board(table) == "Ac"


def test_nobody_can_forget_a_card():
    table = Table(game_of(DOWN, 'changecard newcardvisibility="opponents"', "bet"), [50, 50], "Ac")
    assert table.turn and table.hand.slots[0].audience is Audience.ALL
    assert table.sees(0, 0) == "Ac"


def test_a_card_moved_to_the_board_is_turned_up():
    step = 'changecard newcardtype="community" seatsleftofdealer="0"'
    table = Table(game_of(DOWN, step, "bet"), [50, 50], "Ac Kc")
    assert table.turn and (board(table), table.sees(1, 1)) == ("Kc", "")


def test_chosen_cards_are_turned_up_together():
    table = Table(game_of(f'{DOWN} count="2"', "expose", "bet"), [50, 50], "AcAd KcKd")
    table.refuses(0, Expose(())).refuses(0, Expose((2,))).play((0, Expose((1,))))
    assert table.turn and table.sees(1, 0) == "?? ??"
    assert table.play((1, Expose((2,)))).turn
    assert (table.sees(None, 0), table.sees(None, 1)) == ("?? Ad", "Kc ??")


def test_a_turned_card_makes_its_rank_wild():
    game = game_of(ANTE, f'{DOWN} count="2"', 'dealcard cardvisibility="all" makeswild="rank"')
    assert Table(game, [50, 50], "7c3d AcKd 7h").finish() == [60, 40]


def test_the_rank_after_the_latest_queen_is_wild():
    table = Table("follow-the-queen", [99] * 2, "2c3c 2d3d  Qc 7d  9c Qd  5h 6h")
    wilds = []
    for _ in range(3):
        first = table.turn.seat
        wilds.append(faces_text(table.dealer.view(None).wilds))
        table.play(first, 1 - first)
    assert wilds == ["sevens and queens", "queens", "fives and queens"]


def test_in_baseball_a_four_earns_a_card_and_a_three_pays_or_folds():
    table = Table("baseball", [100] * 3, "2c5c 2d5d 2h5h  4c 3d 3h  Ks")
    assert table.turn == OfferTurn(1, 15, True, 7)
    assert table.sees(0, 0) == "2c 5c 4c Ks"
    assert table.play((1, Accept())).turn == OfferTurn(2, 30, True, 8)
    assert table.play((2, Decline())).hand.live == [0, 1]
    assert table.turn.pot == 30


def test_an_extra_card_can_have_a_price_and_a_payment_can_be_forced():
    rules = '<WhenFaceUp cards="4" then="extracard" amount="7"/>'
    rules += '<WhenFaceUp cards="Qs" then="pay" amount="Ante"/>'
    table = Table(game_of(UP, "bet", head=TEN + rules), [50] * 3, "4c 4d Qs 9h")
    assert table.play((0, Decline()), (1, Accept())).turn.pot == 17
    assert (table.sees(0, 0), table.sees(1, 1), table.hand.stacks) == ("4c", "4d 9h", [50, 43, 40])


def test_a_killed_hand_loses_even_an_uncalled_bet():
    table = Table("holdem", [100, 100]).play((1, Raise(80)))
    table.hand.kill(1)
    assert table.hand.stacks == [180, 20] and not table.events(Uncalled)


def test_a_killed_players_bet_still_has_to_be_called():
    table = Table("holdem", [100] * 3).play((2, Raise(40)))
    table.hand.kill(2)
    assert (table.turn.seat, table.turn.to_call) == (0, 35)


def test_a_pot_with_no_claimant_joins_the_one_below():
    table = Table("holdem", [100, 100, 20, 20], "2c3d 2d3h AcAd KcKd  7s8sJh 4h 9d")
    table.play((2, Raise(20)), 3, (0, Raise(60)), 1)
    table.hand.kill(0)
    table.hand.kill(1)
    assert table.finish() == [40, 40, 160, 0]


def test_a_kill_drops_the_seats_undelivered_cards():
    table = Table("holdem", [100] * 3, "AcAd KcKd QcQd")
    table.hand.kill(1)
    assert table.hand.pending == Deliver((0, 1, 4, 5))
    assert table.hand.slots[2].audience is Audience.NONE
    assert table.turn and table.sees(2, 2) == cards_text(parse_cards("QcQd"))


def test_a_player_who_will_not_show_an_all_in_hand_loses():
    table = Table("holdem", [50, 50], "AcAd 7c2d").play((1, Raise(50)), 0)
    table.hand.kill(0)
    table.hand.kill(1)  # too late: the seat has already won
    assert table.hand.stacks == [0, 100]
    assert all(slot.audience is Audience.OWNER for slot in table.hand.slots)


def test_a_recorded_upcard_that_nobody_noted_counts_for_nothing():
    hand = Table(game_of(ANTE, UP, 'bet opener="worstshowing"'), [50] * 3).hand
    hand.delivered({0: None, 1: 20, 2: 8})
    for seat in (2, 0, 1):
        hand.act(seat, Check())
    hand.act(0, Show())
    assert hand.pending is None and hand.stacks == [40, 70, 40]


def test_a_record_can_name_the_opener_of_one_round():
    table = Table(game_of(UP, "bet", "bet"), [50] * 3)
    table.hand.open_with(1)
    assert table.play(1, 2, 0).turn.seat == 0
