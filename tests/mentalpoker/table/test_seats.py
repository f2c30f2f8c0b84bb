"""Taking, moving and giving up a seat, and buying chips."""

from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from tests.support.table.scenes import calls, next_hand, people, refusal


def test_a_full_table_says_so():
    evening, _ = people(2, "kuhn")
    late = evening.arrive(None)
    evening.until(lambda: late.player.finished)
    assert late.failure == "The table is full: all 2 seats are taken."


def test_a_top_up_waits_for_the_end_of_the_hand_and_stops_at_the_starting_stack():
    evening, (ann, bob, _) = people(3)
    bob.do(m.BuyChips())
    assert bob.seat.bought == 1000
    next_hand(evening, ann)
    assert (bob.seat.stack, bob.seat.bought) == (1000, 1005)
    _, (ann, _) = people(2, rebuys=False)
    assert "no rebuys" in refusal(ann, m.BuyChips(5))
    assert "out of range" in refusal(ann, m.BuyChips(10**30))


def test_standing_up_frees_a_place_that_another_can_choose():
    evening, (ann, bob, cat, dan) = people(4)
    bob.do(m.StandUp())
    dan.do(m.SitOut())
    assert set(next_hand(evening, ann).deal.names) == {"ann", "cat"}
    assert bob.seat.place is None and "not free" in refusal(dan, m.SitIn(cat.seat.place))
    dan.do(m.SitIn(1))
    assert dan.seat.place == 1 and bob.view().hand.view.seat is None


def test_a_bot_sits_under_its_owner_and_has_no_vote_and_no_open_cards():
    evening, (ann, bob) = people(2)
    ann.do(c.AddBot("call", "robo"))
    bob.do(m.Vote(1, True))
    play = next_hand(evening, ann)
    evening.run(1)
    assert "robo" in play.deal.names and len(ann.state.members) == 2
    assert bob.view().seats[2].owner == "ann" and len(ann.player.cards.known()) == 2
    ann.do(m.Propose(m.Adjourn()))
    assert bob.view().polls[0].needed == 2
    assert "takes a vote" in refusal(bob, m.RemoveBot(2))
    ann.do(m.RemoveBot(2))
    assert "robo" not in next_hand(evening, ann, calls).deal.names


def test_the_table_outlives_its_founder_and_closes_when_everyone_has_left():
    evening, (ann, bob, cat) = people(3)
    ann.do(m.Leave(for_good=True), seconds=2)
    assert ann.player.finished
    ann.peer.crash()
    assert set(next_hand(evening, bob).deal.names) == {"bob", "cat"}
    for guest in (bob, cat):
        guest.do(m.Leave(for_good=True), seconds=2)
        assert guest.player.finished
    assert cat.state.lasting.closed and all(seat.signed for seat in cat.state.lasting.seats)
