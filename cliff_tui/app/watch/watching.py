"""One table's greedy policy, walked and examined."""

import random
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.findings import Finding
from cliff_tui.analysis.route import Route, greedy_route
from cliff_tui.analysis.solve import Solution
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.running.background import Background
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.resuming import learnable
from cliff_tui.tables.store import Saveable, saveable
from cliff_tui.tables.table import Reading, Table

_REST = 6  # steps' time between one walk and the next, when they follow by themselves


class Examined(NamedTuple):
    reading: Reading
    examination: Examination


class Watching:
    def __init__(self, table: Table, is_paused: bool = False) -> None:
        self.table, self.choice = table, 0
        self.pace = Pace(speed=5, fastest=100)
        self.is_roaming = False  # walks start from random states, one after another
        self.findings_paged = 0
        self.is_training = False  # its script is still saving it, so a route that does not arrive yet is no fault
        self.examination: Examination | None = None
        self.route: Route | None = None  # from where this walk began
        self._examining: Background[Examined] = Background()
        self._routing: Background[Route] = Background()
        self._rng = random.Random(self.reading.setup.settings.seed)
        self._start()
        self.pace.running = not is_paused

    @property
    def reading(self) -> Reading:
        return self.table.readings[self.choice]

    @property
    def is_running(self) -> bool:
        return self.pace.running and (self.is_roaming or not self.rollout.ending)

    @property
    def is_examined(self) -> bool:
        return self.examination is not None and self.route is not None

    def findings(self) -> tuple[Finding, ...]:
        return self.examination.findings if self.examination else ()

    @property
    def exact(self) -> Solution | None:
        return self.examination.exact if self.examination else None

    @property
    def marked(self) -> tuple[int, ...]:
        """A note's states are marked only on request, so that a sound table looks sound."""
        finding = findings[self.findings_paged % len(findings)] if (findings := self.findings()) else None
        return finding.states if finding and (finding.is_fault or self.findings_paged) else ()

    def scene(self, view: View) -> Scene:
        reading, route, world = self.reading, self.route, self.reading.setup.world
        loop = route.cycle if route and route.outcome == "loop" and route.success is None else ()
        has_choice = reading.specimen.has_choice
        return Scene(
            world,
            self.rollout.state,
            view,
            route=route.path if route and has_choice.any() else (),
            last=self.rollout.last,
            n_steps=self.rollout.steps,
            speed=self.pace.speed if self.is_running and not self.rollout.ending else 0,
            first_value=0.0 if self.is_training else None,
            marked=frozenset((*self.marked, *loop)),
            q=None if reading.layout.is_policy else reading.q,
            values=reading.specimen.values if reading.layout.holds == "state-values" else None,
            policy=np.where(has_choice, reading.policy, -1),
            exact=self.exact.q if self.exact else None,
            epsilon=self.exact.epsilon if self.exact else 0.0,
        )

    def as_saveable(self) -> Saveable:
        """In the standard layout, and described only by what is known of it, never by what flags ask of it."""
        reading = self.reading
        inferred = reading.specimen.described | (self.examination.trained_with if self.examination else Overrides())
        setup, q = reading.setup.changed(inferred | Overrides(order=None)), learnable(self.table.name, reading)
        return saveable(setup, q, reading.policy, known={*inferred, "slip"})

    def update(self) -> None:
        table, choice, reading, origin = self.table, self.choice, self.reading, self.rollout.origin
        world, settings = reading.setup

        examined = self._examining.ask(reading, lambda: Examined(reading, table.examine(choice)), world)
        examination = examined.examination if examined and examined.reading is reading else None
        self.examination = examination.while_learning() if examination and self.is_training else examination
        key = reading, origin
        route = self._routing.ask(key, lambda: greedy_route(world, reading.policy, settings.max_steps, origin), world)
        self.route = None if self._routing.is_busy else route

    def _start(self, origin: int | None = None) -> None:
        world, settings = self.reading.setup
        self.rollout = Rollout(world, world.origin if origin is None else origin, self._rng, settings.max_steps)
        self.pace.running, self._rest = True, _REST
        self.update()

    def walk_from(self, origin: int | None = None) -> None:
        self.is_roaming = False
        self._start(origin)

    def roam(self) -> None:
        self.is_roaming = True
        self._start(self._rng.choice(np.flatnonzero(self.reading.setup.world.reachable).tolist()))

    def toggle(self) -> None:
        if self.rollout.ending and not self.is_roaming:
            self._start(self.rollout.origin)
        else:
            self.pace.toggle()

    def shift_speed(self, by: int) -> None:
        self.pace.shift(by)

    def next_finding(self) -> None:
        self.findings_paged += 1

    def next_reading(self) -> None:
        self.choice, self.findings_paged = (self.choice + 1) % len(self.table.readings), 0
        self._start()

    def replace_table(self, table: Table) -> None:
        """A newer save of the same table. A reading that the user chose stays while it is still a candidate."""
        before, running = self.reading, self.pace.running
        same = [str(each) == str(before) for each in table.readings]
        self.table, self.choice = table, same.index(True) if self.choice > 0 and any(same) else 0
        if self.reading.setup.world is before.setup.world and not self.rollout.ending:
            self.rollout.forget_visits()
            self.update()
        else:
            self._start()
        self.pace.running = running

    def step(self) -> None:
        if self.rollout.ending:
            self._start(self.rollout.origin)
        else:
            self.rollout.follow(self.reading.policy)
        self.pace.stop()

    def tick(self, elapsed: float) -> bool:
        before = self.rollout, self.rollout.steps
        for _ in range(self.pace.due(elapsed) if self.pace.running else 0):
            if not self.rollout.ending:
                self.rollout.follow(self.reading.policy)
            if self.rollout.ending and self.is_roaming:
                self._rest -= 1
                if not self._rest:
                    self.roam()
        return before != (self.rollout, self.rollout.steps) or not self.is_examined
