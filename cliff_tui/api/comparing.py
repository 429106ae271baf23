"""`cliff_tui.compare`."""

import importlib
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Unpack

from cliff_tui.analysis.ranks import Rank, ranks
from cliff_tui.analysis.verdict import best_score
from cliff_tui.api.arguments import TableLike, count_of_jobs, starting_points
from cliff_tui.api.keywords import CompareKeywords
from cliff_tui.api.progress import Reporter
from cliff_tui.api.results import PathLike, PrintableList, writable_path
from cliff_tui.api.worlds import WorldLike
from cliff_tui.arrays import Floats
from cliff_tui.engine.experiment import MAX_RUNS, Average, check_size, run_experiment
from cliff_tui.engine.jit.kernel import Kernel, is_worth_compiling, least_interpreted_seconds, seconds_to_load
from cliff_tui.engine.metrics import METRICS, Metric, usual_metric
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import write_results
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.reports.comparison import ranking
from cliff_tui.reports.figure import check_can_plot, figure_bytes, figure_data
from cliff_tui.reports.settings import learner_names
from cliff_tui.reports.text import Block, render
from cliff_tui.settings.settings import Settings
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import Choice, Whole
from cliff_tui.words import counted, number

_PLOT_POINTS = 500


class CompareResult:
    """The runs of one combination of settings.

    Attributes:
        name: Its algorithm, and whatever else tells it from the others.
        settings: Every setting in force, under its keyword's name.
        mean_return, ci95: The mean over all episodes and runs, and half the width of its 95% interval.
        mean_steps, steps_ci95: The same for the steps of an episode. They decide where every return is the same.
        best_rank, worst_rank: The places that it could hold, since results whose intervals overlap are too close to
            call. With one run, these and the intervals are None.
        curve, steps_curve: Each episode's mean return, and its mean number of steps.
        error_curve, mean_error, error_ci95: With a policy, the RMS error of the values after each episode, and its mean
            over them all. Otherwise None.
        runs, steps: How many there were in all.
    """

    def __init__(self, average: Average, name: str, rank: Rank | None) -> None:
        self.name: str = name
        self.settings: Settings = average.setup.settings
        self.mean_return: float = average.returns.mean
        self.ci95: float | None = average.returns.ci95
        self.mean_steps: float = average.lengths.mean
        self.steps_ci95: float | None = average.lengths.ci95
        self.best_rank: int | None = rank.best if rank else None
        self.worst_rank: int | None = rank.worst if rank else None
        self.curve: Floats = average.returns.curve
        self.steps_curve: Floats = average.lengths.curve
        errors = average.errors if self.settings.policy else None
        self.error_curve: Floats | None = errors.curve if errors else None
        self.mean_error: float | None = errors.mean if errors else None
        self.error_ci95: float | None = errors.ci95 if errors else None
        self.runs: int = average.returns.runs
        self.steps: int = average.steps

    def as_json(self) -> dict[str, Any]:
        curves = {"curve": self.curve.tolist(), "steps_curve": self.steps_curve.tolist()}
        curves |= {} if self.error_curve is None else {"error_curve": self.error_curve.tolist()}
        return {"settings": self.settings.as_dict(), **self._totals(), **curves}

    def _totals(self) -> dict[str, Any]:
        names = ("runs", "steps", "mean_return", "ci95", "mean_steps", "steps_ci95", "best_rank", "worst_rank")
        return {
            name: getattr(self, name)
            for name in (*names, *(("mean_error", "error_ci95") if self.settings.policy else ()))
        }

    def __repr__(self) -> str:
        return f"<CompareResult: {self.name}, mean return {number(self.mean_return)}>"


class CompareResults(PrintableList[CompareResult]):
    """A `CompareResult` for each combination, in the order given. `notices` concerns the table given as `from_`."""

    def __init__(self, averages: list[Average], curves: bool, notices: tuple[str, ...]) -> None:
        all_settings = [average.setup.settings for average in averages]
        self._averages, self._curves, self._ascii = averages, curves, all_settings[0].ascii
        self._items = list(map(CompareResult, averages, learner_names(all_settings), ranks(averages)))
        self.notices: tuple[str, ...] = notices

    def as_json(self) -> list[dict[str, Any]]:
        """What `cliff-tui compare --json` prints."""
        return [result.as_json() for result in self._items]

    def coloured(self) -> str:
        """The printed report, with a terminal's colours in its chart."""
        return render(self._blocks(colour=True), self._uses_ascii)

    def _best(self) -> float | None:
        is_one_world = len({average.setup.world for average in self._averages}) == 1
        first = self._averages[0]
        return (
            best_score(first.setup)
            if is_one_world and first.metric == usual_metric([first.setup]) != "rms-error"
            else None
        )

    def _blocks(self, colour: bool = False) -> Iterable[Block]:
        return ranking(self._averages, self._best(), self._curves, self._uses_ascii, colour)

    def _summary(self) -> str:
        return f"{counted(len(self), 'combination')}, {counted(self[0].runs, 'run')} each"


