"""What is seen of a table's greedy route. No cause is named, unless the exact answer has the same trouble."""

import numpy as np

from cliff_tui.analysis.distance import CLOSE, Distance
from cliff_tui.analysis.findings import Finding, Loop
from cliff_tui.analysis.gap import is_optimal
from cliff_tui.analysis.performance import fails, far_sighted_route, is_worse, route_of
from cliff_tui.analysis.route import Route, falls_short
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.analysis.verdict import best_possible
from cliff_tui.worlds.world import UNREACHABLE

_WORSE, _FAR_WORSE = 0.2, 10  # as multiples of what the exact policy earns or costs


def about_route(specimen: Specimen, distance: Distance | None, has_other_aims: bool) -> list[Finding]:
    """With `has_other_aims` it was paid for something else, and may be right not to do as this world's best does."""
    route, (world, settings) = specimen.route, specimen.setup
    best, far_sighted = best_possible(specimen.setup), far_sighted_route(world, settings.max_steps)
    exact = route_of(distance.exact, settings.max_steps) if distance else far_sighted
    is_right = distance is not None and not has_other_aims and is_optimal(specimen.policy, distance.exact)
    staying_pays = best.total is None or (best.route is None and not world.is_stochastic)
    if route.outcome == "loop" and is_right and staying_pays and not best.is_goal_too_far:
        return [Finding(code="stays", states=_cycle(route), is_fault=False)]
    if specimen.gamma == 0 and fails(route, far_sighted):
        return [Finding(code="gamma-too-low"), _failure(specimen, is_fault=True)]
    if fails(route, far_sighted):
        is_gamma_its_own = specimen.gamma is not None or (distance is not None and distance.misfit < CLOSE)
        if is_gamma_its_own and not has_other_aims and fails(exact, far_sighted) and not best.is_goal_too_far:
            is_random_policy = distance is not None and distance.exact.epsilon == 1
            cause = [] if is_random_policy else [Finding(code="gamma-too-low", is_fault=False)]
            return [*cause, _failure(specimen, is_fault=False)]
        return [_failure(specimen, is_fault=not has_other_aims)]
    if distance and is_right and not distance.exact.epsilon:
        return []
    if world.is_stochastic:
        is_far_worse = all(is_worse(route, each, _FAR_WORSE) for each in (far_sighted, exact)) and not has_other_aims
        return [Finding(code="longer-route", is_fault=is_far_worse)] if is_worse(route, far_sighted, _WORSE) else []
    if best.route and _is_longer(route, best.route):
        is_safer = (route.steps or 0) > (best.route.steps or 0) and route.risk < best.route.risk
        return [Finding(code="safer-route" if is_safer else "longer-route", is_fault=False)]
    return []


def _is_longer(route: Route, best: Route) -> bool:
    """Where every arrival earns the same, it is the steps that count."""
    if falls_short(route.total or 0, best.total or 0):
        return True
    return (route.steps or 0) > (best.steps or 0)


def _cycle(route: Route) -> tuple[int, ...]:
    return route.cycle if route.outcome == "loop" and route.success is None else ()


def _failure(specimen: Specimen, is_fault: bool) -> Finding:
    route = specimen.route
    if _only_ties_stop_it(specimen):
        return Loop(states=_cycle(route), is_tied=True, is_fault=False)
    if route.success is not None:
        return Finding(code="rarely-arrives", states=(route.world.origin,), is_fault=is_fault)
    if route.outcome == "loop":
        return Loop(states=route.cycle, is_tied=False, is_fault=is_fault)
    return Finding(code=route.outcome, states=route.path[-2:], is_fault=is_fault)


def _only_ties_stop_it(specimen: Specimen) -> bool:
    """It holds Q* at γ 1 where moves are free, so that a step towards the goal is worth no more than waiting."""
    inference, world = specimen.inference, specimen.setup.world
    if inference is None or world.max_step_reward != 0 or specimen.route.outcome == "fall":
        return False
    table = inference.table
    is_tied = table.is_learnt & (table.q >= (table.values - table.tolerance(table.values))[:, None])
    is_exact = np.isclose(table.values[world.origin], solve(world, 1.0).values[world.origin], rtol=1e-3)
    return bool(is_exact and world.steps_to(world.goal, is_tied)[world.origin] < UNREACHABLE)
