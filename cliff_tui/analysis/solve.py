"""Exact optimal values, by policy iteration."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup
from cliff_tui.words import listed
from cliff_tui.worlds.chain import discounted_values, expected_visits, transitions
from cliff_tui.worlds.policies import policy_values
from cliff_tui.worlds.world import UNREACHABLE, World

_TIE = 1e-11  # values this close, relative to their size, are equal
_SETTLED = 1e-14  # a sweep that changes values by this little, relative to their size, is the last
_MOST_ROUNDS = 1000
_LOOKAHEAD = 20
_SHORT_EPISODE = 1000  # up to this step limit, sweeping is quicker than asking whether the limit matters
_MOST_SWEEPS = 100_000
_LONGEST_EPISODE = 1e11  # beyond this, rounding swamps the solution
_ENDLESS = "at γ 1 the values have no finite answer: episodes almost never end. Use a γ below 1"


@dataclass(frozen=True, eq=False)
class Solution:
    world: World
    gamma: float
    epsilon: float  # 0 for the optimal policy; otherwise this is the best ε-greedy one
    q: Floats  # equally good moves hold exactly equal values
    policy: Ints  # of equally good moves, the one nearer the goal

    @property
    def values(self) -> Floats:
        """Each state's value under this policy, with any exploring counted in."""
        return state_values(self.world, self.q, self.epsilon)

    @property
    def is_best(self) -> Bools:
        return self.q == self.q.max(axis=1, keepdims=True)


@lru_cache(maxsize=256)
def solve(world: World, gamma: float, epsilon: float = 0.0) -> Solution:
    """Q*, or with `epsilon` the values of the best ε-greedy policy."""
    states, max_reward = np.arange(world.n_states), world.max_step_reward
    policy = towards_goal(world, world.allowed, world.terminal)
    # At γ 1, improving a policy that ends never finds that staying for ever is better, so staying is tried first.
    staying = _better_off_staying(world, policy) if gamma == 1 and epsilon == 0 else np.zeros_like(world.terminal)
    values = np.full(world.n_states, -np.inf)
    for _ in range(_MOST_ROUNDS):
        q = _evaluate(world, policy, gamma, epsilon, staying)
        best, leaving = _is_best(world, q), staying & (q.max(axis=1) > 0)
        # Moves that all but tie can swap for ever, so it also stops once no value has gained.
        values, before = q[states, policy], values
        has_gained = (values - before > _TIE * abs(values)).any() or gamma == 1
        if ((best[states, policy] | staying).all() or not has_gained) and not leaving.any():
            break
        staying &= ~leaving
        if gamma < 1 or max_reward < 0:  # otherwise sweeps could settle on a cycle that costs nothing
            # A few sweeps spread values further than one improvement does, and are far cheaper than a solve.
            for _ in range(_LOOKAHEAD):
                q = backup(world, state_values(world, q, epsilon), gamma)
            best = _is_best(world, q)
        policy = np.where(best[states, policy], policy, q.argmax(axis=1))
        if gamma == 1 and epsilon == 0 and max_reward > 0:
            _check_ends(world, policy, staying)
    if gamma == 1 and abs(q[world.allowed]).max() > _LONGEST_EPISODE * abs(world.reward).max():
        raise CliffError(_ENDLESS)
    q = np.where(best, q.max(axis=1, keepdims=True), q)
    return Solution(world, gamma, epsilon, q, _break_ties(world, best, staying))


def learner_target(setup: Setup, epsilon: float) -> Solution:
    """The values that this learner is heading for while it explores at `epsilon`."""
    return solve(setup.world, setup.settings.gamma, target_epsilon(setup, epsilon))


def target_epsilon(setup: Setup, epsilon: float) -> float:
    """The ε of the policy whose values this learner learns. Off-policy, that is the greedy one."""
    return epsilon if setup.settings.algorithm.on_policy else 0.0


def check_finite(setup: Setup) -> None:
    """Refuse a setup whose values would grow for ever."""
    if setup.settings.policy:
        policy_values(setup.world, setup.settings.policy, setup.settings.gamma)
    elif setup.settings.gamma == 1 and setup.world.max_step_reward > 0:
        solve(setup.world, 1.0)


@lru_cache(maxsize=8)
def best_returns(world: World, max_steps: int) -> Floats | None:
    """The best undiscounted return from each state within the step limit, or None where a cycle pays without end."""
    try:
        unlimited = solve(world, 1.0)
    except CliffError:
        return None
    if max_steps > _SHORT_EPISODE and not _limit_may_matter(unlimited, max_steps):
        return unlimited.values
    values = np.zeros(world.n_states)
    for _ in range(min(max_steps, _MOST_SWEEPS)):
        before, values = values, backup(world, values, 1.0).max(axis=1)
        if abs(values - before).max() <= _SETTLED * abs(values).max():
            return values
    return values if max_steps <= _MOST_SWEEPS else unlimited.values


def backup(world: World, values: Floats, gamma: float) -> Floats:
    """Each move's expected reward, plus the discounted value of where it leads."""
    q = world.expected_reward_at(gamma) + gamma * world.expected_next(values)
    return world.clean_table(q * world.has_value[:, None])


