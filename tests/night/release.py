"""All that the schedules must do differently to run against the first release's packages."""

from typing import NamedTuple

from mentalpoker.table import ledger
from mentalpoker.table.messages import Message
from mentalpoker.table.rules import TABLE_VERSION
from netmesh.wire import WireError, decode, encode

IS_FIRST = TABLE_VERSION == 1


class Shown(NamedTuple):
    """A ledger as a player is shown it."""

    nets: dict  # by key, as the payments go
    unassigned: int  # disputed chips that are in nobody's net
    disputes: dict  # the chips at stake, by hand


def lines_of(state):
    if IS_FIRST:
        return {result.key: result.net for result in ledger.results(state.lobby)}
    return {seat.key: state.net(seat.key) for seat in state.people}


def ledger_of(peer, missing):
    state = peer.table.state
    if IS_FIRST:
        return Shown(lines_of(state), 0, {})
    night = ledger.tonight(state, peer.archive.sidelights(missing))
    nets = {total.key: total.net for total in ledger.totals([ledger.counted(night)])}
    unassigned = sum(dispute.held for dispute in night.disputes if not dispute.counted)
    return Shown(nets, unassigned, {dispute.hand: dispute.chips for dispute in night.disputes})


def asides(state):
    return () if IS_FIRST else state.lobby.asides


def watchers(state):
    return set() if IS_FIRST else {watcher.key for watcher in state.lobby.watchers}


def wanted_members(table):
    return table.wanted_members() if IS_FIRST else table.state.wanted_members


def body_of(state, message):
    return encode(message) if IS_FIRST else state.version.codec.encode(message)


def message_in(state, body):
    try:
        return (decode if IS_FIRST else state.version.codec.decode)(body, Message)
    except WireError:
        return None
