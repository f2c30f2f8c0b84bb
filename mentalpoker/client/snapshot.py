"""Builds a `TableView` from what this player may see. Building one changes nothing."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field

from games.text.stakes import stakes_text
from games.view import HandView
from mentalpoker.client import view as v
from mentalpoker.player import waiting
from mentalpoker.player.commands import Prefer
from mentalpoker.player.player import Player
from mentalpoker.table import amendments, next_hand, seats, votes, watchers
from mentalpoker.table import messages as m
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.lasting_state import Poll, Seat, Standing
from mentalpoker.table.rules import game_of, short_id
from mentalpoker.table.stakes import levels_for
from mentalpoker.table.state import TableState
from mentalpoker.table.winnings import Series, Winnings
from mentalpoker.text.ledger import ledger_lines
from mentalpoker.text.rules import rules_text, terms_text
from mentalpoker.text.votes import question_text
from netmesh.identity import fingerprint
from netmesh.node import Route


@dataclass(frozen=True)
class Connections:
    """What the network knows, and the table does not."""

    routes: Mapping[bytes, Route] = field(default_factory=dict)
    invite: str = ""
    spoken_code: str | None = None
    addresses: tuple[str, ...] = ()
    mapping_problem: str | None = None


class Snapshots:
    def __init__(self, player: Player) -> None:
        self.shows_table = True  # to a watcher, who may prefer the offer of a seat
        self.warnings: tuple[str, ...] = ()
        self._player, self._here = player, player.here
        self._charts, self._winnings = False, Winnings(player.store.record)
        self._recalled: v.PlayedHand | None = None
        self._ledger: tuple[object, tuple[str, ...]] = (None, ())  # a cache: its source, its lines

    def view(self, connections: Connections) -> v.TableView:
        player, here, state = self._player, self._here, self._here.state
        lasting, play, own = state.lasting, state.play, here.seats
        game, turn = next_hand.game_on_show(state), player.responder.own_turn()
        stakes = state.running.deal.stakes if state.running else levels_for(state, game).stakes
        me = turn.seat if turn else own[0].id if own else None
        job = state.running.cards.job if state.running else state.upcoming and state.upcoming.deck
        is_asking, stall = player.applicant.is_asking, waiting.stall(here, player.clocks)
        is_outside = not here.is_at_table and not is_asking and not lasting.closing
        is_watching = self.shows_table and watchers.find(state, here.key) is not None
        request = player.applicant.request
        terms, stored = player.consent.terms_to_accept(), player.settings.stored
        # The latest request to come in goes first, so that a flood of old ones cannot hide it.
        polls = sorted(lasting.polls, key=lambda p: -p.id * isinstance(p.motion, m.Admission))
        return v.TableView(
            phase=_phase(state),
            table=short_id(state.table_id),
            rules=state.rules,
            has_fixed_rules=not state.version.codec.knows(m.ChangeRules),
            was_always_sealed=state.rules.sealed
            and not (lasting.amended and lasting.amended.sealed),
            rules_text=rules_text(state),
            mix=lasting.mix,
            next_unit=amendments.next_unit(state),
            game=game,
            stakes_text=stakes_text(game, stakes),
            unit=stakes.unit,
            invite=connections.invite,
            spoken_code=connections.spoken_code or "",
            addresses=connections.addresses,
            mapping_problem=connections.mapping_problem or "",
            sequencer=next((s.name for s in state.seats_of(here.status.sequencer or b"")), ""),
            places=seats.places(state),
            seats=tuple(self._seat(seat, connections) for seat in lasting.seats),
            watchers=tuple(
                v.WatcherView(each.key, each.name, fingerprint(each.key), each.key == here.key)
                for each in lasting.watchers
            ),
            warnings=self.warnings,
            outside=here.briefed is not None,
            asks_to_watch=is_asking and not here.seat and isinstance(request, m.AskToWatch),
            me=me,
            may_sit=is_outside and not is_watching,
            buy_in=player.settings.run.buy_in or state.rules.chips,
            watching=is_outside and is_watching,
            button=play.deal.seats[-1] if play else None,
            hand=self._hand(play, me) if play else None,
            turn=turn.turn if turn else None,
            choosing=self._is_choosing(),
            new_terms=terms,
            new_terms_text=self._terms_text(terms),
            wait=waiting.current_wait(here, player.clocks, is_asking),
            on_time_bank=bool(state.running and state.running.banked),
            shuffling=(job.step, job.steps) if job and job.due is not None else None,
            polls=tuple(map(self._poll, polls)),
            paused_by="" if lasting.paused_by is None else state.seat(lasting.paused_by).name,
            stalled=stall,
            closed_here=bool(stall and player.store.closure(here.table.chain.index)),
            pots_aside=tuple(
                v.PotAside(pot.deal.number, pot.chips, state.names(pot.awaited))
                for pot in (() if here.briefed else player.claims.open_pots())
            ),
            preferences=Prefer(stored.straddle, stored.run_twice),
            exit=self._exit(),
            leaves_after_hand=player.departure.after_hand,
            leaving=player.departure.is_now,
            hands_played=lasting.hands - bool(state.running),
            recalled=self._recalled,
            winnings=self._series() if self._charts or lasting.closed else None,
            ledger_text=self._ledger_text() if lasting.seats else (),
        )

    def recall(self, hand: int | None) -> None:
        self._charts = hand == v.EVERY_HAND
        record = self._player.store.record(hand) if hand and not self._charts else None
        me = self._here.person if record else None
        self._recalled = _recorded(record, me.id if me else None) if record else None

    def speaker(self, key: bytes) -> str:
        """No player's name can hold a bracket, so a watcher cannot pass for a player."""
        if self._player.has_table:
            if watcher := watchers.find(self._here.state, key):
                return f"(watcher {watcher.name})"
            if seat := self._here.state.person(key):
                return seat.name
        return f"(visitor {fingerprint(key)[:9]})"

    def _hand(self, play: TableHand, me: int | None) -> v.PlayedHand:
        record = self._player.store.record(play.deal.number) if play.is_set_aside else None
        if record and (run_out := _recorded(record, me)).view.over:
            return run_out
        view = play.hand.view(play.deal.index_of(me), self._player.cards.known() | play.shown)
        return _played(play, view, play.is_set_aside)

    def _is_choosing(self) -> bool:
        player, dealer = self._player, next_hand.chooser(self._here.state)
        if dealer is None or dealer.key != self._here.key:
            return False
        return not (player.settings.strategy(dealer) or player.outbox.has(m.Choose))

    def _terms_text(self, terms: m.Terms | None) -> str:
        state = self._here.state
        if terms is None or state.upcoming is None:
            return ""
        mix = state.lasting.mix
        enters = state.is_signed_tournament and not self._player.consent.covers_mix(mix)
        return terms_text(game_of(state.upcoming.plan.game), terms, mix if enters else None)

    def _seat(self, seat: Seat, connections: Connections) -> v.RosterSeat:
        state, route = self._here.state, connections.routes.get(seat.key)
        is_mine = seat.key == self._here.key
        is_manual = is_mine and not self._player.settings.strategy(seat)
        return v.RosterSeat(
            seat.id,
            seat.name,
            fingerprint(seat.key),
            seat.place,
            state.stack(seat),
            seat.bought,
            _status(seat),
            owner=None if seat.owner is None or is_manual else state.seat(seat.owner).name,
            mine=is_mine,
            route=self._route_text(route) if route else "",
            route_kind=route.kind if route else "",
            round_trip=route.round_trip if route else None,
            time_bank=seat.time_bank,
            may_buy=seat.may_buy,
            finish=seat.finish,
            statistics=copy(seat.statistics),
        )

    def _route_text(self, route: Route) -> str:
        if route.kind == "forwarded":
            return f"through {', '.join(map(self.speaker, route.via))}"
        return f"{route.kind} {route.address or ''}".strip()

    def _poll(self, poll: Poll) -> v.PollView:
        state, seat = self._here.state, self._here.seat
        voters, needed = votes.electorate(state, poll.motion)
        may_vote = seat is not None and votes.may_still_vote(state, poll, seat)
        question = votes.question(state, poll.motion)
        return v.PollView(
            poll.id,
            question_text(question),
            len(voters.intersection(poll.yes)),
            len(voters.intersection(poll.no)),
            needed,
            may_vote and not self._player.outbox.has(m.Vote),
            question.topic,
            question.name,
        )

    def _exit(self) -> v.Exit:
        here, state, play = self._here, self._here.state, self._here.state.running
        own = [seat for seat in here.seats if not seat.is_gone or state.is_live(seat)]
        bets = {seat.id: play.put_in(seat.id) if play else 0 for seat in own}
        in_pot = sum(bets.values())
        keeps_posting = state.rules.tournament is not None and state.lasting.started
        return v.Exit(
            in_hand=any(map(state.is_dealt_in, own)),
            is_live=any(map(state.is_live, own)),
            gives_up=sum(bets[seat.id] for seat in own if state.is_live(seat)),
            all_in=here.is_all_in,
            left_to_post=sum(seat.stack for seat in own) - in_pot if keeps_posting else 0,
            net=state.net(here.key) - in_pot,
            is_stuck=waiting.is_stuck(here, self._player.clocks),
            may_end_night=self._player.may_end_night,
        )

    def _series(self) -> list[Series]:
        if self._here.briefed:
            return []
        known = self._player.store.outside_log(
            waiting.missing_seats(self._here, self._player.clocks)
        )
        return self._winnings.series(self._here.state, known)

    def _ledger_text(self) -> tuple[str, ...]:
        here, store, state = self._here, self._player.store, self._here.table.state
        missing = [] if here.briefed else waiting.missing_seats(here, self._player.clocks)
        lasting, is_stopped = state.lasting, bool(missing or here.status.convicted)
        lines = [(state.stack(s), s.bought, s.signed, s.finish, s.away) for s in lasting.seats]
        pots = lasting.pots_aside and (state.index, len(store.claims()))
        source = lines, state.running, lasting.closed, pots, is_stopped and (missing, state.index)
        if self._ledger[0] != source:
            known = store.outside_log(missing)
            self._ledger = source, tuple(ledger_lines(state, known=known, in_play=not is_stopped))
        return self._ledger[1] if lasting.seats else ()


def _recorded(record: HandRecord, me: int | None) -> v.PlayedHand:
    view = record.view(me)
    return _played(record, view, set_aside=not view.over)


def _played(hand: TableHand | HandRecord, view: HandView, set_aside: bool) -> v.PlayedHand:
    deal, notes, faces = hand.deal, tuple(hand.notes), (dict(hand.shown), dict(hand.revealed))
    began = deal.number, deal.seats, deal.names, view, deal.wall_time
    return v.PlayedHand(*began, hand.verdict, notes, *faces, set_aside)


def _phase(state: TableState) -> v.Phase:
    if state.lasting.closed:
        return v.Phase.CLOSED
    if state.running:
        return v.Phase.HAND
    return v.Phase.BETWEEN_HANDS if state.lasting.started else v.Phase.LOBBY


def _status(seat: Seat) -> v.SeatStatus:
    if not seat.is_gone:
        if seat.finish > 1 and not seat.stack:
            return v.SeatStatus.ELIMINATED
        if seat.away:
            return v.SeatStatus.AWAY
        if seat.standing is Standing.PLAYING and not seat.stack:
            return v.SeatStatus.BROKE
    return v.SeatStatus["REMOVED" if seat.standing is Standing.BANNED else seat.standing.name]
