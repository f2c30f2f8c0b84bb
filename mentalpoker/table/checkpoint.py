"""The table as a hand begins: what its players sign, and the checks on one that we are given."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from games.rules.stakes import Stakes
from mentalpoker.deck.passes import Job
from mentalpoker.table.codec import Packed
from mentalpoker.table.events import EarlierVote
from mentalpoker.table.hand_record import Deal
from mentalpoker.table.lasting_state import LastingState, Statistics
from mentalpoker.table.messages import Pass, Ready, Terms
from mentalpoker.table.names import name_refusal, skeleton
from mentalpoker.table.rules import Rules, check_mix, game_of
from mentalpoker.table.seats import MAX_ROSTER
from mentalpoker.table.state import TableState
from mentalpoker.table.tally import Tally, digest, tally_in
from mentalpoker.table.tournament import MAX_LEVEL
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.chain import check_message
from netmesh.wire import decode, encode


class Checkpoint(Packed):
    """With that hand's passes, it replaces all earlier entries."""

    version: int
    chain: bytes
    lasting: LastingState
    deal: Deal
    players: tuple[int, ...]
    passes: bytes  # their digest


class Unsigned(Packed):
    """Lasting state that decides no card, chip or duty, and so is stored but not signed."""

    seats: tuple[tuple[Statistics, bytes, int | None], ...]
    passed: tuple[EarlierVote | str, ...]

    @classmethod
    def of(cls, lasting: LastingState) -> "Unsigned":
        seats = ((replace(s.statistics), s.signed_line, s.read_until) for s in lasting.seats)
        return cls(tuple(seats), tuple(lasting.passed))

    def put_into(self, lasting: LastingState) -> None:
        lasting.passed = list(self.passed)
        for seat, (statistics, line, read_until) in zip(lasting.seats, self.seats, strict=True):
            seat.statistics = replace(statistics)
            seat.signed_line, seat.read_until = line, read_until


class HandStart(NamedTuple):
    """All that is needed to take up a table at the beginning of a hand."""

    checkpoint: bytes
    passes: tuple[bytes, ...]  # the signed messages that made its deck, then its players' Readies
    entries: tuple[int, ...] = ()  # where each of them stands in the log, if that is known
    unsigned: Unsigned | None = None


def digest_of_passes(passes: Iterable[bytes]) -> bytes:
    return hashlib.sha256(encode(tuple(passes))).digest()


def check_checkpoint(
    state: TableState, checkpoint: Checkpoint, passes: Sequence[bytes], founder: bytes
) -> None:
    """Raises ValueError or LookupError unless its parts agree, as they do at a real table."""
    lasting, deal = checkpoint.lasting, checkpoint.deal
    _require(checkpoint.version == state.version.number, "it is of another version")
    _require(digest_of_passes(passes) == checkpoint.passes, "the passes are not those it names")
    check_lasting_state(lasting)
    seats = [lasting.seats[seat] for seat in deal.seats]
    present = [seat for index, seat in enumerate(seats) if index not in deal.options.absent]
    _require(
        deal.seats == tuple(dict.fromkeys(seat.id for seat in seats))
        and deal.names in ((), tuple(seat.name for seat in seats))
        and deal.stacks == tuple(seat.stack for seat in seats)
        and checkpoint.players == tuple(sorted(seat.id for seat in present))
        and (state.rules.tournament is not None or not deal.options.absent),
        "the hand's players are not the table's",
    )
    allowed = state.wanted_members
    if not state.version.waits_for_removals:
        allowed = frozenset([founder, *(seat.key for seat in lasting.seats)])
    _require(
        {seat.key for seat in present} <= state.members <= allowed,
        "its members are not the people who have seats",
    )
    stakes = msgspec.structs.astuple(deal.stakes)[:7]
    _require(
        (deal.number, deal.game) == (lasting.hands, lasting.game)
        and deal.stakes == Stakes(*stakes)
        and min(*stakes, deal.options.bomb_pot) >= 0
        and 0 <= deal.wall_time <= 2**35
        and lasting.paused_by is None,
        "the hand is not one that the table could deal",
    )
    _require(_is_tally_sound(state), "its tally is not one that the table could have written")


def _is_tally_sound(state: TableState) -> bool:
    kept, settled = state.lasting.tallied, state.lasting.hands - 1
    is_due = state.rules.club is not None and settled > 0
    if kept is None or not is_due:
        return kept is None and not is_due
    listed = [(line.key, line.name) for line in kept.lines]
    people = [(seat.key, seat.name) for seat in state.people]
    return (
        kept.hands == settled
        and listed == [person for person in people if person in listed]
        and 0 <= kept.held == -sum(line.net for line in kept.lines)
    )


def feed_passes(state: TableState, deck: Job, passes: Sequence[bytes]) -> None:
    _require(len(passes) == deck.steps, f"the deck has {len(passes)} passes, not {deck.steps}")
    for signed in passes:
        said = check_message(state.table_id, signed)
        _require(said.author == deck.task().context.author, "a pass has the wrong author")
        deck.take(decode(said.body, Pass).proof)


def read_readies(
    state: TableState, checkpoint: Checkpoint, messages: Sequence[bytes]
) -> list[Ready]:
    """Each player's signature on the hand's game and stakes, where the version keeps them."""
    deal, players = checkpoint.deal, checkpoint.players * state.version.binds_readies
    _require(len(messages) == len(players), "it lacks a player's signature, or has one too many")
    game, unit, rules = game_of(deal.game).digest, state.lasting.mix.unit, state.rules
    results = digest(tally_in(state.table_id, rules, checkpoint.lasting)) if rules.club else b""
    amended = state.lasting.amended
    terms = Terms(deal.number, game, unit, deal.stakes, deal.options.bomb_pot, results, amended)
    readies = []
    for seat, signed in zip(players, messages, strict=True):
        said = check_message(state.table_id, signed)
        ready, index = state.version.codec.decode(said.body, Ready), deal.seats.index(seat)
        _require(
            (said.author, ready.seat, ready.terms) == (state.seat(seat).key, seat, terms)
            and (ready.straddle or index != 2 or not deal.options.straddle)
            and (ready.run_twice or index not in deal.options.run_twice),
            f"{state.seat(seat).name} did not sign for its game and stakes",
        )
        readies.append(ready)
    return readies


def signed_tally(
    table_id: bytes, rules: Rules, start: HandStart
) -> tuple[Tally, tuple[bytes, ...]]:
    """A club's results before this hand, and the signed Readies that name them, one per seat."""
    checkpoint = VERSIONS[rules.version].codec.decode(start.checkpoint, Checkpoint)
    return tally_in(table_id, rules, checkpoint.lasting), start.passes[-len(checkpoint.players) :]


def check_lasting_state(lasting: LastingState) -> None:
    check_mix(lasting.mix)
    ids, names = range(len(lasting.seats)), [seat.name for seat in lasting.seats]
    _require(
        len(ids) <= MAX_ROSTER
        and [seat.id for seat in lasting.seats] == list(ids)
        and not any(map(name_refusal, [*names, *(watcher.name for watcher in lasting.watchers)]))
        and len(set(map(skeleton, names))) == len(names)
        and all(seat.owner is None or seat.owner in ids for seat in lasting.seats),
        "its roster is not one that a table could have",
    )
    _require(
        0 <= lasting.level <= MAX_LEVEL and 0 <= lasting.game_index < len(lasting.mix.games),
        "a count is out of range",
    )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
