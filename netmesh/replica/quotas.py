"""Quotas: how much each key may add to the log.

An honest sequencer keeps to them, and signers refuse entries that do not. They are not rules of a
valid history, because they depend on clocks and on the application.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from netmesh.chain.chain import Chain
from netmesh.chain.entries import MAX_AUTHORS, AddMember, Entry, Message, NewView, message_size
from netmesh.rate_limit import Bucket, Rate
from netmesh.replica.timeouts import NEVER, Clock

STRANGER_BODY_BYTES = 512  # for a key that has never been a member
MOST_HEADERS = 128

# What commits is charged, in seconds, to an account: a kind of quota and a key.
_Account = tuple[str, bytes]
_NEW_AUTHORS = "new", b""  # one account for all, since anyone can make up keys
_BYTES_PER_S = 4_000_000
_EACH_S = {"member": 0.0005, "guest": 0.2, "new": 0.25, "return": 5.0}
_RATES = {"member": Rate(1, 8), "guest": Rate(1, 8), "new": Rate(1, 8), "return": Rate(1, 40)}
# How far past a quota a signer lets the sequencer go. An honest sequencer may have a full window in
# flight, have restarted with empty accounts, or have charged them a little before we did.
_LEEWAY_S = {"member": 15.0, "guest": 25.0, "new": 15.0, "return": 50.0}
_BAR_LAG_S = 2.0  # for the sequencer's application to catch up with ours


class Quotas:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._accounts: defaultdict[_Account, Bucket] = defaultdict(Bucket)
        self.barred: dict[bytes, float] = {}  # since when

    def bar(self, keys: frozenset[bytes], is_news: bool) -> None:
        if keys != self.barred.keys():
            since = self._clock.now if is_news else NEVER
            self.barred = {key: self.barred.get(key, since) for key in keys}

    def charge(self, entries: Iterable[Entry], before: Chain) -> None:
        for account, seconds in _costs(entries, before):
            self._accounts[account].charge(_RATES[account[0]], seconds, self._clock.now)

    def ready_at(self, message: Message, chain: Chain) -> float:
        """When the message may be put in an entry."""
        return self._ready_at(_accounts_of(message, chain)[-1])

    def may_return(self, key: bytes) -> bool:
        """Whether a former member may be added again. Each return costs two changes and views."""
        return self._clock.passed(self._ready_at(("return", key)))

    def is_junk(self, branch: Sequence[Entry], committed: Chain, after: Chain) -> bool:
        """Whether the last entry of an uncommitted branch, just arrived, breaks a limit."""
        now, payload = self._clock.now, branch[-1].payload
        if isinstance(payload, NewView):
            return len(payload.headers) > MOST_HEADERS
        for message in branch[-1].messages:
            is_barred = now > self.barred.get(message.author, now) + _BAR_LAG_S
            if is_barred or not is_allowed(message, after):
                return True
        owed: defaultdict[_Account, float] = defaultdict(float)
        for account, seconds in _costs(branch, committed):
            owed[account] += seconds
        return any(
            max(self._ready_at(account), now - _RATES[account[0]].burst) + owed[account]
            > now + _LEEWAY_S[account[0]]
            for account in {account for account, _ in _costs(branch[-1:], committed)}
        )

    def _ready_at(self, account: _Account) -> float:
        return self._accounts[account].ready_at if account in self._accounts else NEVER


def is_allowed(message: Message, chain: Chain) -> bool:
    author = message.author
    if author in chain.convicted:
        return False
    if author not in chain.counters and len(chain.counters) >= MAX_AUTHORS:
        return False
    return author in chain.veterans or len(message.body) <= STRANGER_BODY_BYTES


def _accounts_of(message: Message, chain: Chain) -> list[_Account]:
    own = "member" if message.author in chain.members else "guest", message.author
    is_new = message.counter == 1 and message.author not in chain.veterans
    return [own, _NEW_AUTHORS] if is_new else [own]


def _costs(entries: Iterable[Entry], chain: Chain) -> Iterator[tuple[_Account, float]]:
    for entry in entries:
        payload = entry.payload
        if isinstance(payload, AddMember) and payload.key in chain.veterans:
            yield ("return", payload.key), _EACH_S["return"]
        for message in entry.messages:
            for account in _accounts_of(message, chain):
                yield account, _EACH_S[account[0]] + message_size(message) / _BYTES_PER_S
