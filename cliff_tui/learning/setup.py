"""Layers the settings, and builds the world that they describe."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cliff_tui.errors import CliffError, about
from cliff_tui.learning.settings import PRESETS, Settings, is_read_by, names_in, parse_settings
from cliff_tui.words import number
from cliff_tui.worlds.catalogue import load_plan
from cliff_tui.worlds.grid import grid_world
from cliff_tui.worlds.plans import Grid, Plan
from cliff_tui.worlds.rooms import rooms_world
from cliff_tui.worlds.world import World


class Setup(NamedTuple):
    world: World
    settings: Settings

    def changed(self, values: Mapping[str, Any], plan: Plan | None = None) -> "Setup":
        """With other settings or another plan. The world stays the same object if nothing that shapes it differs."""
        settings = self.settings.changed(values)
        if plan is None and _rules(settings) == _rules(self.settings):
            return Setup(self.world, settings)
        return Setup(build_world(plan or self.world.plan, settings), settings)

    def rules(self) -> list[str]:
        """The world and its rules in force, a phrase each."""
        world, settings = self
        phrases = [world.title]
        if world.can_fall:
            phrases.append("a fall restarts" if settings.fall == "restart" else "a fall ends it")
        if settings.slip:
            phrases.append(f"slip {number(settings.slip)}")
        if settings.start != "fixed":
            phrases.append(settings.shown("start"))
        return phrases

    def learner(self) -> list[str]:
        """The algorithm, its main parameters and any unusual ones, a phrase each."""
        settings, usual = self.settings, Settings()
        always = ("algo", "alpha", "gamma", "epsilon", "seed", settings.algorithm.parameter)
        return [
            settings.shown(name)
            for name in (*names_in("learner"), "max_steps")
            if name in always
            or (settings[name] != usual[name] and name != "episodes" and is_read_by(name, settings.algorithm))
        ]

    def phrases(self) -> list[str]:
        return self.rules() + self.learner()


def shared_phrases(setups: Sequence[Setup]) -> list[str]:
    first, *others = (setup.phrases() for setup in setups)
    return [phrase for phrase in first if all(phrase in other for other in others)]


def set_up(flags: Mapping[str, Any], plan: Plan | None = None, saved: Mapping[str, Any] | None = None) -> Setup:
    """A flag beats the preset, which beats a saved table's settings, then the world's own, then the defaults."""
    plan = plan or load_plan(flags.get("world", Settings.world))
    with about(flags.get("world", plan.name)):
        suggested = parse_settings(plan.settings, names_in("learner", "world"))
        settings = Settings(world=plan.name, seed=int.from_bytes(os.urandom(4)) % 100_000)
        for layer in (suggested, saved or {}, PRESETS.get(flags.get("preset", ""), {}), flags):
            settings = settings.changed(layer)
        return Setup(build_world(plan, settings), settings)


def build_world(plan: Plan, settings: Settings) -> World:
    start = settings.start.strip().lower()
    if isinstance(plan, Grid):
        if settings.goal is not None:
            raise CliffError("goal names a room of a reward matrix; a grid's goal is the G on its map")
        return grid_world(plan, settings.fall, settings.slip, start)
    if settings.slip:
        raise CliffError("slip needs a grid; a door has no sideways")
    return rooms_world(plan, settings.goal, start)


def _rules(settings: Settings) -> tuple[object, ...]:
    return settings.fall, settings.slip, settings.start, settings.goal
