"""Taking, keeping and losing a seat, and the chips that go with it."""

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.sealing import check_sealing_public
from mentalpoker.table import tournament
from mentalpoker.table.errors import Late, Offence, Refused
from mentalpoker.table.events import (
    ChipsAdded,
    Ejected,
    MessageRefused,
    SatDown,
    SatIn,
    SeatChange,
    SeatChanged,
)
from mentalpoker.table.lasting_state import MAX_MISSES, Blinds, Seat, Standing
from mentalpoker.table.messages import Admit
from mentalpoker.table.names import distinct_name, name_refusal
from mentalpoker.table.rules import MAX_SEATS, most_seats
from mentalpoker.table.state import TableState
from netmesh.identity import fingerprint

MAX_ROSTER = 100
MAX_BENCH_HANDS = 1 << MAX_MISSES


def check_admission(state: TableState, request: Admit) -> None:
    person = state.person(request.key)
    if person and person.is_barred:
        raise Refused("barred")
    if request.bot:
        state.own_seat(request.key)
    elif person and not person.is_gone:
        raise Late("already-seated")
    if refused := name_refusal(request.name):
        raise refused
    _check_entries_are_open(state)
    if request.chips and (request.bot or not person):  # whoever comes back has their old stack
        _check_buy_in(state, request.chips)
    if len(state.lasting.seats) >= MAX_ROSTER and (request.bot or not person):
        raise Refused("roster-full", MAX_ROSTER)
    _free_place(state, None)
    try:
        check_sealing_public(request.sealing_key)
    except ProofError as error:
        raise Refused("bad-sealing-key", str(error)) from None


def admit(state: TableState, request: Admit, wish: int | None = None) -> None:
    check_admission(state, request)
    lasting, rules = state.lasting, state.rules
    person = state.person(request.key)
    owner, seat = (person, None) if request.bot else (None, person)
    owes = Blinds.MISSED if seat else Blinds.NEW
    if seat:
        seat.sealing_key = request.sealing_key
        seat.earlier_lines += [state.net(seat.key)] * (seat.signed and state.version.signs_lines)
        seat.standing, seat.away, seat.signed = Standing.PLAYING, False, False
        seat.signed_line, seat.read_until = b"", None
    else:
        name = distinct_name(request.name, (seat.name for seat in lasting.seats))
        owner_id = owner.id if owner else None
        seat = Seat(len(lasting.seats), request.key, name, request.sealing_key, owner_id)
        seat.stack = seat.bought = request.chips or rules.chips
        seat.time_bank = rules.time_bank
        lasting.seats.append(seat)
    if seat.place is None:
        _take_place(state, seat, _free_place(state, wish), owes)
    _stop_watching(state, seat.key)
    state.tell(SatDown(seat.name, fingerprint(seat.key), owner.name if owner else None, seat.stack))


def sit_out(state: TableState, seat: Seat, why: SeatChange = SeatChange.SAT_OUT) -> None:
    if seat.standing is not Standing.PLAYING:
        raise Refused("not-playing")
    seat.standing = Standing.SITTING_OUT
    _miss_next_deal(state, seat)
    state.tell(SeatChanged(seat.name, why))


def sit_in(state: TableState, seat: Seat, place: int | None) -> None:
    if seat.place is None:
        _check_entries_are_open(state)
    if place is not None and place != seat.place:
        if state.lasting.started and (state.rules.tournament or state.is_dealt_in(seat)):
            raise Refused("cannot-move")
        if place >= places(state) or any(other.place == place for other in state.lasting.seats):
            raise Refused("place-taken", place + 1)
        if seat.place is None:
            _free_place(state, place)
        elif seat.standing is Standing.PLAYING:
            _miss_next_deal(state, seat)
        _take_place(state, seat, place, Blinds.MISSED)
    elif seat.place is None:
        _take_place(state, seat, _free_place(state, None), Blinds.MISSED)
    elif seat.standing is Standing.PLAYING:
        raise Refused("already-playing")
    seat.standing, seat.timeouts = Standing.PLAYING, 0
    state.tell(SatIn(seat.name, (seat.place or 0) + 1))


