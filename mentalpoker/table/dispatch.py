"""Judges one committed message and carries it out, or raises Refused or Misconduct."""

from collections.abc import Sequence

from games.actions import Check, Fold, Muck, Show
from games.turns import is_legal
from mentalpoker.deck.keys_owed import owed_by, owed_on_folding
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import (
    drift,
    duties,
    hand_start,
    next_hand,
    seats,
    set_aside_pots,
    settlement,
    signed_lines,
    votes,
    watchers,
)
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Late, Misconduct, Offence, Refused
from mentalpoker.table.events import (
    ClockMove,
    PauseChanged,
    SeatChange,
    ShownAfterHand,
    TimeBankUsed,
    TimedOut,
)
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import Seat, Standing
from mentalpoker.table.messages import Task
from mentalpoker.table.rules import MAX_MIX_BYTES
from mentalpoker.table.state import AdmissionAnswer, TableState
from netmesh.chain.events import Said
from netmesh.wire import WireError

TIME_BANK_STEP = 30
TIMEOUTS_TO_SIT_OUT = 2


def read(state: TableState, body: bytes) -> m.Message:
    try:
        message: m.Message = state.version.codec.decode(body, m.Message)
    except WireError as error:
        raise Refused("unreadable", str(error)) from None
    motion = message.motion if isinstance(message, m.Propose) else None
    if isinstance(motion, m.ChangeGame) and len(motion.mix.games) > state.version.most_games:
        raise Refused("unreadable/too-many-games", state.version.most_games)
    return message


def take(state: TableState, said: Said, message: m.Message) -> None:
    if isinstance(message, m.Pass):
        _take_pass(state, said, message)
    elif isinstance(message, m.InHand):
        try:
            _take_in_hand(state, said.turn, _signed_seat(state, said, message.seat), message)
        except ProofError as error:
            raise Misconduct(Offence.FALSE_KEY, error) from None
    elif isinstance(message, m.Signature):
        signed_lines.take(state, said, message)
    elif state.lasting.closed:
        raise Refused("closed")
    elif isinstance(message, m.Ready):
        _take_ready(state, said, message)
    elif isinstance(message, m.Overdue):
        duties.take_statement(state, said.author, said.turn, message)
    elif isinstance(message, m.AskToJoin):
        _take_admission(state, said, message)
    elif isinstance(message, m.Back):
        seats.come_back(state, said.author, said.turn)
    elif isinstance(message, m.Unattended):
        votes.set_unattended(state, state.own_seat(said.author), message.on)
    elif isinstance(message, m.Leave) and (watcher := watchers.find(state, said.author)):
        watchers.send_away(state, watcher)
    else:
        _take_request(state, state.own_seat(said.author), message)


def _signed_seat(state: TableState, said: Said, seat_id: int) -> Seat:
    seat = state.seat(seat_id)
    if seat.key != said.author:
        raise Refused("not-your-seat")
    return seat


def _take_admission(state: TableState, said: Said, message: m.AskToJoin) -> None:
    key = said.author
    state.admissions[key] = AdmissionAnswer(said.turn)
    try:
        if isinstance(message, m.AskToWatch):
            request: m.Admission = m.AdmitWatcher(key, message.name)
        else:
            request = m.Admit(key, message.name, message.sealing_key, message.bot, message.chips)
        if state.lasting.started:
            votes.propose(state, key, request)
        elif isinstance(request, m.AdmitWatcher):
            watchers.admit(state, request)
        elif isinstance(message, m.AskSeat):
            seats.admit(state, request, message.place)
    except Refused as refused:
        votes.note_refusal(state, key, refused)
        raise


def _take_ready(state: TableState, said: Said, ready: m.Ready) -> None:
    seat = _signed_seat(state, said, ready.seat)
    if state.version.binds_readies:
        # Its turn ties it to this history, so that it cannot be replayed into a made-up one.
        duty = duties.open_duty(state, seat.id, Task.READY, said.turn)
        if duty is None or duty.detail != ready.terms:
            raise Late("ready-not-due")
    hand_start.take_ready(state, seat, ready, said.signed)


