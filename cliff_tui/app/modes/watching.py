"""Watch: a table's greedy policy, walked and examined."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.faults import Finding
from cliff_tui.analysis.findings import Report
from cliff_tui.analysis.route import Route, greedy_route
from cliff_tui.analysis.solve import Solution, solve, target
from cliff_tui.app.background import Background
from cliff_tui.app.modes.learner import arrows
from cliff_tui.app.modes.pace import Pace
from cliff_tui.app.modes.walk import Walk
from cliff_tui.app.scene import Scene, View
from cliff_tui.errors import CliffError
from cliff_tui.tables.resuming import learnable
from cliff_tui.tables.store import save_table
from cliff_tui.tables.table import Reading, Table

_REST = 6  # beats between one walk and the next, when they follow by themselves


class Examined(NamedTuple):
    reading: Reading
    report: Report
    rows: list[tuple[str, str]]
    exact: Solution | None
    exact_name: str


class Watching:
    def __init__(self, table: Table) -> None:
        self.table, self.choice = table, 0
        self.pace = Pace(speed=5, fastest=100)
        self.roaming = False  # walks start from random cells, one after another
        self.finding_shown = 0
        self.examined: Examined | None = None
        self.route: Route | None = None
        self._examining: Background[Examined] = Background()
        self._routing: Background[Route] = Background()
        self._rng = random.Random(self.reading.setup.settings.seed)
        self.start(self.reading.setup.world.origin)

    @property
    def reading(self) -> Reading:
        return self.table.readings[self.choice]

    @property
    def is_busy(self) -> bool:
        is_walking = self.pace.running and (self.roaming or not self.walk.ending)
        return is_walking or not self.is_examined

    @property
    def is_examined(self) -> bool:
        return self.examined is not None and self.route is not None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.examined.report.findings if self.examined else ()

    @property
    def finding(self) -> Finding | None:
        return self.findings[self.finding_shown % len(self.findings)] if self.findings else None

    @property
    def marked(self) -> tuple[int, ...]:
        """A note's cells are marked only on request, so that a sound table looks sound."""
        return self.finding.states if self.finding and (self.finding.fault or self.finding_shown) else ()

    def review(self) -> None:
        """Bring the report and the route's verdict up to date."""
        table, choice, reading, origin = self.table, self.choice, self.reading, self.walk.origin
        world, settings = reading.setup
        examined = self._examining.ask(reading, lambda: _examine(table, choice), world)
        self.examined = examined if examined and examined.reading is reading else None
        key = reading, origin
        route = self._routing.ask(key, lambda: greedy_route(world, reading.policy, settings.max_steps, origin), world)
        self.route = None if self._routing.is_busy else route

    def start(self, origin: int) -> None:
        world, settings = self.reading.setup
        self.walk = Walk(world, origin, self._rng, settings.max_steps)
        self.pace.running, self._rest = True, _REST
        self.review()

    def start_anywhere(self) -> None:
        self.start(self._rng.choice(np.flatnonzero(self.reading.setup.world.reachable).tolist()))

    def next_reading(self) -> None:
        self.choice, self.finding_shown = (self.choice + 1) % len(self.table.readings), 0
        self.start(self.reading.setup.world.origin)

    def replace_table(self, table: Table) -> None:
        """A newer save of the same table. A reading that the user chose stands while it is still a candidate."""
        before = self.reading
        same = [str(each) == str(before) for each in table.readings]
        is_chosen = self.choice > 0 and any(same)
        self.table, self.choice = table, same.index(True) if is_chosen else 0
        running = self.pace.running
        if self.reading.setup.world is before.setup.world and not self.walk.ending:
            self.walk.forget()
            self.review()
        else:
            self.start(self.reading.setup.world.origin)
        self.pace.running = running

    def writer(self) -> Callable[[Path], None]:
        """Saves the table in the standard layout, described only by what is known of it."""
        reading, report = self.reading, self.examined.report if self.examined else None
        inferred = {"gamma": report.gamma and min(report.gamma, 1), "fall": report.fall} if report else {}
        inferred = {name: value for name, value in inferred.items() if value is not None}
        setup, q = reading.setup.changed(inferred | {"order": None}), learnable(self.table.name, reading)
        return partial(
            save_table, setup=setup, q=q, policy=reading.policy, known={*self.table.known, *inferred, "slip"}
        )

    def step(self) -> None:
        if not self.walk.ending:
            self.walk.follow(self.reading.policy)

    def tick(self, elapsed: float) -> None:
        for _ in range(self.pace.due(elapsed) if self.pace.running else 0):
            self.step()
            if self.walk.ending and self.roaming:
                self._rest -= 1
                if not self._rest:
                    self.start_anywhere()

    def scene(self, view: View) -> Scene:
        reading, route = self.reading, self.route
        world, has_values = reading.setup.world, not reading.layout.is_policy
        is_loop = route is not None and route.outcome == "loop" and route.success is None
        marks = (*self.marked, *(route.cycle if route and is_loop else ()))
        exact = self.examined.exact if self.examined else None
        scene = Scene(world, self.walk.state, view, route=route.path if route else (), marks=frozenset(marks))
        return replace(
            scene.after(list(self.walk.moves)),
            q=reading.q if has_values else None,
            policy=arrows(world, reading.q, reading.policy),
            exact=exact.q if exact else None,
        )


def _examine(table: Table, choice: int) -> Examined:
    reading, report = table.readings[choice], table.report(choice)
    settings = reading.setup.settings
    trained = {"gamma": settings.gamma if report.gamma is None else min(report.gamma, 1)}
    is_soft = "algo" in table.known and settings.algorithm.on_policy
    try:
        setup = reading.setup.changed(trained | {"fall": report.fall or settings.fall})
        exact = target(setup, settings.epsilon) if is_soft else solve(setup.world, setup.settings.gamma)
    except CliffError:
        exact = None
    name = "ε-greedy" if is_soft else "Q*" if report.gamma is not None else f"Q* {settings.shown('gamma')}"
    return Examined(reading, report, report.rows(), exact, name)
