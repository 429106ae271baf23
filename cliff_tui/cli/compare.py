"""`cliff-tui compare`."""

import os
import time
from typing import Any

from cliff_tui.analysis.solve import check_finite
from cliff_tui.analysis.verdict import chart_best
from cliff_tui.cli.figure import check_can_plot, describe, figure_bytes
from cliff_tui.cli.output import progress, show, show_json
from cliff_tui.cli.ranking import ranking
from cliff_tui.cli.starting import load_compiled, starting_point
from cliff_tui.errors import CliffError, about
from cliff_tui.files.disk import check_writable, user_path, write_whole
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.learning.combinations import combinations
from cliff_tui.learning.experiment import MAX_RUNS, Result, check_size, run_experiment
from cliff_tui.learning.kernels import Kernel, interpreted_seconds
from cliff_tui.learning.kinds import Whole
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import Floats

_MOST_JOBS = 256


class _TooSlowError(Exception):
    """A job that looked small enough to interpret was not."""


def compare(
    flags: dict[str, Any],
    runs: str,
    jobs: str | None,
    plot: str | None,
    curves: bool,
    as_json: bool,
    csv: str | None,
    force: bool,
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
    best = chart_best(setups[0]) if (plot or not as_json) and len({setup.world for setup in setups}) == 1 else None
    files = []
    if "csv" in paths:
        files.append(
            (paths["csv"], csv_bytes([result.setup.settings.as_dict() | _summary(result) for result in results]))
        )
    if "plot" in paths:
        files.append((paths["plot"], figure_bytes(describe(results, 500, curves), best, paths["plot"])))
    write_whole(*files)
    if as_json:
        show_json([_as_json(result) for result in results])
    else:
        show(*ranking(results, best, curves))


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


def _summary(result: Result) -> dict[str, Any]:
    returns = result.returns
    return {"runs": returns.runs, "steps": result.steps, "mean_return": returns.mean, "ci95": returns.ci95}


def _as_json(result: Result) -> dict[str, Any]:
    curves = {"curve": result.returns.curve.tolist(), "steps_curve": result.lengths.curve.tolist()}
    return {"settings": result.setup.settings.as_dict(), **_summary(result), **curves}
