"""One agent in a race."""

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
        self._last: Transition | None = None
        self._throttle = Throttle()

    def change(self, setup: Setup, resets_epsilon: bool) -> None:
        if setup != self.run.setup or resets_epsilon:
            self.run, self._last = self.run.continued(setup, resets_epsilon=resets_epsilon), None

    def learn(self, last_episode: int, steps: int, seconds: float) -> None:
        """If the values overflow, the run is put back to before this call."""
        run, before = self.run, self.run.checkpoint()

        def advance(burst: int) -> None:
            if burst > RECENT_STEPS:
                self._last = None
                run.advance(burst, last_episode - run.episodes)
                return
            for _ in range(burst):
                if run.episodes < last_episode:
                    self._last = run.step().transition

        try:
            self._throttle.fill(run, advance, steps, seconds)
        except CliffError:
            before.restore()
            raise

    def scene(self, view: View, speed: float, is_waiting: bool) -> Scene:
        scene = replace(scene_of(self.run, self.judge.verdict, view), last=self._last, speed=speed)
        return replace(scene, agent=self._last.landing) if is_waiting and self._last else scene
