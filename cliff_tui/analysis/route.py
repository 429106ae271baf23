"""Where a policy goes when it never explores."""

import heapq
import math
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.analysis.chain import expected_visits, transitions
from cliff_tui.analysis.solve import as_mask
from cliff_tui.arrays import Bools, Ints
from cliff_tui.worlds.world import UNREACHABLE, World

Outcome = Literal["goal", "fall", "loop"]


class Route(NamedTuple):
    world: World
    outcome: Outcome
    path: tuple[int, ...]  # a loop's path ends with the first state that it repeats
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
        return route_without_slips(world, policy, origin)
    probability = as_mask(world, policy)[:, :, None] * world.probability
    visits = expected_visits(transitions(world, probability), np.eye(1, world.n_states, origin)[0], max_steps)
    taken = visits[:, None, None] * probability
    success = min(float(taken[world.goal[world.next_state]].sum()), 1.0)
    lost = float(taken[world.fell & world.terminal[world.next_state]].sum())
    endings: dict[Outcome, float] = {"goal": success, "fall": lost, "loop": 1 - success - lost}
    path = _likeliest_arrival(world, policy, origin) or route_without_slips(world, policy, origin).path
    total = float((taken * world.reward).sum())
    return Route(world, max(endings, key=endings.__getitem__), path, float(visits.sum()), total, success)


def route_without_slips(world: World, policy: Ints, origin: int) -> Route:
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


def arriving(world: World, policy: Ints) -> Bools:
    """The states from which the policy reaches the goal without a fall; where moves are random, from which it can."""
    chosen = as_mask(world, policy)
    if not world.is_stochastic:
        chosen &= ~world.fell[:, :, 0]
    return ~world.terminal & (world.steps_to(world.goal, chosen) < UNREACHABLE)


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
