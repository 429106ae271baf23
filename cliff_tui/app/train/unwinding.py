"""Monte Carlo's updates, shown one at a time from the end of the episode back to its start."""

from cliff_tui.arrays import Floats
from cliff_tui.engine.step import Step

_SLOWEST, _LONGEST_SECONDS, _REST_SECONDS = 4.0, 3.0, 0.4


class Unwinding:
    """The run has made them all already. Those that are still to be shown are taken back for the screen."""

    def __init__(self, step: Step, is_playing: bool) -> None:
        self._step, self.is_playing, self.n_shown = step, is_playing, 1
        self.n_updates, self._seconds = len(step.updates), 0.0

    @property
    def step(self) -> Step:
        return self._step._replace(updates=self._step.updates[self.n_shown - 1 : self.n_shown])

    @property
    def states_so_far(self) -> frozenset[int]:
        return frozenset(update.state for update in self._step.updates[: self.n_shown])

    def table(self, final: Floats) -> Floats:
        q = final.copy()
        for update in reversed(self._step.updates[self.n_shown :]):
            q[update.state, update.action] = update.old
        return q

    def move(self, by: int) -> bool:
        """False at either end."""
        self.is_playing, shown = False, self.n_shown + by
        self.n_shown = min(max(shown, 1), self.n_updates)
        return shown == self.n_shown

    def play(self, elapsed: float) -> None:
        speed = max(_SLOWEST, self.n_updates / _LONGEST_SECONDS)
        self._seconds = max(self._seconds, (self.n_shown - 1) / speed) + elapsed
        self.n_shown = min(1 + int(self._seconds * speed), self.n_updates)
        self.is_playing = self._seconds < self.n_updates / speed + _REST_SECONDS
