"""A club of 30 members and 500 nights: opening it, and two copies catching up over real links.

python -m tests.bench.club [--nights 500]
"""

import argparse
import gc
import tempfile
import time
from pathlib import Path

from mentalpoker.club.club import Club
from mentalpoker.club.records import Change, Founding, Secret
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home
from tests.support.club import Friend, big_club, member_names, night_of
from tests.support.processes import Room, run

HERE = "--listen", "127.0.0.1:0"


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def command(*arguments):
    def once():
        assert run(*arguments).returncode == 0

    return min(timed(once) for _ in range(5))


def catching_up(room, host, guest, records):
    """From the guest's first sight of the table until the file on its disk has every record."""
    hosting = room.start(host.name, "host", "--club", "Friday", *HERE, bot=None)
    hosting.wait_for("invite")
    time.sleep(2)  # A host has opened the club before anyone comes.
    path = Clubs(Home(room.folder / guest.name)).find("Friday").path
    joining = room.start(guest.name, "join", "Friday", *HERE, bot=None)
    began = joining.wait_for("invite")["at"]
    while not path.read_bytes()[-100:].rpartition(b"end ")[2].startswith(b"%d " % records):
        stamp = path.stat().st_mtime_ns
        while path.stat().st_mtime_ns == stamp:
            time.sleep(0.005)
    seconds = time.monotonic() - began
    hosting.kill()
    joining.kill()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=500)
    nights = parser.parse_args().nights
    with tempfile.TemporaryDirectory() as folder, Room(folder) as room:
        homes = [Home(Path(folder, name)) for name in member_names(30)]
        people = [Friend(home.folder.name, home.identity()) for home in homes]
        ann, bob, cat, *_ = big_club(people, nights)
        held = list(ann.club.records.held.values())
        start = [each for each in held if isinstance(each.record, Founding | Change | Secret)]
        bob.club = Club.copied(bob.identity, ann.club.id, start, bob.key)
        cat.club = Club.copied(cat.identity, ann.club.id, held, cat.key)
        night_of(nights + 1, {ann: 5, people[3]: -5})
        for each, home in zip((ann, bob, cat), homes, strict=False):
            Clubs(home).file_for(each.club.tag).sync(each.club)
        clubs, records = Clubs(homes[0]), len(ann.club.records.held)
        file = clubs.find("Friday")
        size = f"{records} records, {ann.club.records.size} signatures"
        print(f"{nights} nights: {size}, {file.path.stat().st_size / 1e6:.1f} MB")
        gc.freeze()  # The 30 made-up members' own copies are not the program's to scan.
        opening = min(timed(lambda: clubs.open(clubs.find("Friday")).books) for _ in range(5))
        print(f"opening it and working out the books: {opening:.2f} s")
        whole, bare = (
            command("club", "--home", homes[0].folder),
            command("tables", "--home", folder),
        )
        print(f"`club`, from a cold start: {whole:.2f} s, {whole / bare:.1f} times `tables`")
        print(f"catching up on one night: {catching_up(room, ann, cat, records):.2f} s")
        print(f"catching up on every night: {catching_up(room, ann, bob, records):.2f} s")


if __name__ == "__main__":
    main()
