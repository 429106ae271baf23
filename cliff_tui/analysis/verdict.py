"""How good a learner's table is, computed exactly and said in plain words."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.chain import expected_visits, transitions
from cliff_tui.analysis.route import Route, arriving, greedy_route
from cliff_tui.analysis.solve import Solution, as_mask, par, soften, solve, target
from cliff_tui.errors import CliffError
from cliff_tui.learning.setup import Setup
from cliff_tui.words import listed, number, percent, rounded
from cliff_tui.worlds.world import Bools, Floats, World


class Exploring(NamedTuple):
    """What an ε-greedy policy does over at most `max_steps`, weighted over the starts."""

    epsilon: float
    mean_return: float
    fall_chance: float  # of falling at least once in an episode

    def told(self, world: World) -> str:
        habit = f"at ε {number(self.epsilon, 3)} it averages {rounded(self.mean_return)}"
        return f"{habit} and falls in {percent(self.fall_chance)} of episodes" if world.can_fall else habit


@dataclass(frozen=True)
class Verdict:
    setup: Setup
    exact: Solution | None  # the learner's own target, unless it has no finite answer
    route: Route
    known: int
    exploring: Exploring
    untrained: bool
    chart_best: float | None
    best_possible: str
    best_exploring: float | None  # the most that any policy averages while exploring this much

    @property
    def exact_name(self) -> str:
        return "ε-greedy" if self.setup.settings.algorithm.on_policy else "Q*"

    def rows(self) -> list[tuple[str, str]]:
        world = self.setup.world
        known = f"known in {self.known} of {world.reachable.sum()} {world.noun}s" if self.exact else "no finite answer"
        return [
            ("greedy route", "untrained" if self.untrained else str(self.route)),
            ("best possible", self.best_possible),
            ("best move", known),
            ("exploring", self.exploring.told(world)),
        ]

    @property
    def moral(self) -> str | None:
        """Why a learner with the best route can score worse than one without."""
        best, (_, mean, falls) = self.best_exploring, self.exploring
        if best is None or self.route.outcome != "goal" or self.route.success is not None or not falls:
            return None
        shortest = best_route(self.setup.world, self.setup.settings.max_steps)
        if shortest is None:
            return None
        is_near_best = mean > best - 0.2 * abs(best)
        if self.route.reward == shortest.reward and self.route.risk and not is_near_best:
            return f"By a trap one random move is a fall; a safer route would average {rounded(best)}."
        if self.route.reward != shortest.reward and self.route.risk < shortest.risk and is_near_best and falls < 0.5:
            return f"Its route is longer but safer; at this ε the best average is {rounded(best)}."
        return None


def judge(setup: Setup, q: Floats, epsilon: float) -> Verdict:
    world, settings = setup
    greedy = q == q.max(axis=1, keepdims=True)
    try:
        exact = target(setup, epsilon)
    except CliffError:
        exact = None
    knows = world.reachable & (exact.best | ~greedy).all(axis=1) if exact else np.zeros(0)
    acting = greedy if settings.ties == "random" else as_mask(world, q.argmax(axis=1))
    route, exploring = _walks(world, acting.tobytes(), epsilon, settings.max_steps)
    untrained = is_untrained(world, q)
    bests = chart_best(setup), best_possible(setup), _best_exploring(world, epsilon, settings.max_steps)
    return Verdict(setup, exact, route, int(knows.sum()), exploring, untrained, *bests)


@lru_cache(maxsize=8)
def _walks(world: World, greedy_bytes: bytes, epsilon: float, max_steps: int) -> tuple[Route, Exploring]:
    """Cached by the policy, which changes far less often than the values."""
    greedy = np.frombuffer(greedy_bytes, dtype=bool).reshape(world.allowed.shape)
    return greedy_route(world, greedy.argmax(axis=1), max_steps), explore(world, greedy, epsilon, max_steps)


@lru_cache(maxsize=8)
def _best_exploring(world: World, epsilon: float, max_steps: int) -> float | None:
    if not world.can_fall or par(world, max_steps) is None:
        return None
    try:
        return explore(world, solve(world, 1.0, epsilon).best, epsilon, max_steps).mean_return
    except CliffError:
        return None


def explore(world: World, greedy: Bools, epsilon: float, max_steps: int) -> Exploring:
    flow = soften(world, greedy, epsilon)[:, :, None] * world.chance

    def expected(going_on: Floats, pays: Floats | Bools) -> float:
        visits = expected_visits(transitions(world, going_on), world.start_chances, max_steps)
        return float(visits @ (flow * pays).sum(axis=(1, 2)))

    falls = min(expected(flow * ~world.fell, world.fell), 1.0) if world.can_fall else 0.0
    return Exploring(epsilon, expected(flow, world.reward), falls)


def is_untrained(world: World, q: Floats) -> bool:
    values = q[world.allowed & world.reachable[:, None]]
    return bool((values == values[0]).all())


@lru_cache(maxsize=8)
def best_route(world: World, max_steps: int) -> Route | None:
    """The route with the best undiscounted return, unless a cycle pays without end."""
    return None if par(world, max_steps) is None else greedy_route(world, solve(world, 1.0).policy, max_steps)


def chart_best(setup: Setup) -> float | None:
    """The line that a learning curve is drawn against: par or, where every episode pays alike, the fewest steps."""
    world = setup.world
    if not world.pays_alike:
        best = par(world, setup.settings.max_steps)
        return None if best is None else float(best @ world.start_chances)
    return None if world.is_random else float(world.steps_to_goal[world.starts].mean())


def best_possible(setup: Setup) -> str:
    world, settings = setup
    best = par(world, settings.max_steps)
    if best is None:
        return (never_leaves(solve(world, settings.gamma)) if settings.gamma < 1 else None) or "no finite answer"
    return f"averages {number(best[world.origin])}" if world.is_random else str(best_route(world, settings.max_steps))


def never_leaves(solution: Solution) -> str | None:
    """Says so if, from somewhere, staying away from the goal really is best."""
    world = solution.world
    stays = np.flatnonzero(world.reachable & ~arriving(world, solution.policy)).tolist()
    if not stays:
        return None
    verb = "never makes for the goal" if world.is_grid else "never leaves"
    return f"from {listed([world.label(state) for state in stays], most=4)} the best policy {verb}"
