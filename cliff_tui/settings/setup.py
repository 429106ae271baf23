"""Layers the settings, and builds the world that they describe."""

import os
from typing import NamedTuple

from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.settings.settings import PRESETS, Overrides, Settings, names_in
from cliff_tui.worlds.catalogue import WorldHints, load_definition
from cliff_tui.worlds.legend import NO_LEGEND, parse_legend
from cliff_tui.worlds.world import Definition, World


class Setup(NamedTuple):
    world: World
    settings: Settings

    def changed(self, overrides: Overrides) -> "Setup":
        """The world stays the same object unless its rules change, so what is cached about it still serves."""
        settings = self.settings.changed(overrides)
        if settings.rules == self.settings.rules:
            return Setup(self.world, settings)
        return _built(self.world.definition, settings)

    def in_world(self, definition: Definition) -> "Setup":
        return _built(definition, self.settings)


class Start(NamedTuple):
    """Where learning begins."""

    setup: Setup
    table: Floats | None = None  # to go on learning from
    notices: tuple[str, ...] = ()  # anything that the user should be told about that table


def definition_for(given: Overrides) -> Definition:
    """The world that the flags name, with any `--tiles`, `--start` and `--goal` applied to its map."""
    values = given.values
    if values.tiles and "world" not in given:
        raise CliffError("--tiles says what the symbols of a map mean; give the map too, with --world FILE")
    legend = parse_legend(values.tiles) if values.tiles else NO_LEGEND
    return load_definition(values.world, WorldHints(legend, values.start if "start" in given else None, values.goal))


def set_up(given: Overrides, definition: Definition | None = None, saved: Overrides | None = None) -> Setup:
    """What is given beats the preset, which beats a saved table's settings, then the world's own, then the defaults."""
    values = given.values
    definition = definition or definition_for(given)
    with errors_about(values.world if "world" in given else definition.name):
        suggested = Overrides(definition.settings, names_in("learner", "world"))
        preset = Overrides(PRESETS[values.preset] if values.preset else {})
        settings = Settings(world=definition.name, seed=int.from_bytes(os.urandom(4)) % 100_000)
        settings = settings.changed(suggested | (saved or Overrides()) | preset | given)
        return _built(definition, settings)


def _built(definition: Definition, settings: Settings) -> Setup:
    world = definition.build(settings.rules)
    # A grid's goal is on its map by now. Kept as a setting too, it would stop the editor from moving it.
    return Setup(world, settings.changed(Overrides(goal=None)) if "goal" in definition.UNUSED_RULES else settings)
