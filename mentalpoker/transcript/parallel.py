"""Checks proofs on every core, while the table runs ahead as though they hold."""

import multiprocessing
import signal
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from gmpy2 import mpz

from mentalpoker.deck.proof_checker import Elements, ProofChecker, TrustingChecker
from mentalpoker.sra.challenges import Context
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group
from mentalpoker.sra.relock import Relock
from mentalpoker.sra.shuffle import Shuffle

_WAITING_PER_WORKER = 8


class ProofFailed(Exception):
    """Some proof does not hold, so whatever followed it must be done again in order."""


class PoolChecker(TrustingChecker):
    audits = True

    def __init__(self, workers: int) -> None:
        super().__init__(standard_group())
        self.begun = 0
        self.passed = 0  # this many of the first proofs are known to hold
        self._most_waiting = _WAITING_PER_WORKER * workers
        self._waiting: deque[Future[bool]] = deque()
        self._pool = ProcessPoolExecutor(
            workers,
            multiprocessing.get_context("spawn"),
            signal.signal,
            (signal.SIGINT, signal.SIG_IGN),
        )

    def shuffle(self, context: Context, deck: Elements, proof: Shuffle) -> tuple[Elements, mpz]:
        self._begin("shuffle", context, deck, proof)
        return super().shuffle(context, deck, proof)

    def relock(
        self, context: Context, elements: Elements, commitments: Elements, proof: Relock
    ) -> tuple[Elements, Elements]:
        self._begin("relock", context, elements, commitments, proof)
        return super().relock(context, elements, commitments, proof)

    def wait(self, leaving: int = 0) -> None:
        """Until no more than `leaving` checks are outstanding. Raises ProofFailed."""
        while len(self._waiting) > leaving:
            if not self._waiting[0].result():
                raise ProofFailed
            self._waiting.popleft()
            self.passed += 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _begin(self, method: str, *arguments: Any) -> None:
        self.wait(self._most_waiting)
        self._waiting.append(self._pool.submit(_holds, method, *arguments))
        self.begun += 1


def _holds(method: str, *arguments: Any) -> bool:
    try:
        getattr(ProofChecker(standard_group()), method)(*arguments)
    except ProofError:
        return False
    return True
