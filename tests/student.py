"""A learner as a student writes it, independent of the product's loop, with the usual bugs on request."""

import random

import numpy as np

BUGS = ("sign", "no-subtraction", "bootstraps-terminal", "learns-in-terminal")


def learn(world, episodes, seed=0, algo="q", alpha=0.1, gamma=0.95, epsilon=0.1, first=0.0, bug=None, max_steps=200):
    """A (states, 4) table in UDLR order. `first` is the initial value, or "random"."""
    rng = random.Random(seed)
    q = [[rng.random() if first == "random" else first for _ in range(4)] for _ in range(world.states)]
    chance, successor, reward = world.chance.tolist(), world.successor.tolist(), world.reward.tolist()
    terminal = world.terminal.tolist()

    def choose(state):
        if rng.random() < epsilon:
            return rng.randrange(4)
        top = max(q[state])
        return rng.choice([action for action in range(4) if q[state][action] == top])

    for _ in range(episodes):
        state = world.origin
        action = choose(state)
        for _ in range(max_steps):
            branch = rng.choices(range(3), chance[state][action])[0] if world.is_random else 0
            after, paid = successor[state][action][branch], reward[state][action][branch]
            chosen = choose(after)
            future = {"q": max(q[after]), "sarsa": q[after][chosen]}.get(algo)
            if future is None:
                future = (1 - epsilon) * max(q[after]) + epsilon * sum(q[after]) / 4
            if terminal[after] and bug not in ("bootstraps-terminal", "learns-in-terminal"):
                future = 0
            target = (-paid if bug == "sign" else paid) + gamma * future
            q[state][action] += alpha * (target - (0 if bug == "no-subtraction" else q[state][action]))
            if abs(q[state][action]) > 1e200:
                return np.array(q)
            if terminal[after]:
                if bug == "learns-in-terminal":
                    q[after][chosen] += alpha * (target - q[after][chosen])
                break
            state, action = after, chosen if algo == "sarsa" else choose(after)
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
