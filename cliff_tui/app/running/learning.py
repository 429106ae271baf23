"""What Train and Race share: runs that learn a little in each frame, at a set speed or fast-forward."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from cliff_tui.app.running.pace import Pace
from cliff_tui.app.session import ModeState
from cliff_tui.engine.jit.kernel import Kernel, is_worth_compiling, why_interpreted
from cliff_tui.engine.run import NO_LIMIT, Run
from cliff_tui.errors import CliffError
from cliff_tui.reports.sources import describe_source
from cliff_tui.words import printable

# Seconds of a frame spent learning: little enough that a key is never kept waiting.
FRAME_BUDGET, FAST_FORWARD_BUDGET = 0.008, 0.016
_BACKGROUND_LOAD_SECONDS = 1.0  # about what loading the compiled loop costs when nobody waits for it
_EPSILONS = (0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass
class FastForward:
    """Learning as fast as possible, until the count of episodes or of falls reaches its end."""

    label: str
    episodes: range = range(NO_LIMIT)
    last_fall: int = NO_LIMIT
    expected_seconds: float = 0
    spent_seconds: float = 0


class Learning(ModeState):
    def __init__(self, pace: Pace) -> None:
        self.pace = pace
        self.fast_forward: FastForward | None = None
        self._has_said_interpreted = False

    @property
    @abstractmethod
    def runs(self) -> Sequence[Run]: ...

    @abstractmethod
    def learn(self, steps: int, seconds: float) -> None:
        """Each run takes up to `steps` within `seconds`, and does not pass the end of a fast-forward."""

    @property
    def episodes(self) -> int:
        return min(run.episodes for run in self.runs)

    @property
    def explores(self) -> bool:
        """False where it only follows a policy that it was given."""
        return not self.runs[0].settings.policy

    @property
    def is_running(self) -> bool:
        return self.pace.running or self.fast_forward is not None

    @property
    def is_loading(self) -> bool:
        return any(run.kernel.is_loading for run in self.runs)

    @property
    def is_watchable(self) -> bool:
        return self.pace.is_watchable and not self.fast_forward

    @property
    def speed(self) -> float:
        return math.inf if self.fast_forward else self.pace.current_speed

    @property
    @abstractmethod
    def epsilon(self) -> float: ...

    @abstractmethod
    def set_epsilon(self, epsilon: float) -> None: ...

    @property
    def about(self) -> str:
        return describe_source(self.runs[0].setup)

    @property
    def status(self) -> str:
        doing = self.fast_forward.label if self.fast_forward else str(self.pace)
        return doing + loading_note([run.kernel for run in self.runs])

    def take_notice(self) -> str:
        if self._has_said_interpreted or not (obstacle := why_interpreted()):
            return ""
        self._has_said_interpreted = True
        return f"{printable(obstacle)}, so learning is much slower, and Race has no mean of many runs."

    def pause(self) -> None:
        self.pace.stop()
        self.fast_forward = None

    def toggle(self) -> None:
        if self.fast_forward:
            self.pause()
        else:
            self.pace.toggle()

    def shift_speed(self, by: int) -> None:
        self.pace.shift(by)

    def shift_epsilon(self, by: int) -> None:
        further = [each for each in _EPSILONS[::by] if by * (each - self.epsilon) > 1e-9]
        if further:
            self.set_epsilon(further[0])

    def begin_fast_forward(self, fast_forward: FastForward) -> None:
        self.pause()
        self.fast_forward = fast_forward
        self._go_fast(fast_forward, FRAME_BUDGET)

    def learn_for_a_frame(self, elapsed: float) -> None:
        if self.fast_forward:
            self._go_fast(self.fast_forward, FAST_FORWARD_BUDGET)
        elif self.pace.running:
            before, steps = sum(run.steps for run in self.runs), self.pace.due(elapsed)
            self._learn_or_pause(steps, FRAME_BUDGET, compiled=steps == NO_LIMIT)
            self.pace.record(sum(run.steps for run in self.runs) - before, elapsed)

    def _go_fast(self, job: FastForward, seconds: float) -> None:
        done = (self.episodes - job.episodes.start) / len(job.episodes)
        compiled = is_worth_compiling(_BACKGROUND_LOAD_SECONDS, job.expected_seconds, job.spent_seconds, done)
        job.spent_seconds += seconds
        self._learn_or_pause(NO_LIMIT, seconds, compiled)
        if self.episodes >= job.episodes.stop or any(run.falls >= job.last_fall for run in self.runs):
            self.fast_forward = None

    def _learn_or_pause(self, steps: int, seconds: float, compiled: bool) -> None:
        for run in self.runs if compiled else ():
            run.kernel.load_in_background()
        try:
            self.learn(steps, seconds)
        except CliffError:
            self.pause()
            raise


def loading_note(kernels: Sequence[Kernel]) -> str:
    loading = [kernel for kernel in kernels if kernel.is_loading]
    if not loading:
        return " · slow: no Numba" if why_interpreted() else ""
    return " · loading" if all(kernel.seems_cached for kernel in loading) else " · compiling, first time only"
