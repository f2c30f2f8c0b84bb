"""The search that a `Recipe` records. The program only rebuilds the primes that it found."""

from itertools import count

from gmpy2 import invert, is_prime, mpz, next_prime

from mentalpoker.sra.primes import Recipe

_SIEVE_WINDOW = 1 << 18


def derive(seed: bytes, element_bytes: int, scalar_bytes: int) -> Recipe:
    """Search for the first prime q, then for the first r with both r and p prime."""
    first_q = Recipe(seed, element_bytes, scalar_bytes).q
    q_steps = next(steps for steps in count() if is_prime(first_q + 2 * steps))
    start = Recipe(seed, element_bytes, scalar_bytes, q_steps)
    q, r = start.q, start.r
    while True:
        for steps in _sieve(q, r, limit=element_bytes**3 // 8):
            candidate = r + 2 * steps
            if is_prime(candidate) and is_prime(2 * q * candidate + 1):
                r_steps = int(candidate - start.r) // 2
                return Recipe(seed, element_bytes, scalar_bytes, q_steps, r_steps)
        r += 2 * _SIEVE_WINDOW


def _sieve(q: mpz, r: mpz, limit: int) -> list[int]:
    """The steps from r at which neither r nor p has a prime factor below `limit`."""
    alive = bytearray([1]) * _SIEVE_WINDOW
    prime = mpz(3)
    while prime < limit:
        for value, stride in ((r, mpz(2)), (2 * q * r + 1, 4 * q)):
            first = int(-value * invert(stride, prime) % prime)
            alive[first::prime] = bytes(len(range(first, _SIEVE_WINDOW, prime)))
        prime = next_prime(prime)
    return [steps for steps, survived in enumerate(alive) if survived]
