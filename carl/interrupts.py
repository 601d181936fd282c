"""Makes sure that a Ctrl-C is not lost."""

import _thread
import functools
import sys
import threading

AGAIN_SECONDS = 0.05


@functools.cache
def repeat_lost_interrupts() -> None:
    """Python prints and drops one that arrives in a finaliser or a callback, as numba and the collector run them."""
    report = sys.unraisablehook

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            again = threading.Timer(AGAIN_SECONDS, _thread.interrupt_main)
            again.daemon = True
            again.start()
        else:
            report(lost)

    sys.unraisablehook = hook
