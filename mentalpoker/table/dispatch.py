"""Judges one committed message and carries it out, or raises Refused or Misconduct."""

from collections.abc import Sequence

from games.actions import Fold, Muck, Show
from games.cards import card_text
from games.turns import is_legal
from mentalpoker.dealing.owed import owed_by, owed_on_folding
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import duties, polls, schedule, seating, settling, starting
from mentalpoker.table import messages as m
from mentalpoker.table import requests as r
from mentalpoker.table.errors import Late, Misconduct, Refused
from mentalpoker.table.ledger import ledger_digest
from mentalpoker.table.lobby import Seat, Standing
from mentalpoker.table.messages import Task
from mentalpoker.table.play import Play
from mentalpoker.table.rules import MAX_MIX_BYTES
from mentalpoker.table.state import State
from netmesh.log.events import Said
from netmesh.wire import WireError, decode

TIME_BANK_STEP = 30
TIMEOUTS_TO_SIT_OUT = 2


def take(state: State, said: Said) -> None:
    if any(seat.standing is Standing.EJECTED for seat in state.seats_of(said.author)):
        raise Late("Its author was ejected.")
    try:
        message = decode(said.body, m.Message)
    except WireError as error:
        raise Refused(f"The table cannot read a message: {error}.") from None
    if isinstance(message, m.Shuffled | m.Relocked):
        _take_pass(state, said, message)
    elif isinstance(message, m.InHand):
        try:
            _take_in_hand(state, said.turn, _signed_seat(state, said, message.seat), message)
        except ProofError as error:
            raise Misconduct(f"a false key, in which {error}") from None
    elif isinstance(message, m.SignLedger):
        _sign(state, state.own_seat(said.author), message)
    elif state.lobby.closed:
        raise Refused("The table is closed.")
    elif isinstance(message, m.Ready):
        starting.take_ready(state, _signed_seat(state, said, message.seat), message)
    elif isinstance(message, m.Overdue):
        duties.take_statement(state, said.author, said.turn, message)
    elif isinstance(message, m.AskSeat):
        request = r.Admit(said.author, message.name, message.sealing_key, message.bot)
        if state.lobby.started:
            polls.propose(state, said.author, request)
        else:
            seating.admit(state, request, message.place)
    elif isinstance(message, m.Back):
        seating.come_back(state, said.author)
    else:
        _take_request(state, state.own_seat(said.author), message)


def _signed_seat(state: State, said: Said, seat_id: int) -> Seat:
    seat = state.seat(seat_id)
    if seat.key != said.author:
        raise Refused("That seat is not yours.")
    return seat


def _take_pass(state: State, said: Said, message: m.Shuffled | m.Relocked) -> None:
    seat = _signed_seat(state, said, message.seat).id
    play, upcoming = state.running, state.upcoming
    if upcoming and upcoming.deck.name == message.job:
        job, task = upcoming.deck, Task.DECK_PASS
    elif play and not play.over and play.cards.job and play.cards.job.name == message.job:
        job, task = play.cards.job, Task.HAND_PASS
    else:
        raise Late("That deck is not being made.")
    # The turn pins what the proof was made for, so an honest one is never held to anything else.
    if not duties.open_duty(state, seat, task, said.turn):
        raise Late("That pass is not due.")
    try:
        job.take(message.proof)
    except ProofError as error:
        kind = "shuffle" if isinstance(message, m.Shuffled) else "lock"
        raise Misconduct(f"a bad {kind}, in which {error}") from None
    if upcoming and task is Task.DECK_PASS:
        upcoming.passes[state.index] = said.signed
    elif play:
        play.advance()


def _take_in_hand(state: State, turn: bytes, seat: Seat, message: m.InHand) -> None:
    play = state.play
    is_current = play is not None and play.tag == message.hand and seat.id in play.deal.seats
    if play and is_current:
        play.signers.add(seat.id)
    if isinstance(message, m.Reveal):
        settling.take_reveal(state, seat, message)
    elif play is None or not is_current:
        raise Late("That hand is not in play.")
    elif isinstance(message, m.Flaunt):
        cards = [card_text(card) for card in play.flaunt(seat.id, message.keys)]
        state.note_change(play)
        text = f"{seat.name} shows {' '.join(cards)}."
        state.tell("shown", text, hand=play.deal.number, name=seat.name, cards=cards)
    elif not play.is_live(seat.id):
        raise Late("That hand is dead.")
    elif isinstance(message, m.Act):
        _act(state, play, turn, seat, message)
    elif isinstance(message, m.Open):
        play.open(seat.id, message.keys)
    elif isinstance(message, m.Seal):
        play.seal(message)
    elif isinstance(message, m.Answer):
        play.answer(message)


