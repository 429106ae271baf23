"""A saved table as the place to go on learning from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.analysis.verdict import is_untrained
from cliff_tui.errors import CliffError
from cliff_tui.learning.loop import LARGEST_VALUE
from cliff_tui.learning.settings import names_in
from cliff_tui.learning.setup import Setup
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.recognise import SURE, Hints
from cliff_tui.tables.table import Reading, Table
from cliff_tui.words import listed
from cliff_tui.worlds.world import Floats


class Resumed(NamedTuple):
    setup: Setup
    table: Floats
    notices: tuple[str, ...]  # anything that the user should be told


def resume_from_flags(flags: Mapping[str, Any]) -> Resumed:
    name = flags["from"]
    # Here --order is also the order to write, so it decides the reading only where nothing else does.
    table = Opener(flags, Hints()).open(name)
    return _resume(table if table.sure or "order" not in flags else Opener(flags).open(name))


def resume_beside(name: str, current: Setup) -> Resumed:
    """A table that has no description of its own goes on with the settings in force."""
    settings = current.settings.as_dict()
    flags = {key: settings[key] for key in ("seed", *names_in("layout", "screen"))} | {"from": name}
    table = Opener(flags, Hints(), also=current.world.plan).open(name)
    resumed = _resume(table)
    if "algo" in table.known or resumed.setup.world.plan != current.world.plan:
        return resumed
    return resumed._replace(setup=current.changed({"from": name, "slip": resumed.setup.settings.slip}))


def _resume(table: Table) -> Resumed:
    reading = table.readings[0]
    q = learnable(table.name, reading)
    # Doubt only matters if it is about which entry is which.
    agreeing = sum(each.chance for each in table.readings if np.array_equal(each.q, reading.q))
    if agreeing < SURE and not is_untrained(reading.setup.world, q):
        options = listed([each.brief for each in table.readings], "or")
        raise CliffError(
            f"{table.name}: not sure how to read it ({options}). Give --order, or choose in Watch and save it"
        )
    read_as = () if table.is_described else (f"read {table.name} as {reading}",)
    return Resumed(reading.setup, q, (*table.notices, *read_as))


def learnable(name: str, reading: Reading) -> Floats:
    if reading.layout.is_policy:
        raise CliffError(f"{name} is a policy, which has no values to go on learning from")
    world = reading.setup.world
    q = world.clean_table(reading.q)
    if not (abs(q[world.allowed]) < LARGEST_VALUE).all():
        raise CliffError(f"{name} holds infinite or overflowing values, so nothing can be learnt from it")
    return q
