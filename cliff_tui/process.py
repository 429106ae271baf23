"""The only code that changes settings of the whole Python process. Importing the package changes none."""

import gc
import io
import os
import random
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STARTING_THRESHOLD, _RUNNING_THRESHOLD = 500_000, 2000

_is_ours = False  # in somebody else's program, the garbage collector is left alone unless the app is running


def tune_for_commands() -> None:
    global _is_ours
    _is_ours = True
    collect_rarely()
    # The matrices are small, and idle BLAS threads cost start-up time and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stderr = sys.stderr or io.StringIO()  # if it is closed, `print` would send messages to standard output
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tune_for_helping() -> None:
    """In a helper process, which must not outlive the one that it helps."""
    import multiprocessing

    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    gc.freeze()
    gc.set_threshold(_STARTING_THRESHOLD)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


@contextmanager
def children_ignoring_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process in the terminal, and each would print a traceback. A child inherits this."""
    if not _is_ours:
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def collect_rarely() -> None:
    """Starting up, importing Numba and following a script make many objects and no garbage to collect."""
    if _is_ours:
        gc.set_threshold(_STARTING_THRESHOLD)


def collect_new_objects_only() -> None:
    """Scanning all that start-up made would stall a frame, or a command's exit, for a tenth of a second."""
    if _is_ours:
        gc.freeze()
        gc.set_threshold(_RUNNING_THRESHOLD)


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """Rich and Textual draw from the `random` module, which the calling program may have seeded."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)


@contextmanager
def tuned_for_the_app() -> Iterator[None]:
    """These settings, and any signal handlers that the app installs, are put back afterwards."""
    global _is_ours
    was_ours, thresholds, interval = _is_ours, gc.get_threshold(), sys.getswitchinterval()
    had_frozen = gc.get_freeze_count()
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    _is_ours = True
    collect_rarely()
    # Textual takes an empty NO_COLOR to mean no colour, though the convention is that it means nothing.
    if has_empty_no_color := os.environ.get("NO_COLOR") == "":
        del os.environ["NO_COLOR"]
    # Textual paints on a timer, and at its usual 60 a second a key waits for that longer than for anything else.
    if sets_paint_rate := "TEXTUAL_FPS" not in os.environ:
        os.environ["TEXTUAL_FPS"] = "240"
    # A background thread must hand the interpreter back sooner than the default 5 ms, or keys lag.
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        _is_ours = was_ours
        if has_empty_no_color:
            os.environ["NO_COLOR"] = ""
        if sets_paint_rate:
            del os.environ["TEXTUAL_FPS"]
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
        if not had_frozen:
            gc.unfreeze()
        for number, handler in handlers.items():
            if handler is not None and handler != signal.getsignal(number):
                signal.signal(number, handler)
