"""Transcript records and the log's snapshot: docs/transcripts.md and docs/log.md.

Signatures and elections are taken on trust.
"""

from hashlib import sha256

from msgspec.msgpack import decode, encode

BATCH, VIEW, ADD, REMOVE, EJECT = range(1, 6)


def sha(data):
    return sha256(data).digest()


def H(value):
    return sha(encode(value))


def entries(transcript):
    line, _, records = transcript.partition(b"\n")
    assert line == b"mentalpoker transcript 2"
    at = 0
    while at < len(records):
        size = int.from_bytes(records[at : at + 4])
        kind, item = decode(records[at + 4 : at + 4 + size])
        at += size + 8
        if kind == "Logged":
            yield item


def accused(evidence):
    return evidence[1][0]


class Log:
    def __init__(self, header):
        ballot = header[2]
        self.table_id = self.hash = H(header)
        self.head = [ballot, 0, 0, self.hash]
        self.members, self.veterans = {ballot[1]}, {ballot[1]}
        self.former, self.changed_at, self.convicted = set(), 0, set()
        self.counters, self.views = {}, {tuple(ballot): [ballot[1]]}

    def append(self, header, payload):
        index, _, ballot, opened, _ = header
        self.hash = H(header)
        self.head = [ballot, opened, index, self.hash]
        kind, item = payload[:2]
        if kind == BATCH:
            self.counters |= {message[0]: message[1] for message in item}
        elif kind == VIEW:
            certified = tuple(item[0][0])
            self.views = {old: keys for old, keys in self.views.items() if old >= certified}
            self.views[tuple(ballot)] = [vote[0] for vote in payload[2]]
        else:
            key = accused(item) if kind == EJECT else item
            self.former, self.changed_at = self.members, index
            self.members = self.members ^ {key}
            self.veterans |= self.members
            if kind == EJECT:
                self.convicted.add(key)

    def snapshot(self):
        now = [self.head, sorted(self.members), sorted(self.former), self.changed_at]
        past = self.veterans, self.convicted, self.counters.items(), self.views.items()
        return encode([1, self.table_id, *now, *map(sorted, past)])
