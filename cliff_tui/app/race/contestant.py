"""One agent in a race."""

from collections import deque
from dataclasses import replace

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.running.judge import Judge, scene_of
from cliff_tui.arrays import Floats
from cliff_tui.engine.run import Run
from cliff_tui.engine.throttle import Throttle
from cliff_tui.engine.timeline import RECENT_STEPS
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.moves import Transition


class Contestant:
    def __init__(self, setup: Setup, table: Floats | None) -> None:
        self.run = Run(setup, table)
        self.judge = Judge()
        self._recent: deque[Transition] = deque(maxlen=RECENT_STEPS)
        self._throttle = Throttle()

    def change(self, setup: Setup) -> None:
        if setup != self.run.setup:
            self.run = self.run.continued(setup)
            self._recent.clear()

    def learn(self, last_episode: int, steps: int, seconds: float) -> None:
        """If the values overflow, the run is put back to before this call."""
        run, before = self.run, self.run.checkpoint()

        def advance(burst: int) -> None:
            if burst > RECENT_STEPS:
                self._recent.clear()
                run.advance(burst, last_episode - run.episodes)
                return
            for _ in range(burst):
                if run.episodes < last_episode:
                    self._recent.append(run.step().transition)

        try:
            self._throttle.fill(run, advance, steps, seconds)
        except CliffError:
            before.restore()
            raise

    def scene(self, view: View, is_waiting: bool) -> Scene:
        scene = scene_of(self.run, self.judge.verdict, view).with_trail(list(self._recent))
        return replace(scene, agent=self._recent[-1].landing) if is_waiting and self._recent else scene
