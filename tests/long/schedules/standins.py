"""Cheap stand-ins for signatures and for honest proofs, and a register of the dealing keys.

Cards are still shuffled and locked in the small group, and keys are checked by the real code. An
honest pass carries a digest of its statement in place of a proof. Any other pass goes to the real
checker, so a cheat's best forgery is refused just as it would be in play.
"""

import sys
from contextlib import ExitStack, contextmanager
from functools import cache
from hashlib import blake2b
from unittest import mock

from gmpy2 import invert, powmod, powmod_base_list

from games.bots import registry
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.sra import powers
from mentalpoker.sra.group import Group
from mentalpoker.sra.relock import Relock, prove_relock
from mentalpoker.sra.shuffle import Shuffle, prove_shuffle
from netmesh.identity import Identity, is_signed
from tests.support.table.sim_table import repeatable_boxes

_make_bot = registry.make_bot


class Prover(ProofChecker):
    """Makes every honest pass of one evening, so it knows them again and knows every key."""

    def __init__(self, group):
        super().__init__(group)
        self.keys = {}  # by commitment
        self._made = {}  # by digest: the pass with its statement, and what checking it gives
        self._codes = {code: index for index, code in enumerate(group.card_codes(120))}
        self._cards = {}

    def vouch_for(self, context, proof):
        """An author's word would stand for everyone's check, so it is not taken."""

    def prove_shuffle(self, group, context, deck, key, rng):
        out = powmod_base_list(sorted(deck, key=lambda _: rng.random()), key, group.p)
        lock = self._commit(key)
        fields = group.encode_elements(out), group.encode_elements([lock])
        return self._note(Shuffle, fields, (context, tuple(deck), ()), (tuple(out), (lock,)))

    def prove_relock(self, group, context, elements, commitments, old_keys, new_keys, rng):
        p, q = group.p, group.q
        undo = {key: invert(key, q) for key in set(old_keys)}
        out = tuple(
            powmod(element, new * undo[old] % q, p)
            for element, old, new in zip(elements, old_keys, new_keys, strict=True)
        )
        locks = tuple(map(self._commit, new_keys))
        fields = group.encode_elements(out), group.encode_elements(locks)
        if [self.keys.get(lock) for lock in commitments] != list(old_keys):
            return prove_relock(group, context, elements, commitments, old_keys, new_keys, rng)
        return self._note(Relock, fields, (context, elements, commitments), (out, locks))

    def check(self, step):
        made = self._made.get(step[-1].announcement)
        return made[1] if made and made[0] == step else super().check(step)

    def card_at(self, position):
        """The index in the game's deck of the card that really lies there."""
        if position.element not in self._cards:
            group, combined = self.group, 1
            for lock in position.locks.values():
                combined = combined * self.keys[lock] % group.q
            code = powmod(position.element, invert(combined, group.q), group.p)
            assert code in self._codes, "a position holds no card"
            self._cards[position.element] = self._codes[code]
        return self._cards[position.element]

    def _commit(self, key):
        lock = powmod(self.group.g, key, self.group.p)
        self.keys[lock] = key
        return lock

    def _note(self, kind, fields, statement, result):
        digest = blake2b(b"".join(fields) + statement[0].deck).digest()
        proof = kind(*fields, digest, b"")
        self._made[digest] = (*statement, proof), result
        return proof


def _signature(key, text):
    return blake2b(key + text).digest()


@cache
def _users(function):
    """The modules that have imported it by name."""
    return [
        module
        for name, module in sys.modules.items()
        if name.startswith(("mentalpoker.", "netmesh.", "tests.support.table.sim_table"))
        and vars(module).get(function.__name__) is function
    ]


@contextmanager
def standing_in(prover):
    functions = {
        is_signed: lambda key, text, signature: signature == _signature(key, text),
        prove_shuffle: prover.prove_shuffle,
        prove_relock: prover.prove_relock,
        powers.secret_powers: lambda pairs, p: [powmod(base, key, p) for base, key in pairs],
        powers.public_power: powmod,
        _make_bot: lambda spec, rng: _make_bot("random" if spec == "smart" else spec, rng),
    }
    with ExitStack() as stack:
        stack.enter_context(repeatable_boxes())
        changes = [(m, old.__name__, new) for old, new in functions.items() for m in _users(old)]
        changes += [
            (Identity, "sign", lambda identity, text: _signature(identity.key, text)),
            (Group, "inverse", lambda group, key: powmod(key, group.q - 2, group.q)),
        ]
        for change in changes:
            stack.enter_context(mock.patch.object(*change))
        yield
