"""Simulated tables with the real group, and the homes that their players would be left with."""

from dataclasses import dataclass, field
from random import Random

from games.actions import Raise
from games.turns import default_action, passive_action, random_action
from mentalpoker import commands as c
from mentalpoker.home import _IDENTITY_HEADER, Home
from mentalpoker.player.archive import Archive
from mentalpoker.sra.group import standard_group
from mentalpoker.table import requests as r
from mentalpoker.table.rules import short_id
from netmesh.address import Address
from netmesh.invite import SECRET_BYTES
from netmesh.links.settings import NetOptions, choose_settings, save_settings
from netmesh.sqlite_store import SqliteStore
from tests.night.evening import Evening, rules_for
from tests.night.referee import Referee

FOUNDED_AT = 1_799_928_000  # noon in UTC, so that nearly every zone gives the same date


@dataclass
class Take:
    """What a scene leaves for the recorder, beside the homes."""

    table: str
    readers: list[str]  # whose homes the commands are run on; the first saw the whole night
    single_hands: tuple[int, ...] = ()  # to verify alone; by default the last
    members: list[str] = field(default_factory=list)  # who resume it, if it is unfinished
    held: dict[str, list[str]] = field(default_factory=dict)  # their cards, in mid-hand
    is_paused: bool = False
    is_decided: bool = True  # no card of the hand in play is still to be shuffled


def people(count, game, seed=1, **rules):
    usual = {"players": count, "clock": 0, "grace": 5, "founded_at": FOUNDED_AT}
    evening = Evening(seed, rules_for(game, **usual | rules), standard_group())
    guests = []
    for _ in range(count):
        guests.append(guest := evening.arrive(None))
        evening.until(lambda guest=guest: guest.player.peer and guest.player.peer.seat)
    Referee(evening)
    evening.run(1)
    return evening, guests


def calls(guest, turn):
    return passive_action(turn)


def folds(guest, turn):
    return default_action(turn)


def shoves(guest, turn):
    return Raise(turn.max_to) if getattr(turn, "can_raise", False) else passive_action(turn)


def at_random(seed):
    rng = Random(seed)
    return lambda guest, turn: random_action(turn, rng)


def play(evening, condition, choose=calls):
    """Everyone accepts the terms that they are shown."""

    def is_done():
        for guest in evening.guests.values():
            if guest.peer.app and guest.player.peer and not guest.state.running:
                is_asked = not guest.player.finished and guest.view().new_terms
                if is_asked:
                    guest.do(c.AcceptTerms(), seconds=0)
        return condition()

    evening.play_until(is_done, choose, seconds=60)


def next_hand(evening, witness, choose=calls):
    number = witness.state.lobby.hands
    play(evening, lambda: witness.state.lobby.hands > number or witness.state.lobby.closed, choose)
    evening.run(0.5)


def to_the_end(evening, witness, choose=calls):
    play(evening, lambda: witness.player.finished, choose)
    evening.run(1)


def vote_through(motion, proposer, *supporters):
    proposer.do(r.Propose(motion))
    vote(True, *supporters)


def vote(yes, *voters):
    poll = voters[0].state.lobby.polls[-1].id
    for guest in voters:
        guest.do(r.Vote(poll, yes))


def go(guest, for_good):
    guest.do(r.Leave(for_good), seconds=2)
    guest.peer.crash()


def send(guest, message, turn=b""):
    """Past the checks that the player's own program would make."""
    guest.peer.act(guest.peer.app.send, message, turn)
    guest.peer.world.run(0.2)


def keep(folder, evening, *readers, members=(), **details):
    """Writes out the homes of `readers` and `members`, as if every process were killed now."""
    state = readers[0].peer.app and readers[0].state
    held = {
        guest.name: guest.heard("cards")[-1].data["cards"]
        for guest in members
        if state and state.is_live(state.own_seat(guest.peer.key))
    }
    secret = evening.rng.randbytes(SECRET_BYTES)
    for guest in dict.fromkeys((*readers, *members)):
        guest.peer.crash()
        _write_home(Home(folder / guest.name), guest, evening.table_id, secret)
    names = [[guest.name for guest in guests] for guests in (readers, members)]
    return Take(short_id(evening.table_id), names[0], members=names[1], held=held, **details)


def _write_home(home, guest, table_id, secret):
    peer, memory = guest.peer, guest.peer.store
    home.keep_name(guest.name)
    (home.folder / "identity").write_text(f"{_IDENTITY_HEADER}\n{peer.identity.seed.hex()}\n")
    with SqliteStore(home.table_path(table_id)) as store:
        start = 0
        while certificate := memory.certificate_from(start):
            store.append(memory.entries[start : certificate.index + 1], certificate)
            start = certificate.index + 1
        for name in memory.names(""):
            store.put(name, memory.get(name))
        network = NetOptions(listen=Address("127.0.0.1", 0))
        save_settings(store, choose_settings(None, network, table_id, secret, None))
        Archive(store).save("key", peer.key)
        Archive(store).save("used_at", FOUNDED_AT * 10**9)
