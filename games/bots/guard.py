"""Stops a faulty bot from holding up the table. This is not a sandbox: only run bots you trust.

The bot runs on a thread and not in a child process, so that it keeps what it has learned after an
interruption, and so that no view has to be copied for it.
"""

import ctypes
import threading
import traceback
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import msgspec

from games.actions import Action
from games.bots.base import Bot, own_turn
from games.events import Event
from games.text.choices import action_name, choices_text
from games.turns import Turn, default_action, is_legal
from games.view import HandView

DECISION_SECONDS = 5.0

_Job = tuple[Callable[[], object], Future[object]]


class _Interrupted(BaseException):
    """Raised inside a bot that ran out of time."""


class GuardedBot(Bot):
    """Takes the default action for a bot that raises, hangs or answers illegally, and reports it.

    `start_hand` and `observe` return at once. `decide` blocks for at most `seconds`, and is the
    only method that calls `report`.
    """

    def __init__(
        self, bot: Bot, report: Callable[[str], None], seconds: float = DECISION_SECONDS
    ) -> None:
        self._bot, self._report, self._seconds = bot, report, seconds
        self._name = type(bot).__name__
        self._told: list[Future[object]] = []
        self._start()

    def start_hand(self, names: Sequence[str]) -> None:
        self._tell(partial(self._bot.start_hand, tuple(names)))

    def observe(self, event: Event, view: HandView) -> None:
        self._tell(partial(self._bot.observe, event, view))

    def decide(self, view: HandView) -> Action:
        turn = own_turn(view)
        if not self._is_ready():
            return self._default(turn, "is still stuck")
        answer = self._submit(partial(self._bot.decide, view))
        try:
            failure = answer.exception(self._seconds)
        except TimeoutError:
            self._interrupt()
            return self._default(turn, f"took more than {self._seconds:g} seconds")
        told, self._told = self._told, []
        if earlier := next((error for call in told if (error := call.exception())), None):
            self._report(f"{self._name} failed on an event: {describe_failure(earlier)}.")
        if failure:
            return self._default(turn, f"failed: {describe_failure(failure)}")
        action = _as_sent(answer.result())
        if action is None or not is_legal(turn, action):
            given = repr(answer.result())[:60]
            return self._default(turn, f"answered {given}, but may only {choices_text(turn)}")
        return action

    def _default(self, turn: Turn, fault: str) -> Action:
        action = default_action(turn)
        self._report(f"{self._name} {fault}. It will {action_name(action, turn)} instead.")
        return action

    def _tell(self, call: Callable[[], object]) -> None:
        if self._is_ready():
            self._told.append(self._submit(call))

    def _submit(self, call: Callable[[], object]) -> Future[object]:
        result: Future[object] = Future()
        self._jobs.put((call, result))
        return result

    def _start(self) -> None:
        self._stuck = False
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        # A daemon, so that a bot which never returns does not keep the program from ending.
        self._thread = threading.Thread(target=_work, args=(self._jobs,), daemon=True)
        self._thread.start()
        self._retire = weakref.finalize(self, self._jobs.put, None)

    def _is_ready(self) -> bool:
        if self._stuck and not self._thread.is_alive():
            self._start()
        return not self._stuck

    def _interrupt(self) -> None:
        """Raises an exception in the bot's thread. A blocked call notices it once it returns."""
        self._stuck, self._told = True, []
        thread = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupted))
        self._retire()
        self._thread.join(0.1)


def _work(jobs: SimpleQueue[_Job | None]) -> None:
    with suppress(_Interrupted):
        while job := jobs.get():
            call, result = job
            try:
                result.set_result(call())
            except (Exception, SystemExit) as error:
                result.set_exception(error)


def _as_sent(answer: object) -> Action | None:
    """The answer as other players would receive it; None if it is no well-formed action."""
    with suppress(msgspec.MsgspecError, TypeError, OverflowError):
        if isinstance(answer, Action):
            return msgspec.msgpack.decode(msgspec.msgpack.encode(answer), type=Action)
    return None


def describe_failure(error: BaseException) -> str:
    """The exception in one line, with the place that raised it."""
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:200]
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, SyntaxError) or not frames:
        return text
    return f"{text} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
