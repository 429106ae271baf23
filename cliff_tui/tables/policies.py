"""The policy that `--policy` names: a table's greedy one, a table of chances, or a map of arrows."""

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.opening import Opener, TableSource
from cliff_tui.tables.table import SURE, Reading
from cliff_tui.worlds.policies import NamedPolicy


def read_policy(source: TableSource, setup: Setup) -> NamedPolicy:
    world, settings = setup
    given = settings.only("gamma", "slip", "fall").without(*world.definition.UNUSED_RULES)
    table = Opener(given | Overrides(world=world.name), LayoutHints(settings.order), world.definition).open(source)
    reading = table.readings[0]
    alike = {str(each.layout): each.layout_probability for each in table.readings if np.array_equal(each.q, reading.q)}
    if sum(alike.values()) < SURE and any(not np.array_equal(each.q, reading.q) for each in table.readings):
        options = "; ".join(each.short_name for each in table.readings)
        raise CliffError(f"{table.name}: not sure how to read it ({options}). Give --order")
    if not reading.layout.is_policy:
        if not table.is_described:
            _check_not_mistyped_chances(table.name, reading)
        return NamedPolicy(table.label, as_mask(world, reading.policy).astype(float), is_greedy=True)
    weights = np.nan_to_num(reading.q).clip(0) * world.allowed
    weights = weights if reading.tied_moves is None else np.maximum(weights, reading.tied_moves)
    return NamedPolicy(table.label, weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300))


def _check_not_mistyped_chances(name: str, reading: Reading) -> None:
    world = reading.setup.world
    rows = np.where(world.allowed, reading.q, 0.0)[world.reachable]
    sums = rows.sum(axis=1)
    if reading.layout.holds == "q-values" and rows.min() >= 0 and np.mean(abs(sums - 1) < 0.25) > 0.75:
        worst = int(abs(sums - 1).argmax())
        where = world.label(int(np.flatnonzero(world.reachable)[worst]))
        raise CliffError(
            f"{name} looks like a table of chances, but those at {where} add up to {sums[worst]:.4g}, not 1"
        )
