"""Plan: dynamic programming in Train's world, a cell at a time."""

import math
import time

from cliff_tui.analysis.planning import METHODS, PlanMethod, Planner
from cliff_tui.analysis.route import route_without_slips
from cliff_tui.app.board.scene import Overlay, Scene, View
from cliff_tui.app.plan.narrator import narrate
from cliff_tui.app.plan.stepper import Stepper
from cliff_tui.app.running.background import Background
from cliff_tui.app.running.learning import FRAME_BUDGET
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.session import ModeState, Narration, Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.arrays import Bools
from cliff_tui.errors import CliffError
from cliff_tui.reports.planning import planner_phrases
from cliff_tui.settings.settings import Overrides
from cliff_tui.worlds.policies import RANDOM
from cliff_tui.worlds.world import World

_GAMMAS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0)
_SECONDS_TO_REPLAN, _SECONDS_TO_IMPROVE = 2, 1.5


class Planning(ModeState):
    def __init__(self, session: Session) -> None:
        self.trainings = session.state(Trainings)
        self.pace = Pace(is_automatic=True, running=not session.opens_paused)
        self.clicked_state: int | None = None
        self.knows_exact = False  # on a large world, it takes a moment
        self._is_stepping = self._has_set_speed = False
        self._solving: Background[Planner] = Background()
        self.begin("policy-evaluation" if self.trainings.current.setup.settings.policy else "value-iteration", False)

    def begin(self, method: PlanMethod, in_place: bool) -> None:
        self.planner = Planner(self.trainings.current.setup, method, in_place)
        self.stepper, self.knows_exact = Stepper(self.planner), False
        self._improving_pace = Pace(len(self.stepper.states) / _SECONDS_TO_IMPROVE)

    @property
    def world(self) -> World:
        return self.planner.world

    @property
    def is_running(self) -> bool:
        return self.pace.running and not self.stepper.is_finished

    @property
    def is_watchable(self) -> bool:
        return self.pace.is_watchable or not self.is_running

    @property
    def is_busy(self) -> bool:
        return self.is_running or self._solving.is_busy

    @property
    def status(self) -> str:
        speed = "flat out" if self.pace.speed == math.inf else f"{self.pace.speed:,} cells/s"
        return "finished" if self.stepper.is_finished else speed if self.is_running else f"paused · {speed}"

    @property
    def inspected_state(self) -> int:
        """The one that was clicked, or else the one just backed up. After a whole sweep that is the start."""
        stepper = self.stepper
        is_followed = self.is_watchable and (not stepper.is_sweep_done or self._is_stepping)
        last = stepper.last_state if is_followed else None
        return next(state for state in (self.clicked_state, last, self.world.origin) if state is not None)

    @property
    def arrows(self) -> Bools:
        """The policy's moves or, where there is none to show, the best ones by the values that the backups now read."""
        stepper, policy = self.stepper, None if self._evaluates_random_moves else self.stepper.policy
        values = stepper.values if stepper.is_sweep_done or self.planner.in_place else stepper.current.sweep.before
        last = stepper.current.sweep if stepper.is_finished and self.knows_exact else None
        return self.planner.best_actions(values, last) if policy is None else policy > 0

    @property
    def _evaluates_random_moves(self) -> bool:
        """All its moves tie, so the board shows the greedy ones, as the book's Figure 4.1 does."""
        return self.planner.method == "policy-evaluation" and self.planner.policy_name == RANDOM

    def phrases(self) -> list[str]:
        return planner_phrases(self.planner)

    def narration(self) -> Narration:
        return narrate(self.stepper, self.knows_exact, self.is_running, self._is_stepping)

    def scene(self, view: View) -> Scene:
        world, planner, stepper, arrows = self.world, self.planner, self.stepper, self.arrows
        route = route_without_slips(world, arrows.argmax(axis=1), world.origin)
        is_one_way = (
            arrows[list(route.path[:-1])].sum(axis=1) < world.allowed.sum(axis=1)[list(route.path[:-1])]
        ).all()
        # The colours keep to the range of the exact values, unless a poor first policy is far outside it.
        is_within_exact = view is View.ERROR or planner.method != "policy-iteration"
        return Scene(
            world,
            None,
            view if self.knows_exact or view is not View.ERROR else View.VALUES,
            q=world.clean_table(planner.model.action_values(stepper.values, planner.gamma)),
            values=stepper.values,
            chosen=arrows,
            exact=world.clean_table(planner.exact[:, None]) if self.knows_exact and is_within_exact else None,
            first_value=0.0,
            route=route.path if route.outcome == "goal" and is_one_way and not self._evaluates_random_moves else (),
            updated_state=stepper.last_state
            if self.is_watchable and (self._is_stepping or not stepper.is_sweep_done)
            else None,
            changed=frozenset(stepper.states_with_new_moves),
            cursor=self.clicked_state,
            overlay=Overlay(arrows_name="greedy moves" if self._evaluates_random_moves else ""),
        )

    def update(self) -> None:
        self._follow_train()
        planner = self.planner

        def solved() -> Planner:
            planner.is_exact(planner.exact), planner.is_optimal(planner.world.allowed)
            return planner

        try:
            self.knows_exact = self._solving.ask(planner, solved, self.world) is planner
        except CliffError:  # at γ 1 a cycle may pay, though the policy's own values are finite
            self._solving, self.knows_exact = Background(), False

    def tick(self, elapsed: float) -> bool:
        if self.pace.follow_schedule(elapsed):
            self.pace.speed = math.inf
        deadline = time.perf_counter() + FRAME_BUDGET
        due = (self._improving_pace if self._is_lingering else self.pace).due(elapsed) if self.is_running else 0
        has_news, was_lingering = due > 0 or self._solving.is_busy, self._is_lingering
        while due > 0 and not self.stepper.is_finished and time.perf_counter() < deadline:
            is_next_sweep = self.stepper.is_sweep_done
            due -= self.stepper.forward(1 if is_next_sweep else due)
            if self._is_lingering and not was_lingering:
                break
        return has_news

    @property
    def _is_lingering(self) -> bool:
        """Until the user sets a speed, an improvement goes slowly enough to be seen."""
        return not self._has_set_speed and self.stepper.current.sweep.phase == "improvement"

    def toggle(self) -> None:
        """At the end, it runs again from the start."""
        self._is_stepping = False
        if self.stepper.is_finished:
            self._replan(self.planner.method, self.planner.in_place)
            self.pace.running = True
        else:
            self.pace.toggle()

    def shift_speed(self, by: int) -> None:
        self.pace.shift(by)
        self._has_set_speed = True

    def step(self) -> None:
        self._take_over(is_stepping=True)
        self.clicked_state = None
        self.stepper.forward(1)

    def finish_sweep(self) -> None:
        self._take_over(is_stepping=False)
        self.stepper.forward(self.world.n_states)

    def back(self) -> None:
        self._take_over(is_stepping=True)
        if not self.stepper.back():
            raise CliffError(
                "This is the start." if self.stepper.current.number == 1 else "This is as far back as it goes."
            )

    def reset(self) -> None:
        self._take_over(is_stepping=False)
        self.begin(self.planner.method, self.planner.in_place)

    def next_method(self) -> None:
        self._replan(METHODS[(METHODS.index(self.planner.method) + 1) % len(METHODS)], self.planner.in_place)

    def toggle_in_place(self) -> None:
        self._replan(self.planner.method, not self.planner.in_place)

    def shift_gamma(self, by: int) -> None:
        further = [each for each in _GAMMAS[::by] if by * (each - self.planner.gamma) > 1e-9]
        if further:
            self.trainings.current.change_settings(Overrides(gamma=further[0]))

    def _take_over(self, is_stepping: bool) -> None:
        self.pace.running, self._is_stepping = False, is_stepping

    def _follow_train(self) -> None:
        setup, own = self.trainings.current.setup, self.planner.setup
        if setup.world is not own.world or (setup.settings.gamma, setup.settings.policy) != (
            own.settings.gamma,
            own.settings.policy,
        ):
            was_finished = self.stepper.is_finished
            self.clicked_state = self.clicked_state if setup.world.shape == own.world.shape else None
            self._replan(self.planner.method, self.planner.in_place)
            self.pace.running |= was_finished

    def _replan(self, method: PlanMethod, in_place: bool) -> None:
        """From zero. A plan that had finished is made again in a couple of seconds, so that the two can be compared."""
        if self.stepper.is_finished and self.pace.running:
            self.pace.end_schedule()
            self.pace.go_at_least(len(self.stepper.changes) * len(self.stepper.states) / _SECONDS_TO_REPLAN)
        self._is_stepping = False
        self.begin(method, in_place)
