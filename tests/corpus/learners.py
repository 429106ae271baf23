"""Learners as students write them, sharing no code with the product's. Compiled, they make thousands of tables."""

import numba
import numpy as np

ALGORITHMS = ("q-learning", "sarsa", "expected-sarsa", "double-q", "monte-carlo", "sarsa-lambda")
BUGS = (
    "none",
    "negated-reward",
    "no-subtraction",
    "bootstraps-terminal",
    "argmax-for-max",
    "same-action",
    "same-state",
    "skips-last-update",
    "whole-numbers",
)


def learn(world, algo, episodes, alpha, gamma, epsilon, final_epsilon, first, seed, bug="none", max_steps=200):
    """A (states, actions) table. An `alpha` of 0 means 1/N, and ε reaches its final value half way through."""
    arrays = world.probability.cumsum(axis=2), world.next_state, world.reward, world.terminal
    numbers = episodes, float(alpha), float(gamma), float(epsilon), float(final_epsilon), max_steps
    return _learn(*arrays, world.origin, first, ALGORITHMS.index(algo), BUGS.index(bug), *numbers, seed)


def value_iteration(world, gamma, epsilon=0.0, tolerance=1e-10, sweeps_every_cell=False):
    """Gymnasium's cliff gives moves to its traps and its goal, so a sweep over `P` writes values there too."""
    values, goes_on = np.zeros(world.n_states), ~world.terminal[world.next_state]
    for _ in range(20_000):
        q = (world.probability * (world.reward + gamma * goes_on * values[world.next_state])).sum(axis=2)
        q = q if sweeps_every_cell else q * ~world.terminal[:, None]
        values, before = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1), values
        if abs(values - before).max() < tolerance:
            break
    return q


@numba.njit(cache=True)
def _choose(row, epsilon):
    if np.random.random() < epsilon:
        return np.random.randint(len(row))
    chosen, ties = 0, 1
    for action in range(1, len(row)):
        if row[action] > row[chosen]:
            chosen, ties = action, 1
        elif row[action] == row[chosen]:
            ties += 1
            if np.random.randint(ties) == 0:
                chosen = action
    return chosen


@numba.njit(cache=True)
def _learn(
    cumulative, successor, rewards, terminal, start, first, algo, bug, episodes, alpha, gamma, high, low, limit, seed
):
    np.random.seed(seed)
    q, halves, counts = first.copy(), np.stack((first, first)), np.zeros((2, *first.shape))
    for episode in range(episodes):
        epsilon = max(low, high - (high - low) * 2 * episode / episodes)
        state, traces, moves = start, np.zeros_like(first), []
        action = _choose(q[state], epsilon)
        for _ in range(limit):
            outcome = np.searchsorted(cumulative[state, action, :-1], np.random.random())
            after, reward = successor[state, action, outcome], rewards[state, action, outcome]
            next_action, half = _choose(q[after], epsilon), np.random.randint(2) if algo == 3 else 0
            table = halves[half] if algo == 3 else q
            if bug == 7 and terminal[after]:
                break
            if bug == 4:
                next_value = float(q[after].argmax())
            elif bug == 5:
                next_value = q[after, action]
            elif bug == 6:
                next_value = q[state].max()
            elif algo == 0:
                next_value = q[after].max()
            elif algo == 2:
                next_value = (1 - epsilon) * q[after].max() + epsilon * q[after].mean()
            elif algo == 3:
                next_value = halves[1 - half, after, table[after].argmax()]
            else:
                next_value = q[after, next_action]
            if terminal[after] and bug != 3:
                next_value = 0.0
            error = (-reward if bug == 1 else reward) + gamma * next_value - (0 if bug == 2 else table[state, action])
            if algo == 4:
                moves.append((state, action, reward))
            elif algo == 5:
                traces *= gamma * 0.7
                traces[state, action] = 1
                q += alpha * error * traces
            else:
                counts[half, state, action] += 1
                table[state, action] += (alpha or 1 / counts[half, state, action]) * error
            if algo == 3:
                q[state, action] = halves[:, state, action].mean()
            if bug == 8:
                q[state, action] = int(q[state, action])
            if abs(q[state, action]) > 1e200:
                return q
            if terminal[after]:
                break
            state, action = after, next_action if algo == 1 or algo == 5 else _choose(q[after], epsilon)
        total = 0.0
        for state, action, reward in moves[::-1]:
            total = reward + gamma * total
            counts[0, state, action] += 1
            q[state, action] += (alpha or 1 / counts[0, state, action]) * (total - q[state, action])
    return q
