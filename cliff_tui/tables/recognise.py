"""Works out how an array is meant to be read: in which world, along which axes, and in which order of actions."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.footprint import Footprint, blank_states, footprint_of, footprint_of_doors
from cliff_tui.analysis.learnt import finite
from cliff_tui.analysis.state_values import fit_state_values
from cliff_tui.analysis.variants import with_rules
from cliff_tui.arrays import Floats, Ints
from cliff_tui.files.cells import Numbers
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.evidence import ENOUGH_STATES, Evidence, weigh
from cliff_tui.tables.layout import AXES, Layout, LayoutHints, axes_fitting, layout_of
from cliff_tui.tables.weights import weights_for
from cliff_tui.worlds.moves import DIRECTIONS, format_order
from cliff_tui.worlds.world import World

# How common each convention is, roughly as counted in public implementations.
_ORDER_FREQUENCIES = {"UDLR": 11, "URDL": 8, "LDRU": 2, "UDRL": 2, "LRUD": 1, "ULRD": 1, "ULDR": 1, "RDLU": 1}
_RARE_ORDER, _USUAL_ORDER, _NEGATED = 0.2, 20, 0.05
_NAMED_ORDER = 1e6  # column headings are almost proof
_BEYOND_DOUBT = 10.0  # log-odds
_MOST_ORDERS = 120  # a world with more has only its own order tried
GYMNASIUM_SLIP = 2 / 3  # every way but backwards alike, as `is_slippery` has it
_SLIPS = (0.0, 0.25, GYMNASIUM_SLIP)  # to find the layout by; the slip itself is measured afterwards


class Arrangement(NamedTuple):
    """One world and one way to lay the array on it, with the evidence for each order of the actions."""

    setup: Setup
    layout: Layout
    footprint: Footprint
    orders: Sequence[str | None]
    slips: list[float]  # by supposition: each slip, for each sign of the rewards
    priors: Floats  # by (supposition, order), as log-odds
    evidence: Floats  # by (supposition, order, kind of evidence)


class Candidate(NamedTuple):
    setup: Setup
    layout: Layout
    probability: float  # supposing that the table is from one of these worlds
    footprint: Footprint
    slip_odds: dict[float, float]  # the probability of each slip that was supposed
    evidence: dict[str, float]  # by kind, under the likeliest of those


def rank(numbers: Numbers, setups: Sequence[Setup], hints: LayoutHints) -> list[Candidate]:
    """The plausible readings, the likeliest first."""
    found = list(arrangements(numbers, setups, hints))
    if not found:
        return []
    weights = [weights_for(f"{each.layout.family}-layout", Evidence._fields) for each in found]
    scores = [each.priors + each.evidence @ its_weights for each, its_weights in zip(found, weights, strict=True)]
    highest = max(each.max() for each in scores)
    odds = [np.exp(each - highest) for each in scores]
    total, candidates = sum(each.sum() for each in odds), []
    for each, its_odds in zip(found, odds, strict=True):
        for index in np.flatnonzero(its_odds.max(axis=0) > 0.002).tolist():
            shares = its_odds[:, index] / its_odds[:, index].sum()
            slip_odds = {slip: float(shares[np.equal(each.slips, slip)].sum()) for slip in each.slips}
            layout, probability = replace(each.layout, order=each.orders[index]), its_odds[:, index].sum() / total
            evidence = dict(zip(Evidence._fields, each.evidence[shares.argmax(), index].tolist(), strict=True))
            candidates.append(Candidate(each.setup, layout, float(probability), each.footprint, slip_odds, evidence))
    return sorted(candidates, key=lambda candidate: -candidate.probability)[:5]


def arrangements(numbers: Numbers, setups: Sequence[Setup], hints: LayoutHints) -> Iterator[Arrangement]:
    for setup in setups:
        world = setup.world
        order = labelled_order(numbers, world) or hints.order
        if order and world.has_directions and not world.has_moves_of(order):
            continue
        laid_out = {layout: layout.columns(world, numbers.values) for layout in _layouts(world, numbers, hints)}
        footprints = {layout: _footprint(world, layout, columns) for layout, columns in laid_out.items()}
        # Where the blanks bear one layout out beyond doubt, those with the agent standing in traps need no weighing.
        is_settled = any(each.evidence > _BEYOND_DOUBT and not layout.is_policy for layout, each in footprints.items())
        for layout, footprint in footprints.items():
            if is_settled and footprint.trespasses.sum() > 3:
                continue
            if layout.holds == "state-values" or not world.has_directions:
                yield _without_orders(setup, layout, laid_out[layout], footprint)
            else:
                yield _with_orders(setup, layout, finite(laid_out[layout]), footprint, order, numbers.heading)


def is_usual_order(world: World, order: str | None) -> bool:
    return order in (world.order, world.definition.usual_order) or _ORDER_FREQUENCIES.get(order or "", 0) > 2


def has_too_many_orders(world: World) -> bool:
    return world.has_directions and math.factorial(world.n_actions) > _MOST_ORDERS


def labelled_order(numbers: Numbers, world: World) -> str | None:
    """A dictionary's keys settle the order. Column headings do so only where the values cannot test them."""
    heading = _order_named_in(numbers.heading) if has_too_many_orders(world) else ""
    return numbers.order or (heading if sorted(heading.split(",")) == sorted(str(world.order).split(",")) else None)


