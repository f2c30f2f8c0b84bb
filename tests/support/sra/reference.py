"""A second verifier that follows docs/proofs.md word for word and uses none of the product."""

from hashlib import shake_256
from math import prod


def frame(*fields):
    return b"".join(len(field).to_bytes(8) + field for field in fields)


def shake(size, data):
    return int.from_bytes(shake_256(data).digest(size))


def cut(data, size, count):
    assert len(data) == size * count
    return [int.from_bytes(data[size * at : size * (at + 1)]) for at in range(count)]


class Reference:
    """Its checks raise AssertionError, and return the challenges that they used."""

    def __init__(self, seed, element_size, scalar_size, q_steps, r_steps):
        self.seed, self.L, self.S = seed, element_size, scalar_size
        self.q = self.start(b"q", 8 * self.S) + 2 * q_steps
        self.r = self.start(b"r", 8 * (self.L - self.S) - 1) + 2 * r_steps
        self.p = 2 * self.q * self.r + 1
        self.g = self.hashed(b"generator", 0)

    def start(self, name, bits):
        return shake(self.L, frame(self.seed, name)) % 2**bits | 3 << bits - 2 | 1

    def hashed(self, name, index):
        number = shake(self.L + 16, frame(self.seed, name, index.to_bytes(8)))
        return pow(number, 2 * self.r, self.p)

    def elements(self, data, count):
        numbers = cut(data, self.L, count)
        assert all(1 < x < self.p and pow(x, self.q, self.p) == 1 for x in numbers)
        return numbers

    def scalars(self, data, count):
        numbers = cut(data, self.S, count)
        assert all(x < self.q for x in numbers)
        return numbers

    def product(self, bases, exponents):
        pairs = zip(bases, exponents, strict=True)
        return prod(pow(base, exponent % self.q, self.p) for base, exponent in pairs) % self.p

    def head(self, name, table, deck, step, author):
        group = b"".join(number.to_bytes(self.L) for number in (self.p, self.q, self.g))
        version, step = (1).to_bytes(8), step.to_bytes(8)
        return frame(b"mentalpoker proof", version, name, group, table, deck, step, author)

    def weights(self, state, name, count, size):
        stream = shake_256(state + frame(name)).digest(count * size)
        return [weight or 1 for weight in cut(stream, size, count)]

    def scalar(self, state, name):
        return self.weights(state, name, 1, self.S + 16)[0] % self.q

    def check_shuffle(self, context, old, deck, commitment, announcement, answers):
        n = len(old) // self.L
        X, Y, (K,) = cut(old, self.L, n), self.elements(deck, n), self.elements(commitment, 1)
        E, F, C0, C1 = self.elements(announcement, 4)
        *vectors, k, s = self.scalars(answers, 2 * n + 1)
        state = self.head(b"shuffle", *context) + frame(old, deck, commitment)
        x, z = self.weights(state, b"x", n, self.S // 2 + 2), self.scalar(state, b"z")
        e = self.scalar(state + frame(announcement), b"e")
        b, m = vectors[:n], [e, *vectors[n:], e * prod(weight - z for weight in x)]
        v = [e * m[i + 1] - m[i] * (b[i] - e * z) for i in range(n)]
        assert self.product(X, b) == self.product([E, self.product(Y, x)], [1, k])
        assert self.product([K], [k]) == self.product([F, self.g], [1, e])
        assert self.product([self.g, *X], [s, *v]) == self.product([C0, C1], [1, e])
        return x, z, e

    def check_relock(self, context, old, old_commitments, new, commitments, announcement, answers):
        n, size = len(old) // self.L, self.S // 2
        X, A = cut(old, self.L, n), cut(old_commitments, self.L, n)
        Y, B = self.elements(new, n), self.elements(commitments, n)
        (E, F), t = self.elements(announcement, 2), self.scalars(answers, n)
        state = self.head(b"relock", *context) + frame(old, old_commitments, new, commitments)
        x, y = self.weights(state, b"x", n, size), self.weights(state, b"y", n, size)
        (e,) = self.weights(state + frame(announcement), b"e", 1, size)
        for before, after, weights, announced in ((X, Y, x, E), (A, B, y, F)):
            left = self.product(before, [weights[j] * t[j] for j in range(n)])
            assert left == self.product([announced, self.product(after, weights)], [1, e])
        return x, y, e
