"""Which games, stakes and rules the person has agreed to. Their program signs for no others.

A game's title proves nothing about what it costs, so a game that a player wrote is accepted only
once it has been shown. Bundled games are accepted by name.
"""

from msgspec.structs import replace

from games.format.library import is_bundled
from games.rules.model import Game
from mentalpoker.player import voted_rules
from mentalpoker.player.settings import Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table import messages as m
from mentalpoker.table import next_hand, stakes
from mentalpoker.table.errors import Refused
from mentalpoker.table.hand_record import Deal
from mentalpoker.table.rules import Mix, Order, Rules, game_of

_ANY_BUNDLED_GAME = b""


class Consent:
    def __init__(self, here: Viewpoint, settings: Settings) -> None:
        self._here, self._settings, self._stored = here, settings, settings.stored

    def covers(self, terms: m.Terms) -> bool:
        """A game's own change rules and a tournament's levels come with accepting it."""
        state, accepted = self._here.state, self._stored.accepted
        if self._unaccepted_rules():
            return False
        every = state.rules.bomb_pot_every
        is_scheduled = every and terms.hand % every == 0
        if terms.bomb_pot and not (is_scheduled or self._stored.accepts_bomb_pot):
            return False
        # A first signature enters a tournament, for every game that it can bring.
        enters = state.is_signed_tournament and not all(seat.entered for seat in self._here.seats)
        if enters and not self.covers_mix(state.lasting.mix):
            return False
        return (terms.game, terms.unit) in accepted or (
            (_ANY_BUNDLED_GAME, terms.unit) in accepted and is_bundled(terms.game)
        )

    def covers_mix(self, mix: Mix) -> bool:
        return all((game_of(each).digest, mix.unit) in self._stored.accepted for each in mix.games)

    def terms_to_accept(self) -> m.Terms | None:
        """Those of the next hand, if it waits for us and the person has not agreed to them."""
        state, seats = self._here.state, self._here.seats
        if not state.upcoming or all((s.id, m.Task.READY) not in state.duties for s in seats):
            return None
        terms = stakes.terms_for(state, state.upcoming.plan)
        return None if self.covers(terms) else self._as_shown(terms)

    def accept_terms(self, seen: m.Terms | None) -> None:
        state = self._here.state
        if state.upcoming is None:
            raise Refused("nothing-to-accept")
        terms = stakes.terms_for(state, state.upcoming.plan)
        if seen not in (terms, self._as_shown(terms)):
            raise Refused("terms-changed")
        if state.upcoming.plan.game in state.lasting.mix.games:
            self.accept_mix(state.lasting.mix, has_seen_all=state.is_signed_tournament)
        self.accept_game(terms.game, terms.unit)
        self._stored.accepts_bomb_pot |= bool(terms.bomb_pot)
        self._stored.known_rules = voted_rules.of(state.rules)

    def accept_rules(self, mix: Mix | None, game: Game | None, rules: Rules | None) -> None:
        """On sitting down. A tournament's rules list every game that it can bring."""
        state, mix = self._here.state, mix or self._here.state.lasting.mix
        is_founder = self._here.key in state.members and not state.lasting.seats
        self.accept_mix(mix, has_seen_all=is_founder or state.is_signed_tournament)
        self.accept_game((game or next_hand.game_on_show(state)).digest, mix.unit)
        self._stored.known_rules = voted_rules.of(rules or state.rules)

    def accept_game(self, digest: bytes, unit: int) -> None:
        if (digest, unit) not in self._stored.accepted:
            self._stored.accepted.append((digest, unit))

    def accept_mix(self, mix: Mix, has_seen_all: bool = False) -> None:
        for game in map(game_of, mix.games):
            if has_seen_all or is_bundled(game.digest):
                self.accept_game(game.digest, mix.unit)
        if mix.order is Order.DEALERS_CHOICE:
            self.accept_game(_ANY_BUNDLED_GAME, mix.unit)

    def check_request(self, request: m.Request) -> None:
        """In a tournament, a yes to a change of game binds the voter to post for it."""
        motion = self._backed_by(request)
        is_binding = isinstance(request, m.Vote) and self._here.state.is_signed_tournament
        if is_binding and isinstance(motion, m.ChangeGame):
            seen = {digest for digest, _ in self._stored.accepted}
            digests = [game_of(source).digest for source in motion.mix.games]
            if not all(digest in seen or is_bundled(digest) for digest in digests):
                raise Refused("unseen-game")

    def accept_request(self, request: m.Request) -> None:
        """Whoever chooses, proposes or votes for something has agreed to play it."""
        state, motion = self._here.state, self._backed_by(request)
        if isinstance(request, m.Choose) and request.game:
            self.accept_game(game_of(request.game).digest, state.lasting.mix.unit)
        if isinstance(motion, m.ChangeGame):
            has_seen_all = isinstance(request, m.Propose) or state.is_signed_tournament
            self.accept_mix(motion.mix, has_seen_all)
        if isinstance(motion, m.ChangeRules):
            self._back(motion)
        elif isinstance(request, m.Vote) and (poll := state.lasting.poll(request.poll)):
            self._stored.backed_rules = [c for c in self._stored.backed_rules if c != poll.motion]
        self._stored.accepts_bomb_pot |= isinstance(motion, m.BombPot)

    def note_deal(self, deal: Deal) -> None:
        """Agreeing to a bomb pot is good for one, and a yes to new rules for that one vote."""
        state, stored, before = self._here.state, self._stored, replace(self._stored)
        stored.accepts_bomb_pot &= not deal.options.bomb_pot
        if any(seat.id in deal.seats for seat in self._here.seats) and not self._unaccepted_rules():
            motions = [poll.motion for poll in state.lasting.polls] + [state.amending]
            stored.known_rules = voted_rules.of(state.rules)
            stored.backed_rules = [change for change in stored.backed_rules if change in motions]
        if stored != before:
            self._settings.save()

    def _unaccepted_rules(self) -> m.ChangeRules | None:
        state, known = self._here.state, self._stored.known_rules
        if known is None:  # as stored before rules could change
            return state.lasting.amended
        return voted_rules.to_accept(state.rules, known, self._stored.backed_rules)

    def _as_shown(self, terms: m.Terms) -> m.Terms:
        """With only the rules that are news to the person, and no results, which take no yes."""
        return replace(terms, tally=b"", rules=self._unaccepted_rules())

    def _back(self, change: m.ChangeRules) -> None:
        stored, mix = self._stored, self._here.state.lasting.mix
        stored.backed_rules = [*stored.backed_rules, change]
        if change.unit:
            self.accept_mix(replace(mix, unit=change.unit))
            for digest in [digest for digest, unit in stored.accepted if unit == mix.unit]:
                self.accept_game(digest, change.unit)

    def _backed_by(self, request: m.Request) -> m.Motion | None:
        if isinstance(request, m.Vote) and request.yes:
            poll = self._here.state.lasting.poll(request.poll)
            return poll.motion if poll else None
        return request.motion if isinstance(request, m.Propose) else None
