"""Works out how an array is meant to be read: in which world, along which axes, and in which order of actions."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.solve import backup
from cliff_tui.learning.setup import Setup
from cliff_tui.tables.evidence import ORDERS, Evidence, weigh
from cliff_tui.tables.layout import AXES, Layout, axes_fitting
from cliff_tui.worlds.plans import Grid
from cliff_tui.worlds.world import DIRECTIONS, Floats, World

# Log-odds for a unit of each kind of evidence, fitted to tables from sound and faulty learners (docs/tables.md).
_WEIGHTS = {
    # In a table of values, and in a bare policy.
    "blanks": (4.8, 0),
    "falls": (1.05, 1.3),
    "endings": (2, 0),
    "slopes": (0.8, 0.2),
    "fit": (0.03, 0),
    "exact": (0.03, 0.2),
    "walk": (2, 5),
    "arrivals": (5.5, 7.5),
}
VALUE_WEIGHTS, POLICY_WEIGHTS = np.array([_WEIGHTS[kind] for kind in Evidence._fields]).T

# How common each convention is, roughly as counted in public implementations.
_ORDER_SHARES = {"UDLR": 11, "URDL": 8, "LDRU": 2, "UDRL": 2, "LRUD": 1, "ULRD": 1, "ULDR": 1, "RDLU": 1}
_RARE_ORDER, _USUAL_ORDER, _BOTTOM_UP, _NEGATED, _OTHER_SLIP = 0.2, 14, 0.15, 0.1, 0.2
_NAMED_ORDER = 1e6  # column headings are all but proof
_NONE_OF_THESE, _ODD_POLICY = 2, 0.95
SURE = 0.98


class Hints(NamedTuple):
    """What flags have settled."""

    order: str | None = None
    axes: str | None = None
    row_zero: str | None = None


class Candidate(NamedTuple):
    setup: Setup
    layout: Layout
    chance: float


def rank(array: Floats, setups: Sequence[Setup], hints: Hints, heading: str = "") -> list[Candidate]:
    """The plausible readings, the likeliest first. The first of `setups` that fits is the one expected."""
    options: list[tuple[Setup, Layout]] = []
    scores = []
    for setup, layout, prior in ways(array, setups, hints):
        options.append((setup, layout))
        if not isinstance(setup.world.plan, Grid):
            scores.append(np.pad([prior + _room_score(setup.world, layout, array)], (0, 23), constant_values=-np.inf))
            continue
        weights = POLICY_WEIGHTS if layout.is_policy else VALUE_WEIGHTS
        columns = layout.columns(setup.world, array)
        by_sign = [
            weights @ np.array(weigh(setup.world, values, setup.settings.gamma, sign)) + math.log(share)
            for values, sign, share in senses(setup.world, columns, layout)
        ]
        scores.append(np.max(by_sign, axis=0) + prior + order_priors(setup.world.plan, hints.order, heading))
    if not options:
        return []
    # An array may be none of these. Once flags have named the order, that is no longer ours to doubt.
    is_open = hints.order is None and any(setup.world.is_grid for setup, _ in options)
    all_scores = np.append(scores, math.log(_NONE_OF_THESE) if is_open else -np.inf)
    odds = np.exp(all_scores - all_scores.max())
    chances = odds[:-1] / odds.sum()
    ranked = []
    for place in np.argsort(-chances, kind="stable")[:5].tolist():
        setup, layout = options[place // len(ORDERS)]
        order = ORDERS[place % len(ORDERS)] if setup.world.is_grid else None
        # With no values to go on, a slippery world's policy can pass for a perfect one in some odd order.
        is_odd = is_open and layout.is_policy and (layout.row_zero, order) not in _plain_readings(setup.world)
        chance = float(chances[place]) * (_ODD_POLICY if is_odd else 1)
        ranked.append(Candidate(setup, Layout(layout.axes, order, layout.row_zero), chance))
    return (
        ranked[:1] if ranked[0].chance >= SURE else [each for each in ranked if each.chance > 0.002 * ranked[0].chance]
    )


def _plain_readings(world: World) -> list[tuple[str, str | None]]:
    usual = world.plan.usual_order if isinstance(world.plan, Grid) else None
    return [("top", order) for order in ("UDLR", "URDL", usual)]


def ways(array: Floats, setups: Sequence[Setup], hints: Hints) -> Iterator[tuple[Setup, Layout, float]]:
    """Each world and arrangement that the array's shape allows, with its log-odds before any value is seen."""
    plans_seen = []
    for setup in setups:
        world = setup.world
        share = _OTHER_SLIP if world.plan.name in plans_seen else 1.0
        plans_seen.append(world.plan.name)
        seen = set()
        for axes in axes_fitting(world, array.shape):
            for row_zero in ("top", "bottom") if world.is_grid else ("top",):
                layout = Layout(axes, row_zero=row_zero)
                if hints.axes not in (None, axes) or hints.row_zero not in (None, row_zero):
                    continue
                if layout.is_policy and not _is_policy(world, array):
                    continue
                # In a world one cell wide or high, different arrangements are the same reading.
                if min(world.plan.shape) == 1:
                    numbered = np.arange(array.size, dtype=float) % (world.width if layout.is_policy else array.size)
                    arrangement = layout.columns(world, numbered).tobytes()
                    if arrangement in seen:
                        continue
                    seen.add(arrangement)
                yield setup, layout, math.log(share * AXES[axes].share * (_BOTTOM_UP if row_zero == "bottom" else 1))


