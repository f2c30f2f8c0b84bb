"""The unit of cost: the CPU time of one 256-bit power modulo the 2048-bit prime."""

import random
import statistics
import time

import gmpy2

from mentalpoker.sra.group import standard_group


def unit_seconds(rounds=9, powers=25):
    """Measure the unit now. Compare it only with CPU time from the same run."""
    group, rng = standard_group(), random.Random(0)
    base = group.card_codes(1)[0]
    samples = []
    for _ in range(rounds):
        exponents = [gmpy2.mpz(rng.getrandbits(256) | 1 << 255) for _ in range(powers)]
        start = time.thread_time()
        for exponent in exponents:
            gmpy2.powmod(base, exponent, group.p)
        samples.append((time.thread_time() - start) / powers)
    return statistics.median(samples)


def main():
    print(f"one unit is {unit_seconds() * 1000:.3f} ms of CPU ({gmpy2.mp_version()})")


if __name__ == "__main__":
    main()
