"""Whether a table is from the world that it suits best, or from another map of the same size."""

import math
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.arrays import Bools, Floats
from cliff_tui.tables.evidence import Evidence
from cliff_tui.tables.recognise import Candidate, is_usual_order
from cliff_tui.tables.weights import weights_for

UNPROVEN = 0.95  # the most that is claimed for a reading which may be right only by chance
_ODDS_FOR_BUILT_IN = 0.7  # in log-odds: two tables of a built-in world's shape in three are from it
_NEAR_ITS_BACKUPS = 0.05  # a misfit of state values


class MapEvidence(NamedTuple):
    """What bears on the map, beside the evidence for the layout."""

    constant: float
    everywhere: float  # every cell was written to, so there are no blanks to go by
    falls_if_everywhere: float
    unvisited: float  # ground that was never written to
    unusual_layout: float  # another map often passes for this one turned or flipped
    long_walk: float  # a long route seldom arrives by chance
    outliers: float = 0.0  # entries that only something missing from this map explains
    settled: float = 0.0  # the share of its learnt states that obey this world's Bellman equation exactly
    closeness: float = 0.0  # of all its entries to that equation


MAP_KINDS = (*MapEvidence._fields, *Evidence._fields)


def chance_of_belonging(candidate: Candidate, specimen: Specimen) -> float:
    footprint, fit, world = candidate.footprint, specimen.values_fit, candidate.setup.world
    if is_disproved(candidate, specimen):
        return 0.0
    # With rewards of its own choosing, a fit can take ground for a trap that pays what the ground is worth.
    is_exact = fit and fit.is_exact and not (footprint.is_everywhere and fit.is_measured.any())
    if is_exact and len(np.unique(specimen.values if specimen.values is not None else [])) > 3:
        return 1.0
    if fit:
        return UNPROVEN * _logistic(footprint.evidence - (0 if fit.misfit < _NEAR_ITS_BACKUPS else 5))
    if specimen.exact_fit and (specimen.has_choice | ~world.reachable).all():
        return 1.0
    if not world.has_directions:
        return 0.0 if footprint.is_everywhere else _logistic(footprint.evidence)
    log_odds = float(map_evidence(candidate, specimen) @ weights_for(f"{candidate.layout.family}-map", MAP_KINDS))
    # However well it suits the cells that it has been to, another map may differ in the rest.
    odds_for_built_in = _ODDS_FOR_BUILT_IN + math.log(candidate.layout.frequency)
    has_blanks = not footprint.is_everywhere and (world.terminal & ~world.goal).any()
    return _logistic(min(log_odds, max(footprint.evidence, 0) + odds_for_built_in) if has_blanks else log_odds)


def is_disproved(candidate: Candidate, specimen: Specimen) -> bool:
    """A policy may name any move in a trap, but values there were learnt by an agent that stood in it."""
    footprint = candidate.footprint
    if candidate.layout.is_policy:
        has_gaps = candidate.layout.holds == "policy" and (footprint.blank_ground & ~specimen.has_choice).any()
        return bool(has_gaps and footprint.trespasses.any())
    return bool(footprint.trespasses.any() or skipped_states(specimen).any())


def skipped_states(specimen: Specimen) -> Bools:
    """Ground that an otherwise exact table has no values for, so that it was something else in the table's own map."""
    inference = specimen.inference
    if inference is None or inference.exact is None:
        return np.zeros(specimen.setup.world.n_states, dtype=bool)
    table, exact = inference.table, inference.exact
    targets = inference.equation.targets(exact.slip, exact.gamma, exact.epsilon, exact.amounts)
    is_off = table.entries & (abs(targets - table.q) > 0.01 * abs(table.values).max())
    return is_off.any(axis=1) & ~table.learnt_states


def map_evidence(candidate: Candidate, specimen: Specimen) -> Floats:
    footprint, layout, world = candidate.footprint, candidate.layout, candidate.setup.world
    is_unusual_order = not is_usual_order(world, layout.order)
    evidence = MapEvidence(
        constant=1.0,
        everywhere=float(footprint.is_everywhere),
        falls_if_everywhere=footprint.is_everywhere * candidate.evidence["falls"],
        unvisited=math.log1p(footprint.blank_ground.sum()),
        unusual_layout=float((layout.frequency < 1) + is_unusual_order),
        long_walk=candidate.evidence["walk"] * math.log(world.steps_to_goal[world.origin]),
    )
    if (inference := specimen.inference) and inference.has_enough:
        fits = inference.own_fit, inference.free_fit
        evidence = evidence._replace(
            outliers=math.log1p(min(fit.n_outliers for fit in fits)),
            settled=_settled_share(inference),
            closeness=-math.log(np.clip(min(fit.noise for fit in fits), 0.01, 1)),
        )
    return np.nan_to_num([*evidence, *candidate.evidence.values()])


def _settled_share(inference: Inference) -> float:
    if inference.exact:
        return 1.0
    return inference.chain.states.sum() / max(inference.table.learnt_states.sum(), 1) if inference.chain else 0.0


def _logistic(log_odds: float) -> float:
    return 0.5 + math.tanh(log_odds / 2) / 2
