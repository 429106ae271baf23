"""Train: one agent that runs, steps and steps back."""

import random
from dataclasses import replace

import numpy as np

from cliff_tui.analysis.solve import Solution, check_finite
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.running.judge import Judge, scene_of
from cliff_tui.app.running.learning import FastForward, Learning
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.app.running.steering import action_towards, next_pick
from cliff_tui.arrays import Floats
from cliff_tui.engine.jit.kernel import least_interpreted_seconds
from cliff_tui.engine.run import NO_LIMIT, Run
from cliff_tui.engine.step import Step
from cliff_tui.engine.throttle import Throttle
from cliff_tui.engine.timeline import Timeline
from cliff_tui.errors import CliffError
from cliff_tui.reports.settings import setup_phrases
from cliff_tui.reports.verdicts import exact_name
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.world import World

_ROLLOUT_STEPS_A_SECOND, _LONGEST_ROLLOUT = 3, 200
_ROLLOUT_REST = 4  # steps' time that it stays at its end
_NEXT_BOTTOM_PANEL = {"update": "verdict", "verdict": "chart", "chart": "update"}


class Training(Learning):
    def __init__(self, setup: Setup, table: Floats | None = None) -> None:
        super().__init__(Pace(speed=2, is_automatic=True) if table is None else Pace(speed=5))
        self.judge = Judge()
        self.clicked_state: int | None = None
        self.has_been_edited = False
        self._bottom_panel: str | None = None  # as the user chose it
        self._throttle = Throttle()
        self._replaced: Timeline | None = None
        self._begin(Timeline(Run(setup, table)))

    def restart(self, setup: Setup, table: Floats | None = None) -> None:
        """Going back from the new run's first step brings the old one back."""
        if self.run.steps or self._replaced is None:
            self._replaced = self.timeline
        self._begin(Timeline(Run(setup, table)))

    def _begin(self, timeline: Timeline) -> None:
        self.timeline, self.fast_forward = timeline, None
        self.rollout: Rollout | None = None  # of the greedy policy, without learning
        self.picked_action: int | None = None
        self.is_stepping = True  # the last thing done was a step or two, rather than training in bulk
        self._earlier_values = np.full_like(self.run.q, self.setup.settings.initial_q)

    @property
    def run(self) -> Run:
        return self.timeline.run

    @property
    def runs(self) -> list[Run]:
        return [self.run]

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def world(self) -> World:
        return self.run.world

    @property
    def is_running(self) -> bool:
        return super().is_running or self.rollout is not None

    @property
    def is_busy(self) -> bool:
        return self.is_running or self.judge.is_busy or self.is_loading

    @property
    def is_watchable(self) -> bool:
        return self.pace.is_watchable and not self.fast_forward

    @property
    def last_step(self) -> Step | None:
        recent = () if self.fast_forward else self.timeline.recent
        return recent[-1] if recent else None

    @property
    def status(self) -> str:
        return "walking the greedy route, not learning" if self.rollout else super().status

    @property
    def bottom_panel(self) -> str:
        """Which of the update, the verdict and the chart a small screen shows."""
        return self._bottom_panel or ("update" if self.is_stepping else "verdict")

    @property
    def inspected_state(self) -> int:
        return (self.rollout or self.run).state if self.clicked_state is None else self.clicked_state

    @property
    def exact(self) -> Solution | None:
        return self.judge.verdict.exact if self.judge.verdict else None

    @property
    def exact_name(self) -> str:
        return exact_name(self.setup.settings.algorithm.on_policy) if self.judge.verdict else ""

    def phrases(self) -> list[str]:
        return setup_phrases(self.setup)

    def scene(self, view: View) -> Scene:
        scene = scene_of(self.run, self.judge.verdict, view)
        scene = replace(scene, cursor=self.clicked_state, picked_action=self.picked_action)
        if self.rollout:
            return replace(scene, agent=self.rollout.state).with_trail(list(self.rollout.recent))
        if (self.pace.running and self.pace.speed > 100) or (step := self.last_step) is None:
            return scene
        scene = scene.with_trail([each.transition for each in self.timeline.recent])
        pair = step.updates[0][:2] if step.updates else None
        return replace(scene, touched=step.touched, updated_pair=pair) if self.is_watchable else scene

    def update(self) -> None:
        self.judge.update(self.run)

    def tick(self, elapsed: float) -> bool:
        before = self.run.steps, self.rollout and self.rollout.steps
        if self.rollout:
            self._continue_rollout(self.rollout, elapsed)
        elif self.pace.follow_schedule(elapsed):
            self.begin_rollout()
        else:
            self.is_stepping = self.pace.is_watchable if self.pace.running else self.is_stepping
            self.learn_for_a_frame(elapsed)
        return before != (self.run.steps, self.rollout and self.rollout.steps) or self.judge.is_busy or self.is_loading

    def learn(self, steps: int, seconds: float) -> None:
        job = self.fast_forward
        last_episode, last_fall = (job.episodes.stop, job.last_fall) if job else (NO_LIMIT, NO_LIMIT)

        def advance(burst: int) -> None:
            self.timeline.advance(burst, last_episode - self.run.episodes, last_fall - self.run.falls)

        self._throttle.fill(self.run, advance, steps, seconds)

    def pause(self) -> None:
        super().pause()
        self.rollout = self.picked_action = None

    def toggle(self) -> None:
        self.picked_action = None
        if self.rollout:
            self.pause()
        else:
            super().toggle()

    def shift_speed(self, by: int) -> None:
        self.rollout = None
        super().shift_speed(by)

    def step(self, forced: int | None = None) -> None:
        self._take_over(is_stepping=True)
        if forced is None:
            self.timeline.advance(1)
        else:
            self.timeline.force(forced)

    def steer(self, direction: str) -> None:
        if self.world.has_directions:
            self.step(action_towards(self.world, direction))
        else:
            picked = next_pick(self.world, self.run.state, self.picked_action, direction)
            self.pause()
            self.picked_action = picked

    def back(self) -> str | None:
        """Says so if going back did more than take back a step."""
        self._take_over(is_stepping=True)
        settings = self.setup.settings
        if self._replaced and not self.run.steps:
            self._begin(self._replaced)
            self._replaced = None
            return "This is the run that you had before."
        if not self.timeline.back():
            raise CliffError("This is as far back as it goes." if self.run.steps else "This is the first step.")
        return None if self.setup.settings == settings else "This is before you changed the parameters."

    def reset(self) -> str:
        self.restart(self.setup.changed(Overrides(from_=None)))
        return "Started again. Going back past the first step undoes that."

    def next_bottom_panel(self) -> None:
        self._bottom_panel = _NEXT_BOTTOM_PANEL[self.bottom_panel]

    def confirm(self) -> None:
        """Take the action that was picked or, if none was, finish the episode."""
        if self.picked_action is not None:
            self.step(self.picked_action)
            return
        self._take_over(is_stepping=True)
        self.begin_fast_forward(FastForward("finishing the episode", range(self.episodes, self.episodes + 1)))

    def run_to_fall(self) -> None:
        self._take_over(is_stepping=True)
        self.begin_fast_forward(FastForward("running to the next fall; space stops", last_fall=self.run.falls + 1))

    def train_at_once(self) -> None:
        """Asked for again before it is done, it adds as many episodes more."""
        more, job = self.setup.settings.episodes, self.fast_forward
        episodes = range(self.episodes, (job.episodes.stop if job and not self.is_stepping else self.episodes) + more)
        self._take_over(is_stepping=False)
        seconds = least_interpreted_seconds(self.setup)
        self.begin_fast_forward(FastForward(f"training {counted(more, 'episode')}", episodes, expected_seconds=seconds))

    def begin_rollout(self) -> None:
        world, settings = self.setup
        self.fast_forward = self.clicked_state = self.picked_action = None
        self.rollout = Rollout(
            world, world.origin, random.Random(settings.seed), min(settings.max_steps, _LONGEST_ROLLOUT)
        )
        self.is_stepping, self._rollout_pace, self._rollout_rest = False, Pace(_ROLLOUT_STEPS_A_SECOND), _ROLLOUT_REST

    def change_settings(self, overrides: Overrides) -> None:
        """Go on with the same table."""
        setup = self.setup.changed(overrides)
        check_finite(setup)
        self.rollout = self.picked_action = None
        self.timeline.change(setup)

    def change_grid(self, grid: Grid) -> None:
        """Go on with the same table. Steps taken in the old world cannot be replayed in the new one."""
        setup = self.setup.in_world(grid)
        check_finite(setup)
        # A cell that is painted over gets its values back if it becomes ground again.
        self._earlier_values = np.where(self.world.terminal[:, None], self._earlier_values, self.run.q)
        self.timeline = Timeline(self.run.continued(setup, self._earlier_values))
        self._replaced = self.rollout = None

    def _take_over(self, is_stepping: bool) -> None:
        self.pause()
        self.is_stepping, self.clicked_state = is_stepping, None
        self._bottom_panel = None if is_stepping else self._bottom_panel

    def _continue_rollout(self, rollout: Rollout, elapsed: float) -> None:
        if not self._rollout_pace.due(elapsed):
            return
        if not rollout.ending:
            rollout.follow(self.run.q.argmax(axis=1))
        elif self._rollout_rest:
            self._rollout_rest -= 1
        else:
            self.rollout = None
