"""Many runs of each setup, on several cores, added up in an order that does not depend on how many."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import numpy as np

from cliff_tui.algorithms.buffers import ints
from cliff_tui.arrays import Floats
from cliff_tui.engine.batch import Batch, new_batch
from cliff_tui.engine.jit.kernel import Kernel
from cliff_tui.engine.loop import MEASURES
from cliff_tui.engine.metrics import METRICS, Metric, usual_metric
from cliff_tui.engine.run import overflow_error
from cliff_tui.engine.state import first_episode_room, new_simulation
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup

MAX_RUNS, MAX_CURVE_POINTS, MAX_EPISODES = 10**7, 10**7, 10**11
_BATCH_EPISODES = 50_000
_REPORT_EVERY = 0.05


class Statistics:
    """One thing measured in each episode, summed over the runs so far."""

    def __init__(self, points: int, stride: int) -> None:
        self.runs, self.mean = 0, 0.0
        self._stride, self._sums, self._squares = stride, np.zeros(points), np.zeros(points)
        self._squared_deviations = 0.0  # of the runs' means from `mean`

    @property
    def curve(self) -> Floats:
        return self._sums / (self.runs * self._stride)

    @property
    def spread(self) -> Floats:
        """The standard deviation between runs at each point of the curve."""
        variance = (self._squares - self._sums**2 / self.runs).clip(0) / max(self.runs - 1, 1)
        return np.sqrt(variance) / self._stride

    @property
    def ci95(self) -> float | None:
        """Half the width of the 95% interval for `mean`; one run gives none."""
        return self._margin * math.sqrt(self._squared_deviations / (self.runs - 1)) if self.runs > 1 else None

    @property
    def curve_ci95(self) -> Floats:
        return self._margin * self.spread if self.runs > 1 else np.zeros_like(self._sums)

    @property
    def _margin(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.runs - 1, 0.975)) / math.sqrt(self.runs)

    def add(self, means: Floats, sums: Floats, squares: Floats) -> None:
        mean, runs = float(means.mean()), self.runs + len(means)
        shift = mean - self.mean
        self._squared_deviations += float(((means - mean) ** 2).sum()) + shift**2 * self.runs * len(means) / runs
        self.runs, self.mean = runs, self.mean + shift * len(means) / runs
        self._sums += sums
        self._squares += squares


class Average:
    """The runs of one setup."""

    def __init__(self, setup: Setup, stride: int, metric: Metric) -> None:
        self.setup, self.metric, self.steps = setup, metric, 0
        points = setup.settings.episodes // stride
        self.returns, self.lengths, self.errors = (Statistics(points, stride) for _ in METRICS)

    @property
    def score(self) -> Statistics:
        return (self.returns, self.lengths, self.errors)[METRICS.index(self.metric)]

    @property
    def merit(self) -> float:
        """Higher is better."""
        return self.score.mean if self.metric == "return" else -self.score.mean

    def add(self, batch: Batch) -> None:
        if np.isnan(batch.means).any():
            raise overflow_error(self.setup.settings)
        self.steps += batch.steps_done[0]
        for side, statistics in enumerate((self.returns, self.lengths, self.errors)):
            statistics.add(*(np.asarray(each)[side::MEASURES] for each in (batch.means, batch.sums, batch.squares)))


def check_size(runs: int, episodes: int) -> None:
    """`episodes` is the sum over the combinations."""
    for count, limit, what in (
        (episodes, MAX_CURVE_POINTS, "points on its curves (episodes × combinations)"),
        (episodes * runs, MAX_EPISODES, "episodes in all"),
    ):
        if count > limit:
            raise CliffError(f"the experiment has {count:,} {what}; the limit is {limit:,}")


class Job:
    """One batch. If an episode outgrows Monte Carlo's memory it begins again with more, which changes no result."""

    def __init__(self, setup: Setup, table: Floats | None, make_batch: Callable[..., Batch]) -> None:
        self._setup, self._table, self._make_batch = setup, table, make_batch
        self._prepare(first_episode_room(setup))

    def run(self) -> None:
        kernel = Kernel.for_setup("repeat", self._setup)
        kernel.call(self._simulation, self.batch)
        while self.batch.needs_more_room[0]:
            self._prepare(min(4 * self._room, self._setup.settings.max_steps))
            kernel.call(self._simulation, self.batch)

    def _prepare(self, room: int) -> None:
        self._room, (self._simulation, block) = room, new_simulation(self._setup, self._table, room)
        self.batch = self._make_batch(block=block, room=room if room < self._setup.settings.max_steps else 0)


def run_experiment(
    setups: Sequence[Setup],
    runs: int,
    jobs: int,
    report: Callable[[int], None] = lambda episodes: None,
    stride: int = 1,
    table: Floats | None = None,
    metric: Metric | None = None,
) -> list[Average]:
    """`report` is told often how many episodes are done, and stops the work by raising."""
    averages = [Average(setup, stride, metric or usual_metric(setups)) for setup in setups]
    stop = ints(1)
    queue: deque[tuple[Average, Job, Future[None]]] = deque()
    done, report_at = 0, 0.0

    def collect_oldest() -> None:
        nonlocal done, report_at
        average, job, future = queue[0]
        while True:
            if time.monotonic() >= report_at:
                report(done + sum(waiting.batch.episodes_done[0] for _, waiting, _ in queue))
                report_at = time.monotonic() + _REPORT_EVERY
            if wait([future], _REPORT_EVERY).done:
                break
        future.result()
        average.add(job.batch)
        done += job.batch.episodes_done[0]
        queue.popleft()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for average in averages:
                settings = average.setup.settings
                size = min(max(_BATCH_EPISODES // settings.episodes, 1), 256, max(runs // 16, 1))
                for index, first in enumerate(range(0, runs, size)):
                    sizes: dict[str, Any] = {
                        "runs": min(size, runs - first),
                        "episodes": settings.episodes,
                        "stride": stride,
                    }
                    job = Job(
                        average.setup, table, partial(new_batch, seed=settings.seed, index=index, stop=stop, **sizes)
                    )
                    queue.append((average, job, pool.submit(job.run)))
                    if len(queue) > (2 * jobs if settings.episodes < 10**6 else jobs):
                        collect_oldest()
            while queue:
                collect_oldest()
        finally:
            stop[0] = 1
    return averages
