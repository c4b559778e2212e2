"""Ctrl-C and `kill` end a run as an error does, by unwinding, so no half-written file stays."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# How long the end waits for a worker, which may be in the middle of a long compile.
_GRACE_SECONDS = 1.0
_RETRY_SECONDS = 0.02


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """For a process's main thread. The exit status is 128 plus the signal's number."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def on_unraisable(lost: Any) -> None:
        # Python drops what is raised in a callback or finalizer, and a compile runs many of those.
        if lost.exc_type is KeyboardInterrupt and received:
            _after(_RETRY_SECONDS, _thread.interrupt_main, received[0])
        elif not received:
            sys.__unraisablehook__(lost)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)
    sys.unraisablehook = on_unraisable
    try:
        yield
    finally:
        # An interrupted library may raise something else instead, which is no news to the user.
        if received:
            signal.signal(received[0], signal.SIG_IGN)
            _after(_GRACE_SECONDS, os._exit, 128 + received[0])
            sys.exit(128 + received[0])


def _after(seconds: float, action: Callable[[Any], object], argument: int) -> None:
    timer = threading.Timer(seconds, action, [argument])
    timer.daemon = True
    timer.start()