def compare(
    world: WorldLike | None = None,
    *,
    runs: int = 100,
    jobs: int | None = None,
    curves: bool = False,
    metric: str | None = None,
    from_: "TableLike | None" = None,
    csv: PathLike | None = None,
    plot: PathLike | None = None,
    force: bool = False,
    progress: bool = False,
    **settings: Unpack[CompareKeywords],
) -> CompareResults:
    """Average many runs of every combination. `algo` and each numeric setting take a list as well as one value.

    Args:
        world: A name, a path or a loaded world; the cliff unless given.
        runs: How many to average for each combination.
        jobs: Cores to use; all unless given. The results do not depend on it.
        curves: Draw learning curves even when a setting is swept.
        metric: What is ranked and drawn: "return", "steps" or, with a `policy`, "rms-error".
        from_: A table for every run to start from, in any form that `check` takes.
        csv, plot: Write the results, or a .png or .svg figure. An existing file is replaced only with `force`.
        progress: Show notes and a progress bar on standard error.
        settings: The flags of `cliff-tui compare`, such as `algo`, `alpha`, `epsilon`, `episodes` and `seed`.
    """
    with errors_about("--runs"):
        runs = Whole(1, MAX_RUNS).parse(runs)
    jobs = count_of_jobs(jobs)
    (first, table, notices), setups = starting_points(world, settings, CompareKeywords, from_)
    setups, reporter = list(dict.fromkeys(setups)), Reporter(progress, first.settings.ascii)
    with errors_about("--metric"):
        chosen: Any = None if metric is None else Choice(METRICS).parse(metric)
        if chosen == "rms-error" and not first.settings.policy:
            raise CliffError("rms-error is that of a policy's values, so give one, as with --policy random")
    reporter.note(notices)
    check_size(runs, sum(setup.settings.episodes for setup in setups))
    csv_path, plot_path = writable_path(csv, force), writable_path(plot, force)
    if plot_path:
        check_can_plot(plot_path)
    if csv_path and plot_path and csv_path.resolve() == plot_path.resolve():
        raise CliffError("--csv and --plot name the same file")

    averages = _run(setups, runs, jobs, table, chosen, reporter, bool(plot_path))
    results, files = CompareResults(averages, curves, notices), []
    if csv_path:
        files.append((csv_path, csv_bytes([each.settings.as_dict() | each._totals() for each in results])))
    if plot_path:
        files.append((plot_path, figure_bytes(figure_data(averages, _PLOT_POINTS, curves), results._best(), plot_path)))
    write_results(files, force)
    return results


class _WorthCompilingError(Exception):
    """Stops an interpreted experiment that has turned out to be long."""


def _run(
    setups: list[Setup],
    runs: int,
    jobs: int,
    table: Floats | None,
    metric: Metric | None,
    reporter: Reporter,
    will_plot: bool,
) -> list[Average]:
    kernels = sorted({Kernel.for_setup("repeat", setup) for setup in setups})
    load_seconds = seconds_to_load(kernels, jobs)
    expected = runs * sum(map(least_interpreted_seconds, setups))
    episodes, began = runs * sum(setup.settings.episodes for setup in setups), time.monotonic()

    def stop_if_worth_compiling(done: int) -> None:
        if is_worth_compiling(load_seconds, expected, time.monotonic() - began, done / episodes):
            raise _WorthCompilingError

    if not is_worth_compiling(load_seconds, expected):
        with suppress(_WorthCompilingError):
            return run_experiment(setups, runs, 1, stop_if_worth_compiling, table=table, metric=metric)
    reporter.load_all(kernels, jobs, meanwhile=lambda: will_plot and importlib.import_module("matplotlib.figure"))
    with reporter.bar("comparing", episodes) as report:
        return run_experiment(setups, runs, jobs, report, table=table, metric=metric)
