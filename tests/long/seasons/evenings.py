"""A season's nights: made up hand by hand, or played by the schedules' opponent at a real table."""

from dataclasses import dataclass, field
from unittest import mock

from msgspec.structs import replace

from mentalpoker.club.booking import LastSeen
from mentalpoker.club.records import Results
from mentalpoker.storage.clubs import account_of
from mentalpoker.table.tally import LINK_BYTES
from netmesh.chain.entries import Message
from netmesh.wire import decode
from tests.long.schedules.casting import FORGED, LISTED, Cast
from tests.long.schedules.schedule import Schedule
from tests.support.club import Friend, Night


@dataclass
class Played:
    """What really happened."""

    truth: Results = None  # as the ledger has it
    last: Results = None  # the last tally, which is the same unless the ledger says more
    hands: list = field(default_factory=list)  # each one's results before it, and Readies by key
    seated: set = field(default_factory=set)  # keys
    accounts: dict = field(default_factory=dict)  # by friend, of those who book the night
    last_seen: dict = field(default_factory=dict)  # by friend, of those who went in mid-hand
    signed: dict = field(default_factory=dict)  # the line that each honest key is known to sign

    def follow(self, account):
        self.last, self.truth = account.results[0], account.results[-1]
        self.seated = set(account.players)
        self.hands = [
            (
                Results(before, self.last.trail[: before.hands * LINK_BYTES]),
                {decode(ready, Message).author: ready for ready in readies},
            )
            for before, readies in account.hands
        ]

    def unsigned(self, sign):
        """What was lost (-1) or won (1) in the last hands of those who never signed for it."""
        chips = 0
        for key in self.seated:
            readied = [line_of(before, key) for before, readies in self.hands if key in readies]
            last = self.signed.get(key, readied[-1] if readied else 0)
            chips += max(0, sign * (line_of(self.truth, key) - last))
        return chips


def line_of(results, key):
    return sum(line.net for line in results.tally.lines if line.key == key)


def made_up(season, people, number):
    """People come late, leave early and crash, and the gang signs only when it likes."""
    rng, played, night = season.rng, Played(), Night(season.club_id, number)
    seated = people[: rng.choice([2, len(people), len(people)])]
    waiting, closed = people[len(seated) :], rng.random() < 0.7
    while True:
        losses = [rng.choice([0, 5, 10, rng.randint(1, 300)]) for _ in seated]
        gains = {each: -loss for each, loss in zip(seated, losses, strict=True)}
        gains[rng.choice(seated)] += sum(losses)
        crash = night.account()
        walk_out = {
            each: night.account(bets={each: -gain}) for each, gain in gains.items() if gain < 0
        }
        night.play(gains)
        is_over = rng.random() < 0.25 and not waiting
        leavers = [rng.choice(seated)] if rng.random() < 0.4 and len(seated) > 2 else []
        for each in seated if is_over else leavers:
            roll, is_foe = rng.random(), each in season.gang.members
            if roll > (0.6 if is_foe else 0.3):
                played.accounts[each] = night.account(closed and is_over)
            elif not is_foe:
                ending = walk_out.get(each, crash) if roll > 0.1 else crash
                least = line_of(crash.results[0], each.key) + min(0, gains[each])
                table = frozenset(player.key for player in seated)
                played.last_seen[each] = LastSeen(crash.results[0].tally, least, table)
                played.accounts[each] = ending._replace(
                    hands=[*night.hands], players=[p.key for p in night.nets]
                )
        if is_over:
            played.follow(night.account(closed))
            return played
        seated, waiting = [p for p in seated if p not in leavers] + waiting[:2], waiting[2:]


class RealNight:
    """One schedule on the real log. Its people become a club's, with keys of the evening's own."""

    def __init__(self, seed, tag):
        drawn = Cast._rules
        with mock.patch.object(Cast, "_rules", lambda cast: replace(drawn(cast), club=tag)):
            self.schedule = Schedule(seed, LISTED if seed % 3 == 0 else FORGED).play()
        evening, foes = self.schedule.evening, self.schedule.cast.eyes.keys
        self.friends = {key: Friend(g.name, g.peer.identity) for key, g in evening.guests.items()}
        self.foes = [friend for key, friend in self.friends.items() if key in foes]
        self.honest = [friend for key, friend in self.friends.items() if key not in foes]

    def played(self):
        """Each honest player books what their own copy holds."""
        played, guests, furthest = Played(), self.schedule.evening.guests, -1
        for friend in self.honest:
            player = _last_run(guests[friend.key])
            state = player and player.here.table.state
            if account := player and account_of(player.store, state, friend.key):
                played.accounts[friend] = account
                played.last_seen[friend] = LastSeen.at(state, friend.key)
                if state.index > furthest:
                    furthest = state.index
                    played.follow(account)
        return played if played.truth else None


def _last_run(guest):
    person = getattr(guest, "person", None)
    player = guest.player if guest.peer.app else person and person.last_run
    is_sound = (
        player and player.has_table and not (player.reader.fault or player.reader.is_skimming)
    )
    return player if is_sound else None
