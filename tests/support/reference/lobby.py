"""The state, and what happens to seats: docs/checkpoints.md and docs/refusals.md."""

from msgspec import Struct

from tests.support.reference.game import game_of

PLAYING, SITTING_OUT, STOOD_UP, LEFT, REMOVED, BANNED, EJECTED = range(7)


class Rules(Struct, array_like=True):
    version: int
    mix: list
    founded_at: int
    chips: int
    players: int
    hands: int
    clock: int
    grace: int
    time_bank: int
    sealed: bool
    rebuys: bool
    tournament: list | None
    straddle: bool
    run_twice: bool
    bomb_pot_every: int
    odds: bool
    practice: bool
    nights: list
    least_buy_in: int = 0
    most_buy_in: int = 0
    chip_value: str = ""
    currency: str = ""
    club: list | None = None

    @property
    def most(self):
        return self.most_buy_in or self.chips


class Seat(Struct, array_like=True, eq=False):
    id: int
    key: bytes
    name: str
    sealing_key: bytes
    owner: int | None
    place: int | None = None
    stack: int = 0
    bought: int = 0
    standing: int = PLAYING
    away: bool = False
    stalled: bool = False
    misses: int = 0
    benched_until: int = 0
    timeouts: int = 0
    time_bank: int = 0
    wants_chips: int = 0
    paused_in: int = -1
    finish: int = 0
    debt: list | None = None
    signed: bool = False
    unattended: bool = False
    entered: bool = False
    blinds: int = 0
    may_buy: int = 0
    waste: int = 0
    pass_room: int = 0
    earlier_lines: list = []

    @property
    def gone(self):
        return self.standing >= LEFT

    @property
    def placed(self):
        return self.place is not None

    def give(self, chips):
        self.stack += chips
        self.bought += chips


class Poll(Struct, array_like=True, eq=False):
    number: int
    motion: list
    proposer: bytes
    hands: int
    yes: list = []
    no: list = []


class Lobby(Struct, array_like=True, dict=True):
    """Its fields are the checkpoint's. What a checkpoint leaves out is in the Table."""

    mix: list
    seats: list = []
    started: bool = False
    closing: bool = False
    closed: bool = False
    paused_by: int | None = None
    hands: int = 0
    decks: int = 0
    game: bytes = b""
    game_index: int = 0
    game_hands: int = 0
    choice: bytes = b""
    bomb_pot: bool = False
    progress: list = []
    level: int = 0
    level_hands: int = 0
    level_seconds: int = 0
    polls: list = []
    polls_opened: int = 0
    order: list = []
    watchers: list = []
    asides: list = []
    amended: list | None = None
    tallied: list | None = None

    def games(self):
        return [game_of(file) for file in self.mix[0]]

    def needs(self):
        return min(game.least for game in self.games())

    def seats_at_most(self):
        return 10 if self.mix[1] else max(game.most for game in self.games())

    def places(self):
        return {seat.place for seat in self.seats if seat.placed}

    def people(self):
        return [seat for seat in self.seats if seat.owner is None]

    def person(self, key):
        return next((seat for seat in self.people() if seat.key == key), None)

    def seats_of(self, key):
        return [seat for seat in self.seats if seat.key == key]

    def seat(self, number):
        return self.seats[number] if 0 <= number < len(self.seats) else None

    def asides_of(self, key):
        return [a for a in self.asides if any(self.seats[seat].key == key for seat in a.seats)]

    def enter(self, seat):
        if self.hands and not seat.entered:
            seat.blinds = 2
        seat.entered = True

    def watching(self, key):
        return any(watcher == key for watcher, _ in self.watchers)

    def dismiss(self, key):
        self.watchers = [watcher for watcher in self.watchers if watcher[0] != key]

    def contesting(self):
        return [s for s in self.seats if s.stack and s.placed and (s.entered or not self.hands)]

    def contestants(self):
        return {seat.key for seat in self.contesting() if not seat.gone}

    def bench(self, seat):
        seat.benched_until = self.hands + 1 + 2**seat.misses
        seat.misses = min(seat.misses + 1, 6)

    def take_place(self, seat, place=None, new=False):
        seat.place = min(set(range(11)) - self.places()) if place is None else place
        if self.hands:
            seat.blinds = max(seat.blinds, 1 if new else 2)

    def remove(self, seat, standing):
        for removed in self.seats_of(seat.key) if seat.owner is None else [seat]:
            removed.standing = max(removed.standing, standing)
        if standing >= BANNED:
            self.dismiss(seat.key)
