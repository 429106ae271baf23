"""Exact tables by plain value iteration on Gymnasium's own transitions, in its own order of actions."""

import gymnasium
import numpy as np


def exact_table(environment, gamma, epsilon=0.0, paying=lambda reward, ended: reward):
    outcomes = environment.unwrapped.P
    rows = [
        (state, action, chance, after, paying(reward, ended), not ended)
        for state in outcomes
        for action in range(4)
        for chance, after, reward, ended in outcomes[state][action]
        if not (ended and after == state)  # a hole or the goal, which leads only to itself
    ]
    state, action, chance, after, reward, goes_on = map(np.array, zip(*rows, strict=True))
    q = np.zeros((len(outcomes), 4))
    for _ in range(5000):
        values, before, q = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1), q, np.zeros_like(q)
        np.add.at(q, (state, action), chance * (reward + gamma * goes_on * values[after]))
        if abs(q - before).max() < 1e-12:
            break
    return q


def lake(rows=None, slip=0.0, **how):
    return gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=slip > 0, success_rate=1 - slip, **how)


def cliff(**how):
    return gymnasium.make("CliffWalking-v1", **how)