def _act(state: State, play: Play, turn: bytes, seat: Seat, act: m.Act) -> None:
    choices = play.hand.turn
    in_turn = duties.open_duty(state, seat.id, Task.DECIDE, turn)
    # Keys are out once they are sent, so a fold counts whenever it commits.
    shows = isinstance(act.action, Show)
    gives_up = isinstance(act.action, Fold | Muck) or (bool(act.keys) and not shows)
    if not gives_up and not in_turn:
        raise Late("It is not your turn.")
    if gives_up:
        owed = owed_on_folding(play.cards, seat.id)
        if play.take_keys(act.keys, owed) < len(owed):
            seating.bench(state, seat)  # the others will need a new deck
    if not gives_up or (in_turn and choices and is_legal(choices, act.action)):
        play.act(seat.id, act.action)
    if gives_up:
        play.kill(seat.id)
    elif shows and play.take_keys(act.keys, owed_by(play.cards, seat.id).open):
        play.advance()
    seat.timeouts = seat.timeouts + 1 if act.timed_out else 0
    if seat.timeouts >= TIMEOUTS_TO_SIT_OUT and seat.standing is Standing.PLAYING:
        settling.narrate_play(state, play)
        seating.sit_out(state, seat, " after two timeouts in a row")


def _take_request(state: State, seat: Seat, request: r.Request) -> None:
    match request:
        case r.Propose(r.Admit()):
            raise Refused("Only a newcomer can ask for his seat.")
        case r.Propose(motion):
            _charge_for_files(
                state, seat, motion.mix.games if isinstance(motion, r.ChangeGame) else ()
            )
            polls.propose(state, seat.key, motion)
        case r.Vote(poll, yes):
            polls.vote(state, seat, poll, yes)
        case r.SitOut():
            seating.sit_out(state, seat)
        case r.SitIn(place):
            seating.sit_in(state, seat, place)
        case r.StandUp():
            seating.stand_up(state, seat)
        case r.BuyChips(chips):
            seating.buy_chips(state, seat, chips)
        case r.RemoveBot():
            bot = state.seat(request.seat)
            if bot.owner != seat.id or bot.is_gone:
                raise Refused("That is not a bot of yours: removing anyone else takes a vote.")
            seating.remove(state, bot, Standing.LEFT)
        case r.Pause(paused):
            _pause(state, seat, paused)
        case r.UseTimeBank():
            _use_time_bank(state, seat)
        case r.Choose(game):
            _charge_for_files(state, seat, [game or b""])
            schedule.choose(state, seat.key, game)
        case r.Leave(for_good):
            seating.leave(state, seat, for_good)


def _charge_for_files(state: State, seat: Seat, files: Sequence[bytes]) -> None:
    """Every peer has to read them, valid or not."""
    state.file_bytes[seat.id] += sum(map(len, files))
    if any(files) and state.file_bytes[seat.id] > MAX_MIX_BYTES:
        raise Refused("You have sent 2 MB of game files since the last deal, which is the limit.")


def _pause(state: State, seat: Seat, paused: bool) -> None:
    lobby = state.lobby
    if paused == (lobby.paused_by is not None):
        raise Refused(f"The table is {'already' if paused else 'not'} paused.")
    if paused:
        if seat.paused_in == lobby.hands:
            raise Refused("You have already paused once this hand.")
        seat.paused_in = lobby.hands
    lobby.paused_by = seat.id if paused else None
    text = f"{seat.name} {'pauses the table' if paused else 'ends the pause'}."
    state.tell("pause", text, name=seat.name, paused=paused)


def _use_time_bank(state: State, seat: Seat) -> None:
    play = state.running
    if play is None or play.actor != seat.id:
        raise Refused("The time bank is for your own turn.")
    if not state.rules.clock or not seat.time_bank:
        raise Refused("Your time bank is empty." if state.rules.clock else "There is no clock.")
    seconds = min(TIME_BANK_STEP, seat.time_bank)
    seat.time_bank -= seconds
    play.banked += seconds
    state.tell("time_bank", f"{seat.name} takes {seconds} s more.", name=seat.name, seconds=seconds)


def _sign(state: State, seat: Seat, message: m.SignLedger) -> None:
    if not state.lobby.closed or message.ledger != ledger_digest(state.lobby):
        raise Refused("That is not this table's final ledger.")
    seat.signed = True
