"""Notes on single states: where a table does not arrive from, has not tried a move, or chooses a wrong one."""

from contextlib import suppress

import numpy as np

from cliff_tui.analysis.distance import FAR, USUAL_EPSILON, Distance
from cliff_tui.analysis.findings import Finding, Noisy, WrongMoves, states_of
from cliff_tui.analysis.learnt import LearntTable
from cliff_tui.analysis.solve import Solution, as_mask, solve
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.errors import CliffError


def about_moves(specimen: Specimen, distance: Distance | None, does_well: bool) -> list[Finding]:
    """Without a `distance`, the exact answer is not one that this table can be held to."""
    world, inference = specimen.setup.world, specimen.inference
    found: list[Finding | None] = []
    if inference and distance and not does_well and not inference.moves_are_certain and distance.misfit < FAR:
        found.append(_noisy(specimen, inference.table, distance.exact))
    if states := states_of(world.reachable & ~specimen.arrives_from):
        found.append(Finding(code="unreached", states=states, is_fault=False))
    if inference and distance:
        found.append(_untried(inference.table, distance.exact))
    if distance:
        found.append(_wrong_moves(specimen, distance.exact))
    return [finding for finding in found if finding]


def _noisy(specimen: Specimen, table: LearntTable, exact: Solution) -> Finding | None:
    """The values are right on average, but scatter by more than the best move leads by."""
    states = [state for state in specimen.states_on_its_way if table.learnt_states[state]]
    leads = exact.q.max(axis=1) - exact.q[table.is_greedy]
    if not (wrong := [state for state in states if leads[state] > 0]):
        return None
    errors = (table.q - exact.q)[states][table.is_learnt[states]]
    scatter, lead = float(np.std(errors)), float(np.median(leads[wrong]))
    is_noise = 0.2 < (errors > 0).mean() < 0.8 and scatter > lead
    return Noisy(states=tuple(wrong), scatter=scatter, lead=lead, is_fault=False) if is_noise else None


def _untried(table: LearntTable, exact: Solution) -> Finding | None:
    """A first value may happen to be the right one, as 0 is for a move into a hole."""
    states = states_of(table.entries & ~table.is_learnt & (abs(exact.q - table.q) > table.tolerance(table.q)))
    return Finding(code="untried", states=states, is_fault=False) if states else None


def _wrong_moves(specimen: Specimen, exact: Solution) -> Finding | None:
    """Its learner may be of either family, so a move is wrong only if it is wrong for both."""
    world, is_right = exact.world, exact.is_best
    for epsilon in (0.0, USUAL_EPSILON):
        with suppress(CliffError):
            is_right = is_right | solve(world, exact.gamma, epsilon).is_best
    wrong = states_of(world.reachable & specimen.has_choice & ~is_right[as_mask(world, specimen.policy)])
    on_route = set(wrong) & set(specimen.route.path)
    states = tuple(sorted(wrong, key=lambda state: state not in on_route))
    return WrongMoves(states=states, n_on_route=len(on_route), is_fault=False) if states else None