def stand_up(state: TableState, seat: Seat) -> None:
    if state.rules.tournament and state.lasting.started:
        raise Refused("cannot-stand")
    if seat.standing is Standing.WATCHING:
        raise Refused("already-standing")
    seat.standing = Standing.WATCHING
    _miss_next_deal(state, seat)
    state.tell(SeatChanged(seat.name, SeatChange.STOOD_UP))


def buy_chips(state: TableState, seat: Seat, chips: int | None, at_most: int) -> None:
    if state.rules.tournament or not (state.rules.rebuys or seat.may_buy):
        raise Refused("no-rebuys")
    usual = max(state.rules.chips, seat.may_buy)
    usual = min(usual, at_most or usual)
    if not state.is_dealt_in(seat):
        _check_purchase(state, seat, chips or min(usual, _room_to_buy(state, seat)))
    seat.wants_chips = chips or usual
    if state.is_dealt_in(seat):
        state.tell(ChipsAdded(seat.name, 0))


def add_chips(state: TableState, seat: Seat, chips: int, granted: bool = False) -> None:
    seat.stack += chips
    seat.bought += chips
    state.tell(ChipsAdded(seat.name, chips, granted))


def remove(state: TableState, seat: Seat, standing: Standing) -> None:
    """A member's bots go with them. A hand that they are in is played out."""
    for each in state.seats_of(seat.key) if seat.owner is None else [seat]:
        if each.standing < standing:
            was_gone = each.is_gone
            each.standing = standing
            if standing is not Standing.EJECTED and (each is seat or not was_gone):
                state.tell(SeatChanged(each.name, SeatChange[standing.name]))
    if seat.is_barred:
        _stop_watching(state, seat.key)


def leave(state: TableState, seat: Seat, for_good: bool) -> None:
    for each in state.seats_of(seat.key):
        if state.is_live(each):
            bench(state, each)  # they did not fold first, so the others may need a new deck
        _miss_next_deal(state, each)
    if for_good:
        seat.signed = not state.version.signs_lines
        remove(state, seat, Standing.LEFT)
        kill_hands(state, seat.key)
    else:
        mark_away(state, seat, SeatChange.STEPPED_AWAY)


def mark_away(state: TableState, seat: Seat, why: SeatChange) -> None:
    for each in state.seats_of(seat.key):
        each.away = True
    state.tell(SeatChanged(state.name_of(seat.key), why))
    kill_hands(state, seat.key)


def come_back(state: TableState, key: bytes, turn: bytes) -> None:
    seat = state.own_seat(key)
    # Its turn ties it to this history, so that a founder cannot enter anyone in a made-up one.
    enters = state.is_signed_tournament and turn in state.turns and tournament.may_enter(state, key)
    if seat.away:
        state.tell(SeatChanged(seat.name, SeatChange.CAME_BACK))
    for each in state.seats_of(key):
        each.away = each.stalled = False
        if enters and each.place is not None:
            tournament.enter(state, each)


def bench(state: TableState, seat: Seat) -> None:
    """Deals the seat out for twice as many hands as last time, so it cannot hold up every deal."""
    seat.benched_until = state.lasting.hands + 1 + (1 << seat.misses)
    seat.misses = min(seat.misses + 1, MAX_MISSES)


def _miss_next_deal(state: TableState, seat: Seat) -> None:
    """Dropping out between hands restarts the deck, so nobody may come straight back in."""
    lasting = state.lasting
    if lasting.started and not state.running and lasting.paused_by is None:
        later = max(seat.benched_until + 1, lasting.hands + 2)
        seat.benched_until = min(later, lasting.hands + 1 + MAX_BENCH_HANDS)


