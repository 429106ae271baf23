"""A world under other rules. Each is built once, so that what is cached about it serves a whole folder of tables."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.world import Rules, World


def with_rules(setup: Setup, **rules: Any) -> Setup:
    """Rules that this kind of world does not have, such as a slip among rooms, are left out."""
    world, before = setup
    after = replace(before, **{name: rules[name] for name in rules if name not in world.definition.UNUSED_RULES})
    return Setup(world if after.rules == before.rules else _built(world, after.rules), after)


@lru_cache(maxsize=128)
def _built(world: World, rules: Rules) -> World:
    return world.definition.build(rules)
