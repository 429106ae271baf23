"""A run that can go back: a few checkpoints, and a replay from the nearest one."""

from collections import deque

from cliff_tui.engine.run import NO_LIMIT, Checkpoint, Run
from cliff_tui.engine.step import Step
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup

_MOST_STEPS_BACK = 2000
RECENT_STEPS = 5


class Timeline:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._checkpoints = [run.checkpoint()]
        # What the user did, by step, so that going forward again repeats it.
        self._forced: dict[int, int] = {}
        self._changes: dict[int, Checkpoint] = {}
        self._recent: deque[Step] = deque(maxlen=RECENT_STEPS)

    @property
    def recent(self) -> tuple[Step, ...]:
        """The last few steps, the latest last."""
        if not self._recent and self.run.steps > self._checkpoints[0].steps:
            self._seek(self.run.steps)
        return tuple(self._recent)

    def advance(self, steps: int, episodes: int = NO_LIMIT, falls: int = NO_LIMIT) -> None:
        """As `Run.advance`. If the values overflow, the run is put back to before this call."""
        self._add_checkpoint()
        start = self.run.steps
        try:
            self._forward(start + steps, self.run.episodes + episodes, self.run.falls + falls)
        except CliffError:
            self._seek(start)
            raise

    def force(self, action: int) -> None:
        self._forget_future()
        self._forced[self.run.steps] = action
        self.advance(1)

    def change(self, setup: Setup, resets_epsilon: bool = False) -> None:
        self._forget_future()
        self.run = self.run.continued(setup, resets_epsilon=resets_epsilon)
        self._changes[self.run.steps] = self.run.checkpoint()

    def back(self) -> bool:
        """Take back one step, unless it is before the oldest checkpoint."""
        if self.run.steps <= self._checkpoints[0].steps:
            return False
        self._seek(self.run.steps - 1)
        return True

    def _forward(self, last_step: int, last_episode: int = NO_LIMIT, last_fall: int = NO_LIMIT) -> None:
        while self.run.steps < last_step and self.run.episodes < last_episode and self.run.falls < last_fall:
            run, now = self.run, self.run.steps
            if now in self._forced or last_step - now <= RECENT_STEPS:
                self._recent.append(run.step(self._forced.get(now)))
            else:
                stop = min(
                    last_step - RECENT_STEPS, *(at for at in (*self._forced, *self._changes, NO_LIMIT) if at > now)
                )
                run.advance(stop - now, last_episode - run.episodes, last_fall - run.falls)
                self._recent.clear()
            self._apply_change()

    def _seek(self, step: int) -> None:
        earlier = [checkpoint for checkpoint in self._checkpoints if checkpoint.steps <= step - RECENT_STEPS]
        self.run = (earlier[-1] if earlier else self._checkpoints[0]).restore()
        self._apply_change()
        self._recent.clear()
        self._forward(step)

    def _apply_change(self) -> None:
        if self.run.steps in self._changes:
            self.run = self._changes[self.run.steps].restore()

    def _add_checkpoint(self) -> None:
        run = self.run
        spacing = max(32, 256 // run.settings.updates_per_step)
        if run.steps < self._checkpoints[-1].steps + spacing:
            return
        self._checkpoints.append(run.checkpoint())
        while self._checkpoints[1].steps <= run.steps - _MOST_STEPS_BACK - RECENT_STEPS:
            del self._checkpoints[0]
        self._keep(self._checkpoints[0].steps, NO_LIMIT)

    def _forget_future(self) -> None:
        now = self.run.steps
        self._checkpoints = [checkpoint for checkpoint in self._checkpoints if checkpoint.steps <= now]
        self._keep(0, now)
        self._forced.pop(now, None)

    def _keep(self, first: int, last: int) -> None:
        self._forced = {at: action for at, action in self._forced.items() if first <= at <= last}
        self._changes = {at: change for at, change in self._changes.items() if first <= at <= last}