def senses(world: World, columns: Floats, layout: Layout) -> list[tuple[Floats, int, float]]:
    """The values to weigh, the sign of the rewards behind them, and how common that is.

    Values of the wrong sign may have been learnt from negated rewards, or be a sound table of costs.
    """
    opposed = np.sign(np.nan_to_num(columns)).sum() * world.expected_reward[world.reachable].sum() < 0
    negated = [(columns, -1, _NEGATED), (-columns, 1, _NEGATED)] if opposed and not layout.is_policy else []
    return [(columns, 1, 1.0), *negated]


def order_priors(grid: Grid, given: str | None, heading: str) -> Floats:
    if given:
        return np.where(np.array(ORDERS) == given, 0.0, -np.inf)
    shares = _ORDER_SHARES | {grid.usual_order: _USUAL_ORDER, _order_named_in(heading): _NAMED_ORDER}
    return np.log([shares.get(order, _RARE_ORDER) for order in ORDERS])


def _order_named_in(heading: str) -> str:
    words = re.findall(rf"(?<![a-z])({'|'.join(DIRECTIONS)})(?![a-z])", heading.strip().rpartition("\n")[2].lower())
    return "".join(word[0] for word in words).upper()


def _is_policy(world: World, array: Floats) -> bool:
    """Whole numbers that name actions. Cells with no action are often marked -1 or left empty."""
    return bool((np.isin(array, np.arange(-1, world.width)) | np.isnan(array)).all())


def _room_score(world: World, layout: Layout, array: Floats) -> float:
    """Rooms have no order to find, only a house: its doors have values, and the values suit its rewards."""
    columns = np.nan_to_num(layout.columns(world, array), neginf=0.0).clip(-1e100, 1e100)
    if layout.is_policy:
        return -3.0 * (columns * ~world.allowed)[world.reachable].sum()
    has_value = ~np.isin(columns, (0, -1))
    doors = (has_value & ~world.allowed).sum() * 3 + (~has_value & world.allowed)[world.reachable].sum()
    values = np.where(world.terminal, 0.0, columns.max(axis=1))
    used = world.allowed & world.reachable[:, None]
    fits = [np.isclose(backup(world, values, gamma), columns)[used].sum() for gamma in (0.24, *np.arange(0.5, 1, 0.05))]
    return float(max(fits) / 4 - doors)