def epsilon_greedy(world: World, greedy: Bools, epsilon: float) -> Floats:
    """The probability of each action under an ε-greedy policy that shares ties evenly."""
    exploring = world.allowed / world.allowed.sum(axis=1, keepdims=True)
    return (1 - epsilon) * greedy / greedy.sum(axis=1, keepdims=True) + epsilon * exploring


def as_mask(world: World, policy: Ints) -> Bools:
    return policy[:, None] == np.arange(world.n_actions)


def state_values(world: World, q: Floats, epsilon: float) -> Floats:
    """Each state's value under the policy that is ε-greedy on `q`. At ε 0 that is max Q."""
    values: Floats = q.max(axis=1)
    return (1 - epsilon) * values + epsilon * q.mean(axis=1, where=world.allowed) if epsilon else values


def _limit_may_matter(unlimited: Solution, max_steps: int) -> bool:
    """It may if waiting for it could beat the best policy, or if it cuts that policy short."""
    world, chosen = unlimited.world, as_mask(unlimited.world, unlimited.policy)
    if max_steps * world.max_step_reward > unlimited.values[world.reachable].min():
        return True
    if not world.is_stochastic and max_steps >= world.n_states:
        return False
    anywhere = world.reachable / world.reachable.sum()
    visits = expected_visits(transitions(world, chosen[:, :, None] * world.probability), anywhere, max_steps)
    return not math.isclose(visits @ world.expected_reward[chosen], anywhere @ unlimited.values, rel_tol=1e-6)


def _evaluate(world: World, policy: Ints, gamma: float, epsilon: float, staying: Bools) -> Floats:
    """The policy's Q, if nothing more is earned once the agent is in a `staying` state."""
    probabilities = epsilon_greedy(world, as_mask(world, policy), epsilon) * ~staying[:, None]
    rewards = (probabilities * world.expected_reward_at(gamma)).sum(axis=1) * world.has_value
    values = discounted_values(transitions(world, probabilities[:, :, None] * world.probability), rewards, gamma)
    if not np.isfinite(values).all():
        raise CliffError(_ENDLESS)
    if staying.any():  # rounding error must not make one way of earning nothing look better than another
        values[abs(values) < _TIE * abs(world.reward).max()] = 0
    return backup(world, values, gamma)


def _free_moves(world: World) -> Bools:
    """The moves that cost nothing, and after which the agent can go on for ever at no cost."""
    free: Bools = world.allowed & world.has_value[:, None] & (world.expected_reward == 0)
    while True:
        can_stay = np.count_nonzero(free, axis=1) > 0
        keeps_free = (can_stay[world.next_state] | (world.probability == 0)).all(axis=2)
        if keeps_free[free].all():
            return free
        free &= keeps_free


def _better_off_staying(world: World, policy: Ints) -> Bools:
    """The states where staying for ever is free, and following this policy to the end has a cost."""
    nowhere = np.zeros_like(world.terminal)
    if world.max_step_reward < 0 or world.reward.min() >= 0:
        return nowhere
    values = _evaluate(world, policy, 1.0, 0.0, nowhere)[np.arange(world.n_states), policy]
    return _free_moves(world).any(axis=1) & (values < 0)


def _is_best(world: World, q: Floats) -> Bools:
    best = q.max(axis=1, keepdims=True)
    # Rounding error is relative to the terms of the sum, which may cancel.
    size = np.maximum(abs(best), abs(world.expected_reward[np.arange(world.n_states), q.argmax(axis=1)])[:, None])
    return q >= best - _TIE * size


def _break_ties(world: World, best: Bools, staying: Bools) -> Ints:
    """A policy of best moves. It stays only where no best move leads to an ending, and then at no cost."""
    if staying.any():
        staying = staying & (world.steps_to(world.terminal, best) == UNREACHABLE)
        best = np.where(staying[:, None], _free_moves(world), best)
    return towards_goal(world, best, world.terminal | staying)


def towards_goal(world: World, candidates: Bools, endings: Bools) -> Ints:
    """Of each state's candidate moves, the one that makes for the goal, or failing that for any ending."""
    to_goal = world.steps_to(world.goal, candidates)
    distance = np.where(to_goal < UNREACHABLE, to_goal, world.n_states + world.steps_to(endings, candidates))
    next_distance = np.minimum(distance, 2 * world.n_states)[world.next_state]
    progresses = ((distance[world.next_state] < distance[:, None, None]) & (world.probability > 0)).any(axis=2)
    cost = (world.probability * next_distance).sum(axis=2) + np.where(progresses, 0, 4 * world.n_states)
    return np.where(candidates, cost, np.inf).argmin(axis=1)


def _check_ends(world: World, policy: Ints, staying: Bools) -> None:
    """An improvement on a policy that ends can fail to end only by finding a cycle that pays."""
    chosen = as_mask(world, policy)
    endless = world.has_value & (world.steps_to(world.terminal | staying, chosen) == UNREACHABLE)
    if endless.any():
        paying = endless & (world.expected_reward[chosen] > 0)
        where = listed([world.label(state) for state in np.flatnonzero(paying).tolist()], most=3)
        raise CliffError(f"at γ 1 the values have no finite answer: a cycle through {where} pays. Use a γ below 1")
