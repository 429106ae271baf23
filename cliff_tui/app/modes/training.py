"""Train: one agent that runs, steps and steps back."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.solve import check_finite
from cliff_tui.app.modes.learner import Judge, scene_of
from cliff_tui.app.modes.pace import ERRAND_BUDGET, FRAME_BUDGET, Pace, loading_note, work
from cliff_tui.app.modes.walk import Walk
from cliff_tui.app.scene import Scene, View
from cliff_tui.errors import CliffError
from cliff_tui.learning.agent import NO_LIMIT, Agent
from cliff_tui.learning.kernels import interpreted_seconds
from cliff_tui.learning.pacing import Throttle
from cliff_tui.learning.setup import Setup
from cliff_tui.learning.step import Step
from cliff_tui.learning.timeline import Timeline
from cliff_tui.words import counted
from cliff_tui.worlds.world import Floats

_LAP_SPEED, _LAP_REST, _LONGEST_LAP = 3, 4, 200  # steps a second; beats to stay at the end; steps
_LONG_ERRAND = 1.0  # seconds after which the compiled loop is worth loading


class Errand(NamedTuple):
    """Learning at once, up to an episode or a fall."""

    label: str
    episode: int = NO_LIMIT
    fall: int = NO_LIMIT


class Training:
    def __init__(self, setup: Setup, table: Floats | None = None, touring: bool = True) -> None:
        self.pace = Pace(speed=2 if touring else 5, touring=touring)
        self.judge = Judge()
        self.selected: int | None = None
        self._throttle = Throttle()
        self._replaced: Timeline | None = None
        self._begin_run(Timeline(Agent(setup, table)))

    def restart(self, setup: Setup, table: Floats | None = None) -> None:
        """Going back from the new run's first step brings the old one back."""
        if self.agent.steps or self._replaced is None:
            self._replaced = self.timeline
        self._begin_run(Timeline(Agent(setup, table)))

    def _begin_run(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.errand: Errand | None = None
        self.lap: Walk | None = None
        self.stepping = True  # the last thing done was a step or two, rather than training in bulk
        self._buried = np.full_like(self.agent.q, self.setup.settings.initial_q)

    @property
    def agent(self) -> Agent:
        return self.timeline.agent

    @property
    def setup(self) -> Setup:
        return self.agent.setup

    @property
    def is_busy(self) -> bool:
        return self.pace.running or bool(self.errand or self.lap)

    @property
    def is_watchable(self) -> bool:
        return self.pace.is_watchable and not self.errand

    @property
    def last_step(self) -> Step | None:
        recent = () if self.errand else self.timeline.recent
        return recent[-1] if recent else None

    @property
    def status(self) -> str:
        if self.lap:
            return "walking the greedy route, not learning"
        return (self.errand.label if self.errand else str(self.pace)) + loading_note([self.agent.kernel])

    def tick(self, elapsed: float) -> None:
        if self.lap:
            self._walk_lap(self.lap, elapsed)
        elif self.errand:
            self._errand_time += elapsed
            self._pursue(self.errand, ERRAND_BUDGET)
        elif self.pace.running and self.pace.tour(elapsed):
            self.begin_lap()
        elif self.pace.running:
            if self.pace.speed == float("inf"):
                self.agent.kernel.request()
            before, self.stepping = self.agent.steps, self.pace.is_watchable
            work(self._throttle, self.agent, self._advance, self.pace.due(elapsed), FRAME_BUDGET)
            self.pace.record(self.agent.steps - before, elapsed)

    def toggle(self) -> None:
        if self.errand or self.lap:
            self.hold()
        else:
            self.pace.toggle()

    def shift_speed(self, by: int) -> None:
        self.lap = None
        self.pace.shift(by)

    def hold(self) -> None:
        self.pace.stop()
        self.errand = self.lap = None

    def step(self, forced: int | None = None) -> None:
        self.hold()
        self.stepping, self.selected = True, None
        if forced is None:
            self.timeline.advance(1)
        else:
            self.timeline.force(forced)

    def back(self) -> str | None:
        """Says so if going back did more than take back a step."""
        self.hold()
        self.stepping, self.selected, settings = True, None, self.setup.settings
        if self._replaced and not self.agent.steps:
            self._begin_run(self._replaced)
            self._replaced = None
            return "This is the run that you had before."
        if not self.timeline.back():
            raise CliffError("This is as far back as it goes." if self.agent.steps else "This is the first step.")
        return None if self.setup.settings == settings else "This is before you changed the parameters."

    def finish_episode(self) -> None:
        self._begin(Errand("finishing the episode", episode=self.agent.episodes + 1), stepping=True)

    def run_to_fall(self) -> None:
        self._begin(Errand("running to the next fall; space stops", fall=self.agent.falls + 1), stepping=True)

    def train_at_once(self) -> None:
        more = self.agent.settings.episodes
        begun = self.errand.episode if self.errand and not self.stepping else self.agent.episodes
        self._begin(Errand(f"training {counted(more, 'episode')}", episode=begun + more), stepping=False)

    def begin_lap(self) -> None:
        world, settings = self.setup
        self.errand, self.stepping, self.selected = None, False, None
        self.lap = Walk(world, world.origin, random.Random(settings.seed), min(settings.max_steps, _LONGEST_LAP))
        self._lap_pace, self._lap_rest = Pace(_LAP_SPEED), _LAP_REST

    def change(self, setup: Setup) -> None:
        """Go on with other settings, or in an edited world, and keep the table."""
        check_finite(setup)
        self.lap = None
        if setup.world.plan is self.agent.world.plan:
            self.timeline.change(setup)
            return
        # Steps taken in the old world cannot be replayed in the new one. A cell keeps its values under a wall.
        self._buried = np.where(self.agent.world.terminal[:, None], self._buried, self.agent.q)
        self.timeline, self._replaced = Timeline(self.agent.successor(setup, self._buried)), None

    def scene(self, view: View) -> Scene:
        scene = replace(scene_of(self.agent, self.judge.verdict, view), cursor=self.selected)
        if self.lap:
            return replace(scene, agent=self.lap.state).after(list(self.lap.moves))
        step = self.last_step
        if step is None or (self.pace.running and self.pace.speed > 100):
            return scene
        scene = scene.after([each.move for each in self.timeline.recent])
        entry = step.updates[0][:2] if step.updates else None
        return replace(scene, lit=step.lit, entry=entry) if self.is_watchable else scene

    def _begin(self, errand: Errand, stepping: bool) -> None:
        self.hold()
        self.errand, self.stepping, self.selected, self._errand_time = errand, stepping, None, 0.0
        self._pursue(errand, FRAME_BUDGET)

    def _pursue(self, errand: Errand, seconds: float) -> None:
        if self._errand_time > _LONG_ERRAND or (not self.stepping and interpreted_seconds(self.setup) > _LONG_ERRAND):
            self.agent.kernel.request()

        def advance(steps: int) -> None:
            self._advance(steps, errand.episode - self.agent.episodes, errand.fall - self.agent.falls)

        work(self._throttle, self.agent, advance, NO_LIMIT, seconds)
        if self.agent.episodes >= errand.episode or self.agent.falls >= errand.fall:
            self.errand = None

    def _advance(self, steps: int, episodes: int = NO_LIMIT, falls: int = NO_LIMIT) -> None:
        try:
            self.timeline.advance(steps, episodes, falls)
        except CliffError:
            self.hold()
            raise

    def _walk_lap(self, lap: Walk, elapsed: float) -> None:
        if not self._lap_pace.due(elapsed):
            return
        if not lap.ending:
            lap.follow(self.agent.q.argmax(axis=1))
        elif self._lap_rest:
            self._lap_rest -= 1
        else:
            self.lap = None