def _layouts(world: World, numbers: Numbers, hints: LayoutHints) -> Iterator[Layout]:
    for axes, row_zero in _ways_to_lay_out(world, numbers.values.shape, hints):
        is_named_policy = numbers.order and not AXES[axes].has_actions
        yield (
            Layout(axes, None, row_zero, "policy")
            if is_named_policy
            else layout_of(world, numbers.values, axes, row_zero)
        )


@lru_cache(maxsize=64)
def _ways_to_lay_out(world: World, shape: tuple[int, ...], hints: LayoutHints) -> list[tuple[str, str]]:
    """In a world one cell wide or high, different arrangements are the same reading, and only the first is given."""
    ways: dict[bytes, tuple[str, str]] = {}
    for axes in axes_fitting(world, shape):
        for row_zero in ("top", "bottom") if len(world.shape) > 1 else ("top",):
            if hints.axes in (None, axes) and hints.row_zero in (None, row_zero):
                places = Layout(axes, row_zero=row_zero).columns(world, np.arange(math.prod(shape), dtype=float))
                ways.setdefault(places.tobytes(), (axes, row_zero))
    return list(ways.values())


def _footprint(world: World, layout: Layout, columns: Floats) -> Footprint:
    if layout.holds == "state-values":
        values = np.nan_to_num(columns[:, 0])
        marks = np.unique(values[world.terminal & ~world.goal])  # traps may all hold their reward, say
        return footprint_of(world, np.isin(values, [0, *marks] if len(marks) == 1 else [0]))
    if not world.has_directions:
        return footprint_of_doors(world, columns)
    is_blank = blank_states(world, q := finite(columns))
    if not layout.is_policy:
        return footprint_of(world, is_blank, q)
    return footprint_of(world, is_blank if is_blank.any() else q.argmax(axis=1) == 0)  # argmax of a blank row is 0


def _with_orders(
    setup: Setup, layout: Layout, q: Floats, footprint: Footprint, given: str | None, heading: str
) -> Arrangement:
    world = setup.world
    orders, actions = _orders_to_try(world, given)
    usual = {world.definition.usual_order: _USUAL_ORDER, _order_named_in(heading): _NAMED_ORDER}
    frequencies = {world.order: _ORDER_FREQUENCIES["UDLR"]} | _ORDER_FREQUENCIES | usual
    order_priors = np.log([layout.frequency * frequencies.get(order, _RARE_ORDER) for order in orders])
    # A policy shows too little to tell a small slip from none.
    slips = dict.fromkeys((0.0, setup.settings.slip or GYMNASIUM_SLIP)) if layout.is_policy else _SLIPS
    signs = _sign_conventions(world, q, layout)
    suppositions = [(slip, *each) for slip in slips for each in signs]
    evidence = [
        weigh(with_rules(setup, slip=slip).world, values, actions, footprint, sign)
        for slip, values, sign, _ in suppositions
    ]
    priors = np.array([order_priors + math.log(frequency) for *_, frequency in suppositions])
    slip_of_each = [slip for slip, *_ in suppositions]
    return Arrangement(setup, layout, footprint, orders, slip_of_each, priors, np.array(evidence).transpose(0, 2, 1))


def _without_orders(setup: Setup, layout: Layout, columns: Floats, footprint: Footprint) -> Arrangement:
    """State values and rooms have no order to find, and need no weights: their evidence is in log-odds already."""
    if layout.holds == "state-values":
        misfit = fit_state_values(setup, columns[:, 0]).misfit
        score = -min(setup.world.reachable.sum(), ENOUGH_STATES) * math.log(misfit + 1e-6)
    else:
        score = footprint.evidence - _BEYOND_DOUBT * footprint.trespasses.sum()
    log_odds, no_evidence = np.array([[math.log(layout.frequency) + score]]), np.zeros((1, 1, len(Evidence._fields)))
    return Arrangement(setup, layout, footprint, [None], [0.0], log_odds, no_evidence)


@lru_cache(maxsize=32)
def _orders_to_try(world: World, given: str | None) -> tuple[list[str], Ints]:
    """The orders, and for each the world's action in each column."""
    is_settled = given or has_too_many_orders(world)
    actions = np.array([world.actions_in(given)] if is_settled else list(permutations(range(world.n_actions))))
    return [format_order([world.moves[action] for action in each]) for each in actions], actions


def _sign_conventions(world: World, q: Floats, layout: Layout) -> list[tuple[Floats, int, float]]:
    """The values to weigh, the sign of the rewards behind them, and how common that is.

    Values of the wrong sign may have been learnt from negated rewards, or be a sound table of costs.
    """
    opposed = np.sign(q).sum() * world.expected_reward[world.reachable].sum() < 0
    negated = [(q, -1, _NEGATED), (-q, 1, _NEGATED)] if opposed and not layout.is_policy else []
    return [(q, 1, 1.0), *negated]


def _order_named_in(heading: str) -> str:
    names = "|".join(sorted(DIRECTIONS, key=len, reverse=True))
    found = re.findall(rf"(?<![a-z])({names})(?![a-z])", heading.strip().rpartition("\n")[2].lower())
    return format_order([DIRECTIONS[name] for name in found])
