"""Counts the opponent's money and looks at their cards.

The books are kept from each hand's moves and the cards that really lay in the deck, with the engine
and nothing else. The table's stacks, duties and benches are what is being judged.
"""

from collections import Counter
from dataclasses import dataclass, field

from games.cards import rank_of
from games.events import Killed, Post, Posted, Recycled
from mentalpoker.table.hand_record import Outcome
from mentalpoker.table.tally import tally
from tests.long.schedules.runouts import run_out, undisturbed
from tests.long.schedules.verdict import ACCIDENT, MAJORITY, NO_WITNESS, PARTNER
from tests.support.table import readings

_HIGH = 8  # a ten


@dataclass
class _Hand:
    """Positions go by number, since each peer has its own objects for them."""

    first_slots: int
    is_sealed: bool
    # For each position that a new deck would replace: the opponent's dead seats whose locks were on
    # it when it was given up, and whether the opponent could read it then.
    blame: dict = field(default_factory=dict)
    shares: dict = field(default_factory=dict)  # of its pot, if that was set aside
    decks: int = 1
    events: int = 0  # how many have been seen
    limit: str | None = None  # why its result may differ from the undisturbed one
    is_unfair: bool = False
    is_counted: bool = False


class Accounts:
    def __init__(self, evening, eyes, verdict):
        self._prover, self._eyes, self._verdict = evening.checker, eyes, verdict
        self._hands = {}
        self._books = Counter()  # each seat's net
        self._founders = 0  # how many seats there were at the first deal
        self._big_blind = None  # its last place
        self._places = {}  # where each seat last played
        self._missed = {}  # seats that the big blind has passed by, and their hands since
        self._signed = {}  # each key's line, since it was first shown as final

    def see(self, state):
        for play in filter(None, [*state.changed_hands, state.running]):
            if play.deal.number not in self._hands:
                self._hands[play.deal.number] = _Hand(len(play.hand.slots), state.rules.sealed)
                self._check_blinds(state, play)
            hand = self._hands[play.deal.number]
            if hand.is_sealed and (play.outstanding or play.reveals):
                self._verdict.fail("a hand that was dealt sealed is opened", play.deal.number)
            if play.verdict.outcome is Outcome.VERIFIED and not hand.is_sealed:
                self._check_revealed(play)
            if not hand.is_counted:
                self._follow_cards(state, play, hand)
                if play.settled:
                    self._count(state, play, hand)
        if state.lasting.closed and state.rules.tournament:
            self._book_forfeits(state)
        if state.changed_hands or state.lasting.pots_aside:
            self._check_stacks(state)
        if self._signed or any(seat.signed for seat in state.lasting.seats):
            self._check_signed_lines(state)

    def timed_out(self, number, limit):
        """An honest hand was killed: within this limit, or with None outside them all."""
        hand = self._hands[number]
        hand.limit, hand.is_unfair = hand.limit or limit, hand.is_unfair or limit is None

    def close(self, state, shown, is_stopped, present):
        """Holds an honest player's ledger against the books. `present` are the honest there."""
        fail, seats, play = self._verdict.fail, self._eyes.seats(state), state.running
        if sum(shown.nets.values()) + shown.unassigned:
            fail("a ledger drops chips or makes them up", str(shown))
        if play and not is_stopped:
            return
        gain = sum(net for key, net in shown.nets.items() if key in self._eyes.keys)
        gain -= sum(self._books[seat] for seat in seats)
        for aside in state.lasting.pots_aside:
            # Until an honest absentee is back to claim it, their pot counts for the other player.
            absent = {state.lasting.seats[seat].key for seat in aside.awaited}
            if absent - present - self._eyes.keys and aside.deal.number in shown.disputes:
                share = self._hands[aside.deal.number].shares
                lost = sum(share[seat] for seat in aside.awaited if seat not in seats)
                lost *= not seats.isdisjoint(aside.seats)
                self._verdict.set_apart(ACCIDENT, lost)
                gain -= lost
        if not play:
            if gain > 0:
                fail("a ledger overpays the opponent", f"by {gain}")
            return
        record, cards = play.record(), self._true_cards(play)
        endings = [run_out(record, cards, folders=f) for f in ((), seats & set(play.cards.live))]
        gain -= max(sum(gains.get(seat, 0) for seat in seats) for gains in endings)
        is_disputed = shown.disputes.get(play.deal.number, -1) >= gain
        if gain > 0 and is_disputed and 2 * len(present & state.members) <= len(state.members):
            self._verdict.set_apart(NO_WITNESS, gain)
        elif gain > 0:
            fail("a stopped hand refunds the opponent's bet", f"{gain} in hand {play.deal.number}")

    def _true_cards(self, play):
        """By slot, and then the rest of the newest deck."""
        cards, deck = play.cards, play.hand.game.deck
        used = set(cards.at.values())
        positions = [cards.at.get(slot.id) for slot in play.hand.slots]
        positions += [at for at in cards.jobs[-1].positions if at not in used]
        return [at and deck[self._prover.card_at(at)] for at in positions]

    def _follow_cards(self, state, play, hand):
        cards = play.cards
        if len(cards.jobs) > hand.decks:
            hand.decks = len(cards.jobs)
            now = {at.number for at in cards.at.values()}
            self._judge_new_cards(state, play, hand, [n for n in hand.blame if n not in now])
            hand.blame.clear()
        news, hand.events = play.hand.events[hand.events :], len(play.hand.events)
        killed = [play.deal.seats[event.seat] for event in news if isinstance(event, Killed)]
        if cards.job and cards.job.cards:
            seats, live = self._eyes.seats(state), set(cards.live)
            given_up = set(cards.at.values()).difference(cards.job.sources)
            locked = {
                seat
                for slot, at in cards.at.items()
                if at in given_up and at.number not in hand.blame
                for seat in set(at.unopened()) - {cards.owner(play.hand.slots[slot])}
            }
            # The first to go with a lock on another's card forced the new deck, not the next.
            followers = [seat for seat in killed if seat in locked][1:]
            for at in given_up:
                withheld = seats.intersection(at.unopened()).difference(live, followers)
                hand.blame.setdefault(at.number, (withheld, self._eyes.can_read(at, seats)))

    def _judge_new_cards(self, state, play, hand, replaced):
        blame, seats = [hand.blame[number] for number in replaced], state.lasting.seats
        culprits = {seats[seat].key for withheld, _ in blame for seat in withheld}
        playing = {seats[seat].key for seat in play.cards.live} & self._eyes.keys
        if culprits & playing:
            hand.is_unfair = True
            if any(could_read for _, could_read in blame):
                kind = "the opponent had a known card replaced, and kept a hand"
                self._verdict.fail(kind, f"hand {play.deal.number}")
        elif culprits and playing:
            hand.limit = hand.limit or PARTNER

    def _count(self, state, play, hand):
        hand.is_counted = True
        verdict, seats, record = self._verdict, self._eyes.seats(state), play.record()
        cards, deck = self._true_cards(play), play.hand.game.deck
        verdict.counts["hands"] += 1
        known = [*record.face_up, *record.shown]
        assert all(cards[slot] == face for slot, face in known), "a card was played as another"
        gains = run_out(record, cards)
        self._books.update(gains)
        if state.rules.club and tally(state).hands == play.deal.number:
            self._check_tally(state)
        stacks = zip(play.deal.seats, play.deal.stacks, play.hand.stacks, strict=True)
        hand.shares = {seat: gains[seat] + before - now for seat, before, now in stacks}
        if hand.limit != PARTNER:
            chance = sum(rank_of(card) >= _HIGH for card in deck) / len(deck)
            for slot in play.hand.slots[: hand.first_slots]:
                is_theirs = slot.owner is not None and play.deal.seats[slot.owner] in seats
                if is_theirs and cards[slot.id] is not None:
                    verdict.count_card(rank_of(cards[slot.id]) >= _HIGH, chance)
        if hand.limit or hand.is_unfair:
            first = [deck[self._prover.card_at(at)] for at in play.cards.jobs[0].positions]
            is_natural = any(isinstance(event, Recycled) for event in play.hand.events)
            killed = {play.deal.seats[e.seat] for e in play.hand.events if isinstance(e, Killed)}
            fair = undisturbed(record, cards if is_natural else first, killed & seats)
            gain = sum(gains.get(seat, 0) - fair.get(seat, 0) for seat in seats)
            if not hand.is_unfair:
                assert hand.limit in (PARTNER, MAJORITY, ACCIDENT)
                verdict.set_apart(hand.limit, gain)
            elif gain > 0:
                verdict.fail("upsetting a hand paid", f"{gain} in hand {play.deal.number}")

    def _check_tally(self, state):
        signed, nets = tally(state), Counter()
        for seat, net in self._books.items():
            nets[state.seat(seat).key] += net
        if sum(line.net for line in signed.lines) + signed.held:
            self._verdict.fail("a tally does not add up")
        elif not signed.held and Counter({line.key: line.net for line in signed.lines}) != nets:
            self._verdict.fail("a tally is not what the cards gave", f"hand {signed.hands}")

    def _check_revealed(self, play):
        cards = self._true_cards(play)
        if play.revealed != {slot: cards[slot] for slot in play.cards.at}:
            self._verdict.fail("a hand is called verified without its true cards")

    def _book_forfeits(self, state):
        """Whoever has left a tournament loses their stack, in equal shares, to those who stay."""
        left = [s for s in state.lasting.seats if s.finish and s.bought + self._books[s.id] > 0]
        changes = {seat.id: seat.stack - seat.bought - self._books[seat.id] for seat in left}
        shares = [changes[seat.id] for seat in left if not seat.is_gone]
        is_whole = all(not seat.stack or not changes[seat.id] for seat in left if seat.is_gone)
        if shares and is_whole and not sum(changes.values()) and max(shares) - min(shares) <= 1:
            self._books.update(changes)

    def _check_stacks(self, state):
        nets = Counter({seat.id: seat.stack - seat.bought for seat in state.lasting.seats})
        for aside in state.lasting.pots_aside:
            won = dict(zip(aside.seats, aside.shares, strict=False))
            nets.update(won or self._hands[aside.deal.number].shares)
        if nets != self._books:
            self._verdict.fail("a stack is not what the cards gave", f"{nets}, {self._books}")

    def _check_blinds(self, state, play):
        """Whoever comes late, moves, or is passed by the big blind pays one for the next hand."""
        deal, seats = play.deal, self._eyes.seats(state)
        self._founders = self._founders or len(state.lasting.seats)
        posts = [e for e in play.hand.events if isinstance(e, Posted) and e.post is not Post.ANTE]
        big = next((post for post in posts if post.post is Post.BIG_BLIND), None)
        if state.rules.tournament or big is None:
            self._big_blind = None
            antes = [e.seat for e in play.hand.events if isinstance(e, Posted)]
            if antes and len(antes) != len(deal.seats):  # a newcomer to a round of one-seat antes
                self._places |= {seat: state.lasting.seats[seat].place for seat in deal.seats}
                self._missed = {s: n for s, n in self._missed.items() if s not in deal.seats}
            return
        places = {seat: state.lasting.seats[seat].place for seat in deal.seats}
        if None in places.values():
            return
        last, self._big_blind = self._big_blind, places[deal.seats[big.seat]]
        for seat, place in self._places.items():
            if last is not None and 0 < (place - last) % 10 < (self._big_blind - last) % 10:
                self._missed.setdefault(seat, 0)
        self._missed |= {
            seat: self._missed.get(seat, 0)
            for seat, place in places.items()
            if self._places.get(seat, place if seat < self._founders else None) != place
        }
        self._places |= places
        share = (deal.stakes.small_blind + deal.stakes.big_blind) / deal.stakes.big_blind
        for index, seat in enumerate(deal.seats):
            paid = sum(post.amount for post in posts if post.seat == index)
            if seat in seats:
                blinds = {"blinds paid": paid / deal.stakes.big_blind}
                self._verdict.counts.update(blinds | {"blinds due": share / len(deal.seats)})
            if paid >= min(deal.stakes.big_blind, deal.stacks[index]):
                self._missed.pop(seat, None)
            elif len(deal.seats) == 2 and self._missed.get(seat) == 0:
                self._missed[seat] = 1  # heads-up the small one is paid, and the big is next
            elif seat in self._missed and seat in seats and not seats.issuperset(deal.seats):
                self._verdict.fail("the opponent dodged the big blind", f"hand {deal.number}")

    def _check_signed_lines(self, state):
        """A copy can end at any entry, so a line that is ever shown as final must stay so."""
        lines = readings.lines_of(state)
        for seat in state.lasting.seats:
            if seat.owner is None and not seat.is_gone and not state.lasting.closed:
                self._signed.pop(seat.key, None)  # they have come back
            elif seat.signed:
                net = lines[seat.key]
                if (before := self._signed.setdefault(seat.key, net)) != net:
                    detail = f"{seat.name} at {before:+} and then {net:+}"
                    self._verdict.fail("two copies show different signed lines", detail)
