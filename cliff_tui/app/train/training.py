"""Train: one agent that runs, steps and steps back."""

from dataclasses import replace

import numpy as np

from cliff_tui.analysis.solve import Solution, check_finite
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.running.judge import Judge, scene_of
from cliff_tui.app.running.learning import FastForward, Learning
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.running.set_aside import SetAside
from cliff_tui.app.running.steering import action_towards, direction_to, next_pick
from cliff_tui.app.session import Narration
from cliff_tui.app.train.greedy_walk import GreedyWalk
from cliff_tui.app.train.narrator import Narrator, about_rollout, about_step, about_task, about_unwinding
from cliff_tui.app.train.scenes import with_step
from cliff_tui.app.train.unwinding import Unwinding
from cliff_tui.arrays import Floats
from cliff_tui.engine.jit.kernel import least_interpreted_seconds
from cliff_tui.engine.run import NO_LIMIT, Run
from cliff_tui.engine.step import Step
from cliff_tui.engine.throttle import Throttle
from cliff_tui.engine.timeline import Timeline
from cliff_tui.errors import CliffError
from cliff_tui.reports.settings import setup_phrases
from cliff_tui.reports.verdicts import describe_target
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.moves import USUAL_MOVES
from cliff_tui.worlds.world import World

_TASK_SECONDS, _ABOUT_SECONDS = 4.0, 9.0  # how long the task, and what a preset reproduces, are shown at first


