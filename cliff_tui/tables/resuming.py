"""A saved table as the place to go on learning from."""

import numpy as np

from cliff_tui.analysis.verdict import is_untrained
from cliff_tui.arrays import Floats
from cliff_tui.engine.loop import LARGEST_VALUE
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides, names_in
from cliff_tui.settings.setup import Setup, Start
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.opening import Opener, TableSource
from cliff_tui.tables.table import SURE, Reading, Table
from cliff_tui.words import listed
from cliff_tui.worlds.world import Definition


def resume(source: TableSource, given: Overrides, definition: Definition | None) -> Start:
    # Here the order is also the one to write, so it decides the reading only where nothing else does.
    table = Opener(given, LayoutHints(), definition).open(source)
    if table.readings[0].layout_probability < SURE and "order" in given:
        table = Opener(given, definition=definition).open(source)
    return _resume(table)


def resume_in_app(name: str, current: Setup) -> Start:
    """A table that has no description of its own goes on with the settings in force."""
    source = Overrides(from_=name)
    given = current.settings.only("seed", *names_in("layout", "screen")) | source
    table = Opener(given, LayoutHints(), preferred=current.world.definition).open(name)
    resumed = _resume(table)
    if "algo" in table.readings[0].specimen.described or resumed.setup.world.definition != current.world.definition:
        return resumed
    return resumed._replace(setup=current.changed(source | resumed.setup.settings.only("slip")))


def _resume(table: Table) -> Start:
    reading = table.readings[0]
    q = learnable(table.name, reading)
    # Doubt only matters if it is about which entry is which.
    alike = {str(each.layout): each.layout_probability for each in table.readings if np.array_equal(each.q, reading.q)}
    agreeing = sum(alike.values())
    if agreeing < SURE and not is_untrained(reading.setup.world, q):
        options = listed([each.short_name for each in table.readings], "or")
        raise CliffError(
            f"{table.name}: not sure how to read it ({options}). Give --order, or choose in Watch and save it"
        )
    read_as = () if table.is_described else (f"read {table.name} as {reading}",)
    return Start(reading.setup, q, (*table.notices, *read_as))


def learnable(name: str, reading: Reading) -> Floats:
    if reading.layout.holds != "q-values":
        what = "is a policy" if reading.layout.is_policy else "holds state values"
        raise CliffError(f"{name} {what}, and has no Q-values to go on learning from")
    world = reading.setup.world
    q = world.clean_table(reading.q)
    if np.isneginf(q[world.allowed]).any():
        raise CliffError(f"{name} lacks some moves, or masks them with -inf; give every move a value to learn from")
    if not (abs(q[world.allowed]) < LARGEST_VALUE).all():
        raise CliffError(f"{name} holds infinite or overflowing values, so nothing can be learnt from it")
    return q
