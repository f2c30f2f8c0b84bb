"""What a night counts for, whoever leaves early, crashes or lies."""

import pytest
from msgspec.structs import replace

from mentalpoker.club import booking
from mentalpoker.club import records as r
from mentalpoker.club.records import BadRecord, Stance
from mentalpoker.club.tally_tree import MAX_TALLIES, grow
from mentalpoker.table.rules import Result
from tests.support.club import Friend, Night, after, club_of, meet, night_of, pay


@pytest.fixture
def people():
    """So many that no table of three is most of them."""
    return club_of("ann bob cat dan eve fay gus")


def night(people, number=1):
    return Night(people[0].club.id, number)


def only_night(friend):
    (found,) = friend.club.books.nights
    return found


def claims(friend):
    names = {b"": "nobody", **friend.club.books.names}
    return {
        names[claim.person]: (claim.chips, {names[p]: gap for p, gap in claim.awaited.items()})
        for claim in only_night(friend).claims
    }


def test_someone_who_missed_a_night_gets_the_same_books(people):
    ann, bob, cat, dan, *_ = people
    night_of(1, {ann: 70, bob: -50, cat: -20})
    meet([ann, bob, cat])
    meet([cat, dan])
    assert dan.nets() == {"ann": 70, "bob": -50, "cat": -20}
    assert dan.debts() == {("bob", "ann"): 50, ("cat", "ann"): 20}
    assert dan.standings() == ann.standings() and dan.standings()["dan"] == (0, 0, 0)


@pytest.mark.parametrize("gain", [40, -40])
def test_an_early_leaver_changes_neither_the_results_nor_the_payments(people, gain):
    ann, bob, cat, dan, *_ = people
    table = night(people).play({ann: 5, bob: -15, cat: 5, dan: 5})
    table.play({ann: gain, bob: -gain, cat: 0, dan: 0}).book(ann)
    table.play({bob: 300, cat: -200, dan: -100}).book(bob, cat, dan, closed=True)
    meet(people)
    assert ann.nets() == {each.name: net for each, net in table.nets.items()}
    assert len(only_night(ann).debts) <= 3 and not only_night(ann).disputed


def test_bets_left_in_mid_hand_go_to_the_winner(people):
    ann, bob, cat, *_ = people
    table = night(people).play({ann: 10, bob: -5, cat: -5})
    walk_out = table.account(bets={ann: 30})
    table.play({ann: -30, bob: 50, cat: -20}).book(bob, cat)
    booking.book(ann.club, walk_out._replace(hands=table.hands))
    meet(people)
    assert ann.nets() == {"ann": -20, "bob": 45, "cat": -25} and not claims(ann)


def test_a_loser_who_will_not_sign_hides_only_the_last_hand_and_is_named(people):
    ann, bob, *_ = people
    night(people).play({ann: 500, bob: -500}).play({ann: 30, bob: -30}).book(ann)
    assert ann.nets() == {"ann": 500, "bob": -500}
    assert claims(ann) == {"ann": (30, {"bob": -30})}


@pytest.mark.parametrize("way", ["their own line", "most members"])
def test_a_dispute_is_settled_by(people, way):
    ann, bob, *others = people
    table = night(people).play({ann: 30, bob: -30}).book(ann)
    for each in [bob] if way == "their own line" else others[:3]:
        each.club.sign(table.latest, Stance.OWN_LINE if each is bob else Stance.YES)
    meet(people)
    assert bob.nets() == {"ann": 30, "bob": -30} and not claims(bob)


def test_what_most_members_settled_outlasts_their_majority():
    ann, bob, cat = people = club_of("ann bob cat")
    night(people).play({ann: 30, bob: -10, cat: -20}).book(ann, bob)
    meet(people)
    vote = ann.club.propose(r.Admit((Friend("dan").person, Friend("eve").person)))
    meet(people)
    bob.club.vote(vote, True)
    meet(people)
    assert len(cat.members()) == 5 and cat.nets() == {"ann": 30, "bob": -10, "cat": -20}


def test_a_winner_who_crashed_is_owed_once_they_sign(people):
    ann, bob, cat, *_ = people
    table = night(people).play({ann: 30, bob: -10, cat: -20}).book(bob, cat)
    meet(people)
    assert claims(ann) == {"nobody": (30, {"ann": 30})} and only_night(ann).disputed == 30
    ann.club.sign(table.latest, Stance.OWN_LINE)
    assert ann.debts() == {("bob", "ann"): 10, ("cat", "ann"): 20}