def eject(state: TableState, key: bytes, offence: Offence, failed_check: str = "") -> None:
    state.tell(Ejected(state.name_of(key), fingerprint(key), state.index, offence, failed_check))
    if person := state.person(key):
        remove(state, person, Standing.EJECTED)
        kill_hands(state, key)
    _stop_watching(state, key)


def apply_deferred(state: TableState) -> None:
    """Does what had to wait until a player's hand was over."""
    pauser = state.lasting.paused_by
    if pauser is not None and state.seat(pauser).is_gone:
        state.lasting.paused_by = None
    tournament.close_entries(state)
    keeps_places = state.rules.tournament and state.lasting.started
    for seat in state.lasting.seats:
        leaving = seat.standing >= Standing.WATCHING and seat.place is not None
        if not (leaving or seat.wants_chips) or state.is_dealt_in(seat):
            continue
        if leaving and not keeps_places:
            seat.place = None
        wanted, seat.wants_chips = seat.wants_chips, 0
        if wanted and not seat.is_gone:
            try:
                _buy(state, seat, min(wanted, _room_to_buy(state, seat)))
            except Refused as refused:
                state.tell(MessageRefused(seat.key, refused.refusal))


def places(state: TableState) -> int:
    """How many there are around the table; a change of game never takes one away."""
    taken = [seat.place + 1 for seat in state.lasting.seats if seat.place is not None]
    return max([most_seats(state.lasting.mix), *taken])


def _stop_watching(state: TableState, key: bytes) -> None:
    state.lasting.watchers = [watcher for watcher in state.lasting.watchers if watcher.key != key]


def _check_entries_are_open(state: TableState) -> None:
    if state.lasting.started and state.rules.tournament:
        raise Refused("entries-closed")


def _buy(state: TableState, seat: Seat, chips: int) -> None:
    if state.lasting.closing:
        raise Refused("closing")
    _check_purchase(state, seat, chips)
    seat.may_buy = max(0, seat.may_buy - chips)
    add_chips(state, seat, chips)


def _check_buy_in(state: TableState, chips: int) -> None:
    rules = state.rules
    least, most = rules.buy_in_range
    if not (rules.least_buy_in or rules.most_buy_in):
        if chips != rules.chips:
            raise Refused("bad-buy-in/fixed", rules.chips)
    elif not least <= chips <= most:
        raise Refused("bad-buy-in", least, most)


def _check_purchase(state: TableState, seat: Seat, chips: int) -> None:
    (least, most), room = state.rules.buy_in_range, _room_to_buy(state, seat)
    most = max(most, seat.stack + room) if room else most
    if not 0 < chips <= room:
        if state.rules.least_buy_in:
            raise Refused("too-many-chips/range", f"{least} to {most}", seat.stack)
        raise Refused("too-many-chips", most, seat.stack)
    if seat.stack + chips < least and chips < room:
        raise Refused("too-few-chips", f"{least} to {most}", seat.stack)


def _room_to_buy(state: TableState, seat: Seat) -> int:
    _, most = state.rules.buy_in_range
    return max(most - seat.stack if state.rules.rebuys else 0, seat.may_buy)


def _take_place(state: TableState, seat: Seat, place: int, owes: Blinds) -> None:
    seat.place = place
    if state.lasting.hands and state.version.posts_missed_blinds:
        seat.blinds = max(seat.blinds, owes)


def _free_place(state: TableState, wish: int | None) -> int:
    taken = {seat.place for seat in state.lasting.seats} - {None}
    most = most_seats(state.lasting.mix)
    if len(taken) >= most:
        raise Refused("table-full", most)
    if wish is not None and wish not in taken and wish < most:
        return wish
    return next(place for place in range(MAX_SEATS) if place not in taken)


def kill_hands(state: TableState, key: bytes) -> None:
    if state.play:
        for seat in state.seats_of(key):
            state.play.kill(seat.id)
