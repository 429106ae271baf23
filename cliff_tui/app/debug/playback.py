"""A place among the script's steps, which can go forward and, for some way, back."""

from cliff_tui.app.debug.reel import Reel
from cliff_tui.debugging.diagnosis import values_after
from cliff_tui.debugging.recording import ScriptStep

_KEPT_STEPS = 20_000


class Playback:
    def __init__(self, first: Reel) -> None:
        self._reels = [first]
        self._index = self.n_done = 0
        self.values = self.reel.stretch.first_values.copy()  # of the script's table, by slot

    @property
    def reel(self) -> Reel:
        return self._reels[self._index]

    @property
    def last_step(self) -> ScriptStep | None:
        return self.reel.stretch.steps[self.n_done - 1] if self.n_done else None

    @property
    def is_at_end(self) -> bool:
        """Of the steps that it has been given."""
        return self.reel is self._reels[-1] and self.n_done == self.reel.n_steps

    def add(self, latest: Reel) -> None:
        self._reels.append(latest)
        while self._index and sum(reel.weight for reel in self._reels[1 : self._index + 1]) >= _KEPT_STEPS:
            del self._reels[0]
            self._index -= 1

    def forward(self, most: int) -> int:
        """Gives the number of steps taken, which are all from one reel."""
        if self.n_done == self.reel.n_steps and not self.is_at_end and most:
            self._index, self.n_done = self._index + 1, 0
            self.values = self.reel.stretch.first_values.copy()
        taken = min(most, self.reel.n_steps - self.n_done)
        for writes in self.reel.stretch.writes[self.n_done : self.n_done + taken]:
            for _, slot, value in writes:
                self.values[slot] = value
        self.n_done += taken
        return taken

    def back(self) -> bool:
        if self.n_done <= 1 and self._index:
            self._index -= 1
            self.n_done = self.reel.n_steps
        elif self.n_done > (self.reel.stretch.steps[0].number > 1):
            self.n_done -= 1
        else:
            return False
        self.values = values_after(self.reel.stretch, self.n_done)
        return True