def test_a_minority_cannot_put_anyone_else_down_for_a_night(people):
    ann, bob, *_, mal, moe, max_ = people
    table = night(people).play({ann: -500, bob: 200, mal: 300}, signs=False)
    mal.slip_in(table.latest, mal, moe, max_, stance=Stance.PLAYED)
    meet(people)
    assert ann.nets() == {} and ann.standings()["ann"] == ann.standings()["bob"] == (0, 0, 0)


def test_one_member_cannot_win_from_a_key_of_their_own(people):
    ann, *_, mal = people
    puppet = Friend("puppet")
    invented = night(people).play({mal: 900, puppet: -900}).latest
    mal.slip_in(invented, mal, puppet, stance=Stance.PLAYED)
    real = night(people, 2).play({ann: 5, mal: -5}).book(ann, mal)
    mal.slip_in(after(real.latest, {ann: 5, mal: 895, puppet: -900}), mal, puppet)
    meet(people)
    assert ann.nets() == {"ann": 5, mal.name: -5}


@pytest.mark.parametrize("when", [0, 1, 2])
def test_a_debt_cannot_be_passed_to_a_partner(people, when):
    """Before the true tallies, among them or after them, and with more members behind it."""
    ann, *_, mal, moe, max_ = people
    table, moments = night(people), []
    for gain in (150, 50):
        moments.append((table.latest, dict(table.nets)))
        table.play({ann: gain, mal: -gain})
    table.book(ann, mal)
    results, nets = [*moments, (table.latest, table.nets)][when]
    lie = after(results, nets | {mal: nets.get(mal, 0) + 200, moe: -200})
    mal.slip_in(lie, mal, moe, max_, stance=Stance.PLAYED)
    meet(people)
    assert ann.nets()["ann"] == ann.debts()[mal.name, "ann"] == 200


def test_a_moment_at_which_someone_was_losing_cannot_be_dug_up(people):
    ann, *_, mal, moe, max_ = people
    table = night(people).play({ann: -500, mal: 500})
    low = table.latest
    table.play({ann: 600, mal: -600})
    early = table.account()._replace(results=[low])
    table.book(ann, mal)
    booking.book(mal.club, early)
    mal.slip_in(replace(low, closed=True), mal, moe, max_, stance=Stance.PLAYED)
    mal.slip_in(after(low, {ann: -500, moe: 500}), mal, moe, max_, stance=Stance.PLAYED)
    meet(people)
    assert ann.nets()["ann"] == 100


def test_a_night_that_most_members_closed_takes_no_additions():
    ann, bob, cat, mal, moe = people = club_of("ann bob cat mal moe")
    table = night_of(1, {ann: 10, bob: 10, cat: 10, mal: -30})
    mal.slip_in(after(table.latest, table.nets | {mal: 0, moe: -30}), mal, moe)
    mal.slip_in(night(people).play({mal: 99, moe: -99}).latest, mal, moe)
    meet(people)
    assert ann.nets() == {"ann": 10, "bob": 10, "cat": 10, "mal": -30}


def test_a_night_of_another_club_cannot_be_brought_in(people):
    ann, *_, mal = people
    elsewhere = Night(bytes(32), 1).play({ann: -500, mal: 500})
    theirs = elsewhere.latest
    ready = elsewhere.play({ann: 0, mal: 0}).hands[-1][1][0]
    ours = mal.club.sign(replace(theirs, tally=replace(theirs.tally, club=mal.club.id)))
    with pytest.raises(BadRecord, match="false"):
        ann.club.add(r.Signed(ours.body, (r.Signature(ann.key, Stance.READY, ready),)))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: replace(t, trail=bytes(len(t.trail))),
        lambda t: replace(t, trail=b""),
        lambda t: replace(t, tally=replace(t.tally, lines=(Result(b"", "x", 0),))),
        lambda t: replace(t, tally=replace(t.tally, held=1)),
        lambda t: replace(t, tally=replace(t.tally, lines=t.tally.lines * 2)),
        lambda t: replace(t, tally=replace(t.tally, currency="=cmd")),
        lambda t: replace(
            t,
            tally=replace(t.tally, lines=tuple(replace(x, name="\x1b[2J") for x in t.tally.lines)),
        ),
    ],
)
def test_results_that_no_table_gives_are_refused(people, spoil):
    ann, bob, *_ = people
    with pytest.raises(BadRecord):
        ann.club.sign(spoil(night(people).play({ann: 1, bob: -1}).latest))


