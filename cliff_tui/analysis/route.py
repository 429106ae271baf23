"""Where a policy goes when it never explores."""

import heapq
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cliff_tui.analysis.chain import expected_visits, transitions
from cliff_tui.analysis.solve import as_mask
from cliff_tui.words import counted, listed, number, percent
from cliff_tui.worlds.world import UNREACHABLE, Bools, Ints, World

Outcome = Literal["goal", "fall", "loop"]


@dataclass(frozen=True)
class Route:
    world: World
    outcome: Outcome
    path: tuple[int, ...]  # a loop's path ends with the first state that it repeats
    steps: float | None = None
    reward: float | None = None
    success: float | None = None  # only where moves are random

    @property
    def cycle(self) -> tuple[int, ...]:
        return self.path[self.path.index(self.path[-1]) : -1]

    @property
    def risk(self) -> int:
        """How many wrong moves along the route would fall."""
        return int(self.world.fell[list(self.path[:-1]), :, 0].sum())

    def as_json(self) -> dict[str, Any]:
        path = [self.world.place(state) for state in self.path]
        chance = {} if self.success is None else {"success": self.success}
        return {"outcome": self.outcome, "steps": self.steps, "return": self.reward, "path": path} | chance

    def __str__(self) -> str:
        world = self.world
        if self.steps is None or self.reward is None:
            cells = [world.label(state) for state in self.cycle]
            if len(cells) > 1:
                return f"loops {'between' if len(cells) == 2 else 'round'} {listed(cells, most=4)}"
            return f"loops at {cells[0]}, pushing at a wall" if world.is_grid else f"never leaves {cells[0]}"
        if self.success is not None:
            return f"arrives {percent(self.success)} of the time, averaging {number(self.reward)}"
        walk = f"{counted(self.steps, 'step')}, {number(self.reward)}"
        return walk if self.outcome == "goal" else f"falls at {world.label(self.path[-1])} after {walk}"


def greedy_route(world: World, policy: Ints, max_steps: int, origin: int | None = None) -> Route:
    origin = world.origin if origin is None else origin
    if not world.is_random:
        return meant_route(world, policy, origin)
    flow = as_mask(world, policy)[:, :, None] * world.chance
    visits = expected_visits(transitions(world, flow), np.eye(1, world.states, origin)[0], max_steps)
    taken = visits[:, None, None] * flow
    success = min(float(taken[world.goal[world.successor]].sum()), 1.0)
    lost = float(taken[world.fell & world.terminal[world.successor]].sum())
    endings: dict[Outcome, float] = {"goal": success, "fall": lost, "loop": 1 - success - lost}
    path = _likeliest_arrival(world, policy, origin) or meant_route(world, policy, origin).path
    reward = float((taken * world.reward).sum())
    return Route(world, max(endings, key=endings.__getitem__), path, float(visits.sum()), reward, success)


def meant_route(world: World, policy: Ints, origin: int) -> Route:
    """The walk on which no move slips."""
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
    if not world.is_random:
        chosen &= ~world.fell[:, :, 0]
    return ~world.terminal & (world.steps_to(world.goal, chosen) < UNREACHABLE)


def _likeliest_arrival(world: World, policy: Ints, origin: int) -> tuple[int, ...]:
    states = np.arange(world.states)
    successors, chances = world.successor[states, policy].tolist(), world.chance[states, policy].tolist()
    came_from: dict[int, int] = {}
    frontier = [(0.0, origin, origin)]
    while frontier:
        surprise, state, previous = heapq.heappop(frontier)
        if state in came_from:
            continue
        came_from[state] = previous
        if world.goal[state]:
            path = [state]
            while path[-1] != origin:
                path.append(came_from[path[-1]])
            return tuple(reversed(path))
        if not world.terminal[state]:
            for after, chance in zip(successors[state], chances[state], strict=True):
                if chance:
                    heapq.heappush(frontier, (surprise - math.log(chance), after, state))
    return ()
