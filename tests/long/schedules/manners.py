"""The smaller promises of a table: who may sit and play, and how honest programs behave."""

from collections import Counter

from games.actions import Fold
from games.engine.pending import Deliver
from games.events import Dealt
from games.slots import Audience, Place
from mentalpoker.player import private_cards
from mentalpoker.player.events import Warned, WarningKind
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.messages import Adjourn
from netmesh.wire import decode, encode
from tests.support.table import readings

_LEAST_WAIT_S = 5  # for keys, a pass or an answer between hands
_MOST_LOGGED_BYTES = 16_000_000  # for one key


class Manners:
    def __init__(self, evening, eyes, verdict):
        self._evening, self._eyes, self._fail = evening, eyes, verdict.fail
        self._hand = self._decks = 0
        self._entrants = None  # a tournament's seats, once it has begun
        self._barred = {}  # by key: its standing
        self._bytes = Counter()
        self._opened = {}  # by turn: the running time at which it began
        self._graces = set()  # hands and seats that may have used some grace
        self._duties = {}
        self._lines = {}  # by key: every figure that it has signed
        self._is_hurried = self._has_job = self._may_adjourn = False
        self._first_decks = {}  # by hand, but for those that were set aside
        self._dealt_at = 0
        self._pauser, self._pauses = None, set()
        self._folds = {}  # the bodies of honest folds that are under way, and their messages
        self._folders = set()  # honest seats that have folded with their keys, by hand
        self._peeking = {}  # by key: its live seats, while it holds up a card that it has read
        evening.on_send.append(self._hear)

    def see(self, table):
        state, lasting = table.state, table.state.lasting
        is_minority = 2 * len(state.members & self._eyes.keys) < len(state.members)
        for said in table.said:
            self._bytes[said.author] += len(said.body) * is_minority
            if self._bytes[said.author] > _MOST_LOGGED_BYTES:
                self._fail("one key fills the disks")
            if b"SignLine" in said.body[:12] and (line := readings.message_in(state, said.body)):
                self._lines.setdefault(said.author, set()).add(line.net)
        self._check_roster(state)
        self._check_folds(state, table.said)
        if lasting.paused_by not in (None, self._pauser):
            if (lasting.paused_by, lasting.hands) in self._pauses:
                self._fail("a player pauses twice in one hand")
            self._pauses.add((lasting.paused_by, lasting.hands))
        self._pauser = lasting.paused_by
        if play := state.running:
            if play.deal.number > self._hand:
                self._hand, self._decks = play.deal.number, 0
                self._check_deal(state, play)
            self._check_decks(lasting, play)
        if hasattr(self._evening, "running_s"):
            now = self._opened[table.chain.head] = self._evening.running_s
            for duty in self._duties.values():
                if now - self._opened[duty.turn] > 2 and duty.task in m.IN_HAND:
                    self._graces.add((lasting.hands, duty.seat))
            self._duties = dict(state.duties)

    def close(self, guests):
        for guest in guests:
            if Warned(WarningKind.LOST_KEYS) in guest.events:
                self._fail("an honest program loses keys that it needs", guest.name)
            state = guest.state
            held = {name.split("/")[1] for name in guest.peer.store.names("seed/")}
            # A program that has just started keeps everything until it has seen a deal.
            is_tidy = self._evening.troubled_until(guest.peer.key) < self._dealt_at
            old = {
                deck for hand, deck in self._first_decks.items() if hand < state.lasting.hands - 1
            }
            if state.rules.sealed and is_tidy and held & old:
                self._fail("keys outlast a sealed hand", guest.name)

    def _check_roster(self, state):
        lasting, fail = state.lasting, self._fail
        for aside in state.lasting.pots_aside:
            self._first_decks.pop(aside.deal.number, None)
            if state.rules.tournament or len({lasting.seats[seat].key for seat in aside.seats}) < 2:
                fail("a pot is set aside where a late claim is an option")
        places = [seat.place for seat in lasting.seats if seat.place is not None]
        if len(places) != len(set(places)):
            fail("two players have one place")
        for seat in lasting.seats:
            if seat.owner is not None:
                continue
            if seat.standing < self._barred.get(seat.key, 0):
                fail("a barred key is let back in", seat.name)
            if seat.standing >= Standing.BANNED:
                self._barred[seat.key] = seat.standing
            if seat.standing is Standing.EJECTED and state.is_live(seat):
                fail("an ejected player keeps their hand", seat.name)
            is_unsigned = seat.signed
            if is_unsigned and readings.lines_of(state)[seat.key] not in self._lines.get(
                seat.key, ()
            ):
                fail("a line is shown as signed at a figure that its owner never gave", seat.name)
        if any(
            poll.proposer in self._barred and hasattr(poll.motion, "name") for poll in lasting.polls
        ):
            fail("a barred key is put to the vote")
        if any(
            getattr(p.motion, "key", 0) != p.proposer
            for p in lasting.polls
            if hasattr(p.motion, "name")
        ):
            fail("a key is put up for admission without asking")
        if state.rules.tournament and lasting.closed and lasting.hands and not self._may_adjourn:
            funded = [seat for seat in lasting.seats if seat.stack and seat.finish]
            if {seat.is_gone for seat in funded} == {True, False}:
                fail("a player cashes out of a tournament by leaving")
        if not lasting.closed:
            motions = [poll.motion for poll in lasting.polls]
            self._may_adjourn = lasting.closing or Adjourn() in motions
        if state.rules.tournament and lasting.started:
            placed = {(seat.id, seat.place) for seat in lasting.seats if seat.place is not None}
            self._entrants = self._entrants or placed
            if placed - self._entrants:
                fail("a tournament's field is added to after its start")

    def _check_folds(self, state, said):
        play, peeking, self._peeking = state.running, self._peeking, {}
        if play is None:
            return
        live = set(play.cards.live)
        for fold in filter(
            None, [self._folds.pop((each.author, each.body), None) for each in said]
        ):
            if fold.hand == play.tag and fold.seat in live:
                self._fail("a fold leaves the hand alive")
            self._folders |= {(play.deal.number, fold.seat)} if fold.keys else set()
        for key, seats in peeking.items():
            sent = [readings.message_in(state, each.body) for each in said if each.author == key]
            if live & seats and seats - live and all(isinstance(each, m.Act) for each in sent):
                self._fail("a bot folds on a card that only its owner has read, who plays on")
        if isinstance(play.hand.pending, Deliver) and not play.cards.job:
            coming = [
                s for s in play.hand.pending.slots if play.hand.slots[s].audience is Audience.ALL
            ]
            for at in filter(None, map(play.cards.at.get, coming)):
                keys = {state.lasting.seats[seat].key for seat in at.unopened()}
                if len(keys) == 1 and keys <= self._eyes.keys:
                    self._peeking[min(keys)] = live & {s.id for s in state.seats_of(min(keys))}

    def _check_deal(self, state, play):
        lasting, number, players = state.lasting, play.deal.number, play.cards.jobs[0].players
        self._first_decks[number], self._dealt_at = play.cards.jobs[0].name.hex(), self._evening.now
        awaited = {seat for aside in state.lasting.pots_aside for seat in aside.awaited}
        for seat in (lasting.seats[each] for each in players):
            if (seat.owed_reveal and seat.owed_reveal.hand < number) or seat.id in awaited:
                self._fail("a player is dealt in while owing keys", seat.name)
        here = {seat.key for seat in lasting.seats if not (seat.is_gone or seat.away)}
        if (state.members - here) & {seat.key for seat in lasting.seats}:
            self._fail("a hand is dealt while one who has gone still keeps the clock")
        keys = set(players.values())
        rivals = {s.key for s in lasting.seats if s.stack and s.place is not None and not s.is_gone}
        is_alone = state.rules.tournament and len(keys) == 1 < len(rivals)
        self._is_hurried |= 2 * len(keys & self._eyes.keys) > len(keys) and not is_alone
        played = sum(each.seconds for each in lasting.progress)
        if played > self._evening.now + number and not self._is_hurried:
            self._fail("a minority hurries the stakes that rise with time", f"hand {number}")

    def _check_decks(self, lasting, play):
        cards, hand, card_at = play.cards, play.hand, self._evening.checker.card_at
        if cards.job and cards.job.cards and isinstance(hand.pending, Deliver):
            dealt = {slot for e in hand.events if isinstance(e, Dealt) for slot in e.slots}
            coming = [hand.slots[slot] for slot in hand.pending.slots if slot not in dealt]
            coming = [cards.at[slot.id] for slot in coming if slot.audience and slot.id in cards.at]
            stuck = [at for at in coming if at.is_stuck(cards.live)]
            dead = {(play.deal.number, s) for at in stuck for s in at.orphaned(cards.live)}
            if dead and dead <= self._folders and len(cards.jobs) == 1 and not self._has_job:
                self._fail("an honest fold forces a new deck", f"hand {play.deal.number}")
            keys = {lasting.seats[seat].key for _, seat in dead}
            seats = [seat for seat in lasting.seats if seat.key in keys and not self._has_job]
            if seats and not any(s.benched_until > lasting.hands + 1 or s.is_barred for s in seats):
                self._fail("the opponent forces a new deck, and is not sat out", seats[0].name)
            is_kept = {at in cards.job.sources for at in coming}
            if is_kept == {True, False} and stuck:
                self._fail("a broken deal is dealt again only in part", f"hand {play.deal.number}")
        self._has_job = bool(cards.job)
        if len(cards.jobs) > self._decks:
            self._decks = len(cards.jobs)
            in_play = {
                cards.at[slot.id]
                for slot in hand.slots
                if slot.id in cards.at
                and (
                    slot.place is Place.BOARD
                    or (slot.place is Place.HELD and slot.owner in hand.live)
                )
            }
            in_play.update(cards.jobs[-1].positions)
            if len({card_at(at) for at in in_play}) < len(in_play):
                self._fail("one card is in two places")

    def _hear(self, app, message):
        if not app.peer.is_honest:
            return
        state = app.state
        if getattr(message, "timed_out", False) and self._opened:
            turn = state.duties[message.seat, m.Task.DECIDE].turn
            if self._evening.running_s - self._opened[turn] < state.rules.clock - 0.01:
                self._fail("an honest program answers for its player too soon")
        if isinstance(message, m.Overdue) and message.task in m.IN_HAND and self._opened:
            waited = (
                self._evening.running_s
                - self._opened[state.duties[message.seat, message.task].turn]
            )
            due = state.rules.clock if message.task is m.Task.DECIDE else _LEAST_WAIT_S
            due += state.rules.grace * ((state.lasting.hands, message.seat) not in self._graces)
            if waited < due:
                self._fail("an honest program calls time too soon", f"{waited:.1f} s of {due}")
        elif isinstance(message, m.Act) and message.action == Fold() and state.running:
            self._folds[app.peer.key, state.version.codec.encode(message)] = message
            if not state.play.hand.stacks[state.play.deal.seats.index(message.seat)]:
                self._fail("an honest program folds an all-in hand", app.guest.name)
        elif isinstance(message, m.Seal):
            self._check_boxes(state, message)

    def _check_boxes(self, state, message):
        cards = state.play.cards
        owners = {at.number: cards.owner(cards.hand.slots[slot]) for slot, at in cards.at.items()}
        for reader, box in message.boxes:
            # The simulator's boxes open by being sealed again.
            context = encode((message.hand, message.seat, reader))
            keys = decode(
                private_cards.seal(state.seat(reader).sealing_key, context, box), tuple[m.Key, ...]
            )
            if any(owners[key.position] == reader for key in keys):
                self._fail("a card's key is sealed to the one player who may not see it")
