"""The only code that changes settings of the whole Python process. Importing the package changes none."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STARTING_THRESHOLD, _RUNNING_THRESHOLD = 500_000, 2000

_is_ours = False  # in somebody else's program, the garbage collector is left alone unless the app is running


def take_over() -> None:
    global _is_ours
    _is_ours = True
    collect_rarely()


def collect_rarely() -> None:
    """Starting up and importing Numba make many objects and no garbage, so collecting would only slow them."""
    if _is_ours:
        gc.set_threshold(_STARTING_THRESHOLD)


def collect_new_objects_only() -> None:
    """Scanning all that start-up made would stall a frame, or a command's exit, for a tenth of a second."""
    if _is_ours:
        gc.freeze()
        gc.set_threshold(_RUNNING_THRESHOLD)


@contextmanager
def tuned_for_the_app(on_terminate: Callable[[int], None]) -> Iterator[None]:
    """Everything that this or Textual changes is put back afterwards."""
    global _is_ours
    was_ours, thresholds, interval = _is_ours, gc.get_threshold(), sys.getswitchinterval()
    had_frozen = gc.get_freeze_count()
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    take_over()
    # A background thread must hand the interpreter back sooner than the default 5 ms, or keys lag.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, lambda number, _: on_terminate(number))
    try:
        yield
    finally:
        _is_ours = was_ours
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
        if not had_frozen:
            gc.unfreeze()
        for number, handler in handlers.items():
            if handler is not None and handler != signal.getsignal(number):
                signal.signal(number, handler)
