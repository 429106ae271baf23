"""Fitting learning into slices of time."""

import time
from collections.abc import Callable

from cliff_tui.engine.run import NO_LIMIT, Run


class Throttle:
    """Sizes each burst of steps by how fast the last one went."""

    def __init__(self) -> None:
        self._rate = 0.0
        self._measured_on: object = None

    def burst(self, run: Run, advance: Callable[[int], None], seconds: float, most: int = NO_LIMIT) -> int:
        """Call `advance` once with a number of steps that should take about `seconds`, and return those taken."""
        conditions = run.settings, run.world, run.kernel.is_loaded
        if conditions != self._measured_on:
            self._measured_on, self._rate = conditions, 0.0
        first_try = max(1, 64 // run.settings.updates_per_step)
        steps = min(most, max(1, int(self._rate * seconds)) if self._rate else first_try)
        before, began = run.steps, time.perf_counter()
        advance(steps)
        rate = (run.steps - before) / max(time.perf_counter() - began, 1e-6)
        # A burst cut short by its caller is mostly overhead, and says little about the rate.
        if run.steps - before == steps < most or rate > self._rate:
            self._rate = rate
        return run.steps - before

    def fill(self, run: Run, advance: Callable[[int], None], steps: int, seconds: float) -> None:
        """Take up to `steps` within `seconds`. It stops early if `advance` takes none, having met its goal."""
        deadline = time.perf_counter() + seconds
        while steps > 0 and (left := deadline - time.perf_counter()) > seconds / 8:
            steps -= self.burst(run, advance, left, steps) or steps
