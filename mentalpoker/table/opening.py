"""Checks the rules or the checkpoint that a table is opened from: a stranger may write either."""

from collections.abc import Sequence

import msgspec

from games.stakes import Stakes
from mentalpoker.dealing.job import Job
from mentalpoker.table.errors import Refused, TableError
from mentalpoker.table.lobby import Lobby
from mentalpoker.table.messages import Relocked, Shuffled
from mentalpoker.table.rules import MAX_PEOPLE, TABLE_VERSION, Night, Rules, check_mix
from mentalpoker.table.schedule import MAX_LEVEL
from mentalpoker.table.seating import MAX_ROSTER
from mentalpoker.table.starting import Checkpoint, digest_of_passes
from mentalpoker.text import name_problem, skeleton
from netmesh.chain import check_message
from netmesh.log.entries import Entry, Genesis
from netmesh.wire import decode


class _Versioned(msgspec.Struct, array_like=True):
    version: int


def read_rules(genesis: Entry) -> Rules:
    body = genesis.payload.body if isinstance(genesis.payload, Genesis) else b""
    try:
        version = msgspec.msgpack.decode(body, type=_Versioned).version
        if version != TABLE_VERSION:
            raise TableError(
                f"the table uses protocol version {version} and this program {TABLE_VERSION}, "
                "so everyone needs the same release"
            )
        rules = decode(body, Rules)
        check_mix(rules.mix)
        _check_nights(rules.nights)
    except (msgspec.DecodeError, ValueError, RecursionError, Refused) as error:
        raise TableError(f"the table's rules cannot be used ({str(error).rstrip('.')})") from None
    return rules


def check_checkpoint(checkpoint: Checkpoint, rules: Rules, passes: Sequence[bytes]) -> None:
    """Raises ValueError or LookupError unless its parts agree, as they do at a real table."""
    lobby, deal = checkpoint.lobby, checkpoint.deal
    _require(checkpoint.version == TABLE_VERSION, "it is of another version")
    _require(digest_of_passes(passes) == checkpoint.passes, "the passes are not those it names")
    _check_lobby(lobby)
    seats = [lobby.seats[seat] for seat in deal.seats]
    present = [seat.id for index, seat in enumerate(seats) if index not in deal.options.absent]
    _require(
        deal.seats == tuple(dict.fromkeys(seat.id for seat in seats))
        and deal.names == tuple(seat.name for seat in seats)
        and deal.stacks == tuple(seat.stack for seat in seats)
        and checkpoint.players == tuple(sorted(present))
        and (rules.tournament is not None or not deal.options.absent),
        "the hand's players are not the table's",
    )
    stakes = msgspec.structs.astuple(deal.stakes)[:7]
    _require(
        (deal.number, deal.game) == (lobby.hands, lobby.game)
        and deal.stakes == Stakes(*stakes)
        and min(*stakes, deal.options.bomb_pot) >= 0
        and 0 <= deal.wall_time <= 2**35,
        "the hand is not one that the table could deal",
    )


def feed_passes(deck: Job, passes: Sequence[bytes], table_id: bytes) -> None:
    _require(len(passes) == deck.steps, f"the deck has {len(passes)} passes, not {deck.steps}")
    for signed in passes:
        said = check_message(table_id, signed)
        _require(said.author == deck.task().context.author, "a pass has the wrong author")
        deck.take(decode(said.body, Shuffled | Relocked).proof)


def _check_nights(nights: Sequence[Night]) -> None:
    people = {(result.key, result.name) for night in nights for result in night.results}
    _require(len(people) <= MAX_PEOPLE, f"its earlier nights name over {MAX_PEOPLE} people")
    _require(not any(name_problem(name) for _, name in people), "an earlier night has a bad name")
    for night in nights:
        nets = {result.key: result.net for result in night.results}
        is_whole = len(nets) == len(night.results) and sum(nets.values()) == 0
        _require(is_whole, "an earlier night's ledger does not add up")


def _check_lobby(lobby: Lobby) -> None:
    check_mix(lobby.mix)
    ids, names = range(len(lobby.seats)), [seat.name for seat in lobby.seats]
    _require(
        len(ids) <= MAX_ROSTER
        and [seat.id for seat in lobby.seats] == list(ids)
        and not any(map(name_problem, names))
        and len(set(map(skeleton, names))) == len(names)
        and all(seat.owner is None or seat.owner in ids for seat in lobby.seats),
        "its roster is not one that a table could have",
    )
    _require(
        0 <= lobby.level <= MAX_LEVEL
        and 0 <= lobby.game_index < len(lobby.mix.games)
        and lobby.paused_by is None,
        "a count is out of range",
    )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
