"""Layers the settings, and builds the world that they describe."""

import os
from typing import NamedTuple

from cliff_tui.arrays import Floats
from cliff_tui.errors import errors_about
from cliff_tui.settings.settings import PRESETS, Overrides, Settings, names_in
from cliff_tui.worlds.catalogue import load_definition
from cliff_tui.worlds.world import Definition, World


class Setup(NamedTuple):
    world: World
    settings: Settings

    def changed(self, overrides: Overrides) -> "Setup":
        """The world stays the same object unless its rules change, so what is cached about it still serves."""
        settings = self.settings.changed(overrides)
        if settings.rules == self.settings.rules:
            return Setup(self.world, settings)
        return Setup(self.world.definition.build(settings.rules), settings)

    def in_world(self, definition: Definition) -> "Setup":
        return Setup(definition.build(self.settings.rules), self.settings)


class Start(NamedTuple):
    """Where learning begins."""

    setup: Setup
    table: Floats | None = None  # to go on learning from
    notices: tuple[str, ...] = ()  # anything that the user should be told about that table


def set_up(given: Overrides, definition: Definition | None = None, saved: Overrides | None = None) -> Setup:
    """What is given beats the preset, which beats a saved table's settings, then the world's own, then the defaults."""
    values = given.values
    definition = definition or load_definition(values.world)
    with errors_about(values.world if "world" in given else definition.name):
        suggested = Overrides(definition.settings, names_in("learner", "world"))
        preset = Overrides(PRESETS[values.preset] if values.preset else {})
        settings = Settings(world=definition.name, seed=int.from_bytes(os.urandom(4)) % 100_000)
        settings = settings.changed(suggested | (saved or Overrides()) | preset | given)
        return Setup(definition.build(settings.rules), settings)
