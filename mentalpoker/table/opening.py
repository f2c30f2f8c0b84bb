"""Checks the rules or the checkpoint that a table is opened from: a stranger may write either."""

from collections.abc import Sequence

import msgspec

from games.rules.stakes import Stakes
from mentalpoker.deck.passes import Job
from mentalpoker.table.checkpoint import Checkpoint, digest_of_passes
from mentalpoker.table.earlier_nights import check_nights
from mentalpoker.table.errors import Refused, TableError
from mentalpoker.table.lobby import Lobby
from mentalpoker.table.messages import Ready, Relocked, Shuffled, Terms
from mentalpoker.table.rules import Rules, check_mix, game_of
from mentalpoker.table.schedule import MAX_LEVEL
from mentalpoker.table.seats import MAX_ROSTER
from mentalpoker.table.state import State
from mentalpoker.table.versions import VERSIONS
from mentalpoker.text.terminal import name_problem, skeleton
from netmesh.chain.chain import check_message
from netmesh.chain.entries import Entry, Genesis
from netmesh.wire import decode


class _Versioned(msgspec.Struct, array_like=True):
    version: int


def write_rules(rules: Rules) -> bytes:
    """The body of a table's first entry."""
    return VERSIONS[rules.version].codec.encode(rules)


def read_rules(genesis: Entry) -> Rules:
    body = genesis.payload.body if isinstance(genesis.payload, Genesis) else b""
    try:
        number = msgspec.msgpack.decode(body, type=_Versioned).version
        if number not in VERSIONS:
            raise TableError(
                f"the table uses protocol version {number} and this program knows only up to "
                f"{max(VERSIONS)}, so you need a later release"
            )
        rules = VERSIONS[number].codec.decode(body, Rules)
        check_mix(rules.mix)
        check_nights(rules.nights)
    except (msgspec.DecodeError, ValueError, RecursionError, Refused) as error:
        raise TableError(f"the table's rules cannot be used ({str(error).rstrip('.')})") from None
    return rules


def check_checkpoint(
    state: State, checkpoint: Checkpoint, passes: Sequence[bytes], founder: bytes
) -> None:
    """Raises ValueError or LookupError unless its parts agree, as they do at a real table."""
    lobby, deal = checkpoint.lobby, checkpoint.deal
    _require(checkpoint.version == state.version.number, "it is of another version")
    _require(digest_of_passes(passes) == checkpoint.passes, "the passes are not those it names")
    check_lobby(lobby)
    seats = [lobby.seats[seat] for seat in deal.seats]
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
        allowed = frozenset([founder, *(seat.key for seat in lobby.seats)])
    _require(
        {seat.key for seat in present} <= state.members <= allowed,
        "its members are not the people who have seats",
    )
    stakes = msgspec.structs.astuple(deal.stakes)[:7]
    _require(
        (deal.number, deal.game) == (lobby.hands, lobby.game)
        and deal.stakes == Stakes(*stakes)
        and min(*stakes, deal.options.bomb_pot) >= 0
        and 0 <= deal.wall_time <= 2**35
        and lobby.paused_by is None,
        "the hand is not one that the table could deal",
    )


def feed_passes(state: State, deck: Job, passes: Sequence[bytes]) -> None:
    _require(len(passes) == deck.steps, f"the deck has {len(passes)} passes, not {deck.steps}")
    for signed in passes:
        said = check_message(state.table_id, signed)
        _require(said.author == deck.task().context.author, "a pass has the wrong author")
        deck.take(decode(said.body, Shuffled | Relocked).proof)


def read_readies(state: State, checkpoint: Checkpoint, messages: Sequence[bytes]) -> list[Ready]:
    """Each player's signature on the hand's game and stakes, where the version keeps them."""
    deal, players = checkpoint.deal, checkpoint.players * state.version.binds_readies
    _require(len(messages) == len(players), "it lacks a player's signature, or has one too many")
    digest, unit = game_of(deal.game).digest, state.lobby.mix.unit
    terms = Terms(deal.number, digest, unit, deal.stakes, deal.options.bomb_pot)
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


def check_lobby(lobby: Lobby) -> None:
    check_mix(lobby.mix)
    ids, names = range(len(lobby.seats)), [seat.name for seat in lobby.seats]
    _require(
        len(ids) <= MAX_ROSTER
        and [seat.id for seat in lobby.seats] == list(ids)
        and not any(map(name_problem, [*names, *(watcher.name for watcher in lobby.watchers)]))
        and len(set(map(skeleton, names))) == len(names)
        and all(seat.owner is None or seat.owner in ids for seat in lobby.seats),
        "its roster is not one that a table could have",
    )
    _require(
        0 <= lobby.level <= MAX_LEVEL and 0 <= lobby.game_index < len(lobby.mix.games),
        "a count is out of range",
    )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
