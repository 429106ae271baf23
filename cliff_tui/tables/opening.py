"""From a file's name or an array to tables that are ready to watch, check or learn from."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import read_bytes
from cliff_tui.settings.settings import Overrides, names_in
from cliff_tui.settings.setup import Setup, definition_for, set_up
from cliff_tui.tables.layout import Layout, LayoutHints, axes_fitting
from cliff_tui.tables.recognise import SURE, has_too_many_orders, labelled_order, rank
from cliff_tui.tables.sources import Found, bundled_tables, locate, pick, tables_in_file, tables_in_value
from cliff_tui.tables.store import Description, read_description
from cliff_tui.tables.table import Reading, Table
from cliff_tui.words import listed
from cliff_tui.worlds.catalogue import builtin_definition, builtin_names
from cliff_tui.worlds.world import Definition
from cliff_tui.worlds.worldfile import format_world

_GYMNASIUM_SLIPS = (0.0, 2 / 3)
_FOREIGN = 0.1  # a table may be from some other world if its readings together are less likely than this


class InMemory(NamedTuple):
    """A table that a Python program holds."""

    name: str
    values: Any  # an array, nested lists or a dictionary
    description: Description | None = None


TableSource: TypeAlias = str | InMemory


class Opener:
    """Opens tables under one set of settings, building each world only once."""

    def __init__(
        self,
        given: Overrides,
        hints: LayoutHints | None = None,
        definition: Definition | None = None,
        preferred: Definition | None = None,
    ) -> None:
        """`definition` saves loading the world given. With none given, `preferred` replaces built-ins of its shape."""
        self._given, self._preferred = given, preferred
        self._hints = hints or LayoutHints(given.values.order)
        self._definition = definition or (definition_for(given) if "world" in given or "tiles" in given else None)
        self._described: dict[str, Setup] = {}
        if self._definition:
            set_up(given, self._definition).world.actions_in(self._hints.order)  # refuses bad settings at once

    def open(self, source: TableSource) -> Table:
        """The one table that a source means."""
        tables = self.open_all(source)
        good = [table for table in tables.values() if isinstance(table, Table)]
        if len(good) > 1:
            raise CliffError(f"{source} holds {len(good)} tables; name one, as in {good[0].name}")
        if good:
            return good[0]
        label, error = next(iter(tables.items()))
        raise CliffError(f"{label}: {error}")

    def open_all(self, source: TableSource) -> dict[str, Table | CliffError]:
        """Each array in the source by its label, as a table or the reason that it is not one."""
        if isinstance(source, InMemory):
            read = partial(self._from_memory, source.values)
            return {source.name: self._attempt(source.name, None, read, source.description, ())}
        notices: tuple[str, ...] = ()
        try:
            with errors_about(None):
                path, member = locate(source)
                if not path.exists() and path.name == source and not path.suffix:
                    raise CliffError(f"no such file, and the bundled tables are {listed(list(bundled_tables()))}")
                data = read_bytes(path)
            try:
                description = read_description(path, data)
            except CliffError as error:
                description, notices = None, (str(error),)
            found = tables_in_file(data, [setup.world for setup in self._setups], self._definition is not None)
            found = found if member is None else {None: pick(found, member)}
            readers = {key: partial(self._likeliest, each) for key, each in found.items()}
        except CliffError as error:
            return {source: error}
        labelled = {source if key is None else f"{source}:{key}": read for key, read in readers.items()}
        return {label: self._attempt(label, label, read, description, notices) for label, read in labelled.items()}

    def _from_memory(self, values: Any) -> Numbers:
        found = tables_in_value(values, [setup.world for setup in self._setups], self._definition is not None)
        return self._likeliest(list(found.values())[-1])

    def _likeliest(self, found: Found) -> Numbers:
        arrays = found.read()
        if len(arrays) == 1:
            return arrays[0]
        for numbers in arrays:
            candidates = rank(numbers, self._setups, self._hints._replace(order=None))
            if sum(candidate.probability for candidate in candidates) > 0.5:
                return numbers
        return arrays[0]

    def _attempt(
        self,
        name: str,
        path: str | None,
        read: Callable[[], Numbers],
        description: Description | None,
        notices: tuple[str, ...],
    ) -> Table | CliffError:
        try:
            readings, known, more_notices = self._recognise(read(), description)
        except CliffError as error:
            return error
        return Table(name, path, readings, known, notices + more_notices, is_described=description is not None)

    def _recognise(
        self, numbers: Numbers, description: Description | None
    ) -> tuple[tuple[Reading, ...], frozenset[str], tuple[str, ...]]:
        """The readings, the settings that are known, and anything that the user should be told."""
        array, known, notices = numbers.values, set(self._given), []
        setups, hints = None, self._hints._replace(order=None) if numbers.order else self._hints
        if description:
            layout = description.layout
            hints = LayoutHints(hints.order or layout.order, hints.axes or layout.axes, hints.row_zero or "top")
            if self._definition is None or format_world(self._definition) == format_world(description.definition):
                # A world that is named brings its own rules, so that a class's tables are all judged alike.
                saved = description.settings.without(
                    "seed", "episodes", *(names_in("world") if self._definition else ())
                )
                setups, known = [self._described_setup(description.definition, saved)], known | set(saved)
                notices += _other_rules(description, setups[0]) if self._definition else []
            else:
                notices.append(f"it was saved in another world, {description.definition.name}")
        setups = setups or self._setups
        if self._hints.order and not numbers.order:
            # The world is chosen first, or a wrong order would bring in a wrong world to suit it.
            for own in rank(numbers, setups, hints._replace(order=None))[:1]:
                setups = [own.setup] if own.probability >= SURE else setups
                if own.probability >= SURE and own.layout.order not in (None, hints.order):
                    notices.append(f"its values suit the order {own.layout.order} far better")
        candidates = rank(numbers, setups, hints)
        if not candidates:
            raise _misfit(array, setups, hints, is_world_given=self._definition is not None)
        readings = tuple(Reading(*each, *each.layout.read(each.setup.world, array)) for each in candidates)
        _check_numbers(readings[0], array)
        world = readings[0].setup.world
        if not hints.order and has_too_many_orders(world) and not labelled_order(numbers, world):
            notices.append("its moves are taken to be in the world's own order; if they are not, give --order")
        elif not hints.order and sum(reading.probability for reading in readings) < _FOREIGN:
            notices.append("its values hardly suit this world; if it is from another, give that with --world")
        return readings, frozenset(known), tuple(notices)

    def _described_setup(self, definition: Definition, saved: Overrides) -> Setup:
        setup = set_up(self._given, self._definition or definition, saved)
        key = f"{definition.name} {format_world(definition)} {setup.settings.rules}"
        return Setup(self._described.setdefault(key, setup).world, setup.settings)

    @cached_property
    def _setups(self) -> list[Setup]:
        """The worlds that a table without a description might be from."""
        setups, refusals = [], []
        definitions = built_in = [builtin_definition(name) for name in builtin_names()]
        if self._preferred and self._preferred not in built_in:
            definitions = [self._preferred, *(each for each in built_in if each.shape != self._preferred.shape)]
        for definition in [self._definition] if self._definition else definitions:
            try:
                setup = set_up(self._given, definition)
            except CliffError as error:
                refusals.append(error)
                continue
            setups.append(setup)
            # Gymnasium offers its worlds both with slips and without.
            if definition.usual_order and definition in built_in and "slip" not in self._given:
                other_slips = [slip for slip in _GYMNASIUM_SLIPS if slip != setup.settings.slip]
                setups += [setup.changed(Overrides(slip=slip)) for slip in other_slips]
        if not setups:
            raise refusals[0]
        return setups


def _other_rules(description: Description, setup: Setup) -> list[str]:
    trained = setup.settings.changed(description.settings)
    others = [trained.describe(name) for name in names_in("world") if trained[name] != setup.settings[name]]
    return [f"it was trained under other rules: {listed(others)}"] if others else []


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


def _misfit(array: Floats, setups: list[Setup], hints: LayoutHints, is_world_given: bool) -> CliffError:
    worlds = {setup.world.name: setup.world for setup in setups}
    fitting = [(world, axes) for world in worlds.values() for axes in axes_fitting(world, array.shape)]
    if fitting:
        world, axes = fitting[0]
        world.actions_in(hints.order)  # refuses an order of other moves
        if hints.axes and hints.axes not in [name for _, name in fitting]:
            return CliffError(f"found shape {array.shape}, which is not ({hints.axes}); it could be ({axes})")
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
