"""A learner as a student writes it, independent of the product's loop, with the usual bugs on request."""

import random
from itertools import permutations

import numpy as np

ORDERS = ["".join(order) for order in permutations("UDLR")]
BUGS = ("sign", "no-subtraction", "bootstraps-terminal", "learns-in-terminal")


def learn(world, episodes, seed=0, algo="q", alpha=0.1, gamma=0.95, epsilon=0.1, first=0.0, bug=None, max_steps=200):
    """A (states, 4) table in UDLR order. `first` is the initial value, or "random"."""
    rng = random.Random(seed)
    q = [[rng.random() if first == "random" else first for _ in range(4)] for _ in range(world.n_states)]
    chance, successor, reward = world.probability.tolist(), world.next_state.tolist(), world.reward.tolist()
    terminal = world.terminal.tolist()

    def choose(state):
        if rng.random() < epsilon:
            return rng.randrange(4)
        best = max(q[state])
        return rng.choice([action for action in range(4) if q[state][action] == best])

    for _ in range(episodes):
        state = world.origin
        action = choose(state)
        for _ in range(max_steps):
            branch = rng.choices(range(3), chance[state][action])[0] if world.is_stochastic else 0
            next_state, earned = successor[state][action][branch], reward[state][action][branch]
            next_action = choose(next_state)
            next_value = {"q": max(q[next_state]), "sarsa": q[next_state][next_action]}.get(algo)
            if next_value is None:
                next_value = (1 - epsilon) * max(q[next_state]) + epsilon * sum(q[next_state]) / 4
            if terminal[next_state] and bug not in ("bootstraps-terminal", "learns-in-terminal"):
                next_value = 0
            target = (-earned if bug == "sign" else earned) + gamma * next_value
            q[state][action] += alpha * (target - (0 if bug == "no-subtraction" else q[state][action]))
            if abs(q[state][action]) > 1e200:
                return np.array(q)
            if terminal[next_state]:
                if bug == "learns-in-terminal":
                    q[next_state][next_action] += alpha * (target - q[next_state][next_action])
                break
            state, action = next_state, next_action if algo == "sarsa" else choose(next_state)
    return np.array(q)


def saved_as(q, shape, order="UDLR", axes="rows,columns,actions", bottom_up=False):
    """The table as some other program would hold it."""
    grid = q.reshape(*shape, 4)[:, :, ["UDLR".index(letter) for letter in order]]
    grid = grid[::-1] if bottom_up else grid
    return {
        "rows,columns,actions": grid,
        "states,actions": grid.reshape(-1, 4),
        "actions,states": grid.reshape(-1, 4).T,
        "columns,rows,actions": grid.transpose(1, 0, 2),
        "actions,rows,columns": grid.transpose(2, 0, 1),
        "actions,columns,rows": grid.T,
        "entries": grid.ravel(),
        "states-by-column,actions": grid.transpose(1, 0, 2).reshape(-1, 4),
        "states": grid.argmax(axis=2).ravel(),
        "rows,columns": grid.argmax(axis=2),
        "columns,rows": grid.argmax(axis=2).T,
    }[axes]
