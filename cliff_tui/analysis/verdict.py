"""How good a learner's table is, computed exactly."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.analysis.gap import Gap, gap_to_par, is_optimal
from cliff_tui.analysis.route import Route, arriving, best_arrival, falls_short, greedy_route
from cliff_tui.analysis.solve import Solution, as_mask, best_returns, epsilon_greedy, learner_target, solve
from cliff_tui.arrays import Bools, Floats
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.chain import expected_visits, transitions
from cliff_tui.worlds.world import World


class Exploring(NamedTuple):
    """What an ε-greedy policy does over at most `max_steps`, weighted over the starts."""

    epsilon: float
    mean_return: float
    fall_probability: float  # of falling at least once in an episode


class BestPossible(NamedTuple):
    """The best undiscounted return from the start within the step limit. Where a cycle pays, there is none."""

    world: World
    max_steps: int
    total: float | None
    route: Route | None = None  # only where moves are certain, and the best return comes from ending the episode
    staying: tuple[int, ...] = ()  # with no total: the states from which the optimal policy never makes for the goal

    @property
    def is_goal_too_far(self) -> bool:
        return bool(self.world.steps_to_goal[self.world.origin] > self.max_steps)

    @property
    def success(self) -> float | None:
        """The best chance of arriving, where moves are random and arriving is all that pays."""
        prize = arrival_reward(self.world)
        if self.total is None or prize is None or prize <= 0 or not self.world.is_stochastic:
            return None
        return min(self.total / prize, 1.0)


class TradeOff(NamedTuple):
    """The table has the shortest route and pays for it in falls, or it has a safer one that is better at its ε."""

    choice: Literal["shortest", "safer"]
    best_mean_return: float  # the most that any policy averages while exploring this much


class Verdict(NamedTuple):
    setup: Setup
    exact: Solution | None  # the learner's own target, unless it has no finite answer
    route: Route
    n_optimal: int  # reachable states whose greedy moves are all optimal
    exploring: Exploring
    is_untrained: bool
    best_score: float | None
    best_possible: BestPossible
    trade_off: TradeOff | None
    gap: Gap | None  # between the learner's own target and par
    is_optimal: bool  # the greedy policy is its target's, wherever it can get to from the start

    @property
    def has_route(self) -> bool:
        """Whether its greedy policy arrives now and then, or is right not to."""
        return self.is_optimal or self.route.outcome == "goal" or (self.route.success or 0) > 0.01


def judge(setup: Setup, q: Floats, epsilon: float) -> Verdict:
    world, settings = setup
    greedy = q == q.max(axis=1, keepdims=True)
    try:
        exact = learner_target(setup, epsilon)
    except CliffError:
        exact = None
    n_optimal = int((world.reachable & (exact.is_best | ~greedy).all(axis=1)).sum()) if exact else 0
    acting = greedy if settings.ties == "random" else as_mask(world, q.argmax(axis=1))
    route, exploring = _evaluate_policy(world, acting.tobytes(), epsilon, settings.max_steps)
    best, untrained = best_possible(setup), is_untrained(world, q)
    trade_off = _trade_off(route, best.route, exploring, settings.max_steps)
    return Verdict(
        setup,
        exact,
        route,
        n_optimal,
        exploring,
        untrained,
        best_score(setup),
        best,
        trade_off,
        gap=gap_to_par(exact, settings.max_steps) if exact else None,
        is_optimal=exact is not None and not untrained and _is_optimal(q.argmax(axis=1).tobytes(), exact),
    )


@lru_cache(maxsize=8)
def _is_optimal(policy_bytes: bytes, exact: Solution) -> bool:
    return is_optimal(np.frombuffer(policy_bytes, dtype=np.intp), exact)


@lru_cache(maxsize=8)
def _evaluate_policy(world: World, greedy_bytes: bytes, epsilon: float, max_steps: int) -> tuple[Route, Exploring]:
    """Cached by the policy, which changes far less often than the values."""
    greedy = np.frombuffer(greedy_bytes, dtype=bool).reshape(world.allowed.shape)
    route = greedy_route(world, greedy.argmax(axis=1), max_steps)
    return route, evaluate_epsilon_greedy(world, greedy, epsilon, max_steps)


def _trade_off(route: Route, shortest: Route | None, exploring: Exploring, max_steps: int) -> TradeOff | None:
    if shortest is None or route.outcome != "goal" or not exploring.fall_probability:
        return None
    best = _best_exploring_return(route.world, exploring.epsilon, max_steps)
    if best is None:
        return None
    is_near_best = exploring.mean_return > best - 0.2 * abs(best)
    if route.total == shortest.total:
        return TradeOff("shortest", best) if route.risk and not is_near_best else None
    is_safer = route.risk < shortest.risk and exploring.fall_probability < 0.5
    return TradeOff("safer", best) if is_safer and is_near_best else None


@lru_cache(maxsize=8)
def _best_exploring_return(world: World, epsilon: float, max_steps: int) -> float | None:
    try:
        return evaluate_epsilon_greedy(world, solve(world, 1.0, epsilon).is_best, epsilon, max_steps).mean_return
    except CliffError:
        return None


def evaluate_epsilon_greedy(world: World, greedy: Bools, epsilon: float, max_steps: int) -> Exploring:
    probability = epsilon_greedy(world, greedy, epsilon)[:, :, None] * world.probability

    def expected_sum(measure: Floats | Bools, going_on: Floats) -> float:
        visits = expected_visits(transitions(world, going_on), world.start_probabilities, max_steps)
        return float(visits @ (probability * measure).sum(axis=(1, 2)))

    # Stopping at the first fall counts each episode once.
    falls = min(expected_sum(world.fell, np.where(world.fell, 0, probability)), 1.0) if world.can_fall else 0.0
    return Exploring(epsilon, expected_sum(world.reward, probability), falls)


def is_untrained(world: World, q: Floats) -> bool:
    values = q[world.allowed & world.reachable[:, None]]
    return bool((values == values[0]).all())


@lru_cache(maxsize=8)
def best_route(world: World, max_steps: int, origin: int | None = None) -> Route | None:
    """The route that earns the best return. There is none where moves slip, or where it is best never to finish."""
    origin = world.origin if origin is None else origin
    if world.is_stochastic or (best := best_returns(world, max_steps)) is None:
        return None
    route: Route | None = greedy_route(world, solve(world, 1.0).policy, max_steps, origin)
    if route and route.outcome == "truncated":
        route = best_arrival(world, max_steps, origin)
    return route if route and route.total is not None and not falls_short(route.total, best[origin]) else None


def arrival_reward(world: World) -> float | None:
    """What reaching the goal pays, if that is always the same and nothing else pays or costs."""
    possible = (world.reachable[:, None] & world.allowed)[:, :, None] & (world.probability > 0)
    arrives, rewards = world.goal[world.next_state][possible], world.reward[possible]
    prizes = set(rewards[arrives].tolist())
    return prizes.pop() if len(prizes) == 1 and not rewards[~arrives].any() else None


def best_score(setup: Setup) -> float | None:
    """What a learning curve is drawn against: the best return or, where that is constant, the fewest steps."""
    world = setup.world
    if not world.has_constant_return:
        best = best_returns(world, setup.settings.max_steps)
        return None if best is None else float(best @ world.start_probabilities)
    fewest_steps = np.minimum(world.steps_to_goal[world.starts], setup.settings.max_steps)
    return None if world.is_stochastic else float(fewest_steps.mean())


def best_possible(setup: Setup) -> BestPossible:
    world, settings = setup
    best = best_returns(world, settings.max_steps)
    if best is None:
        staying = staying_states(solve(world, settings.gamma)) if settings.gamma < 1 else ()
        return BestPossible(world, settings.max_steps, None, staying=staying)
    return BestPossible(world, settings.max_steps, float(best[world.origin]), best_route(world, settings.max_steps))


def staying_states(solution: Solution) -> tuple[int, ...]:
    """The states from which keeping away from the goal really is best."""
    world = solution.world
    return tuple(np.flatnonzero(world.reachable & ~arriving(world, solution.policy)).tolist())