def test_bets_are_not_counted_twice_when_a_hand_is_resumed():
    ann, bob, mal, *_ = people = club_of("ann bob mal dan eve")
    table = night(people).play({ann: 0, bob: 0, mal: 0})
    for each in (ann, bob, mal):
        booking.book(each.club, table.account(bets={ann: 100, bob: 100, mal: 100}))
    table.play({ann: 200, bob: -100, mal: -100}).book(ann, bob)
    meet(people)
    assert ann.nets() == {"ann": 100, "bob": -100} and claims(ann) == {"ann": (100, {"mal": -100})}


@pytest.mark.parametrize("closed", [True, False])
def test_a_debt_cannot_be_passed_to_a_guest_key_that_sat_at_the_table(people, closed):
    ann, *_, mal = people
    spare = Friend("spare")
    table = night(people).play({ann: 200, mal: -200, spare: 0}).book(ann, mal, closed=closed)
    mal.slip_in(table.account(closed).results[0], spare, stance=Stance.PLAYED)
    mal.slip_in(
        after(table.latest, {ann: 200, mal: 0, spare: -200}), mal, spare, stance=Stance.PLAYED
    )
    meet(people)
    assert ann.debts()[mal.name, "ann"] == 200


def test_everyone_with_a_debt_has_a_name_and_strangers_fill_no_page(people):
    ann, *_, moe, mal = people
    start, ghost = night(people).latest, Friend("ghost")
    for chips in range(1, 9):
        for nets in ({ghost: -chips, mal: chips}, {ghost: chips, moe: -chips}):
            mal.slip_in(after(start, nets), mal, moe, ghost, stance=Stance.PLAYED)
    crowd = {Friend(f"x{n}"): -1 for n in range(30)}
    mal.slip_in(after(start, crowd | {mal: 30}))
    meet(people)
    assert ann.debts() and len(ann.club.books.names) == len(people) + 1


def test_calling_an_earlier_tally_the_last_changes_no_debt():
    ann, *_, mal, moe = people = club_of("ann bob cat mal moe")
    table, even = night(people), dict.fromkeys(people, 0)
    early = table.play(even | {ann: 200, moe: -200}).latest
    table.play(even | {moe: 200, mal: -200}).book(*people, closed=True)
    mal.slip_in(replace(early, closed=True), mal, moe, stance=Stance.PLAYED)
    meet(people)
    assert ann.debts() == {("mal", "ann"): 200}


def test_a_pot_that_a_few_give_out_later_is_owed_by_those_who_lost_it():
    ann, bob, cat, dan, *_ = people = club_of("ann bob cat dan eve fay gus hal ivy")
    table = night(people).play({ann: -500, bob: -500, cat: 0, dan: 0}).book(ann, bob, cat, dan)
    for each in (ann, bob):
        each.club.sign(after(table.latest, {ann: 500, bob: -500}, revision=3), Stance.PLAYED)
    meet(people)
    assert ann.debts() == {("bob", "ann"): 500}


def test_a_pots_winner_can_give_it_up_however_many_signed_for_it():
    ann, bob, *others = people = club_of("ann bob cat dan eve")
    table = night(people).play(dict.fromkeys(others, 0) | {ann: -500, bob: -500})
    table.book(*people, closed=True)
    for revision, winner, signers in ((7, bob, [bob, *others]), (8, ann, [ann, bob])):
        ruling = after(table.latest, {ann: -500, bob: -500, winner: 500}, revision)
        for each in signers:
            each.club.sign(ruling, Stance.PLAYED)
        meet(people)
        assert ann.nets()[winner.name] == 500 and not only_night(ann).disputed


@pytest.mark.parametrize("steps", [1, 2])
def test_outsiders_cannot_take_chips_that_wait_for_their_winner(steps):
    ann, bob, *_, mal, moe = people = club_of("ann bob cat dan eve fay gus mal moe")
    table = night(people).play({ann: -300, bob: 0, Friend("gil"): 300}).book(ann, bob)
    lie = table.latest
    for gain in [0, 300][-steps:]:
        lie = after(lie, {ann: -300, mal: gain, moe: 0})
        mal.slip_in(lie, mal, moe)
    meet(people)
    assert ann.nets() == {"ann": -300} and only_night(ann).held == 300


