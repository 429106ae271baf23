"""How fast a mode runs. Until the user takes over, the speed may rise by itself."""

import math

from cliff_tui.app.board.scene import WATCHABLE
from cliff_tui.engine.run import NO_LIMIT
from cliff_tui.words import counted, number

SPEEDS = (1, 2, 5, 10, 30, 100, 300, 1000, 3000, 10_000, 100_000, math.inf)

# Each speed, and the second at which an automatic pace leaves it.
_SCHEDULE = ((2, 4.0), (10, 6.0), (30, 7.5), (100, 9.0), (300, 10.5), (1000, 12.5), (3000, 16.0), (10_000, 19.0))
_AFTER_SCHEDULE = 5


class Pace:
    def __init__(
        self, speed: float = 2, is_automatic: bool = False, fastest: float = math.inf, running: bool = True
    ) -> None:
        self.speed = speed
        self.running = running
        self.is_automatic = is_automatic
        self.measured = 0.0  # steps a second, lately
        self._fastest = fastest
        self._part_step = self._automatic_seconds = 0.0

    @property
    def is_watchable(self) -> bool:
        return not self.running or self.speed <= WATCHABLE

    @property
    def current_speed(self) -> float:
        return self.speed if self.running else 0

    def shift(self, by: int) -> None:
        index = min(max(SPEEDS.index(self.speed) + by, 0), SPEEDS.index(self._fastest))
        self.speed, self.is_automatic, self._part_step = SPEEDS[index], False, min(self._part_step, 1.0)

    def go_at_least(self, speed: float) -> None:
        self.speed, self.is_automatic = next(each for each in SPEEDS if each >= max(speed, self.speed)), False

    def stop(self) -> None:
        self.running = self.is_automatic = False

    def end_schedule(self, speed: float = _AFTER_SCHEDULE) -> None:
        if self.is_automatic:
            self.is_automatic, self.speed = False, speed

    def toggle(self) -> None:
        self.running = not self.running

    def follow_schedule(self, elapsed: float) -> bool:
        """Set the speed if that is automatic, and say whether the schedule has just ended."""
        if not (self.is_automatic and self.running):
            return False
        self._automatic_seconds += elapsed
        self.speed = next((speed for speed, until in _SCHEDULE if self._automatic_seconds < until), _AFTER_SCHEDULE)
        self.is_automatic = self._automatic_seconds < _SCHEDULE[-1][1]
        return not self.is_automatic

    def due(self, elapsed: float) -> int:
        """The steps to take now. Any that do not fit in the frame are dropped."""
        if self.speed == math.inf:
            return NO_LIMIT
        steps, self._part_step = divmod(self._part_step + self.speed * elapsed, 1)
        return int(steps)

    def record(self, steps: int, elapsed: float) -> None:
        self.measured += (steps / max(elapsed, 1e-3) - self.measured) * 0.2

    def __str__(self) -> str:
        speed = "flat out" if self.speed == math.inf else f"{counted(int(self.speed), 'step')}/s"
        if not self.running:
            return f"paused · {speed}"
        return f"{speed} · {number(self.measured / 1e6, 1)}M steps/s" if self.speed == math.inf else speed
