"""How a greedy route compares with an exact policy's. Where moves slip, even that one may seldom arrive."""

from functools import lru_cache

from cliff_tui.analysis.route import Route, greedy_route
from cliff_tui.analysis.solve import Solution, solve
from cliff_tui.worlds.world import World

FAR_SIGHTED = 0.99  # a γ whose optimal policy makes for the goal, and does not dawdle as one of γ 1 may
_RARELY, _NEARLY_AS_OFTEN = 0.5, 0.7  # as shares of the exact policy's chance of arriving


@lru_cache(maxsize=64)
def route_of(exact: Solution, max_steps: int) -> Route:
    return greedy_route(exact.world, exact.policy, max_steps)


def far_sighted_route(world: World, max_steps: int) -> Route:
    return route_of(solve(world, FAR_SIGHTED), max_steps)


def does_well(route: Route, max_steps: int) -> bool:
    """Whether it arrives and, where moves slip, nearly as often and as cheaply as the exact policy does."""
    if route.success is None:
        return route.outcome == "goal"
    exact = far_sighted_route(route.world, max_steps)
    return route.success > _NEARLY_AS_OFTEN * (exact.success or 0) and not is_worse(route, exact, by=1)


def fails(route: Route, exact: Route) -> bool:
    return route.outcome != "goal" if route.success is None else route.success <= _RARELY * (exact.success or 0)


def is_worse(route: Route, exact: Route, by: float) -> bool:
    """`by` is a share of what the exact policy earns or costs."""
    return (route.total or 0) < (exact.total or 0) - by * abs(exact.total or 0)
