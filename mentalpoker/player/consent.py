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
from mentalpoker.table import amendments, next_hand, stakes
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refused
from mentalpoker.table.hand_record import Deal
from mentalpoker.table.lasting_state import Poll
from mentalpoker.table.rules import Mix, Order, Rules, game_of

_ANY_BUNDLED_GAME = b""
_MOST_NOES = 200  # remembered; more than there can be open polls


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

    def note_request(self, request: m.Request) -> None:
        """A no counts for us as soon as it is sent, since the host can keep it out of the log."""
        lasting, stored = self._here.state.lasting, self._stored
        if isinstance(request, m.Choose) and request.game:
            self.accept_game(game_of(request.game).digest, lasting.mix.unit)
        elif isinstance(request, m.Vote) and not request.yes:
            stored.voted_down = [*stored.voted_down[-_MOST_NOES:], request.poll]
        elif motion := self._backed_by(request):
            backed = [poll.id for poll in lasting.polls if poll.motion == motion]
            stored.voted_down = [poll for poll in stored.voted_down if poll not in backed]

    def note_entry(self) -> None:
        """A vote accepts its motion only if it passes with our yes standing."""
        state, stored, seat = self._here.state, self._stored, self._here.seat
        if seat is None or not (state.carried or state.lasting.amended):
            return
        before = replace(stored, accepted=list(stored.accepted))
        if stored.known_rules is None and not state.lasting.amended:
            stored.known_rules = voted_rules.of(state.rules)
        for poll in state.carried:
            if seat.id in poll.yes and poll.id not in stored.voted_down:
                self._accept_motion(poll)
            self._forget_other_stakes(poll.motion)
        if known := stored.known_rules:
            stored.known_rules = voted_rules.with_harmless(amendments.next_rules(state), known)
        if stored != before:
            self._settings.save()

    def note_deal(self, deal: Deal) -> None:
        """Agreeing to a bomb pot is good for one."""
        if self._stored.accepts_bomb_pot and deal.options.bomb_pot:
            self._stored.accepts_bomb_pot = False
            self._settings.save()

    def _unaccepted_rules(self) -> m.ChangeRules | None:
        state, known = self._here.state, self._stored.known_rules
        if known is None:  # as stored before rules could change
            return state.lasting.amended
        return voted_rules.to_accept(state.rules, known)

    def _as_shown(self, terms: m.Terms) -> m.Terms:
        """With only the rules that are news to the person, and no results, which take no yes."""
        return replace(terms, tally=b"", rules=self._unaccepted_rules())

    def _accept_motion(self, poll: Poll) -> None:
        here, stored = self._here, self._stored
        match poll.motion:
            case m.ChangeGame(mix):
                self.accept_mix(mix, poll.proposer == here.key or here.state.is_signed_tournament)
            case m.ChangeRules() as change:
                if stored.known_rules:
                    stored.known_rules = voted_rules.with_backed(change, stored.known_rules)
                if change.unit:
                    for digest, _ in list(stored.accepted):
                        self.accept_game(digest, change.unit)
            case m.BombPot():
                stored.accepts_bomb_pot = True

    def _forget_other_stakes(self, motion: m.Motion) -> None:
        """Going back to them needs a new yes. A tournament's entrants have all given theirs."""
        if (
            isinstance(motion, m.ChangeGame | m.ChangeRules)
            and not self._here.state.rules.tournament
        ):
            unit = motion.mix.unit if isinstance(motion, m.ChangeGame) else motion.unit
            kept = [each for each in self._stored.accepted if unit in (None, each[1])]
            self._stored.accepted = kept

    def _backed_by(self, request: m.Request) -> m.Motion | None:
        if isinstance(request, m.Vote) and request.yes:
            poll = self._here.state.lasting.poll(request.poll)
            return poll.motion if poll else None
        return request.motion if isinstance(request, m.Propose) else None