class Training(Learning):
    def __init__(self, setup: Setup, table: Floats | None = None, is_paused: bool = False) -> None:
        super().__init__(Pace(speed=2 if table is None else 5, is_automatic=table is None, running=not is_paused))
        self.judge = Judge()
        self.clicked_state: int | None = None
        self.has_been_edited = False
        self._switched_to: str | None = None  # as the user chose it
        self._throttle = Throttle()
        self.earlier: SetAside[Timeline] = SetAside()
        self._cut_down: Timeline | None = None  # its table is only part of one that was set aside
        self._begin(Timeline(Run(setup, table)))

    def restart(self, setup: Setup, table: Floats | None = None) -> None:
        self._set_aside()
        self._begin(Timeline(Run(setup, table)))

    def bring_back(self) -> str:
        if not self.earlier:
            raise CliffError("There is no earlier run.")
        if not any(map(self._fits, self.earlier)):
            raise CliffError("The earlier table is for a larger map. First undo the resizing: press e, then u.")
        self.pause()
        timeline = self.earlier.swap(self.timeline if self._is_worth_keeping else None, self._fits)
        definition = self.world.definition
        self._begin(timeline)
        run = timeline.run
        if isinstance(definition, Grid) and run.world.definition != definition:
            self.change_grid(definition)
        more = " Press u again for another." if any(map(self._fits, self.earlier)) else ""
        age = f", with {counted(run.episodes, 'episode')}" if run.episodes else ""
        return f"This is the table that you had before{age}.{more}"

    def _fits(self, timeline: Timeline) -> bool:
        return bool(np.less_equal(timeline.run.world.shape, self.world.shape).all())

    @property
    def _is_worth_keeping(self) -> bool:
        return not self.run.is_blank and not (self.timeline is self._cut_down and not self.run.steps)

    def _set_aside(self) -> None:
        if not (self.run.is_blank and self.earlier):
            self.earlier.add(self.timeline)

    def _begin(self, timeline: Timeline) -> None:
        self.timeline, self.fast_forward = timeline, None
        self._narrator = Narrator()
        self.rollout: GreedyWalk | None = None
        self.unwinding: Unwinding | None = None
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
        return (
            self.is_running
            or self.judge.is_busy
            or self.is_loading
            or bool(self.unwinding and self.unwinding.is_playing)
        )

    @property
    def is_watchable(self) -> bool:
        return self.rollout is not None or super().is_watchable

    @property
    def epsilon(self) -> float:
        return self.run.epsilon

    @property
    def last_step(self) -> Step | None:
        if self.unwinding:
            return self.unwinding.step
        recent = self.timeline.recent if super().is_watchable else ()
        return recent[-1] if recent else None

    @property
    def status(self) -> str:
        return "not learning" if self.rollout else super().status

    @property
    def switched_to(self) -> str:
        """What a small screen's third card shows."""
        if self._switched_to or self._is_introducing_source:
            return self._switched_to or "about"
        return "update" if self.is_stepping else "verdict"

    @property
    def _is_introducing_source(self) -> bool:
        is_opening = self.pace.is_automatic and self._narrator.seconds < _ABOUT_SECONDS
        return bool(self.about) and (is_opening or not self.run.steps)

    @property
    def inspected_state(self) -> int:
        """The state whose Q-values are shown: the one that was clicked, or else the one that was last updated."""
        if self.clicked_state is not None:
            return self.clicked_state
        if self.rollout:
            return self.world.origin if self.world.terminal[self.rollout.state] else self.rollout.state
        if not self.is_watchable:
            return self.world.origin
        step = self.last_step
        return step.updates[0].state if step and step.updates and self.picked_action is None else self.run.state

    @property
    def exact(self) -> Solution | None:
        return self.judge.verdict.exact if self.judge.verdict else None

    @property
    def exact_name(self) -> str:
        return describe_target(self.exact) if self.exact else ""

    def phrases(self) -> list[str]:
        return [phrase for phrase in setup_phrases(self.setup) if phrase != self.setup.settings.describe("epsilon")]

    def narration(self) -> Narration:
        step, narrator = self.last_step, self._narrator
        if self.rollout:
            return about_rollout(self.rollout)
        if self.unwinding:
            return about_unwinding(self.unwinding, self.is_running)
        if self.fast_forward:
            return Narration(f"Now {self.fast_forward.label}.", hint="Press space to stop.")
        if self._is_introducing_source and not (self.is_running and narrator.seconds < _TASK_SECONDS):
            lead, _, detail = self.about.partition(". ")
            return Narration(f"{lead}.", detail, about_task(self.run, self.is_running).lead)
        if not self.run.steps or (self.is_running and narrator.seconds < _TASK_SECONDS and not self.run.episodes):
            return about_task(self.run, self.is_running)
        if step and self.is_stepping and not self.is_running:
            return about_step(step)
        return (self.is_running and narrator.news) or narrator.standing(self.run, self.judge.verdict)

    def scene(self, view: View) -> Scene:
        unwinding = self.unwinding
        scene = scene_of(self.run, self.judge.verdict, view, unwinding.table(self.run.q) if unwinding else None)
        scene = replace(scene, cursor=self.clicked_state, picked_action=self.picked_action, speed=self.speed)
        if rollout := self.rollout:
            return replace(scene, agent=rollout.state, last=rollout.last, n_steps=rollout.steps, speed=rollout.speed)
        return with_step(scene, step, unwinding) if (step := self.last_step) else scene

    def update(self) -> None:
        self.judge.update(self.run)
        self._narrator.listen(self.run, self.judge.verdict, self.pace.is_automatic and self.pace.speed > 2)
        if not self.pace.running:
            self._narrator.forget_news()  # it would be stale by the time that it was shown

    def tick(self, elapsed: float) -> bool:
        before = self.run.steps, self.rollout and self.rollout.steps
        if self.rollout:
            self.rollout.pass_time(elapsed)
            self.rollout = None if self.rollout.is_over else self.rollout
        elif self.unwinding and self.unwinding.is_playing and self.is_watchable:
            self.unwinding.play(elapsed)
            return True
        elif self.pace.follow_schedule(elapsed) and self.explores:
            self.begin_rollout()
        elif self.is_running:
            self.is_stepping = self.pace.is_watchable if self.pace.running else self.is_stepping
            self.learn_for_a_frame(elapsed)
            if self.run.steps != before[0]:
                self._unwind_any_updates(is_playing=True)
        has_news = self._narrator.pass_time(elapsed)
        has_stepped = before != (self.run.steps, self.rollout and self.rollout.steps)
        return has_stepped or has_news or self.judge.is_busy or self.is_loading or not self.is_running

    def learn(self, steps: int, seconds: float) -> None:
        job = self.fast_forward
        last_episode, last_fall = (job.episodes.stop, job.last_fall) if job else (NO_LIMIT, NO_LIMIT)

        def advance(burst: int) -> None:
            self.timeline.advance(burst, last_episode - self.run.episodes, last_fall - self.run.falls)

        self._throttle.fill(self.run, advance, steps, seconds)

    def pause(self) -> None:
        super().pause()
        self.rollout = self.picked_action = self.unwinding = None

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
        if forced is None and self._moves_within_updates(1):
            return
        self._take_over(is_stepping=True)
        if forced is None:
            self.timeline.advance(1)
        else:
            self.timeline.force(forced)
        self._unwind_any_updates(is_playing=False)

    def steer(self, direction: str) -> None:
        if self.world.has_directions:
            self.step(action_towards(self.world, direction))
        else:
            picked = next_pick(self.world, self.run.state, self.picked_action, direction)
            self.pause()
            self.picked_action = picked

    def click(self, state: int) -> None:
        """It picks a cell to inspect. Where the arrow keys lack some moves, a paused agent goes to a neighbour."""
        can_steer = not self.is_running and self.world.n_actions > len(USUAL_MOVES) and self.explores
        if can_steer and state != self.run.state and (direction := direction_to(self.world, self.run.state, state)):
            self.steer(direction)
        else:
            self.clicked_state = None if self.clicked_state == state else state

    def back(self) -> str | None:
        """Says so if going back did more than take back a step."""
        if self._moves_within_updates(-1):
            return None
        self._take_over(is_stepping=True)
        settings = self.setup.settings
        if self.earlier and not self.run.steps:
            return self.bring_back()
        if not self.timeline.back():
            raise CliffError("This is as far back as it goes." if self.run.steps else "This is the first step.")
        return None if self.setup.settings == settings else "This is before you changed the parameters."

    def reset(self) -> str:
        self.restart(self.setup.changed(Overrides(from_=None)))
        return "Started again. Press u at any time to have the old table back."

    def switch_panel(self) -> None:
        names = ["update", "verdict", "chart", *(["about"] if self.about else [])]
        self._switched_to = names[(names.index(self.switched_to) + 1) % len(names)]

    def confirm(self) -> None:
        """Take the action that was picked or, if none was, finish the episode."""
        if self.picked_action is not None:
            self.step(self.picked_action)
            return
        if self.unwinding and self.unwinding.n_shown < self.unwinding.n_updates:
            self.unwinding.move(self.unwinding.n_updates)
            return
        self._take_over(is_stepping=True)
        self.begin_fast_forward(FastForward("finishing the episode", range(self.episodes, self.episodes + 1)))
        self._unwind_any_updates(is_playing=True)

    def run_to_fall(self) -> None:
        self._take_over(is_stepping=True)
        self.begin_fast_forward(FastForward("running to the next fall", last_fall=self.run.falls + 1))

    def train_at_once(self) -> None:
        """Asked for again before it is done, it adds as many episodes more."""
        more, job = self.setup.settings.episodes, self.fast_forward
        episodes = range(self.episodes, (job.episodes.stop if job and not self.is_stepping else self.episodes) + more)
        self._take_over(is_stepping=False)
        seconds = least_interpreted_seconds(self.setup)
        self.begin_fast_forward(FastForward(f"training {counted(more, 'episode')}", episodes, expected_seconds=seconds))

    def begin_rollout(self) -> None:
        self.unwinding = self.fast_forward = self.clicked_state = self.picked_action = None
        self.rollout, self.is_stepping = GreedyWalk(self.run), False

    def change_settings(self, overrides: Overrides) -> None:
        """Go on with the same table."""
        setup = self.setup.changed(overrides)
        check_finite(setup)
        self.rollout = self.picked_action = self.unwinding = None
        self.timeline.change(setup, resets_epsilon="epsilon" in overrides)

    def set_epsilon(self, epsilon: float) -> None:
        if epsilon != self.epsilon and self.explores:
            self.change_settings(Overrides(epsilon=epsilon))

    def change_grid(self, grid: Grid) -> None:
        """Go on with the same table. Steps taken in the old world cannot be replayed in the new one."""
        setup = self.setup.in_world(grid)
        check_finite(setup)
        if grid.shape != self.world.shape:
            table = self.run.table_resized_for(setup)
            is_smaller = np.less(grid.shape, self.world.shape).any()
            has_nothing_of_its_own = is_smaller or not self._is_worth_keeping
            if is_smaller and self._is_worth_keeping:
                self._set_aside()
            self._begin(Timeline(Run(setup, table)))
            self._cut_down = self.timeline if has_nothing_of_its_own else None
            self.clicked_state = None
            return
        # A cell that is painted over gets its values back if it becomes ground again.
        self._earlier_values = np.where(self.world.terminal[:, None], self._earlier_values, self.run.q)
        self.timeline = Timeline(self.run.continued(setup, self._earlier_values))
        self.rollout = self.unwinding = None

    def _unwind_any_updates(self, is_playing: bool) -> None:
        self.unwinding = None
        if (
            self.setup.settings.algorithm.keeps_episode
            and self.is_stepping
            and (step := self.last_step)
            and step.updates
        ):
            self.unwinding = Unwinding(step, is_playing)

    def _moves_within_updates(self, by: int) -> bool:
        self.pace.stop()
        return self.unwinding is not None and self.unwinding.move(by)

    def _take_over(self, is_stepping: bool) -> None:
        self.pause()
        self.is_stepping, self.clicked_state = is_stepping, None
        self._switched_to = None if is_stepping else self._switched_to
