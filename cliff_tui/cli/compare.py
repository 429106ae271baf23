"""`cliff-tui compare`."""

import os
import shutil
import string
import sys
import time
from collections.abc import Iterator
from typing import Any

import click

from cliff_tui.analysis.solve import check_finite
from cliff_tui.analysis.verdict import mean_par
from cliff_tui.chart import Series, draw_chart
from cliff_tui.cli.figure import check_can_plot, describe, figure_bytes
from cliff_tui.cli.output import columns, is_ascii, progress, show, show_json
from cliff_tui.cli.starting import load_compiled, starting_point
from cliff_tui.errors import CliffError, about
from cliff_tui.files.disk import check_writable, user_path, write_whole
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.learning.combinations import combinations, differences, name_of
from cliff_tui.learning.experiment import MAX_RUNS, Result, check_size, run_experiment
from cliff_tui.learning.kernels import Kernel, interpreted_seconds
from cliff_tui.learning.kinds import Whole
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import Floats

_MOST_JOBS = 256
_CHART_ROWS = 16
_INKS = ("yellow", "cyan", "green", "magenta", "red", "blue")


class _TooSlowError(Exception):
    """A job that looked small enough to interpret was not."""


def compare(
    flags: dict[str, Any], runs: str, jobs: str | None, plot: str | None, as_json: bool, csv: str | None, force: bool
) -> None:
    with about("--runs"):
        run_count = Whole(1, MAX_RUNS).parse(runs)
    with about("--jobs"):
        job_count = Whole(1, _MOST_JOBS).parse(min(os.cpu_count() or 1, _MOST_JOBS) if jobs is None else jobs)
    setups, table = _setups(flags)
    check_size(run_count, sum(setup.settings.episodes for setup in setups))
    paths = {kind: user_path(name) for kind, name in (("csv", csv), ("plot", plot)) if name is not None}
    if "plot" in paths:
        check_can_plot(paths["plot"])
    for path in paths.values():
        check_writable(path, force)
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise CliffError("--csv and --plot name the same file")

    results = _run(setups, run_count, job_count, table)
    best = mean_par(setups[0]) if (plot or not as_json) and len({setup.world for setup in setups}) == 1 else None
    files = []
    if "csv" in paths:
        files.append(
            (paths["csv"], csv_bytes([result.setup.settings.as_dict() | _numbers(result) for result in results]))
        )
    if "plot" in paths:
        files.append((paths["plot"], figure_bytes(describe(results, 500), best, paths["plot"])))
    write_whole(*files)
    if as_json:
        show_json([{"settings": r.setup.settings.as_dict(), **_numbers(r), "curve": r.curve.tolist()} for r in results])
    else:
        show(*_report(results, best))


def _setups(flags: dict[str, Any]) -> tuple[list[Setup], Floats | None]:
    combined = combinations(flags)
    first, table = starting_point(combined[0])
    setups = list(dict.fromkeys(first.changed(each) for each in combined))
    for setup in setups:
        check_finite(setup)
    return setups, table


def _run(setups: list[Setup], runs: int, jobs: int, table: Floats | None) -> list[Result]:
    """Interpret a small job; compile one that is sure to be big, or that turns out so."""
    kernels = {Kernel.for_setup("repeat", setup) for setup in setups}
    cost, total = sum(kernel.load_cost for kernel in kernels), runs * sum(each.settings.episodes for each in setups)
    if 2 * runs * sum(map(interpreted_seconds, setups)) < cost:
        began = time.monotonic()

        def watch_clock(done: int) -> None:
            if time.monotonic() - began > cost and 2 * done < total:
                raise _TooSlowError

        try:
            return run_experiment(setups, runs, 1, watch_clock, table=table)
        except _TooSlowError:
            pass
    load_compiled(sorted(kernels))
    with progress("comparing", total) as report:
        return run_experiment(setups, runs, jobs, report, table=table)


def _numbers(result: Result) -> dict[str, Any]:
    return {"runs": result.runs, "steps": result.steps, "mean_return": result.mean_return, "ci95": result.ci95}


def _report(results: list[Result], best: float | None) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 120)
    figure, varied = describe(results, width), differences([result.setup.settings for result in results])
    places = 2 if max(abs(result.mean_return) for result in results) >= 1 else 4
    rows = [("rank", "", "mean return", "95% interval", "steps")]
    for rank, result in enumerate(sorted(results, key=lambda result: -result.mean_return), 1):
        name, interval = (
            name_of(result.setup.settings, varied),
            f"±{result.ci95:.{places}f}" if result.ci95 is not None else "-",
        )
        rows.append((str(rank), name, f"{result.mean_return:.{places}f}", interval, f"{result.steps:,}"))
    yield from (figure.title, "", *columns(rows, right=(0, 2, 3, 4)), "", f"{figure.y_label} against {figure.x_label}")

    def inked(text: str, ink: int) -> str:
        return click.style(text, fg=_INKS[ink % len(_INKS)]) if ink >= 0 and _wants_colour() else text

    lines = figure.lines[: len(string.ascii_uppercase)]
    series = [Series(line.x, line.y, mark) for line, mark in zip(lines, string.ascii_uppercase, strict=False)]
    x_range = min(line.x[0] for line in lines) if figure.is_sweep else 0, max(line.x[-1] for line in lines)
    reference = None if figure.is_sweep else best
    for pieces in draw_chart(series, (width, _CHART_ROWS), x_range, reference, is_ascii(), whole=figure.is_sweep):
        yield "".join(inked(piece.text, piece.ink) for piece in pieces).rstrip()
    for ink, (line, each) in enumerate(zip(lines, series, strict=True)):
        yield f"  {inked(each.mark, ink)}  {line.label}"
    if len(lines) < len(figure.lines):
        yield f"  and {len(figure.lines) - len(lines)} more lines, not drawn"


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
