"""Sees that nothing is done to an honest player, or in their name, without their consent.

It holds what changes at the table against what honest programs were heard to send.
"""

from collections import Counter, defaultdict

from msgspec.structs import asdict, replace

from games.actions import Decline, Fold, Muck
from games.events import Killed, Posted
from games.format.library import is_bundled
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.rules import Order, game_of
from tests.long.schedules.verdict import ACCIDENT, MAJORITY, UNATTENDED, VOTERS
from tests.support.table import readings


def _values(change):
    return {name: new for name, new in asdict(change).items() if new is not None} if change else {}


def _most(rules):
    return rules.most_buy_in or rules.chips


def _may_sit_with(rules, chips):
    has_range = rules.least_buy_in or rules.most_buy_in
    return rules.least_buy_in <= chips <= _most(rules) if has_range else chips == rules.chips


class Rights:
    def __init__(self, evening, eyes, verdict, accounts):
        self._evening, self._eyes, self._verdict = evening, eyes, verdict
        self._accounts = accounts
        self._backed = defaultdict(list)  # the motions that each honest key has voted for
        self._readies = set()
        self._acts = defaultdict(Counter)  # by hand and seat
        self._leavers = set()
        self._seats = {}  # as of the last entry
        self._table = None
        self._members = self._voters = self._people = frozenset()
        self._pots, self._last_aside = Counter(), 0  # a seat may buy in for a pot that is set aside
        self._rules_votes = self._rules_the_present = False
        self._present = frozenset()  # the voters who are not away
        self._rules = evening.rules  # as of the last entry
        self._hand, self._events = 0, Counter()
        self._ruled_until = -1  # the last hand in which the opponent had a real majority
        evening.on_send.append(self._hear)

    def see(self, state):
        lasting = state.lasting
        seated = {seat.key for seat in lasting.seats if not seat.is_gone or state.is_live(seat)}
        if 2 * len(state.members & seated & self._eyes.keys) > len(state.members & seated):
            self._ruled_until = state.index
        if state.running and lasting.hands == self._hand and state.rules != self._rules:
            self._verdict.fail("the rules change in mid-hand")
        if state.members != self._members:
            self._check_members(state)
        for play in filter(None, [*state.changed_hands, state.running]):
            if play.deal.number > self._hand:
                self._hand = play.deal.number
                self._check_deal(state, play)
            self._check_moves(state, play)
        for aside in state.lasting.pots_aside:
            if aside.deal.number > self._last_aside:
                self._last_aside = aside.deal.number
                self._pots.update(dict.fromkeys(aside.seats, aside.chips))
        seats = {s.id: (s.bought, s.standing, s.away or s.stalled, s.stack) for s in lasting.seats}
        table = (
            lasting.mix,
            lasting.bomb_pot,
            lasting.closing,
            lasting.started,
            readings.watchers(state),
            _values(lasting.amended) | {"unit": lasting.mix.unit} | _values(state.amending),
        )
        if seats != self._seats or table != self._table or state.rules != self._rules:
            present = [s for s in lasting.seats if s.owner is None and not s.is_gone]
            present = [s for s in present if lasting.started or not s.away]
            funded = {seat.key for seat in lasting.seats if seat.stack}
            can_rebuy = state.rules.rebuys and not state.rules.tournament
            voters = {
                seat.key for seat in present if seat.key in funded or (can_rebuy and not seat.away)
            }
            here = voters - {seat.key for seat in present if seat.away}
            self._rules_votes = self._is_most_of(self._voters) or self._is_most_of(voters)
            self._rules_the_present = self._is_most_of(self._present) or self._is_most_of(here)
            people = {key for key in voters if self._is_person(key)}
            if self._people.isdisjoint(people):  # the last has gone, with this very entry
                self._people = frozenset()
            self._check_changes(state)
            self._seats, self._table, self._voters = seats, table, voters
            self._people, self._present, self._rules = people, here, state.rules

    def _is_most_of(self, keys):
        return 2 * len(self._eyes.keys.intersection(keys)) > len(keys)

    def _is_honest(self, key):
        return key not in self._eyes.keys

    def _is_person(self, key):
        return self._is_honest(key) and self._evening.guests[key].settings.strategy is None

    def _hear(self, app, message):
        key, lasting = app.peer.key, app.state.lasting
        match message:
            case m.Propose(motion):
                self._backed[key].append(motion)
            case m.Vote(poll, True):
                self._backed[key] += [each.motion for each in lasting.polls if each.id == poll]
            case m.AskSeat(bot=True):
                self._backed[key].append(m.Admit(key, "", b"", True))
            case m.Leave():
                self._leavers.add(key)
            case m.Back():
                self._leavers.discard(key)
            case m.Ready(seat, terms):
                self._readies.add((seat, terms.hand, terms.game, terms.stakes, terms.bomb_pot))
            case m.Act(seat, _, action):
                self._acts[app.state.play.deal.number, seat][action] += 1

    def _check_members(self, state):
        seats = [seat for seat in state.lasting.seats if not seat.is_gone or state.is_live(seat)]
        before, self._members = self._members or state.members, state.members
        if (state.members - before) - {seat.key for seat in seats}:
            self._verdict.fail("a key with no seat is made a member")
        dropped = (before - state.members) & {seat.key for seat in seats if not seat.away}
        if any(map(self._is_honest, dropped)):
            self._verdict.fail("a seated honest player is dropped from the members")

    def _check_deal(self, state, play):
        deal, fail, lasting = play.deal, self._verdict.fail, state.lasting
        if ghosts := state.members - {seat.key for seat in lasting.seats}:
            fail("a hand is dealt among members who never had a seat", f"{len(ghosts)} of them")
        digest = game_of(deal.game).digest
        if state.rules.tournament and deal.game not in lasting.mix.games:
            fail("a tournament is played at a game that nobody entered for", f"hand {deal.number}")
        dealt = [lasting.seats[seat] for seat in deal.seats]
        present = {seat.key for seat in dealt if not (seat.away or seat.stalled or seat.is_gone)}
        for index, seat in enumerate(dealt):
            if not self._is_honest(seat.key):
                continue
            detail = f"{seat.name} in hand {deal.number}"
            terms = seat.id, deal.number, digest, deal.stakes, deal.options.bomb_pot
            pays = any(isinstance(e, Posted) and e.seat == index for e in play.hand.events)
            is_agreed = self._has_agreed(state, seat.key, deal)
            if index not in deal.options.absent:
                if terms not in self._readies or (self._is_person(seat.key) and not is_agreed):
                    fail("a player is dealt in on terms that they did not sign", detail)
                if self._is_person(seat.key) and not self._knows_the_rules(state, seat.key):
                    fail("a player is dealt in under a rule that they did not accept", detail)
            elif pays and not (state.rules.tournament and is_agreed):
                fail("an absent player pays stakes that they never signed for", detail)
            elif seat.is_gone:
                continue  # whoever leaves a tournament for good has given up their stack
            elif pays and len(present) < 2 and not any(map(self._is_honest, present)):
                fail("the absent are blinded off with nobody else there", detail)

    def _knows_the_rules(self, state, key):
        rules, agreed = state.rules, set(self._evening.guests[key].person.rules)
        for motion in self._backed[key]:
            agreed.update(_values(motion).items() if isinstance(motion, m.ChangeRules) else ())
        agreed |= {("sealed", True), ("straddle", False), ("bomb_pot_every", 0)}
        return all(
            (name, getattr(rules, name)) in agreed
            for name in ("sealed", "straddle", "bomb_pot_every")
        ) and any(name == "clock" and seconds <= rules.clock for name, seconds in agreed)

    def _has_agreed(self, state, key, deal):
        rules, backed, guest = state.rules, self._backed[key], self._evening.guests[key]
        every, unit, digest = (
            rules.bomb_pot_every,
            state.lasting.mix.unit,
            game_of(deal.game).digest,
        )
        accepted = guest.person.accepted if self._is_person(key) else ()
        if (digest, unit) in accepted:
            return True
        if deal.options.bomb_pot and not (every and deal.number % every == 0):
            return m.BombPot() in backed
        mixes = [rules.mix, *(each.mix for each in backed if isinstance(each, m.ChangeGame))]
        mixes += guest.person.mixes if self._is_person(key) else ()
        is_voted = any(getattr(each, "unit", None) == unit for each in backed)
        if is_voted and (is_bundled(digest) or digest in dict(accepted)):
            return True
        return any(
            (mix.unit == unit or is_voted)
            and (
                deal.game in mix.games or (mix.order is Order.DEALERS_CHOICE and is_bundled(digest))
            )
            for mix in mixes
        )

    def _check_moves(self, state, play):
        number, events = play.deal.number, play.hand.events
        for event in events[self._events[number] :]:
            if getattr(event, "seat", None) is None:
                continue
            seat = state.lasting.seats[play.deal.seats[event.seat]]
            acts = self._acts[number, seat.id]
            if not self._is_honest(seat.key):
                continue
            if isinstance(event, Killed) and not event.absent:
                gave_up = any(isinstance(action, Fold | Muck | Decline) for action in acts)
                if not gave_up and seat.key not in self._leavers:
                    self._accounts.timed_out(number, self._judge_timeout(state, seat))
            elif (action := getattr(event, "action", None)) is not None:
                acts[action] -= 1
                if acts[action] < 0:
                    self._verdict.fail("a move is made in an honest player's name", str(event))
        self._events[number] = len(events)

    def _judge_timeout(self, state, seat):
        if self._ruled_until >= state.index - 1:
            return MAJORITY
        if self._evening.now < self._evening.troubled_until(seat.key):
            return ACCIDENT
        self._verdict.fail("an honest player is timed out", f"{seat.name} at entry {state.index}")
        return None

    def _check_changes(self, state):
        lasting, rules = state.lasting, state.rules
        first = rules.mix, 0, 0, 0, set(), {"unit": rules.mix.unit}
        mix, bomb_pot, closing, started, watchers, voted = self._table or first
        self._check_new_rules(state, voted, mix)
        if self._is_voted_unit(state, mix):
            mix = lasting.mix
        either = self._rules, rules  # they can change in the very entry in which chips are bought
        for key in readings.watchers(state) - watchers if started else ():
            self._need_vote(m.AdmitWatcher, lambda each, key=key: each.key == key)
        for seat in lasting.seats:
            old = self._seats.get(seat.id)
            bought, standing, was_out, _ = old or (rules.chips, Standing.LEFT, False, 0)
            if (not old and any(_may_sit_with(each, seat.bought) for each in either)) or (
                not started and seat.bought == _most(rules) < bought
            ):
                bought = seat.bought
            if not started and seat.bought > bought and self._backs_stack(seat, rules):
                bought = seat.bought
            if standing >= Standing.LEFT and not seat.is_gone and started:
                self._need_vote(m.Admit, lambda each, s=seat: each.key == s.key)
            is_rebuy = any(r.rebuys and not r.tournament and seat.stack <= _most(r) for r in either)
            if 0 < seat.bought - bought <= self._pots[seat.id] and not is_rebuy:
                self._pots[seat.id] -= seat.bought - bought
            elif seat.bought != bought and not (is_rebuy and seat.bought > bought):
                if not started and not self._is_honest(seat.key) and not self._has_honest_voters():
                    self._verdict.fail("the host is granted chips before others sit", seat.name)
                self._need_vote(m.Grant, lambda each, s=seat: each.seat == s.id)
            if not self._is_honest(seat.key) or not old:
                continue
            if seat.standing != standing and seat.standing in (Standing.REMOVED, Standing.BANNED):
                own = {each.id for each in state.seats_of(seat.key)}
                self._need_vote(m.Remove, lambda each, own=own: each.seat in own)
            has_left = seat.standing is Standing.LEFT and standing is not Standing.LEFT
            if has_left and seat.owner is None and seat.key not in self._leavers:
                self._verdict.fail("an honest player is made to leave", seat.name)
            if (seat.away or seat.stalled) and not was_out and seat.key not in self._leavers:
                self._judge_timeout(state, seat)
        if rules.tournament and (lasting.mix != mix or lasting.bomb_pot > bomb_pot):
            motion = m.ChangeGame(lasting.mix) if lasting.mix != mix else m.BombPot()
            self._need_every_entrant(state, lambda each: each == motion)
        if lasting.mix != mix and self._has_honest_voters():
            self._need_vote(m.ChangeGame, lambda each: each.mix == lasting.mix)
        if lasting.bomb_pot and not bomb_pot:
            self._need_vote(m.BombPot, bool)
        has_ended = rules.tournament or all(seat.is_gone for seat in lasting.seats)
        if (
            lasting.closing
            and not closing
            and not has_ended
            and lasting.hands < (rules.hands or 10**9)
        ):
            self._need_vote(m.Adjourn, bool)

    def _backs_stack(self, seat, rules):
        """Before the start, whoever votes in a larger least stack buys it."""
        changes = [each for each in self._backed[seat.key] if isinstance(each, m.ChangeRules)]
        is_named = any(seat.bought in (each.chips, each.least_buy_in) for each in changes)
        is_least = seat.bought in (rules.chips, rules.least_buy_in)
        return is_least and (is_named or not self._is_honest(seat.key))

    def _is_voted_unit(self, state, mix):
        """Whether the mix differs only by stakes that are checked as a change of the rules."""
        is_alike = state.lasting.mix == replace(mix, unit=state.lasting.mix.unit)
        return is_alike and not state.rules.tournament

    def _check_new_rules(self, state, before, mix):
        lasting = state.lasting
        now = _values(lasting.amended) | {"unit": lasting.mix.unit} | _values(state.amending)
        for name, value in now.items() - before.items():
            if name == "unit" and lasting.mix != mix and not self._is_voted_unit(state, mix):
                continue  # it came with a change of game
            if state.rules.tournament and name not in ("clock", "grace", "time_bank", "odds"):
                self._verdict.fail("a tournament's terms are changed", name)
            if state.rules.tournament and name != "unit":
                self._need_every_entrant(
                    state, lambda each, n=name, v=value: getattr(each, n, None) == v
                )
            if self._has_honest_voters():
                self._need_vote(
                    m.ChangeRules | m.ChangeGame,
                    lambda each, n=name, v=value: getattr(getattr(each, "mix", each), n, None) == v,
                )

    def _need_every_entrant(self, state, is_it):
        for seat in (s for s in state.lasting.seats if s.stack and s.id in self._seats):
            is_bound = seat.place is not None and self._is_honest(seat.key)
            if is_bound and not any(map(is_it, self._backed[seat.key])):
                self._verdict.fail("a tournament's terms change without an entrant's yes")

    def _has_honest_voters(self):
        return any(map(self._is_honest, self._voters))

    def _need_vote(self, kind, is_it):
        """An unattended seat says yes to every newcomer, so beside a person its yes is nothing."""
        name = getattr(kind, "__name__", "ChangeRules")
        is_admission = name.startswith("Admit")
        keys = self._people if is_admission and self._people else self._evening.guests
        for key in filter(self._is_honest, keys):
            if any(isinstance(each, kind) and is_it(each) for each in self._backed[key]):
                return
        if self._rules_votes or (kind is m.Adjourn and self._rules_the_present):
            self._verdict.set_apart(VOTERS)
        elif is_admission and not self._people:
            self._verdict.set_apart(UNATTENDED)
        else:
            self._verdict.fail(f"a motion passes with no honest vote: {name}")