def _take_pass(state: TableState, said: Said, message: m.Pass) -> None:
    seat = _signed_seat(state, said, message.seat).id
    play, upcoming = state.running, state.upcoming
    if upcoming and upcoming.deck.name == message.job:
        job, task = upcoming.deck, Task.DECK_PASS
    elif play and not play.over and play.cards.job and play.cards.job.name == message.job:
        job, task = play.cards.job, Task.HAND_PASS
    else:
        raise Late("pass-not-due")
    # The turn says what the proof was made for, so an honest proof that comes late is not checked.
    if not duties.open_duty(state, seat, task, said.turn):
        raise Late("pass-not-due")
    try:
        job.take(message.proof)
    except ProofError as error:
        offence = Offence.BAD_SHUFFLE if isinstance(message, m.Shuffled) else Offence.BAD_LOCK
        raise Misconduct(offence, error) from None
    if upcoming and task is Task.DECK_PASS:
        upcoming.passes[state.index] = said.signed
    elif play:
        play.advance()


def _take_in_hand(state: TableState, turn: bytes, seat: Seat, message: m.InHand) -> None:
    play = state.play
    is_known = play is not None and message.hand in play.tags
    if play and is_known and seat.id in play.deal.seats:
        play.signers.add(seat.id)
    if not isinstance(message, m.Reveal | m.Claim):
        drift.note(state, seat.key, turn, is_known)
    if isinstance(message, m.Reveal):
        settlement.take_reveal(state, seat, message)
    elif isinstance(message, m.Claim):
        set_aside_pots.take_claim(state, seat, message)
    elif play is None or message.hand != play.tag or seat.id not in play.deal.seats:
        raise Late("wrong-tag")
    elif isinstance(message, m.ShowAfterHand):
        cards = tuple(play.show_after(seat.id, message.keys))
        state.note_change(play)
        state.tell(ShownAfterHand(play.deal.number, seat.name, cards))
    elif not play.is_live(seat.id):
        raise Late("not-live")
    elif isinstance(message, m.Act):
        _act(state, play, turn, seat, message)
    elif isinstance(message, m.Open):
        play.open(seat.id, message.keys)
    elif isinstance(message, m.Seal):
        play.seal(message)
    elif isinstance(message, m.Answer):
        play.answer(message)


def _act(state: TableState, play: TableHand, turn: bytes, seat: Seat, act: m.Act) -> None:
    choices = play.hand.turn
    in_turn = duties.open_duty(state, seat.id, Task.DECIDE, turn)
    # Keys are out once they are sent, so a fold counts whenever it commits.
    shows = isinstance(act.action, Show)
    gives_up = isinstance(act.action, Fold | Muck) or (bool(act.keys) and not shows)
    gives_up |= bool(in_turn) and state.version.deals_strictly and play.is_fold(act.action)
    if not gives_up and not in_turn:
        raise Late("not-your-turn")
    lacks_keys = gives_up and not _take_fold_keys(state, play, seat, act)
    if not gives_up or (in_turn and choices and is_legal(choices, act.action)):
        play.act(seat.id, act.action)
    if gives_up:
        play.kill(seat.id)
    elif shows and play.take_keys(act.keys, owed_by(play.cards, seat.id).open):
        play.advance()
    if lacks_keys:
        # The others will need a new deck, and the folder's other seats must not profit from it.
        for each in state.seats_of(seat.key) if state.version.deals_strictly else [seat]:
            if each is seat or play.is_live(each.id):
                seats.bench(state, each)
                play.kill(each.id)
    if act.timed_out:
        move = ClockMove.CHECK if isinstance(act.action, Check) else ClockMove.OTHER
        state.tell(TimedOut(play.deal.number, seat.name, ClockMove.FOLD if gives_up else move))
    seat.timeouts = seat.timeouts + 1 if act.timed_out else 0
    if seat.timeouts >= TIMEOUTS_TO_SIT_OUT and seat.standing is Standing.PLAYING:
        settlement.tell_play(state, play)
        seats.sit_out(state, seat, SeatChange.TIMED_OUT)


