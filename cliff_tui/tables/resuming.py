"""A saved table as the place to go on learning from."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.learning.loop import LARGEST_VALUE
from cliff_tui.learning.setup import Setup
from cliff_tui.tables.opening import Opener, Reading
from cliff_tui.tables.recognise import Hints
from cliff_tui.worlds.plans import Plan
from cliff_tui.worlds.world import Floats


def open_to_learn(
    name: str, flags: Mapping[str, Any], plan: Plan | None = None
) -> tuple[Setup, Floats, tuple[str, ...]]:
    """The setup, the table, and anything that the user should be told."""
    # Here --order is also the order to write, so it decides the reading only where nothing else does.
    table = Opener(flags, Hints(), plan).open(name)
    if not table.sure and "order" in flags:
        table = Opener(flags, plan=plan).open(name)
    reading = table.readings[0]
    if not table.sure and not _is_level(reading):
        others = [each for each in table.readings if each.layout != reading.layout]
        if others or "slip" not in flags:
            raise CliffError(
                f"{name}: not sure whether this is {reading} or {(others or table.readings[1:] or ['nothing of ours'])[0]}"
                ". Say which with --order and --slip, or choose in Watch and save it from there"
            )
    read_as = () if "alpha" in table.known - set(flags) else (f"read {name} as {reading}",)
    return reading.setup, learnable(name, reading), (*table.notices, *read_as)


def learnable(name: str, reading: Reading) -> Floats:
    if reading.layout.is_policy:
        raise CliffError(f"{name} is a policy, which has no values to go on learning from")
    world = reading.setup.world
    q = world.clean_table(reading.q)
    if not (abs(q[world.allowed]) < LARGEST_VALUE).all():
        raise CliffError(f"{name} holds infinite or overflowing values, so nothing can be learnt from it")
    return q


def _is_level(reading: Reading) -> bool:
    """An untrained table is the same however it is read."""
    return bool(np.ptp(reading.q[reading.setup.world.allowed]) == 0)
