"""`cliff-tui debug`, as a report and in the app. It is the only code that runs somebody's script."""

import math
import signal
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from cliff_tui.algorithms.catalogue import CONTROL
from cliff_tui.api.results import Printable
from cliff_tui.debugging.candidates import is_called
from cliff_tui.debugging.checker import Checker, Request
from cliff_tui.debugging.child import python_for
from cliff_tui.errors import INTERRUPTED, CliffError, errors_about
from cliff_tui.files.disk import read_bytes, user_path
from cliff_tui.reports.script_findings import findings_of
from cliff_tui.reports.scripts import headline, script_report
from cliff_tui.reports.text import Block
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import definition_for, set_up
from cliff_tui.settings.value_types import Real
from cliff_tui.words import listed

_PATIENCE = 20.0


class DebugResult(Printable):
    def __init__(self, checker: Checker, ascii: bool) -> None:
        self._checker, self._ascii = checker, ascii
        self.findings = findings_of(checker)

    @property
    def status(self) -> int:
        diagnosis = self._checker.diagnosis
        if diagnosis.stopped_for == "interrupted":
            return INTERRUPTED
        if diagnosis.has_script_failed:
            return 2
        return int(diagnosis.verdict == "differs" or any(finding.fault for finding in self.findings))

    def as_json(self) -> dict[str, Any]:
        diagnosis, method = self._checker.diagnosis, self._checker.diagnosis.method
        is_constant = (
            method and method.account.alpha.law == "constant" and math.isclose(method.first_alpha, method.last_alpha)
        )
        return {
            "verdict": diagnosis.verdict,
            "algo": method.algo if method else self._checker.request.algo,
            "alpha": method.last_alpha if method and is_constant else None,
            "gamma": method.account.gamma if method else None,
            "steps": diagnosis.behaviour.n_steps,
            "checked": diagnosis.n_checked,
            "first_difference": self._difference_as_json(),
            "findings": [finding._asdict() for finding in self.findings],
        }

    def _difference_as_json(self) -> dict[str, Any] | None:
        latest, difference = self._checker.diagnosis.latest, self._checker.diagnosis.difference
        if not (latest and difference):
            return None
        step, update = latest.stretch.steps[difference.at], difference.update
        line, move = self._checker.recording.line_of(update.site), update.move
        numbers = {"reward": move.reward, "before": update.right.old, "expected": update.right.new, "got": update.got}
        found = {"step": step.number, "episode": step.episode, "state": move.state, "action": move.action}
        found |= {"next_state": move.next_state} | {
            name: x if math.isfinite(x) else None for name, x in numbers.items()
        }
        return found | {"entry": difference.entry, "file": line and line.file, "line": line and line.number}

    def _blocks(self) -> Iterable[Block]:
        return script_report(self._checker)

    def _summary(self) -> str:
        return headline(self._checker.diagnosis)


def report_on(script: str, ascii: bool = False, patience: str | None = None, **flags: Any) -> DebugResult:
    """After Ctrl-C, it reports on what the script had done by then."""
    with errors_about("--patience"):
        seconds = _PATIENCE if patience is None else Real(0, 1e9, above_low=True).parse(patience)
    checker = Checker(_request(script, **flags)._replace(patience=seconds))
    with _stopping_on_signals(checker):
        for _ in checker.judgements():
            pass
    _check_table_was_found(checker)
    return DebugResult(checker, ascii)


def open_debug(
    script: str,
    ascii: bool = False,
    paused: bool = False,
    theme: str | None = None,
    patience: str | None = None,
    **flags: Any,
) -> DebugResult | None:
    """Gives the result if the user stayed to see it."""
    from cliff_tui.api.watching import new_session
    from cliff_tui.app import launch
    from cliff_tui.app.debug.debugging import Debugging
    from cliff_tui.settings.setup import Start

    request = _request(script, **flags)
    session = new_session(Start(set_up(Overrides(ascii=ascii))), paused, theme)
    launch.check_for_terminal("Without one, add --report or --json")
    debugging = session.state(Debugging)
    debugging.begin(Checker(request, is_watched=True))
    try:
        launch.run_app(session, "debug")
        result = DebugResult(debugging.checker, ascii) if debugging.has_seen_all else None
    finally:
        debugging.end()
    return result


def _request(
    script: str, arguments: Sequence[str] = (), table: str | None = None, python: str | None = None, **settings: Any
) -> Request:
    """All that can be refused is refused before the script runs."""
    given, path = Overrides(settings), user_path(script)
    with errors_about(script):
        if path.suffix.lower() == ".ipynb":
            raise CliffError("this is a notebook. Save it as a script first: jupyter nbconvert --to script FILE")
        source = read_bytes(path)
        if b"\0" in source:
            raise CliffError("this is not a Python script in UTF-8. For a saved table, use cliff-tui check")
    algo, alpha, gamma = (given.checked.get(name) for name in ("algo", "alpha", "gamma"))
    if algo not in (None, *CONTROL):
        raise CliffError(f"debug does not check prediction. Hold the script to {listed(CONTROL, 'or')}")
    if isinstance(alpha, str):
        raise CliffError("--alpha must be a number here. Leave it out, and debug will say if the script averages")
    world = definition_for(given) if "world" in given else None
    return Request(path, python_for(path, source, python), tuple(arguments), algo, alpha, gamma, world, table)


def _check_table_was_found(checker: Checker) -> None:
    name, diagnosis, tables = checker.request.table, checker.diagnosis, checker.recording.tables.values()
    if (
        name
        and diagnosis.behaviour.n_steps
        and not diagnosis.latest
        and not any(is_called(each, name) for each in tables)
    ):
        known = listed([each.names[0] for each in tables if each.names and each.values], most=8)
        raise CliffError(
            f"--table {name}: the script writes to no table of that name" + (f"; it has {known}" if known else "")
        )


@contextmanager
def _stopping_on_signals(checker: Checker) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = signal.SIGINT, signal.SIGTERM
    handlers = [signal.signal(number, lambda *_: checker.interrupt()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