def _take_fold_keys(state: TableState, play: TableHand, seat: Seat, act: m.Act) -> bool:
    """Whether the fold opens all that it must."""
    owed = owed_on_folding(play.cards, seat.id)
    sent = {(key.position, key.seat) for key in act.keys}
    is_whole = all((position.number, owner) in sent for position, owner in owed)
    own = [each.id for each in state.seats_of(seat.key) if play.is_live(each.id)]
    # They may have read cards that wait for their key, and could fold a bot to get new ones.
    may_have_read = len(own) > 1 and any(owed_by(play.cards, each) for each in own)
    if is_whole and may_have_read and state.version.deals_strictly:
        raise Late("fold-while-owing")
    play.take_keys(act.keys, owed)
    return is_whole


def _take_request(state: TableState, seat: Seat, request: m.Request) -> None:
    match request:
        case m.Propose(m.Admit() | m.AdmitWatcher()):
            raise Refused("not-your-request")
        case m.Propose(motion):
            _charge_for_files(
                state, seat, motion.mix.games if isinstance(motion, m.ChangeGame) else ()
            )
            votes.propose(state, seat.key, motion)
        case m.Vote(poll, yes):
            votes.vote(state, seat, poll, yes)
        case m.SitOut(declines):
            seats.sit_out(state, seat)
            if declines:
                hand_start.decline(state, seat)
        case m.SitIn(place):
            seats.sit_in(state, seat, place)
        case m.StandUp():
            seats.stand_up(state, seat)
        case m.BuyChips(chips, at_most):
            seats.buy_chips(state, seat, chips, at_most)
        case m.RemoveBot():
            bot = state.seat(request.seat)
            if bot.owner != seat.id or bot.is_gone:
                raise Refused("not-your-bot")
            seats.remove(state, bot, Standing.LEFT)
        case m.Pause(paused):
            _pause(state, seat, paused)
        case m.UseTimeBank():
            _use_time_bank(state, seat)
        case m.Choose(game):
            _charge_for_files(state, seat, [game or b""])
            next_hand.choose(state, seat.key, game)
        case m.Leave(for_good):
            seats.leave(state, seat, for_good)


def _charge_for_files(state: TableState, seat: Seat, files: Sequence[bytes]) -> None:
    """Every peer has to read them, valid or not."""
    state.file_bytes[seat.id] += sum(map(len, files))
    if any(files) and state.file_bytes[seat.id] > MAX_MIX_BYTES:
        raise Refused("too-many-files")


def _pause(state: TableState, seat: Seat, paused: bool) -> None:
    lasting = state.lasting
    if paused == (lasting.paused_by is not None):
        raise Refused("no-change/paused") if paused else Refused("no-change/not-paused")
    if paused:
        if seat.paused_in == lasting.hands:
            raise Refused("paused-already")
        seat.paused_in = lasting.hands
    lasting.paused_by = seat.id if paused else None
    state.tell(PauseChanged(seat.name, paused))


def _use_time_bank(state: TableState, seat: Seat) -> None:
    play = state.running
    if play is None or play.actor != seat.id:
        raise Refused("bank-out-of-turn")
    if not state.rules.clock or not seat.time_bank:
        raise Refused("no-time-bank") if state.rules.clock else Refused("no-time-bank/no-clock")
    seconds = min(TIME_BANK_STEP, seat.time_bank)
    seat.time_bank -= seconds
    play.banked += seconds
    state.tell(TimeBankUsed(seat.name, seconds))
