"""Builds the console's snapshot of the table from what this player may see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from games.cards import card_text
from games.format.library import is_bundled
from games.slots import CardView
from games.text.stakes import stakes_text
from mentalpoker.client.view import (
    Exit,
    Phase,
    PlayedHand,
    PollView,
    PotAside,
    SeatView,
    TableView,
    WatcherView,
)
from mentalpoker.player import claims, leaving, responder
from mentalpoker.player.admission import is_asking
from mentalpoker.player.commands import Prefer
from mentalpoker.player.obeying import own_turn
from mentalpoker.player.peer import Peer
from mentalpoker.player.waiting import current_wait, is_stuck, missing_seats, stalled_text
from mentalpoker.table import next_hand, set_aside_pots, votes, watchers
from mentalpoker.table import seats as seating
from mentalpoker.table.disputes import claimed_asides
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.lasting_state import Poll, Seat, Standing
from mentalpoker.table.messages import Admission, AskToWatch, Choose, Task, Vote
from mentalpoker.table.rules import game_of, mix_name, short_id
from mentalpoker.table.stakes import levels_for, terms_for
from mentalpoker.table.votes import electorate
from mentalpoker.text.ledger import ledger_lines
from mentalpoker.text.rules import rules_text
from netmesh.identity import fingerprint


@dataclass
class Surroundings:
    """What the network and the last view know, and the table does not."""

    invite: str = ""
    spoken_code: str = ""
    addresses: tuple[str, ...] = ()
    routes: Mapping[bytes, tuple[str, float | None]] = field(default_factory=dict)
    steady_since: float = 0  # when the log last started or stopped committing
    watching: bool = True  # if he is a watcher, he wants the table and not the offer of a seat
    warnings: tuple[str, ...] = ()
    recalled: PlayedHand | None = None
    ledger: tuple[object, tuple[str, ...]] = (None, ())  # what it was made from, and its lines


def table_view(peer: Peer, around: Surroundings) -> TableView:
    state, lasting, play = peer.state, peer.state.lasting, peer.state.play
    upcoming = None if state.running else state.upcoming
    game = next_hand.game_on_show(state)
    stakes = play.deal.stakes if play and state.running else levels_for(state, game).stakes
    turn, chooser = own_turn(peer), next_hand.chooser(state)
    seats = peer.seats
    me = turn.seat if turn else seats[0].id if seats else None
    sequencers = state.seats_of(peer.status.sequencer or b"")
    job = state.running.cards.job if state.running else upcoming and upcoming.deck
    is_my_choice = chooser is not None and chooser.key == peer.key and not peer.strategy(chooser)
    is_outside = not peer.is_at_table and not is_asking(peer) and not lasting.closing
    is_watching = around.watching and watchers.find(state, peer.key) is not None
    stalled = stalled_text(peer)
    # A flood of requests must not bury the latest, who is likeliest to be waiting.
    by_age = sorted(lasting.polls, key=lambda poll: -poll.id * isinstance(poll.motion, Admission))
    return TableView(
        phase=_phase(peer),
        table=short_id(state.table_id),
        rules=state.rules,
        rules_text=rules_text(state),
        mix=lasting.mix,
        game=game,
        stakes_text=stakes_text(game, stakes),
        invite=around.invite,
        spoken_code=around.spoken_code,
        addresses=around.addresses,
        sequencer=sequencers[0].name if sequencers else "",
        places=seating.places(state),
        seats=tuple(_seat_view(peer, seat, around) for seat in lasting.seats),
        watchers=tuple(
            WatcherView(each.key, each.name, fingerprint(each.key), each.key == peer.key)
            for each in lasting.watchers
        ),
        warnings=around.warnings,
        outside=peer.doorstep is not None,
        asks_to_watch=isinstance(peer.knock, AskToWatch) and not peer.seat and is_asking(peer),
        me=me,
        may_sit=is_outside and not is_watching,
        watching=is_outside and is_watching,
        button=play.deal.seats[-1] if play else None,
        hand=_hand(peer, me),
        turn=turn.turn if turn else None,
        choosing=is_my_choice and not peer.post.has(Choose),
        new_terms=_new_terms(peer),
        wait=current_wait(peer, around.steady_since),
        shuffling=(job.step, job.steps) if job and job.due is not None else None,
        polls=tuple(_poll_view(peer, poll) for poll in by_age),
        paused_by="" if lasting.paused_by is None else state.seat(lasting.paused_by).name,
        stalled=stalled,
        closed_here=bool(stalled and peer.store.closure(peer.table.chain.index)),
        pots_aside=_pots_aside(peer),
        preferences=Prefer(peer.profile.straddle, peer.profile.run_twice),
        exit=_exit(peer),
        leaves_after_hand=peer.departure is not None and peer.departure.after_hand,
        leaving=peer.is_leaving,
        hands_played=lasting.hands - bool(state.running),
        recalled=around.recalled,
        ledger_text=_ledger_text(peer, around),
    )


def recalled_hand(record: HandRecord, me: int | None) -> PlayedHand:
    deal = record.deal
    index = deal.seats.index(me) if me in deal.seats else None
    view = record.replay().view(index, dict(record.own + record.shown))
    shown, revealed = dict(record.shown), dict(record.revealed)
    return PlayedHand(
        deal.number, deal.seats, deal.names, view, deal.wall_time, record.verdict, record.notes,
        shown, revealed, set_aside=not view.over,
    )  # fmt: skip


def finished_record(peer: Peer, hand: int) -> HandRecord | None:
    """Of a hand that was set aside, if it has been run out, in the log or beside it."""
    state, record = peer.table.state, peer.store.record(hand)
    for aside in claimed_asides(state, peer.store.claims()):
        if record and aside.deal.number == hand and aside.shares:
            return record.finished_by(set_aside_pots.run_out(state.checker.group, aside))
    return record if record and record.replay().pending is None else None


def showdown_text(record: HandRecord) -> str:
    def faces(cards: Sequence[CardView]) -> str:
        return " ".join(card_text(card.face) for card in cards if card.face is not None)

    view = recalled_hand(record, None).view
    parts = [f"the board is {faces(cards)}" for cards in view.boards.values() if cards]
    held = zip(record.deal.names, view.seats, strict=True)
    parts += [f"{name} has {faces(seat.cards)}" for name, seat in held if faces(seat.cards)]
    return f"In hand {record.deal.number}, {', '.join(parts)}."


def _ledger_text(peer: Peer, around: Surroundings) -> tuple[str, ...]:
    state, missing = peer.table.state, [] if peer.doorstep else missing_seats(peer)
    lasting = state.lasting
    lines = [(state.stack(s), s.bought, s.signed, s.finish, s.away) for s in lasting.seats]
    is_stopped = bool(missing or peer.status.convicted)
    pots = lasting.asides and (state.index, len(peer.store.claims()))
    source = lines, state.running, lasting.closed, pots, is_stopped and (missing, state.index)
    if around.ledger[0] != source:
        known = peer.store.outside_log(missing)
        around.ledger = source, tuple(ledger_lines(state, known=known, in_play=not is_stopped))
    return around.ledger[1] if lasting.seats else ()


def _exit(peer: Peer) -> Exit:
    state, seats = peer.state, [s for s in peer.seats if not s.is_gone or peer.state.is_live(s)]
    play = state.running
    lost = {
        seat: before - after
        for seat, before, after in (
            zip(play.deal.seats, play.deal.stacks, play.hand.stacks, strict=True) if play else ()
        )
    }
    in_pot = sum(lost.get(seat.id, 0) for seat in seats)
    keeps_posting = state.rules.tournament is not None and state.lasting.started
    return Exit(
        in_hand=any(map(state.is_dealt_in, seats)),
        is_live=any(map(state.is_live, seats)),
        gives_up=sum(lost[seat.id] for seat in seats if state.is_live(seat)),
        all_in=leaving.is_all_in(peer),
        left_to_post=sum(seat.stack for seat in seats) - in_pot if keeps_posting else 0,
        net=state.net(peer.key) - in_pot,
        is_stuck=is_stuck(peer),
    )


def _pots_aside(peer: Peer) -> tuple[PotAside, ...]:
    state = peer.state
    return tuple(
        PotAside(pot.deal.number, pot.chips, tuple(state.seat(seat).name for seat in pot.awaited))
        for pot in (claims.open_pots(peer) if state.lasting.asides else ())
    )


def _phase(peer: Peer) -> Phase:
    lasting = peer.state.lasting
    if lasting.closed:
        return Phase.CLOSED
    if peer.state.running:
        return Phase.HAND
    return Phase.BETWEEN_HANDS if lasting.started else Phase.LOBBY


def _hand(peer: Peer, me: int | None) -> PlayedHand | None:
    play = peer.state.play
    if play is None:
        return None
    deal = play.deal
    record = peer.store.record(deal.number) if play.is_aside else None
    if record and (run_out := recalled_hand(record, me)).view.over:
        return run_out
    index = deal.seats.index(me) if me in deal.seats else None
    view = play.hand.view(index, peer.known() | play.shown)
    return PlayedHand(
        deal.number, deal.seats, deal.names, view, deal.wall_time, play.verdict, tuple(play.notes),
        dict(play.shown), play.revealed, play.is_aside,
    )  # fmt: skip


def _new_terms(peer: Peer) -> str:
    state = peer.state
    if not state.upcoming or all((seat.id, Task.READY) not in state.duties for seat in peer.seats):
        return ""
    terms = terms_for(state, state.upcoming.plan)
    if responder.accepts(peer, terms):
        return ""
    peer.terms_shown = terms
    game = game_of(state.upcoming.plan.game)
    bomb_pot = f", as a bomb pot of {terms.bomb_pot} each" if terms.bomb_pot else ""
    title = game.name if is_bundled(game.digest) else f'a player\'s own game, "{game.name}"'
    if state.is_signed_tournament and not peer.profile.accepts_mix(state.lasting.mix):
        title = f"a tournament of {mix_name(state.lasting.mix)} (see rules), starting with {title}"
    return f"{title}, {stakes_text(game, terms.stakes)}{bomb_pot}"


def _status(seat: Seat) -> str:
    if seat.is_gone:
        return "removed" if seat.standing is Standing.BANNED else seat.standing.name.lower()
    if seat.finish > 1 and not seat.stack:
        return "eliminated"
    if seat.away:
        return "away"
    if seat.standing is Standing.PLAYING and not seat.stack:
        return "broke"
    return seat.standing.name.lower().replace("_", " ")


def _seat_view(peer: Peer, seat: Seat, around: Surroundings) -> SeatView:
    route, round_trip = around.routes.get(seat.key, ("", None))
    counts, is_manual = seat.statistics, seat.key == peer.key and not peer.strategy(seat)
    return SeatView(
        seat.id,
        seat.name,
        fingerprint(seat.key),
        seat.place,
        peer.state.stack(seat),
        seat.bought,
        _status(seat),
        owner=None if seat.owner is None or is_manual else peer.state.seat(seat.owner).name,
        mine=seat.key == peer.key,
        route=route,
        round_trip=round_trip,
        time_bank=seat.time_bank,
        may_buy=seat.may_buy,
        finish=seat.finish,
        hands=counts.hands,
        voluntarily_in=counts.voluntarily_in,
        raised=counts.raised,
        showdowns=counts.showdowns,
        showdowns_won=counts.showdowns_won,
    )


def _poll_view(peer: Peer, poll: Poll) -> PollView:
    (voters, needed), seat = electorate(peer.state, poll.motion), peer.seat
    may_vote = seat is not None and seat.id in voters and seat.id not in poll.yes + poll.no
    return PollView(
        poll.id,
        votes.question(peer.state, poll.motion),
        len(voters.intersection(poll.yes)),
        len(voters.intersection(poll.no)),
        needed,
        may_vote and not peer.post.has(Vote),
    )