def test_outsiders_who_cosign_a_walk_out_do_not_keep_its_bets_from_the_winner():
    ann, bob, cat, mal, moe = people = club_of("ann bob cat mal moe")
    table = night(people).play({ann: 0, bob: 0, cat: 0})
    walk_out = table.account(bets={ann: 300})
    table.play({ann: -300, bob: 300, cat: 0}).book(bob, cat, closed=True)
    booking.book(ann.club, walk_out._replace(hands=table.hands))
    mal.slip_in(walk_out.results[1], mal, moe)
    meet(people)
    assert bob.debts() == {("ann", "bob"): 300}


def test_one_members_flood_of_tallies_is_cut_short_and_pushes_out_no_true_one(people):
    ann, bob, *_, mal = people
    table = night(people).play({ann: 5, bob: -5}).book(ann, bob)
    lies = [after(table.latest, {ann: n, bob: -n}) for n in range(2 * MAX_TALLIES)]
    ann.club.add(*(r.sign(mal.identity, each) for each in lies))
    meet([ann, bob])
    assert len(grow(list(ann.club.records.of(r.Results)), ann.club.roster)) <= MAX_TALLIES + 2
    assert ann.nets() == {"ann": 5, "bob": -5}


def test_a_moment_dug_up_with_only_its_losers_ready_frees_no_chips(people):
    ann, bob, *_, mal = people
    spares = Friend("spare"), Friend("extra")
    table = night(people).play(dict.fromkeys([ann, bob, mal, *spares], 0))
    low = table.play({ann: -500, bob: 500}).latest
    table.play({ann: 500, bob: -500}).play({ann: 0, bob: 0}).book(ann, bob, closed=True)
    ready = r.Signature(ann.key, Stance.READY, table.hands[2][1][0])
    mal.club.add(r.Signed(mal.club.sign(low, Stance.CARRIED).body, (ready,)))
    mal.slip_in(after(low, {ann: -500, mal: 500}), mal, *spares, stance=Stance.PLAYED)
    meet(people)
    assert ann.nets() == ann.debts() == {}


def test_no_partner_can_stand_in_for_a_loser_who_will_not_sign(people):
    ann, *_, moe, mal = people
    table = night(people).play({ann: 0, mal: 0}).play({ann: 900, mal: -900}).book(ann)
    mal.slip_in(after(table.latest, {ann: 900, moe: -900}), moe, stance=Stance.PLAYED)
    meet(people)
    assert not ann.debts() and claims(ann)["ann"][0] == 900


def test_the_loser_leaves_a_heads_up_game_and_a_newcomer_sits_down(people):
    ann, bob, cat, *_ = people
    table = night(people).play({ann: -500, bob: 500}).book(ann)
    table.play({bob: 5, cat: -5}).play({bob: 5, cat: -5}).book(bob, cat, closed=True)
    meet(people)
    assert ann.debts() == {("ann", "bob"): 500, ("cat", "bob"): 10}


def test_a_loser_who_crashed_and_accepts_later_pays_a_winner_who_left(people):
    ann, bob, cat, dan, *_ = people = club_of("ann bob cat dan eve fay gus hal ivy")
    table = night(people).play({ann: 50, bob: -50, cat: 0, dan: 0}).book(ann)
    table.play({cat: 5, dan: -5}).book(cat, dan, closed=True)
    bob.club.sign(table.latest, Stance.OWN_LINE)
    meet(people)
    assert ann.nets() == {"ann": 50, "bob": -50, "cat": 5, "dan": -5}


def test_bets_given_up_and_then_played_for_are_paid_once():
    ann, bob, *_, moe, mal = people = club_of("ann bob cat dan eve fay gus hal ivy moe mal")
    spares = Friend("spare"), Friend("extra")
    table = night(people).play(dict.fromkeys([ann, bob, mal, moe, *spares], 0))
    fork, walk_out = table.latest, table.account(bets={ann: 300})
    booking.book(ann.club, walk_out)
    table.play({ann: -300, bob: 300}).book(ann, bob, closed=True)
    mal.slip_in(walk_out.results[1], moe)
    mal.slip_in(after(fork, {ann: -300, mal: 300}), mal, moe, *spares, stance=Stance.PLAYED)
    meet(people)
    assert ann.nets()["ann"] == -300 and ann.debts()["ann", "bob"] == 300


