"""What the referees read off a table, in the shapes that they compare."""

from typing import NamedTuple

from mentalpoker.table import ledger
from mentalpoker.table.messages import Message
from netmesh.wire import WireError


class Shown(NamedTuple):
    """A ledger as a player is shown it."""

    nets: dict  # by key, as the payments go
    unassigned: int  # disputed chips that are in nobody's net
    disputes: dict  # the chips at stake, by hand


def lines_of(state):
    return {seat.key: state.net(seat.key) for seat in state.people}


def ledger_of(player, missing):
    night = ledger.tonight(player.here.table.state, player.store.outside_log(missing))
    nets = {total.key: total.net for total in ledger.totals([ledger.counted(night)])}
    unassigned = sum(dispute.held for dispute in night.disputes if not dispute.counted)
    return Shown(nets, unassigned, {dispute.hand: dispute.chips for dispute in night.disputes})


def watchers(state):
    return {watcher.key for watcher in state.lasting.watchers}


def message_in(state, body):
    try:
        return state.version.codec.decode(body, Message)
    except WireError:
        return None
