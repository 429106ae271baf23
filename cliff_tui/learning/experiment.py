"""Many runs of each setup, on several cores, added up in an order that does not depend on how many."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.learning import loop
from cliff_tui.learning.agent import overflow
from cliff_tui.learning.arrays import as_memoryviews, lay_out
from cliff_tui.learning.batch import new_batch
from cliff_tui.learning.kernels import Kernel
from cliff_tui.learning.run import Run
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import Floats

MAX_RUNS, MAX_CURVE_POINTS, MAX_EPISODES = 10**7, 10**7, 10**11
_BATCH_EPISODES = 50_000
_REPORT_EVERY = 0.05


class Measure:
    """One thing measured in each episode, summed over the runs so far."""

    def __init__(self, points: int, stride: int) -> None:
        self.runs, self.mean = 0, 0.0
        self._stride, self._sums, self._squares = stride, np.zeros(points), np.zeros(points)
        self._scatter = 0.0  # summed squared distance of the runs' means from `mean`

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
        return self._margin * math.sqrt(self._scatter / (self.runs - 1)) if self.runs > 1 else None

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
        self._scatter += float(((means - mean) ** 2).sum()) + shift**2 * self.runs * len(means) / runs
        self.runs, self.mean = runs, self.mean + shift * len(means) / runs
        self._sums += sums
        self._squares += squares


class Result:
    def __init__(self, setup: Setup, stride: int) -> None:
        self.setup, self.steps = setup, 0
        self.returns, self.lengths = (Measure(setup.settings.episodes // stride, stride) for _ in range(2))

    def measure(self, by_steps: bool) -> Measure:
        return self.lengths if by_steps else self.returns

    def add(self, batch: loop.Batch) -> None:
        if np.isnan(batch.means).any():
            raise overflow(self.setup.settings)
        self.steps += int(batch.tally[1])
        for side, measure in enumerate((self.returns, self.lengths)):
            measure.add(batch.means[side::2], batch.sums[side::2], batch.squares[side::2])


def check_size(runs: int, episodes: int) -> None:
    """`episodes` is the sum over the combinations."""
    for count, limit, what in (
        (episodes, MAX_CURVE_POINTS, "points on its curves (episodes × combinations)"),
        (episodes * runs, MAX_EPISODES, "episodes in all"),
    ):
        if count > limit:
            raise CliffError(f"the experiment has {count:,} {what}; the limit is {limit:,}")


def run_experiment(
    setups: Sequence[Setup],
    runs: int,
    jobs: int,
    report: Callable[[int], None] = lambda episodes: None,
    stride: int = 1,
    table: Floats | None = None,
) -> list[Result]:
    """`report` is told often how many episodes are done, and stops the work by raising."""
    results = [Result(setup, stride) for setup in setups]
    stop = np.zeros(1, dtype=np.int64)
    queue: deque[tuple[Result, loop.Batch, Future[None]]] = deque()
    done, report_at = 0, 0.0

    def collect_oldest() -> None:
        nonlocal done, report_at
        result, batch, future = queue[0]
        while True:
            if time.monotonic() >= report_at:
                report(done + sum(int(waiting.tally[0]) for _, waiting, _ in queue))
                report_at = time.monotonic() + _REPORT_EVERY
            if wait([future], _REPORT_EVERY).done:
                break
        future.result()
        result.add(batch)
        done += int(batch.tally[0])
        queue.popleft()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for result in results:
                settings = result.setup.settings
                size = min(max(_BATCH_EPISODES // settings.episodes, 1), 256, max(runs // 16, 1))
                for index, first in enumerate(range(0, runs, size)):
                    run, block = lay_out(result.setup, table)
                    batch = new_batch(block, settings.seed, index, min(size, runs - first), settings.episodes, stride)
                    batch = batch._replace(stop=stop)
                    queue.append((result, batch, pool.submit(_run_batch, result.setup, run, batch)))
                    if len(queue) > (2 * jobs if settings.episodes < 10**6 else jobs):
                        collect_oldest()
            while queue:
                collect_oldest()
        finally:
            stop[0] = 1
    return results


def _run_batch(setup: Setup, run: Run, batch: loop.Batch) -> None:
    algorithm, compiled = setup.settings.algorithm, Kernel.for_setup("repeat", setup).function
    if compiled:
        compiled(run, batch)
    else:
        loop.repeat(algorithm.learn, algorithm.close, as_memoryviews(run), as_memoryviews(batch))
