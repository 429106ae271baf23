"""`cliff_tui.train`."""

import time
from typing import Any, Unpack

import numpy as np

from cliff_tui.analysis.planning import action_values_of
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.verdict import judge
from cliff_tui.api.arguments import TableLike, starting_point
from cliff_tui.api.keywords import TrainKeywords
from cliff_tui.api.progress import Reporter
from cliff_tui.api.results import PathLike, TableResult, check_can_write_table
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.arrays import Floats, Ints
from cliff_tui.engine.jit.kernel import is_worth_compiling, least_interpreted_seconds, seconds_to_load
from cliff_tui.engine.loop import MEASURES
from cliff_tui.engine.run import Run
from cliff_tui.engine.throttle import Throttle
from cliff_tui.reports.planning import prediction_report
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block
from cliff_tui.reports.verdicts import training_report
from cliff_tui.settings.settings import Settings
from cliff_tui.words import counted, figures


class TrainResult(TableResult):
    """One finished run.

    Attributes:
        q: The learnt action values.
        values, errors: With a `policy`, its learnt state values, and their RMS error after each episode. `q` is then
            one step's look ahead from those values. Otherwise each state's largest Q-value, and None.
        returns, lengths: Each episode's undiscounted return, and its number of steps.
        episodes, steps: How many there were in all.
        route: The greedy route from the start.
        settings: Every setting in force, under its keyword's name. `settings.seed` repeats the run.
        notices: Anything that you should know about the table given as `from_`.
    """

    def __init__(self, run: Run, notices: tuple[str, ...]) -> None:
        world, is_prediction, q = run.world, bool(run.settings.policy), action_values_of(run)
        super().__init__(run.current_setup, q, None)
        log = np.concatenate([np.empty((0, MEASURES)), *(run.every_episode or ())])
        self._run, self._history, self._policy_taken = run, run.returns, q.argmax(axis=1)
        self.values: Floats = (run.q.max(axis=1) + world.worth).reshape(-1 if run.settings.flat else world.shape)
        self.errors: Floats | None = log[:, 2] if is_prediction else None
        self.returns: Floats = log[:, 0]
        self.lengths: Ints = log[:, 1].astype(np.int64)
        self.episodes: int = run.episodes
        self.steps: int = run.steps
        self.route: RouteReport = RouteReport.of(greedy_route(run.world, self._policy_taken, run.settings.max_steps))
        self.settings: Settings = run.settings
        self.notices: tuple[str, ...] = notices

    def as_json(self) -> dict[str, Any]:
        """What `cliff-tui train --json` prints."""
        counts = {"episodes": self.episodes, "steps": self.steps, "mean_return_last_100": self._history.recent_mean}
        if self.settings.policy:
            counts |= {
                "values": self.values.reshape(self._run.world.shape).tolist(),
                "rms_error": self._run.errors.last,
            }
        return {"settings": self.settings.as_dict(), **counts, "greedy": self.route.as_json()}

    def _blocks(self) -> list[Block]:
        if self.settings.policy:
            return prediction_report(self._run, self._saved_as)
        verdict = judge(self._setup._replace(settings=self.settings), self._q, self._setup.settings.epsilon)
        return training_report(verdict, self._policy_taken, self._history, self.steps, self._saved_as)

    def _summary(self) -> str:
        outcome = f"RMS error {figures(self._run.errors.last or 0)}" if self.settings.policy else self.route
        return f"{self.settings.algorithm.title} for {counted(self.episodes, 'episode')}; {outcome}"


def train(
    world: WorldLike | None = None,
    *,
    from_: "TableLike | None" = None,
    out: PathLike | None = None,
    force: bool = False,
    progress: bool = False,
    keep_returns: bool = True,
    **settings: Unpack[TrainKeywords],
) -> TrainResult:
    """Train one agent. The same `seed` gives the same table, here, on the command line and in the app.

    Args:
        world: A name, a path or a loaded world; the cliff unless given, or the world of the table `from_`.
        from_: A table to go on learning from, in any form that `check` takes.
        out: Save the table there. An existing file is replaced only with `force`.
        progress: Show notes and a progress bar on standard error.
        keep_returns: If false, `returns` and `lengths` are empty, and memory does not grow with the episodes.
        settings: The flags of `cliff-tui train`, such as `algo`, `alpha`, `gamma`, `epsilon`, `episodes` and `seed`.
    """
    arguments = read_arguments(world, settings, TrainKeywords)
    check_can_write_table(out, force)
    setup, table, notices = starting_point(arguments, from_)
    reporter = Reporter(progress, setup.settings.ascii)
    reporter.note(notices)
    run = Run(setup, table)
    run.every_episode = [] if keep_returns else None
    _learn(run, reporter)
    result = TrainResult(run, notices)
    if out is not None:
        result._save_where_checked(out, force)
    return result


def _learn(run: Run, reporter: Reporter) -> None:
    episodes, throttle, began = run.settings.episodes, Throttle(), time.monotonic()
    expected = least_interpreted_seconds(run.setup)
    with reporter.bar("training", episodes) as report:
        while run.episodes < episodes:
            spent, done = time.monotonic() - began, run.episodes / episodes
            if not run.kernel.is_loaded and is_worth_compiling(seconds_to_load([run.kernel]), expected, spent, done):
                reporter.load(run.kernel)
            throttle.burst(run, lambda steps: run.advance(steps, episodes - run.episodes), 0.05)
            report(run.episodes)
