"""Why the policy that a learner heads for may earn less than par, the best undiscounted return."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.analysis.route import Route, falls_short, greedy_route
from cliff_tui.analysis.solve import Solution, as_mask, best_returns, solve
from cliff_tui.arrays import Ints
from cliff_tui.worlds.world import UNREACHABLE

Reason = Literal["discount", "exploring", "step limit"]


class Gap(NamedTuple):
    exact: Solution
    route: Route  # of the exact policy
    reasons: tuple[Reason, ...]


@lru_cache(maxsize=8)
def gap_to_par(exact: Solution, max_steps: int) -> Gap | None:
    """None if the exact policy's greedy route earns par, or if there is no par."""
    world = exact.world
    if (best := best_returns(world, max_steps)) is None:
        return None
    route, par = greedy_route(world, exact.policy, max_steps), float(best[world.origin])
    if not falls_short(_loop_return(route, exact.policy, max_steps) if route.total is None else route.total, par):
        return None
    optimal = solve(world, exact.gamma) if exact.epsilon else exact
    undiscounted = solve(world, 1.0)
    holds: dict[Reason, bool] = {
        "discount": not is_optimal(optimal.policy, undiscounted),
        "exploring": not is_optimal(exact.policy, optimal),
        # An agent that counts its steps can then do better than one that only knows where it is.
        "step limit": not np.isclose(par, undiscounted.values[world.origin], rtol=1e-6, atol=0),
    }
    return Gap(exact, route, tuple(reason for reason in holds if holds[reason]) or ("step limit",))


def is_optimal(policy: Ints, exact: Solution) -> bool:
    """Whether the policy takes one of the exact answer's best moves wherever it can get to from the start."""
    world, chosen = exact.world, as_mask(exact.world, policy)
    right = exact.is_best[chosen]
    if exact.gamma == 1:  # best moves can then go round for ever, and never collect the value that they promise
        right &= world.steps_to(world.terminal | (exact.values == 0), chosen) < UNREACHABLE
    return bool(world.steps_to(world.has_value & ~right, chosen)[world.origin] == UNREACHABLE)


def _loop_return(route: Route, policy: Ints, max_steps: int) -> float:
    """What a route that loops earns until the step limit."""
    moved_from = list(route.path[:-1])
    rewards = route.world.reward[moved_from, policy[moved_from], 0]
    lead_in = len(rewards) - len(route.cycle)
    laps, remainder = divmod(max(max_steps - lead_in, 0), len(route.cycle))
    return float(rewards[: min(lead_in + remainder, max_steps)].sum() + laps * rewards[lead_in:].sum())
