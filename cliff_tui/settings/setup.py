"""Layers the settings, and builds the world that they describe."""

import os
from typing import NamedTuple

from cliff_tui.algorithms.catalogue import ALGORITHMS, CONTROL, PREDICTION
from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.settings.settings import DEFAULTS, PRESETS, Overrides, Settings, names_in
from cliff_tui.settings.value_types import AVERAGING
from cliff_tui.words import listed
from cliff_tui.worlds.catalogue import WorldHints, load_definition
from cliff_tui.worlds.legend import NO_LEGEND, parse_legend
from cliff_tui.worlds.policies import following
from cliff_tui.worlds.world import Definition, World


class Setup(NamedTuple):
    world: World
    settings: Settings

    def changed(self, overrides: Overrides) -> "Setup":
        """The world stays the same object unless its rules change, so what is cached about it still serves."""
        settings = _checked(self.settings.changed(overrides))
        if settings.rules == self.settings.rules:
            return Setup(self.world, settings)
        return _built(self.world.definition, settings)

    @property
    def learnt_world(self) -> World:
        """The world as the learner has it: with any policy folded in."""
        return following(self.world, self.settings.policy) if self.settings.policy else self.world

    @property
    def for_control(self) -> "Setup":
        """The same, but for a learner that looks for the best policy."""
        return self.changed(Overrides(policy=None, algo=DEFAULTS.algo)) if self.settings.policy else self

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
        predicting = Overrides(algo=PREDICTION[0]) if values.policy else Overrides()
        settings = settings.changed(suggested | (saved or Overrides()) | preset | predicting | given)
        setup = _built(definition, settings)
    return Setup(setup.world, _checked(setup.settings))


def algos_for(settings: Settings) -> list[str]:
    """Those that go with its policy, or with its having none, and with its α."""
    names = PREDICTION if settings.policy else CONTROL
    return [name for name in names if settings.alpha != AVERAGING or ALGORITHMS[name].can_average]


def _checked(settings: Settings) -> Settings:
    """Refuses those that do not go together."""
    if settings.policy and settings.algo not in PREDICTION:
        raise CliffError(f"{settings.algo} looks for the best policy. With --policy, use {listed(PREDICTION, 'or')}")
    if settings.algorithm.control_form and not settings.policy:
        raise CliffError(f"{settings.algo} finds the values of a policy that you give it, as with --policy random")
    if settings.alpha == AVERAGING and not settings.algorithm.can_average:
        raise CliffError(f"{settings.algo} needs an α that is a number, and not {AVERAGING}")
    return settings


def _built(definition: Definition, settings: Settings) -> Setup:
    if unused := [name for name in definition.UNUSED_RULES if name.endswith("_reward") and settings[name] is not None]:
        raise CliffError(f"--{unused[0].replace('_', '-')} is for a grid; this world's rewards are in its matrix")
    world = definition.build(settings.rules)
    # A grid's goal is on its map by now. Kept as a setting too, it would stop the editor from moving it.
    return Setup(world, settings.changed(Overrides(goal=None)) if "goal" in definition.UNUSED_RULES else settings)
