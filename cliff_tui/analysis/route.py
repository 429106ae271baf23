"""Where a policy goes when it never explores."""

import heapq
import math
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.arrays import Bools, Ints
from cliff_tui.worlds.chain import expected_visits, transitions
from cliff_tui.worlds.world import UNREACHABLE, World

Outcome = Literal["goal", "fall", "loop", "truncated"]


class Route(NamedTuple):
    world: World
    outcome: Outcome
    path: tuple[
        int, ...
    ]  # a loop's path ends with the first state that it repeats, and a truncated one at the step limit
    steps: float | None = None
    total: float | None = None  # the undiscounted return
    success: float | None = None  # the probability of arriving, only where moves are random

    @property
    def cycle(self) -> tuple[int, ...]:
        return self.path[self.path.index(self.path[-1]) : -1]

    @property
    def risk(self) -> int:
        """How many wrong moves along the route would fall."""
        return int(self.world.fell[list(self.path[:-1]), :, 0].sum())


def greedy_route(world: World, policy: Ints, max_steps: int, origin: int | None = None) -> Route:
    origin = world.origin if origin is None else origin
    if not world.is_stochastic:
        return _within_limit(route_without_slips(world, policy, origin), policy, max_steps)
    probability = as_mask(world, policy)[:, :, None] * world.probability
    visits = expected_visits(transitions(world, probability), np.eye(1, world.n_states, origin)[0], max_steps)
    taken = visits[:, None, None] * probability
    success = min(float(taken[world.goal[world.next_state]].sum()), 1.0)
    lost = float(taken[world.fell & world.terminal[world.next_state]].sum())
    # An episode that runs out of steps is in a loop only if more steps could not end it.
    endless = world.steps_to(world.terminal, as_mask(world, policy)) == UNREACHABLE
    looping = 1.0 if endless[origin] else float((taken * endless[world.next_state])[~endless].sum())
    unfinished: Outcome = "loop" if 2 * looping > 1 - success - lost else "truncated"
    endings: dict[Outcome, float] = {"goal": success, "fall": lost, unfinished: 1 - success - lost}
    path = _likeliest_arrival(world, policy, origin) or route_without_slips(world, policy, origin).path
    total = float((taken * world.reward).sum())
    return Route(world, max(endings, key=endings.__getitem__), path, float(visits.sum()), total, success)


def route_without_slips(world: World, policy: Ints, origin: int) -> Route:
    """Where the policy leads if no move slips, however many steps that takes."""
    path, seen, total = [origin], {origin}, 0.0
    while True:
        at = path[-1], policy[path[-1]], 0
        landing = int(world.landing[at])
        path.append(landing)
        total += float(world.reward[at])
        if world.terminal[landing]:
            return Route(world, "goal" if world.goal[landing] else "fall", tuple(path), len(path) - 1, total)
        if landing in seen:
            return Route(world, "loop", tuple(path))
        seen.add(landing)


def best_arrival(world: World, max_steps: int, origin: int) -> Route | None:
    """Where moves are certain: the shortest of the best-paid routes that reach the goal within the step limit."""
    rewards, next_states = np.where(world.allowed, world.reward[:, :, 0], -np.inf), world.next_state[:, :, 0]
    totals = np.where(world.goal, 0.0, -np.inf)
    plans = []  # each state's best move with one step left, with two, and so on
    steps_needed = 0
    # Unless a cycle pays, the best route visits no state twice.
    for steps in range(1, min(max_steps, world.n_states) + 1):
        q = rewards + totals[next_states]
        before, totals = totals, np.where(world.terminal, totals, q.max(axis=1))
        if np.array_equal(totals, before):
            break
        plans.append(q.argmax(axis=1).astype(np.uint8))
        if not math.isclose(totals[origin], before[origin]):
            steps_needed = steps
    path = [origin]
    for plan in reversed(plans[:steps_needed]):
        path.append(int(next_states[path[-1], plan[path[-1]]]))
    return Route(world, "goal", tuple(path), steps_needed, float(totals[origin])) if steps_needed else None


def falls_short(total: float, best: float) -> bool:
    """By more than rounding error."""
    return total < best and not math.isclose(total, best, rel_tol=1e-9, abs_tol=1e-12)


def arriving(world: World, policy: Ints) -> Bools:
    """The states from which the policy reaches the goal without a fall; where moves are random, from which it can."""
    chosen = as_mask(world, policy)
    if not world.is_stochastic:
        chosen &= ~world.fell[:, :, 0]
    return ~world.terminal & (world.steps_to(world.goal, chosen) < UNREACHABLE)


def _within_limit(route: Route, policy: Ints, max_steps: int) -> Route:
    """A loop stays a loop, since more steps would not help it."""
    if route.steps is None or route.steps <= max_steps:
        return route
    moved_from = list(route.path[:max_steps])
    total = float(route.world.reward[moved_from, policy[moved_from], 0].sum())
    return Route(route.world, "truncated", route.path[: max_steps + 1], max_steps, total)


def _likeliest_arrival(world: World, policy: Ints, origin: int) -> tuple[int, ...]:
    """Dijkstra's search, where a move costs minus the logarithm of its probability."""
    states = np.arange(world.n_states)
    next_states, probabilities = world.next_state[states, policy].tolist(), world.probability[states, policy].tolist()
    came_from: dict[int, int] = {}
    frontier = [(0.0, origin, origin)]
    while frontier:
        cost, state, previous = heapq.heappop(frontier)
        if state in came_from:
            continue
        came_from[state] = previous
        if world.goal[state]:
            path = [state]
            while path[-1] != origin:
                path.append(came_from[path[-1]])
            return tuple(reversed(path))
        if not world.terminal[state]:
            for next_state, probability in zip(next_states[state], probabilities[state], strict=True):
                if probability:
                    heapq.heappush(frontier, (cost - math.log(probability), next_state, state))
    return ()
