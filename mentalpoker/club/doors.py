"""The secrets by which members find a club's open table, and who is let in."""

import hmac
from collections.abc import Iterable
from contextlib import suppress

from mentalpoker.club.club import Club
from mentalpoker.club.records import Secret, Stance
from netmesh.errors import BadKeyError
from netmesh.pair_secret import pair_secret

_MOST_OLD_SECRETS = 3


def kept(club: Club) -> list[bytes]:
    """The club's secret, and one shared with each member who may not have it yet."""
    if not club.is_member or (secret := club.secret()) is None:
        return []
    return [secret.record.secret, *_pairs(club, club.roster.keys - secret.signers(Stance.IN_FORCE))]


def sought(club: Club) -> list[bytes]:
    """The secret may have been replaced while we were away."""
    secret = club.secret()
    return [*([secret.record.secret] if secret else ()), *_pairs(club, club.roster.keys)]


def outdated(club: Club) -> list[bytes]:
    """What a host who was away may still use. Someone who has been put out holds these too."""
    secret = club.secret()
    away = club.roster.keys - (secret.signers(Stance.IN_FORCE) if secret else set())
    old = [held for held in club.records.of(Secret) if away & held.signers(Stance.IN_FORCE)]
    old.sort(key=lambda held: (len(held.record.after), len(held.proofs)), reverse=True)
    return [held.record.secret for held in old[:_MOST_OLD_SECRETS]]


def _pairs(club: Club, keys: Iterable[bytes]) -> list[bytes]:
    found = []
    for key in sorted(set(keys) - {club.key}):
        with suppress(BadKeyError):
            found.append(hmac.digest(pair_secret(club.identity, key), club.id, "sha256"))
    return found
