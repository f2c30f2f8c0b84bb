"""People at the keyboard, who follow the protocol and use every comfort that it offers."""

from random import Random

from msgspec.structs import asdict, replace

from games.actions import Raise
from games.format.library import bundled_game
from games.turns import default_action, passive_action, random_action
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.messages import Task
from mentalpoker.table.next_hand import game_on_show
from mentalpoker.table.rules import game_of
from tests.support.table.games import SHORT


def _shove(turn, rng):
    return Raise(turn.max_to) if getattr(turn, "can_raise", False) else passive_action(turn)


STYLES = {
    "any": random_action,
    "calls": lambda turn, rng: passive_action(turn),
    "shoves": _shove,
    "duels": lambda turn, rng: _shove(turn, rng) if rng.random() < 0.35 else default_action(turn),
    "tight": lambda turn, rng: (default_action if rng.random() < 0.75 else passive_action)(turn),
}


class Person:
    """`trust` is the chance of agreeing to what anyone but a friend asks: a vote or new terms."""

    def __init__(self, guest, style, trust, friends):
        self.guest, self.style, self.trust, self.friends = guest, STYLES[style], trust, friends
        self.world = guest.peer.world
        self.rng = Random(self.world.rng.getrandbits(64))
        self.think_s, self.patience_s = 0.0, 2
        self.accepted = set()  # the games and units agreed to since sitting down
        self.mixes = [self.world.rules.mix]  # and those sat down to or agreed to
        self.rules = set()  # each rule and value that they sat down to or accepted
        self._note_rules(self.world.rules)
        self.is_quitting = self.ignores_others = False
        self.last_run = None  # the player, once its program has ended
        self._answered = set()
        guest.person, guest.meddle = self, self.look

    def give(self, command):
        peer = self.guest.peer
        if peer.is_running and peer.app.player.has_table:
            self.is_quitting |= isinstance(command, m.Leave)
            peer.app.player.command(command, peer.status(), peer.now)

    def later(self, seconds, action, *arguments):
        self.world.after(seconds, self.guest.peer.act, action, *arguments)

    def look(self, app):
        peer = app.player.here
        if app.player.finished and self.guest.peer.is_honest and self._is_new("end"):
            self.world.after(0, self._exit)
        seat = peer.seat
        if seat is None:
            mix = peer.state.lasting.mix
            self.mixes += [mix] * (mix not in self.mixes)
            self._note_rules(peer.state.rules)
            self.accepted.add((game_on_show(peer.state).digest, mix.unit))
        if seat is None or self.guest.settings.strategy or app.player.finished:
            return
        state = peer.state
        lasting, duties = state.lasting, state.duties
        if (duty := duties.get((seat.id, Task.DECIDE))) and self._is_new(duty):
            self.later(self.think_s * self.rng.random(), self._decide, duty.turn)
        for each in peer.seats:
            duty = duties.get((each.id, Task.READY))
            if duty and not app.player.consent.covers(duty.detail) and self._is_new(duty):
                self._consider(peer, duty.detail)
            if (duty := duties.get((each.id, Task.CHOOSE))) and self._is_new(duty):
                self._choose(self.rng.choice([None, SHORT.encode(), _HOLDEM]), lasting.mix.unit)
        for poll in lasting.polls:
            if self._is_new(poll.id):
                is_friendly = poll.proposer in self.friends or isinstance(poll.motion, m.Start)
                if not is_friendly and self.ignores_others:
                    continue
                is_friendly &= not isinstance(poll.motion, _DIVISIVE) or self.rng.random() < 0.7
                yes = is_friendly or self.rng.random() < self.trust
                self.mixes += [poll.motion.mix] if yes and hasattr(poll.motion, "mix") else []
                if yes and (unit := getattr(poll.motion, "unit", None)):
                    self.mixes.append(replace(lasting.mix, unit=unit))
                self.give(m.Vote(poll.id, yes))
        is_paused = lasting.paused_by is not None and self.guest.peer.is_honest
        if is_paused and self._is_new("paused", self.world.now // 30):
            self.later(self.patience_s, self.give, m.Pause(False))
        if not seat.stack and state.rules.rebuys and self._is_new("broke", seat.bought):
            self.later(self.rng.choice([0, 0, 1]), self.give, m.BuyChips())
        if seat.standing is not Standing.PLAYING and self._is_new("out", self.world.now // 8):
            self.later(3, self.give, m.SitIn())

    def whim(self):
        """Something that a person may do at any moment."""
        seat = self.guest.player.has_table and self.guest.player.here.seat
        if seat and not self.guest.settings.strategy:
            others = [s for s in self.guest.state.lasting.seats if s.key not in self.friends] or [
                seat
            ]
            removal = m.Remove(self.rng.choice(others).id, self.rng.random() < 0.7)
            motion = self.rng.choice(
                [m.BombPot(), m.BombPot(), m.Grant(seat.id, 50), removal, removal]
            )
            wishes = c.Prefer(straddle=False, run_twice=True)
            whims = [m.SitOut(), m.Pause(True), m.UseTimeBank(), m.BuyChips(), m.Propose(motion)]
            self.give(
                self.rng.choice([*whims, m.Pause(True), m.Propose(motion), c.ShowCards(), wishes])
            )

    def minds_the_rules(self):
        """Whether their program would ask them about a rule before signing."""
        return self.guest.player.consent._unaccepted_rules() is not None

    def _note_rules(self, rules):
        self.rules |= {item for item in asdict(rules).items() if isinstance(item[1], int)}

    def _decide(self, turn):
        if self.guest.state.lasting.paused_by is not None:
            self.later(3, self._decide, turn)
        elif (duty := self.guest.turn()) and duty.turn == turn:
            self.guest.player.cards.known()  # a person looks at their cards first
            self.give(c.Decide(turn, self.style(self.guest.state.play.hand.turn, self.rng)))

    def _choose(self, game, unit):
        self.accepted.add((game and game_of(game).digest, unit))
        self.give(m.Choose(game))

    def _consider(self, peer, terms):
        mix = peer.state.lasting.mix
        is_known = peer.state.upcoming.plan.game in (*mix.games, SHORT.encode())
        is_usual = is_known and mix in self.mixes
        is_usual &= not self.minds_the_rules()
        if is_usual or self.rng.random() < self.trust:
            self._note_rules(peer.state.rules)
            self.accepted.add((terms.game, terms.unit))
            self.mixes.append(mix)
            self.give(c.AcceptTerms(terms))

    def _exit(self):
        self._answered.discard(("end",))
        if self.guest.peer.is_running and self.guest.player.finished:
            self.last_run, self.is_quitting = self.guest.player, False
            self.guest.peer.crash()

    def _is_new(self, *matter):
        is_new = matter not in self._answered
        self._answered.add(matter)
        return is_new


_DIVISIVE = m.BombPot | m.ChangeRules
_HOLDEM = bundled_game("holdem").source
