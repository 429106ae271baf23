"""Settles which world an array is from and how it is read there, or that it is from no world that we know."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.faults import find_cause
from cliff_tui.analysis.performance import does_well
from cliff_tui.analysis.randomness import is_like_random_numbers
from cliff_tui.files.cells import Numbers
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.belonging import UNPROVEN, chance_of_belonging
from cliff_tui.tables.interpreting import check_numbers, interpret
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.recognise import Candidate, has_too_many_orders, labelled_order, rank
from cliff_tui.tables.table import SURE, Reading
from cliff_tui.tables.tie_break import break_ties
from cliff_tui.tables.unknown import misfit, other_map

_FOREIGN = 0.1  # a table that is less likely than this to be from the world that suits it best is from another
_FOREIGN_IF_IT_FAILS = 0.5  # the same, if its route fails there, since a verdict would then blame it
_MOST_RIVALS = 4


class Known(NamedTuple):
    """What flags or a description have settled, apart from the layout."""

    has_world: bool
    has_slip: bool
    described: Overrides


class Identified(NamedTuple):
    readings: tuple[Reading, ...]  # the likeliest first
    other_map_probability: float
    notices: list[str]


def identify(numbers: Numbers, setups: Sequence[Setup], hints: LayoutHints, known: Known) -> Identified:
    if not hints.order or numbers.order or known.described.checked:
        return _identify(numbers, setups, hints, known)
    # The table is first read without the order given, or a wrong order would bring in a wrong world to suit it.
    unhinted = _identify(numbers, setups, hints._replace(order=None), known)
    own = unhinted.readings[0]
    if own.layout_probability < SURE or own.layout.order in (None, hints.order):
        return _identify(numbers, setups, hints, known)
    hints = LayoutHints(hints.order, own.layout.axes, own.layout.row_zero)
    readings, _, notices = _identify(numbers, [own.setup], hints, Known(True, True, known.described))
    return unhinted._replace(
        readings=readings, notices=[*notices, f"its values suit the order {own.layout.order} far better"]
    )


def _identify(numbers: Numbers, setups: Sequence[Setup], hints: LayoutHints, known: Known) -> Identified:
    array, candidates = numbers.values, rank(numbers, setups, hints)
    if not candidates:
        raise misfit(array, setups, hints, known.has_world)
    candidates = break_ties(candidates, array)
    best, world = candidates[0], candidates[0].setup.world
    first, *rivals = interpret(best, array, known.described, known.has_slip)
    is_order_open = best.layout.order is not None and not hints.order and not labelled_order(numbers, world)
    belongs = 1.0 if known.has_world and not is_order_open else chance_of_belonging(best, first.specimen)
    may_do_well = best.layout.is_policy or does_well(first.specimen.route, first.setup.settings.max_steps)
    is_foreign = belongs < (_FOREIGN if may_do_well else _FOREIGN_IF_IT_FAILS)
    if is_foreign and not known.has_world and not _suits_no_map(best, first):
        raise other_map(first, array)
    check_numbers(first, array)
    first = _with_tied_moves(first, numbers)
    if first.probability < SURE:
        rivals += [interpret(other, array, known.described, known.has_slip)[0] for other in candidates[1:]]

    layout_share = UNPROVEN if is_order_open and _may_suit_by_chance(best, first, belongs) else 1.0
    map_share = 1.0 if known.has_world else max(belongs, _FOREIGN)
    first, *rivals = (_doubted(each, layout_share, map_share) for each in (first, *rivals))
    rivals = [each for each in rivals if first.probability < SURE and each.probability > 0.002 * first.probability]
    rivals.sort(key=lambda each: -each.probability)
    return Identified((first, *rivals[:_MOST_RIVALS]), 1 - map_share, _assumptions(first, is_order_open))


def _with_tied_moves(reading: Reading, numbers: Numbers) -> Reading:
    world, layout, drawn = reading.setup.world, reading.layout, numbers.drawn_moves
    if layout.holds != "policy" or len(drawn) != world.n_states:
        return reading
    cells = replace(layout, holds="state-values").columns(world, np.arange(world.n_states, dtype=float))[:, 0]
    tied, actions = np.zeros_like(world.allowed), world.actions_in(layout.order)
    for state, cell in enumerate(cells.astype(int).tolist()):
        tied[state, actions[list(drawn[cell])]] = len(drawn[cell]) > 1
    return replace(reading, tied_moves=tied)


def _suits_no_map(candidate: Candidate, reading: Reading) -> bool:
    """A table that is all but blank, or that proves a bug, says nothing of which map it is from."""
    inference = reading.specimen.inference
    if inference is None:
        return reading.layout.is_policy and len(set(reading.policy.tolist())) == 1
    if candidate.footprint.trespasses.any():
        return False
    cause = find_cause(inference)
    return not inference.has_enough or cause is not None


def _may_suit_by_chance(candidate: Candidate, reading: Reading, belongs: float) -> bool:
    """Of two dozen orders one always suits best, even for a table that suits none."""
    inference = reading.specimen.inference
    suits_none = belongs < _FOREIGN or (inference is not None and is_like_random_numbers(inference))
    return suits_none or has_too_many_orders(candidate.setup.world)


def _doubted(reading: Reading, layout_share: float, map_share: float) -> Reading:
    probability, layout_probability = reading.probability * layout_share, reading.layout_probability * layout_share
    return replace(reading, probability=probability * map_share, layout_probability=layout_probability)


def _assumptions(reading: Reading, is_order_open: bool) -> list[str]:
    world, notices = reading.setup.world, []
    if is_order_open and has_too_many_orders(world):
        notices.append("its moves are taken to be in the world's own order; if they are not, give --order")
    if reading.layout.holds == "policy" and not reading.specimen.has_choice[world.origin]:
        notices.append("it gives no move for the start, so the best one is taken")
    return notices
