"""From a file's name or an array to tables that are ready to watch, check or learn from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import read_bytes
from cliff_tui.settings.settings import PRESETS, Overrides, names_in
from cliff_tui.settings.setup import Setup, definition_for, set_up
from cliff_tui.tables.identifying import Identified, Known, identify
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.sources import Found, bundled_tables, locate, pick, tables_in_file, tables_in_value
from cliff_tui.tables.store import Description, read_description
from cliff_tui.tables.table import Table
from cliff_tui.tables.unknown import UnknownWorldError
from cliff_tui.words import listed
from cliff_tui.worlds.catalogue import COMMON_WORLDS, WORLDS_WITH_OTHER_MOVES, builtin_definition, builtin_names
from cliff_tui.worlds.world import Definition
from cliff_tui.worlds.worldfile import format_world, is_same_world

_ASSIGNABLE = ("world", "slip", "fall", "gamma", "algo")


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
        asked = Overrides(PRESETS.get(given.values.preset or "", {})) | given
        if self._definition:
            world, settings = self._setups[0]
            world.actions_in(self._hints.order)  # refuses bad settings at once
            asked |= settings.only("world", "slip", "fall")
        self._asked = asked.without(*(name for name in asked if name not in _ASSIGNABLE))

    def open(self, source: TableSource) -> Table:
        """The one table that a source means. Of Double Q's two, that is their sum."""
        tables = self.open_all(source)
        good = [table for table in tables.values() if isinstance(table, Table) and not table.is_half]
        if len(good) > 1:
            advice = f"name one, as in {good[0].name}" if isinstance(source, str) else "give one at a time"
            raise CliffError(f"{source if isinstance(source, str) else source.name} holds {len(good)} tables; {advice}")
        if good:
            return good[0]
        errors = [(label, each) for label, each in tables.items() if isinstance(each, CliffError)]
        label, error = max(errors, key=lambda each: isinstance(each[1], UnknownWorldError))
        raise error.about(label) if isinstance(error, UnknownWorldError) else CliffError(f"{label}: {error}")

    def open_all(self, source: TableSource) -> dict[str, Table | CliffError]:
        """Each array in the source by its label, as a table or the reason that it is not one."""
        name = source if isinstance(source, str) else source.name
        try:
            found, description, notices = self._contents(source)
        except CliffError as error:
            return {name: error}
        tables: dict[str, Table | CliffError] = {}
        for key, each in found.items():
            label = name if key is None else f"{name}:{key}"
            try:
                with np.errstate(all="ignore"):  # a table that has diverged overflows, and that is expected
                    tables[label] = self._table(label, each, description, notices)
            except CliffError as error:
                tables[label] = error
        return tables

    def _contents(self, source: TableSource) -> tuple[dict[str | None, Found], Description | None, list[str]]:
        worlds, is_world_given = [setup.world for setup in self._setups], self._definition is not None
        if isinstance(source, InMemory):
            return tables_in_value(source.values, worlds, is_world_given), source.description, []
        with errors_about(None):
            path, member = locate(source)
            if not path.exists() and path.name == source and not path.suffix:
                raise CliffError(f"no such file, and the bundled tables are {listed(list(bundled_tables()))}")
            data = read_bytes(path)
        found = tables_in_file(data, worlds, is_world_given)
        found = found if member is None else {None: pick(found, member)}
        try:
            return found, read_description(path, data), []
        except CliffError as error:
            return found, None, [str(error)]

    def _table(self, label: str, found: Found, description: Description | None, notices: list[str]) -> Table:
        if description is None:
            known = Known(self._definition is not None, "slip" in self._asked, Overrides())
            readings, other_map, more = self._identify(found.read(), known)
        else:
            readings, other_map, more = self._as_described(found.read()[0], description)
        if found.is_half:
            more.append("it is one of Double Q's two tables, and the agent acts on their sum")
        if found.is_sum:
            more.append("this is the sum of the two, halved so that it compares with the exact values")
        if policy := description and description.evaluated_policy:
            more.append(f"it holds the values of the policy {policy}, which need not be the best ones")
        return Table(
            label, readings, self._asked, (*notices, *more), bool(description), found.is_half, other_map, policy
        )

    def _identify(self, arrays: Sequence[Numbers], known: Known) -> Identified:
        try:
            return _best_of(arrays, self._setups, self._hints, known)
        except CliffError:
            definitions = () if self._definition else map(builtin_definition, WORLDS_WITH_OTHER_MOVES)
            shapes = {numbers.values.shape for numbers in arrays}
            fitting = [
                each
                for each in definitions
                if shapes & {(*each.shape, len(each.moves)), (math.prod(each.shape), len(each.moves))}
            ]
            if not fitting:
                raise
        return _best_of(arrays, [set_up(self._given, each) for each in fitting], self._hints, known)

    def _as_described(self, numbers: Numbers, description: Description) -> Identified:
        """A world that is named brings its own rules, so that a class's tables are all judged alike."""
        definition, layout, hints = description.definition, description.layout, self._hints
        hints = LayoutHints(hints.order or layout.order, hints.axes or layout.axes, hints.row_zero or "top")
        saved = description.settings.without("seed", "episodes")
        is_elsewhere = self._definition is not None and not is_same_world(self._definition, definition)
        setup = set_up(
            self._given,
            self._definition or definition,
            saved.without(*names_in("world")) if self._definition else saved,
        )
        key = f"{setup.world.name} {format_world(setup.world.definition)} {setup.settings.rules}"
        setup = Setup(self._described.setdefault(key, setup).world, setup.settings)
        readings, _, notices = identify(numbers, [setup], hints, Known(True, True, saved))
        if is_elsewhere:
            readings = tuple(
                replace(each, specimen=replace(each.specimen, described_world=definition.name)) for each in readings
            )
        return Identified(readings, 0.0, notices + self._unusual_in(description, setup))

    def _unusual_in(self, description: Description, setup: Setup) -> list[str]:
        """Where a description's world is not what its name suggests, or not the one that it is judged in."""
        name = description.definition.name
        if self._definition is None and name.lower() not in builtin_names():
            return []
        usual = setup if self._definition else set_up(Overrides(), builtin_definition(name.lower()))
        if self._definition is None and not is_same_world(usual.world.definition, description.definition):
            return [f"its description calls its world {name}, but that is not the built-in {name.lower()}"]
        trained = usual.settings.changed(description.settings)
        others = [
            trained.describe(each) for each in ("start", "goal", "max_steps") if trained[each] != usual.settings[each]
        ]
        whose = "this world's" if self._definition else f"the built-in {name.lower()}'s"
        return [f"its description has {listed(others)}, unlike {whose}"] if others else []

    @cached_property
    def _setups(self) -> list[Setup]:
        """The worlds that a table without a description might be from."""
        setups, refusals = [], []
        definitions = built_in = [builtin_definition(name) for name in COMMON_WORLDS]
        if self._preferred and self._preferred not in built_in:
            definitions = [self._preferred, *(each for each in built_in if each.shape != self._preferred.shape)]
        for definition in [self._definition] if self._definition else definitions:
            try:
                setups.append(set_up(self._given, definition))
            except CliffError as error:
                refusals.append(error)
        if not setups:
            raise refusals[0]
        return setups


def _best_of(arrays: Sequence[Numbers], setups: Sequence[Setup], hints: LayoutHints, known: Known) -> Identified:
    """A dictionary lacks the states that were never visited, so it may fit the shapes of several worlds."""
    identified, refusals = [], []
    for numbers in arrays:
        try:
            identified.append(identify(numbers, setups, hints, known))
        except CliffError as error:
            refusals.append(error)
            continue
        footprint = identified[-1].readings[0].specimen.footprint
        if identified[-1].other_map_probability < 0.5 and not (footprint and footprint.trespasses.any()):
            return identified[-1]
    if not identified:
        raise refusals[0]
    return identified[0]
