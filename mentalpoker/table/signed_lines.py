"""Each player's signature on their own line of the ledger."""

import hashlib

from mentalpoker.table import drift
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.events import WrongLineSigned
from mentalpoker.table.lasting_state import LastingState, Seat
from mentalpoker.table.messages import Signature, SignLedger, SignLine
from mentalpoker.table.state import TableState
from netmesh.chain.events import Said
from netmesh.wire import encode


def is_certain(state: TableState, person: Seat) -> bool:
    """Whether nothing more at this table can change this person's line."""
    return state.lasting.closed or (
        person.is_gone and not any(_may_change(state, seat) for seat in state.seats_of(person.key))
    )


def signature(state: TableState, person: Seat) -> Signature | None:
    """What this person has to sign now, if anything."""
    if person.signed or person.is_barred:
        return None
    if state.version.signs_lines:
        return _line(state, person) if is_certain(state, person) else None
    is_present = not (person.is_gone or person.away)
    return SignLedger(_digest(state.lasting)) if state.lasting.closed and is_present else None


def take(state: TableState, said: Said, message: Signature) -> None:
    if isinstance(message, SignLedger):
        person = state.own_seat(said.author)
        agrees = state.lasting.closed and message.ledger == _digest(state.lasting)
    else:
        person = state.person(said.author) or state.own_seat(said.author)
        if person.signed:
            raise Late("already-signed")
        agrees = is_certain(state, person) and message == _line(state, person)
    drift.note(state, said.author, said.turn, agrees)
    if not agrees:
        if isinstance(message, SignLine) and said.turn in state.turns:
            state.tell(WrongLineSigned(person.name, message.net))
        raise Refused("wrong-line")
    person.signed = True
    person.signed_line = said.signed if isinstance(message, SignLine) else b""


def _line(state: TableState, person: Seat) -> SignLine:
    return SignLine(state.net(person.key), state.set_aside_for(person.key))


def _may_change(state: TableState, seat: Seat) -> bool:
    play = state.running
    may_post = play is not None and play.hand.is_opening and state.is_dealt_in(seat)
    keeps_posting = state.rules.tournament is not None and seat.entered and state.stack(seat) > 0
    return state.is_live(seat) or may_post or keeps_posting


def _digest(lasting: LastingState) -> bytes:
    lines = [(seat.key, seat.name, seat.bought, seat.stack) for seat in lasting.seats]
    return hashlib.sha256(encode(lines)).digest()
