"""Fitting learning into slices of time."""

import time
from collections.abc import Callable

from cliff_tui.learning.agent import NO_LIMIT, Agent


class Throttle:
    """Sizes each burst of steps by how fast the last one went."""

    def __init__(self) -> None:
        self._rate = 0.0
        self._measured_on: object = None

    def run(self, agent: Agent, advance: Callable[[int], None], seconds: float, most: int = NO_LIMIT) -> int:
        """Call `advance` once with a number of steps that should take about `seconds`, and return those taken."""
        conditions = agent.settings, agent.world, agent.kernel.function
        if conditions != self._measured_on:
            self._measured_on, self._rate = conditions, 0.0
        first_try = max(1, 64 // agent.settings.algorithm.cost(agent.settings))
        steps = min(most, max(1, int(self._rate * seconds)) if self._rate else first_try)
        before, began = agent.steps, time.perf_counter()
        advance(steps)
        rate = (agent.steps - before) / max(time.perf_counter() - began, 1e-6)
        # A burst cut short by its caller is mostly overhead, and says little about the rate.
        if agent.steps - before == steps < most or rate > self._rate:
            self._rate = rate
        return agent.steps - before
