"""Notices a hangup: the window closes, SIGTERM arrives, or nobody reads the output any more."""

import ctypes
import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any, TextIO

_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
_WINDOWS_EVENTS = (2, 5, 6)  # CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT
_BROKEN_PIPE = (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)  # the second is Windows' word for it


@contextmanager
def on_hangup(action: Callable[[], None]) -> Iterator[None]:
    """Runs `action` on its own thread, and only once: a closed window can hang up repeatedly."""
    # A signal handler may interrupt the holder of any lock, and this queue is safe from that.
    calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
    done = threading.Event()

    def hang_up(*_: object) -> None:
        calls.put(action)

    threading.Thread(target=lambda: calls.get()(), name="hangup", daemon=True).start()
    with ExitStack() as undo:
        undo.callback(calls.put, lambda: None)
        undo.callback(done.set)
        for number in _SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                undo.callback(signal.signal, number, signal.signal(number, hang_up))
        for name in ("stdout", "stderr"):
            if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
                stream.flush()
                undo.callback(setattr, sys, name, stream)
                output = _SafeOutput(stream, hang_up)
                text = io.TextIOWrapper(output, stream.encoding, stream.errors, write_through=True)
                setattr(sys, name, text)
        if sys.platform == "win32":
            kind = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
            handler = kind(windows_handler(hang_up, done))
            _HANDLERS.append(handler)
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        yield


_HANDLERS: list[object] = []  # Windows may call one for as long as the process lives


def windows_handler(hang_up: Callable[[], None], done: threading.Event) -> Callable[[int], bool]:
    """Windows ends the process when the handler returns, or else after five seconds."""

    def handle(event: int) -> bool:
        if event not in _WINDOWS_EVENTS:
            return False
        hang_up()
        return done.wait()

    return handle


class _SafeOutput(io.BufferedIOBase):
    """Passes writes on until the terminal or the pipe has gone, and then drops them."""

    name = "<output>"

    def __init__(self, stream: TextIO, on_gone: Callable[[], None]) -> None:
        self._buffer, self._on_gone = stream.buffer, on_gone
        self._is_terminal = stream.isatty()

    def write(self, data: Any, /) -> int:
        try:
            self._buffer.write(data)
            self._buffer.flush()
        except OSError as error:
            if not (self._is_terminal or error.errno in _BROKEN_PIPE):
                raise
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            self._on_gone()
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._buffer.fileno()

    def isatty(self) -> bool:
        return self._is_terminal
