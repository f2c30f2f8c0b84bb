"""The program with a debug log that tells everything, for the test that must catch it."""

import logging
import sys

from cli.main import main
from mentalpoker.client import debug_log
from mentalpoker.player.events import InviteReady
from mentalpoker.storage.home import Home
from mentalpoker.text.notices import notices
from netmesh.links.invite import Invite
from netmesh.store.sqlite import SqliteStore

_log = logging.getLogger("mentalpoker")
_events, _put, _identity = debug_log.events, SqliteStore.put, Home.identity


def events(told):
    _events(told)
    for event in told:
        _log.debug("%s", notices([event]))
        if isinstance(event, InviteReady):
            _log.debug("%r", Invite.parse(event.code).secret)


def put(store, name, value):
    _put(store, name, value)
    _log.debug("%s %s", name, value[:100].hex())


def identity(home):
    _log.debug("%s %s", sys.argv, _identity(home).seed.hex())
    return _identity(home)


if __name__ == "__main__":
    debug_log.events, SqliteStore.put, Home.identity = events, put, identity
    main(prog_name="mentalpoker")
