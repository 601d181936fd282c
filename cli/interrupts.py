"""Makes sure that a Ctrl-C is not lost, and that being told to terminate ends a command as cleanly."""

import _thread
import contextlib
import functools
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType

AGAIN_SECONDS = 0.05
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@functools.cache
def repeat_lost_interrupts() -> None:
    """Python prints and drops one that arrives in a finaliser or a callback, as numba and the collector run them."""
    report = sys.unraisablehook

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            # A shell's background job ignores Ctrl-C, so it was told to terminate.
            number = signal.SIGINT if callable(signal.getsignal(signal.SIGINT)) else signal.SIGTERM
            again = threading.Timer(AGAIN_SECONDS, _thread.interrupt_main, (number,))
            again.daemon = True
            again.start()
        else:
            report(lost)

    sys.unraisablehook = hook


@contextlib.contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """SIGTERM and a closed terminal unwind the block as Ctrl-C does. The exit status then names the signal."""
    received: list[int] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        received.append(number)
        on_ctrl_c = signal.getsignal(signal.SIGINT)  # asyncio's own, which cancels its task, while a game runs.
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)

    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in ENDING_SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        if received:
            sys.exit(128 + received[0])
