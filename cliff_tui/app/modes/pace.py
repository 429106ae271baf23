"""How fast a mode runs, and the opening tour that sets the speed until the user does."""

import math
import time
from collections.abc import Callable, Sequence

from cliff_tui.learning.agent import NO_LIMIT, Agent
from cliff_tui.learning.kernels import Kernel
from cliff_tui.learning.pacing import Throttle
from cliff_tui.words import counted, number

SPEEDS = (1, 2, 5, 10, 30, 100, 300, 1000, 3000, 10_000, 100_000, math.inf)
WATCHABLE = 10  # up to this speed, single steps can be followed

# Each speed, and the second at which the tour leaves it.
_TOUR = ((2, 4.0), (10, 6.0), (30, 7.5), (100, 9.0), (300, 10.5), (1000, 12.5), (3000, 16.0), (10_000, 19.0))
_AFTER_TOUR = 5
# Seconds of a frame spent learning: little enough that a key is never kept waiting.
FRAME_BUDGET, ERRAND_BUDGET = 0.008, 0.016


class Pace:
    def __init__(self, speed: float = 2, touring: bool = False, fastest: float = math.inf) -> None:
        self.speed = speed
        self.running = True
        self.touring = touring
        self.measured = 0.0  # steps a second, lately
        self._fastest = fastest
        self._owed = self._toured = 0.0

    @property
    def is_watchable(self) -> bool:
        return not self.running or self.speed <= WATCHABLE

    def shift(self, by: int) -> None:
        place = min(max(SPEEDS.index(self.speed) + by, 0), SPEEDS.index(self._fastest))
        self.speed, self.touring, self._owed = SPEEDS[place], False, min(self._owed, 1.0)

    def stop(self) -> None:
        self.running = self.touring = False

    def end_tour(self, speed: float = _AFTER_TOUR) -> None:
        if self.touring:
            self.touring, self.speed = False, speed

    def toggle(self) -> None:
        self.running = not self.running

    def tour(self, elapsed: float) -> bool:
        """Move the tour on, and say whether it has just ended."""
        if not self.touring:
            return False
        self._toured += elapsed
        self.speed = next((speed for speed, until in _TOUR if self._toured < until), _AFTER_TOUR)
        self.touring = self._toured < _TOUR[-1][1]
        return not self.touring

    def due(self, elapsed: float) -> int:
        """The steps to take now. Any that do not fit in the frame are dropped, not owed."""
        if self.speed == math.inf:
            return NO_LIMIT
        steps, self._owed = divmod(self._owed + self.speed * elapsed, 1)
        return int(steps)

    def record(self, steps: int, elapsed: float) -> None:
        self.measured += (steps / max(elapsed, 1e-3) - self.measured) * 0.2

    def __str__(self) -> str:
        speed = "flat out" if self.speed == math.inf else f"{counted(int(self.speed), 'step')}/s"
        if not self.running:
            return f"paused · {speed}"
        return f"{speed} · {number(self.measured / 1e6, 1)}M steps/s" if self.speed == math.inf else speed


def loading_note(kernels: Sequence[Kernel]) -> str:
    pending = [kernel for kernel in kernels if kernel.is_pending]
    return "" if not pending else " · loading" if all(each.is_cached for each in pending) else " · compiling, once"


def work(throttle: Throttle, agent: Agent, advance: Callable[[int], None], steps: int, seconds: float) -> None:
    """Take up to `steps` within `seconds`. `advance` takes fewer than it is asked to once its goal is met."""
    deadline = time.perf_counter() + seconds
    while steps > 0 and (left := deadline - time.perf_counter()) > seconds / 8:
        steps -= throttle.run(agent, advance, left, steps) or steps
