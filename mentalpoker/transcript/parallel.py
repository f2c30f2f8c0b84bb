"""Checks proofs on every core, while the table runs ahead as though they hold."""

import multiprocessing
import signal
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor

from mentalpoker.deck.proof_checker import Checked, Pass, ProofChecker, TrustingChecker
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group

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
        spawn, ignore_ctrl_c = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
        self._pool = ProcessPoolExecutor(workers, spawn, signal.signal, ignore_ctrl_c)

    def check(self, step: Pass) -> Checked:
        self.wait(self._most_waiting)
        self._waiting.append(self._pool.submit(_holds, step))
        self.begun += 1
        return super().check(step)

    def wait(self, leaving: int = 0) -> None:
        """Until no more than `leaving` checks are outstanding. Raises ProofFailed."""
        while len(self._waiting) > leaving:
            if not self._waiting[0].result():
                raise ProofFailed
            self._waiting.popleft()
            self.passed += 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _holds(step: Pass) -> bool:
    try:
        ProofChecker(standard_group()).check(step)
    except ProofError:
        return False
    return True
