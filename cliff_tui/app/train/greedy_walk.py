"""Train's walk along the greedy route, which learns nothing."""

import random

from cliff_tui.app.running.pace import Pace
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.engine.run import Run

_STEPS_A_SECOND, _LONGEST = 3, 200
_REST_AT_END = 4  # in steps' time


class GreedyWalk(Rollout):
    def __init__(self, run: Run) -> None:
        world, settings = run.setup
        super().__init__(world, world.origin, random.Random(settings.seed), min(settings.max_steps, _LONGEST))
        self.is_over = False
        self._policy, self._pace, self._rest = run.q.argmax(axis=1), Pace(_STEPS_A_SECOND), _REST_AT_END

    @property
    def speed(self) -> float:
        return 0 if self.ending else _STEPS_A_SECOND

    def pass_time(self, elapsed: float) -> None:
        if not self._pace.due(elapsed):
            return
        if not self.ending:
            self.follow(self._policy)
        elif self._rest:
            self._rest -= 1
        else:
            self.is_over = True