def test_of_two_endings_the_greater_loss_stands(people):
    ann, bob, cat, *_ = people
    table = night(people).play({ann: 0, bob: 0, cat: 0})
    for bet in (30, 100):
        booking.book(ann.club, table.account(bets={ann: bet}))
    table.play({ann: -100, bob: 100, cat: 0}).book(bob, cat, closed=True)
    meet(people)
    assert ann.debts() == {("ann", "bob"): 100}


def test_a_night_that_ends_even_still_counts_as_played(people):
    ann, bob, *_ = people
    even = after(night(people).latest, {ann: 0, bob: 0})
    carried_over = r.Results(replace(even.tally, hands=0, past=bytes(32)), b"")
    ann.slip_in(carried_over, ann, bob, stance=Stance.PLAYED)
    assert ann.standings()["bob"] == (1, 0, 0)


class TestAcceptingALine:
    """Ann drops in a hand in which she has bet 20, and the others play on."""

    @pytest.fixture
    def table(self, people):
        ann, bob, cat, *_ = people
        table = night(people).play({ann: -10, bob: 5, cat: 5})
        self.seen = booking.LastSeen(table.latest.tally, -30, frozenset(p.key for p in people[:3]))
        self.fork = table.latest
        return table.book(ann)

    def accept(self, people):
        meet(people)
        booking.accept_own_line(people[0].club, self.seen)
        return people[0].nets()["ann"]

    @pytest.mark.parametrize(("gain", "net"), [(-20, -30), (-21, -10), (40, 30)])
    def test_she_accepts_no_more_than_her_bets(self, people, table, gain, net):
        ann, bob, cat, *_ = people
        table.play({ann: gain, bob: -gain, cat: 0}).play({bob: 1, cat: -1}).book(bob, cat)
        assert self.accept(people) == net

    def test_not_on_the_word_of_half_the_table_and_any_outsiders(self, people, table):
        ann, bob, cat, dan, eve, *_ = people
        bob.slip_in(after(self.fork, {ann: -30, bob: 25, cat: 5}), bob, dan, eve)
        assert self.accept(people) == -10

    def test_not_on_the_word_of_one_member_and_a_guests_key(self, people):
        ann, mal, spare = people[0], people[1], Friend("spare")
        table = night(people).play({ann: -10, mal: 5, spare: 5}).book(ann, mal)
        self.seen = booking.LastSeen(table.latest.tally, -999, frozenset(p.key for p in table.nets))
        lie = after(table.latest, {ann: -999, mal: 994, spare: 5})
        mal.slip_in(lie, mal, spare, stance=Stance.PLAYED)
        assert self.accept(people) == -10

    def test_once_only_and_in_no_copy_of_the_night(self, people, table):
        ann, bob, cat, *_ = people
        true = table.play({ann: -20, bob: 20, cat: 0}).book(bob, cat).latest
        assert self.accept(people) == -30
        bob.slip_in(after(self.fork, {ann: -30, bob: 5, cat: 25}), bob, cat)
        bob.slip_in(replace(true, tally=replace(true.tally, chip_value="1000")), bob, cat)
        assert self.accept(people) == -30
        assert not any(ann.key in c.open_to for c in ann.club.books.nights[0].claims)


def test_a_paid_debt_is_not_added_again(people):
    ann, bob, *_ = people
    night_of(1, {ann: 50, bob: -50})
    meet(people)
    pay(ann, bob)
    night_of(2, {ann: 20, bob: -20})
    meet(people)
    meet(people)
    assert bob.debts() == {("bob", "ann"): 20} and bob.standings()["ann"] == (2, 70, 20)


def test_only_the_one_who_was_paid_can_say_so(people):
    ann, bob, cat, dan, *_ = people
    night_of(1, {ann: 50, bob: -50})
    meet(people)
    (debt,) = bob.club.books.debts
    bob.slip_in(bob.club.payment(debt, 0), bob, cat, dan)
    meet(people)
    assert ann.debts() == {("bob", "ann"): 50}


def test_debts_in_different_units_stay_apart(people):
    ann, bob, *_ = people
    night_of(1, {ann: 50, bob: -50}, unit=("1", "$"))
    night_of(2, {ann: -50, bob: 50}, unit=("0.01", "$"))
    meet(people)
    assert [(debt.chips, debt.unit.chip_value) for debt in ann.club.books.debts] == [
        (50, "1"),
        (50, "0.01"),
    ]
