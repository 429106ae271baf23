"""From a name that the user gave to tables that are ready to watch, check or learn from."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError, about
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import read_bytes
from cliff_tui.learning.settings import names_in
from cliff_tui.learning.setup import Setup, set_up
from cliff_tui.tables.layout import Layout, axes_fitting
from cliff_tui.tables.recognise import SURE, Candidate, Hints, rank
from cliff_tui.tables.sources import arrays_in, bundled_tables, locate
from cliff_tui.tables.store import Description, read_description
from cliff_tui.tables.table import Reading, Table
from cliff_tui.words import listed
from cliff_tui.worlds.catalogue import builtin_names, builtin_plan, load_plan
from cliff_tui.worlds.plans import Grid, Plan
from cliff_tui.worlds.world import Floats
from cliff_tui.worlds.worldfile import format_world

_GYMNASIUM_SLIPS = (0.0, 2 / 3)
_FOREIGN = 0.1  # if the best readings together are less likely than this


class Opener:
    """Opens tables under one set of flags, building each world only once."""

    def __init__(self, flags: Mapping[str, Any], hints: Hints | None = None, also: Plan | None = None) -> None:
        """`also` is a world to try in place of built-in ones of its shape, unless the flags name one."""
        self._flags = dict(flags)
        self._hints = hints or Hints(flags.get("order"))
        self._plan = load_plan(flags["world"]) if "world" in flags else None
        self._also = also
        self._described: dict[str, Setup] = {}
        if self._plan:
            set_up(self._flags, self._plan)

    def open(self, name: str) -> Table:
        """The one table that a name means."""
        tables = self.open_all(name)
        good = [table for table in tables.values() if isinstance(table, Table)]
        if len(good) > 1:
            raise CliffError(f"{name} holds {len(good)} tables; name one, as in {good[0].name}")
        if good:
            return good[0]
        label, error = next(iter(tables.items()))
        raise CliffError(f"{label}: {error}")

    def open_all(self, name: str) -> dict[str, Table | CliffError]:
        """Each array in the file by its label, as a table or the reason that it is not one."""
        notices: tuple[str, ...] = ()
        try:
            with about(None):
                path, member = locate(name)
                if not path.exists() and path.name == name and not path.suffix:
                    raise CliffError(f"no such file, and the bundled tables are {listed(list(bundled_tables()))}")
                data = read_bytes(path)
            try:
                description = read_description(path, data)
            except CliffError as error:
                description, notices = None, (str(error),)
            readers = arrays_in(data, self._fits)
            if member is not None and member not in readers:
                raise CliffError(f"no such array; the file holds {listed([str(key) for key in readers], most=8)}")
        except CliffError as error:
            return {name: error}
        labelled = {name if key in (None, member) else f"{name}:{key}": read for key, read in readers.items()}
        if member is not None:
            labelled = {name: readers[member]}
        return {label: self._attempt(label, read, description, notices) for label, read in labelled.items()}

    def _attempt(
        self, label: str, read: Callable[[], Numbers], description: Description | None, notices: tuple[str, ...]
    ) -> Table | CliffError:
        try:
            return self._table(label, read(), description, notices)
        except CliffError as error:
            return error

    def _table(self, label: str, numbers: Numbers, description: Description | None, notices: tuple[str, ...]) -> Table:
        array, known = numbers.values, set(self._flags)
        setups, hints = self._setups, self._hints
        if description:
            layout = description.layout
            hints = Hints(hints.order or layout.order, hints.axes or layout.axes, hints.row_zero or layout.row_zero)
            if self._plan is None or format_world(self._plan) == format_world(description.plan):
                # A world that is named brings its own rules, so that a class's tables are all judged alike.
                skipped = ("seed", "episodes", *(names_in("world") if self._plan else ()))
                saved = {name: value for name, value in description.settings.items() if name not in skipped}
                setups, known = [self._setup_described(description.plan, saved)], known | set(saved)
                notices += _other_rules(description, setups[0]) if self._plan else ()
            else:
                notices += (f"it was saved in another world, {description.plan.name}",)
        if self._hints.order:
            # A wrong order must not drag in the wrong world to suit it.
            for own in rank(array, setups, hints._replace(order=None), numbers.heading)[:1]:
                setups = [own.setup] if own.chance >= SURE else setups
                if own.chance >= SURE and own.layout.order not in (None, hints.order):
                    notices += (f"its values suit the order {own.layout.order} far better",)
        candidates = rank(array, setups, hints, numbers.heading)
        if not candidates:
            raise _misfit(array, setups, hints, is_world_given=self._plan is not None)
        readings = tuple(_reading(candidate, array) for candidate in candidates)
        _check_numbers(readings[0], array)
        if not hints.order and sum(reading.chance for reading in readings) < _FOREIGN:
            notices += ("its values hardly suit this world; if it is from another, give that with --world",)
        return Table(label, readings, frozenset(known), notices, description is not None)

    def _setup_described(self, plan: Plan, saved: dict[str, Any]) -> Setup:
        key = f"{plan.name} {format_world(plan)} {[saved.get(name) for name in names_in('world')]}"
        setup = set_up(self._flags, self._plan or plan, saved)
        return Setup(self._described.setdefault(key, setup).world, setup.settings)

    @cached_property
    def _setups(self) -> list[Setup]:
        """The worlds that a table without a description might be from."""
        setups, refusals = [], []
        plans = built_in = [builtin_plan(name) for name in builtin_names()]
        if self._also and self._also not in plans:
            plans = [self._also, *(plan for plan in plans if plan.shape != self._also.shape)]
        for plan in [self._plan] if self._plan else plans:
            try:
                setup = set_up(self._flags, plan)
            except CliffError as error:
                refusals.append(error)
                continue
            setups.append(setup)
            # Gymnasium offers its worlds both ways.
            if isinstance(plan, Grid) and plan.usual_order and plan in built_in and "slip" not in self._flags:
                setups += [setup.changed({"slip": slip}) for slip in _GYMNASIUM_SLIPS if slip != setup.settings.slip]
        if not setups:
            raise refusals[0]
        return setups

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return any(axes_fitting(setup.world, shape) for setup in self._setups)


def _other_rules(description: Description, setup: Setup) -> tuple[str, ...]:
    trained = setup.settings.changed(description.settings)
    others = [trained.shown(name) for name in names_in("world") if trained[name] != setup.settings[name]]
    return (f"it was trained under other rules: {listed(others)}",) if others else ()


def _reading(candidate: Candidate, array: Floats) -> Reading:
    return Reading(*candidate, *candidate.layout.read(candidate.setup.world, array))


def _check_numbers(reading: Reading, array: Floats) -> None:
    world, layout = reading.setup.world, reading.layout
    columns = layout.columns(world, array)
    if layout.is_policy:
        for state in np.flatnonzero(world.reachable & ~(columns * world.allowed).any(axis=1))[:1].tolist():
            raise CliffError(f"the policy gives no possible action for {world.label(state)}")
    missing = np.isnan(columns) & world.allowed & world.reachable[:, None]
    if missing.any():
        raise CliffError(
            f"{missing.sum()} of its entries are NaN or empty, the first in {world.label(int(missing.any(1).argmax()))}"
            "; expected numbers. A learner makes NaN when its values overflow"
        )


def _misfit(array: Floats, setups: list[Setup], hints: Hints, is_world_given: bool) -> CliffError:
    worlds = {setup.world.plan.name: setup.world for setup in setups}
    fitting = [axes for world in worlds.values() for axes in axes_fitting(world, array.shape)]
    if fitting and hints.axes and hints.axes not in fitting:
        return CliffError(f"found shape {array.shape}, which is not ({hints.axes}); it could be ({fitting[0]})")
    if fitting:
        return CliffError(
            f"found shape {array.shape}, one number a state, but they are not actions, which count from 0. "
            "State values alone give no policy; save Q, with one number for each action"
        )
    shapes = {name: Layout.for_saving(world, flat=True).shape(world) for name, world in worlds.items()}
    expected = listed([f"{shape} for {name}" for name, shape in shapes.items()], "or")
    is_table = 1 < array.ndim < 4 and 3 <= array.shape[-1] <= 18
    is_log = not is_table and 0 < array.ndim < 3 and max(array.shape) >= 20
    guess = "part of a table, or one from another world" if is_table else "a log of rewards" if is_log else "no table"
    advice = "; if so, give its world with --world" if is_table and not is_world_given else ""
    return CliffError(f"found shape {array.shape}, which looks like {guess}{advice}. Expected {expected}")
