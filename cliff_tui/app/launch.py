"""Runs the app in the terminal, and leaves the process as it found it."""

import signal
import sys

from cliff_tui import process
from cliff_tui.app.session import Session
from cliff_tui.errors import INTERRUPTED, CliffError

_CRASHED = 1  # Textual's return code after an error


def check_for_terminal(otherwise: str = "Without one, use cliff-tui train, solve, check or compare") -> None:
    if "ipykernel" in sys.modules and not sys.stdin.isatty():
        raise CliffError("the app needs a terminal. From a notebook, save the table, then run: cliff-tui watch q.npy")
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise CliffError(f"the app needs a terminal. {otherwise}")


def run_app(session: Session, mode: str) -> None:
    """Ctrl-C and a signal to terminate are passed on to the caller, once the terminal has been restored."""
    check_for_terminal()
    with process.tuned_for_the_app(), process.keeping_random_state():
        from cliff_tui.app.app import CliffApp

        app = CliffApp(session, mode)
        signal.signal(signal.SIGTERM, lambda number, _: app.stop_soon(128 + number))
        try:
            app.run()
        except Exception:
            _keep_work(session, has_crashed=True)
            raise
        _keep_work(session, has_crashed=app.return_code == _CRASHED)
    if app.return_code == INTERRUPTED:
        raise KeyboardInterrupt
    if app.return_code:
        raise SystemExit(app.return_code)


def _keep_work(session: Session, has_crashed: bool) -> None:
    from cliff_tui.app.keeping import keep_after_crash, keep_after_quitting

    if has_crashed:
        print("cliff-tui has crashed. That is our fault, not yours.", file=sys.stderr)
    for sentence in keep_after_crash(session) if has_crashed else keep_after_quitting(session):
        print(sentence, file=sys.stderr)
