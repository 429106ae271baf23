"""Works out how an array is meant to be read: in which world, along which axes, and in which order of actions."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.solve import backup
from cliff_tui.arrays import Floats, Ints
from cliff_tui.files.cells import Numbers
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.evidence import Evidence, weigh
from cliff_tui.tables.layout import AXES, Layout, LayoutHints, axes_fitting
from cliff_tui.worlds.moves import DIRECTIONS, format_order
from cliff_tui.worlds.world import World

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
_VALUE_WEIGHTS, _POLICY_WEIGHTS = np.array([_WEIGHTS[kind] for kind in Evidence._fields]).T

# How common each convention is, roughly as counted in public implementations.
_ORDER_FREQUENCIES = {"UDLR": 11, "URDL": 8, "LDRU": 2, "UDRL": 2, "LRUD": 1, "ULRD": 1, "ULDR": 1, "RDLU": 1}
_RARE_ORDER, _USUAL_ORDER, _BOTTOM_UP, _NEGATED, _OTHER_SLIP = 0.2, 14, 0.15, 0.1, 0.2
_NAMED_ORDER = 1e6  # column headings are almost proof
_NONE_OF_THESE = 2
_MOST_ORDERS = 120  # a world with more has only its own order tried
_UNPROVEN = 0.95  # the most that is claimed for a reading which may be right only by chance
SURE = 0.98


class Candidate(NamedTuple):
    setup: Setup
    layout: Layout
    probability: float


def rank(numbers: Numbers, setups: Sequence[Setup], hints: LayoutHints) -> list[Candidate]:
    """The plausible readings, the likeliest first. The first of `setups` that fits is the one expected."""
    array, heading = numbers.values, numbers.heading
    options: list[tuple[Setup, Layout, str | None]] = []
    scores: list[float] = []
    for setup, layout, prior in _arrangements(array, setups, hints):
        settled = hints.order or labelled_order(numbers, setup.world)
        for order, score in _scores_by_order(setup, layout, array, settled, heading).items():
            options.append((setup, layout, order))
            scores.append(score + prior)
    if not options:
        return []
    # An array may be none of these, unless flags have named the order.
    is_open = hints.order is None and any(order for _, _, order in options)
    all_scores = np.array([*scores, math.log(_NONE_OF_THESE) if is_open else -np.inf])
    odds = np.exp(all_scores - all_scores.max())
    probabilities = odds[:-1] / odds.sum()
    ranked = []
    for index in np.argsort(-probabilities, kind="stable")[:5].tolist():
        setup, layout, order = options[index]
        layout, probability = Layout(layout.axes, order, layout.row_zero), float(probabilities[index])
        if is_open and not labelled_order(numbers, setup.world) and _is_unproven(setup.world, layout):
            probability *= _UNPROVEN
        ranked.append(Candidate(setup, layout, probability))
    best = ranked[0].probability
    return ranked[:1] if best >= SURE else [each for each in ranked if each.probability > 0.002 * best]


def has_too_many_orders(world: World) -> bool:
    return world.has_directions and math.factorial(world.n_actions) > _MOST_ORDERS


def labelled_order(numbers: Numbers, world: World) -> str | None:
    """A dictionary's keys settle the order. Column headings do so only where the values cannot test them."""
    heading = _order_named_in(numbers.heading) if has_too_many_orders(world) else ""
    return numbers.order or (heading if sorted(heading.split(",")) == sorted(str(world.order).split(",")) else None)


def _is_unproven(world: World, layout: Layout) -> bool:
    """With no values to go on, a slippery world's policy can pass for a perfect one in some unusual order."""
    is_usual = layout.row_zero == "top" and layout.order in (world.order, "UDLR", "URDL", world.definition.usual_order)
    return has_too_many_orders(world) or (layout.is_policy and not is_usual)


def _arrangements(array: Floats, setups: Sequence[Setup], hints: LayoutHints) -> Iterator[tuple[Setup, Layout, float]]:
    """Each world and arrangement that the array's shape allows, with its log-odds before any value is seen."""
    names_seen = set()
    for setup in setups:
        world = setup.world
        frequency = _OTHER_SLIP if world.name in names_seen else 1.0
        names_seen.add(world.name)
        seen = set()
        for axes in axes_fitting(world, array.shape):
            for row_zero in ("top", "bottom") if len(world.shape) > 1 else ("top",):
                layout = Layout(axes, row_zero=row_zero)
                if hints.axes not in (None, axes) or hints.row_zero not in (None, row_zero):
                    continue
                if layout.is_policy and not _is_policy(world, array):
                    continue
                # In a world one cell wide or high, different arrangements are the same reading.
                if min(world.shape) == 1:
                    period = world.n_actions if layout.is_policy else array.size
                    arrangement = layout.columns(world, np.arange(array.size, dtype=float) % period).tobytes()
                    if arrangement in seen:
                        continue
                    seen.add(arrangement)
                upside_down = _BOTTOM_UP if row_zero == "bottom" else 1
                yield setup, layout, math.log(frequency * AXES[axes].frequency * upside_down)


def _scores_by_order(
    setup: Setup, layout: Layout, array: Floats, given: str | None, heading: str
) -> dict[str | None, float]:
    world = setup.world
    columns = layout.columns(world, array)
    if not world.has_directions:
        return {None: _score_without_order(world, layout, columns)}
    if given and not world.has_moves_of(given):
        return {}
    orders, actions = _orders_to_try(world, given)
    weights = _POLICY_WEIGHTS if layout.is_policy else _VALUE_WEIGHTS
    by_sign = [
        weights @ np.array(weigh(world, values, actions, setup.settings.gamma, sign)) + math.log(frequency)
        for values, sign, frequency in _sign_conventions(world, columns, layout)
    ]
    usual = {world.definition.usual_order: _USUAL_ORDER, _order_named_in(heading): _NAMED_ORDER}
    frequencies = {world.order: _ORDER_FREQUENCIES["UDLR"]} | _ORDER_FREQUENCIES | usual
    priors = math.log(_USUAL_ORDER) if given else np.log([frequencies.get(order, _RARE_ORDER) for order in orders])
    return dict(zip(orders, (np.max(by_sign, axis=0) + priors).tolist(), strict=True))


@lru_cache(maxsize=32)
def _orders_to_try(world: World, given: str | None) -> tuple[list[str], Ints]:
    """The orders, and for each the world's action in each column."""
    is_settled = given or has_too_many_orders(world)
    actions = np.array([world.actions_in(given)] if is_settled else list(permutations(range(world.n_actions))))
    return [format_order([world.moves[action] for action in each]) for each in actions], actions


def _sign_conventions(world: World, columns: Floats, layout: Layout) -> list[tuple[Floats, int, float]]:
    """The values to weigh, the sign of the rewards behind them, and how common that is.

    Values of the wrong sign may have been learnt from negated rewards, or be a sound table of costs.
    """
    opposed = np.sign(np.nan_to_num(columns)).sum() * world.expected_reward[world.reachable].sum() < 0
    negated = [(columns, -1, _NEGATED), (-columns, 1, _NEGATED)] if opposed and not layout.is_policy else []
    return [(columns, 1, 1.0), *negated]


def _order_named_in(heading: str) -> str:
    names = "|".join(sorted(DIRECTIONS, key=len, reverse=True))
    found = re.findall(rf"(?<![a-z])({names})(?![a-z])", heading.strip().rpartition("\n")[2].lower())
    return format_order([DIRECTIONS[name] for name in found])


def _is_policy(world: World, array: Floats) -> bool:
    """Whole numbers that name actions. Cells with no action are often marked -1 or left empty."""
    return bool((np.isin(array, np.arange(-1, world.n_actions)) | np.isnan(array)).all())


def _score_without_order(world: World, layout: Layout, columns: Floats) -> float:
    """Only the world is in doubt: its allowed actions should have values, and the values should suit its rewards."""
    columns = np.nan_to_num(columns, neginf=0.0).clip(-1e100, 1e100)
    if layout.is_policy:
        return -3.0 * (columns * ~world.allowed)[world.reachable].sum()
    has_value = ~np.isin(columns, (0, -1))
    misplaced = (has_value & ~world.allowed).sum() * 3 + (~has_value & world.allowed)[world.reachable].sum()
    values = np.where(world.terminal, 0.0, columns.max(axis=1))
    used = world.allowed & world.reachable[:, None]
    fits = [np.isclose(backup(world, values, gamma), columns)[used].sum() for gamma in (0.24, *np.arange(0.5, 1, 0.05))]
    return float(max(fits) / 4 - misplaced)
