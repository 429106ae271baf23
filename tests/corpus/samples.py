"""One table of a random kind for each seed."""

import random
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.worlds.catalogue import builtin_definition
from cliff_tui.worlds.grid import standard_tiles
from cliff_tui.worlds.worldfile import parse_world
from tests.corpus.learners import ALGORITHMS, BUGS, learn, value_iteration
from tests.setups import set_up
from tests.student import ORDERS, saved_as

NAMES = ["cliff"] * 4 + ["lake"] * 4 + ["lake8"] * 2 + ["windy", "maze"]
VALUE_AXES = ["states,actions"] * 6 + ["rows,columns,actions"] * 2 + ["actions,states", "columns,rows,actions"]
LEARNERS = ["q-learning"] * 5 + ["sarsa"] * 3 + ["value-iteration"] * 3
LEARNERS += ["expected-sarsa", "double-q", "monte-carlo", "sarsa-lambda", "random-policy"]
SOUND = ("trained",) * 5 + ("own-map",) * 3 + ("other-slip", "other-rewards") * 2
STATE_VALUES = ("trained values", "own-map values", "other-slip values", "other-rewards values")
ALL_KINDS = (*SOUND, "early", "early", "bug", "bug", "policy", "policy", "own-map policy")
# As (step, trap, goal), where the world's own goal pays, and where it does not.
PAYING_REWARDS = [(-1, -10, 100), (0, -1, 1), (-0.01, -1, 1), (0, 0, 10), (-0.1, -5, 10), (-1, -100, 0), (0, 0, 100)]
COSTLY_REWARDS = [(-1, -100, 0), (-1, -100, 10), (-1, -100, 100), (-7, -700, -7), (-0.1, -10, -0.1), (0, -1, 1)]


class Sample(NamedTuple):
    kind: str
    array: np.ndarray
    q: np.ndarray  # by state, in UDLR order
    setup: object  # the world that it was really learnt in
    name: str  # of the built-in world that it is, or has the shape of
    order: str
    axes: str
    row_zero: str
    how: dict

    @property
    def is_own_map(self):
        return self.kind.startswith("own-map")


def sample(seed, kinds=ALL_KINDS):
    """Two thirds have a usual order of actions, and the rest any of the 24."""
    rng = random.Random(seed)
    name, kind = rng.choice(NAMES), rng.choice(kinds)
    setup = _world(rng, name, kind.removesuffix(" values"))
    how = _training(rng, setup, kind)
    q = _table(setup, how, seed)
    q = q.round(rng.choice([2, 4])) if rng.random() < 0.1 and kind != "bug" else q
    order = rng.choice(["UDLR", *[setup.world.definition.usual_order or "URDL"] * 3, *rng.sample(ORDERS, 2)])
    axes = rng.choice(["states", "rows,columns"] if kind.endswith("policy") else VALUE_AXES)
    row_zero = "bottom" if rng.random() < 0.07 else "top"
    array = saved_as(q, setup.world.shape, order, axes, row_zero == "bottom")
    if kind in STATE_VALUES:
        order, axes, row_zero = None, rng.choice(["states", "rows,columns"]), "top"
        values = q.mean(axis=1) if how["algo"] == "random-policy" else q.max(axis=1)
        array = values if axes == "states" else values.reshape(setup.world.shape)
    return Sample(kind, array, q, setup, name, order, axes, row_zero, how)


def homework(seed):
    """A right answer to an assignment on a small map of its own, which may have mud and rewards of its own."""
    rng = random.Random(seed)
    while True:
        height, width = rng.randint(2, 6), rng.randint(3, 8)
        cells = rng.choices(".C#M", [14, 2, 1, rng.choice([0, 2])], k=height * width)
        cells[rng.choice([0, (height - 1) * width])], cells[rng.choice([width - 1, -1])] = "SG"
        rows = ["".join(cells[at : at + width]) for at in range(0, len(cells), width)]
        step, trap, goal = rng.choice([(-1, -100, -1), (-0.04, -1, 1), *PAYING_REWARDS])
        mud = f'tiles.M = {{ name = "mud", reward = {(step or -0.1) * rng.choice([2, 3, 5])} }}' if "M" in cells else ""
        text = f"map = {rows}\nrewards = {{ step = {step}, trap = {trap}, goal = {goal} }}\n{mud}"
        rules = {"slip": rng.choice([0, 0, 0.1, 0.2]), "fall": rng.choice(["restart", "end"])}
        with suppress(CliffError):
            setup = set_up(rules, parse_world("homework", text))
            break
    how = _training(rng, setup, "trained")
    how["episodes"] //= rng.choice([1, 1, 4])
    how["alpha"] = 1 if how["algo"] in ("q-learning", "sarsa") and rng.random() < 0.1 else how["alpha"]
    q = _table(setup, how, seed)
    return Sample("homework", q, q, setup, "homework", "UDLR", "states,actions", "top", how)


def _world(rng, name, kind):
    grid, rules = builtin_definition(name), {}
    if name.startswith("lake") or name == "cliff":
        rules["slip"] = 2 / 3 if rng.random() < (0.15 if name == "cliff" else 0.55) else 0
    if kind == "other-slip":
        rules["slip"] = rng.choice([0.1, 0.2, 0.2, 0.25, 0.3, 0.4, 0.5])
    if name == "cliff" and not rules["slip"] and kind != "other-rewards":
        rules["fall"] = rng.choice(["restart", "restart", "end"])
    if kind == "other-rewards":
        rewards = rng.choice(PAYING_REWARDS if grid.tiles["G"].reward > 0 else COSTLY_REWARDS)
        grid = replace(grid, tiles=standard_tiles(*rewards))
    while kind.startswith("own-map"):
        try:
            other = _other_map(rng, grid)
            if other != grid:
                return set_up(rules, other)
        except CliffError:
            continue
    return set_up(rules, grid)


def _other_map(rng, grid):
    """The same size, start and goal, as Gymnasium's random lakes have."""
    if grid.wind:
        return replace(grid, wind=tuple(rng.choice([0, 0, 1, 1, 2]) for _ in grid.wind))
    obstacle, share = "#" if "#" in grid.symbols else "C", rng.choice([0, 0.1, 0.1, 0.2, 0.2, 0.2, 0.3])
    rows = [[each if each in "SG" else obstacle if rng.random() < share else "." for each in row] for row in grid.rows]
    return replace(grid, rows=tuple(map("".join, rows)))


def _training(rng, setup, kind):
    world = setup.world
    algo = (
        "q-learning"
        if kind == "bug"
        else rng.choice([each for each in LEARNERS if kind != "early" or each in ALGORITHMS])
    )
    if kind in STATE_VALUES:
        algo = rng.choice([algo, "value-iteration", "value-iteration", "random-policy"])
    goal_pays = world.reward.max() > 0
    episodes = rng.choice([2000, 5000, 10_000] if goal_pays or world.is_stochastic else [500, 1000, 3000])
    if algo == "monte-carlo" or (world.n_states > 50 and world.is_stochastic):
        episodes *= 3
    decays = algo == "monte-carlo" or rng.random() < (0.7 if goal_pays else 0.3)
    epsilon = 1 if decays else rng.choice([0.1, 0.2, 0.3] if goal_pays else [0.05, 0.1, 0.1, 0.2])
    alphas = [0, 0, 0.02] if algo == "monte-carlo" else [0.05, 0.1, 0.1, 0.2] if world.is_stochastic else [0.1, 0.5]
    bug = rng.choice(BUGS[1:]) if kind == "bug" else "none"
    firsts = ["random", 5.0] if bug == "bootstraps-terminal" else [0.0] * 12 + [1.0, "random", "random"]
    return {
        "algo": algo,
        "episodes": rng.choice([3, 10, 30, 80, 200]) if kind == "early" else episodes,
        "alpha": rng.choice([0, 0.8]) if algo == "q-learning" and rng.random() < 0.15 else rng.choice(alphas),
        "gamma": rng.choice([0.9, 0.9, 0.95, 0.95, 0.97, 0.99, 0.99] + [1.0] * (not goal_pays)),
        "epsilon": epsilon,
        "final_epsilon": rng.choice([0, 0.01, 0.05, 0.1]) if decays else epsilon,
        "first": rng.choice(firsts),
        "bug": bug,
        "zeroes_terminals": bug == "none" and rng.random() < 0.5,
    }


def _table(setup, how, seed):
    world, how = setup.world, dict(how)
    zeroes_terminals = how.pop("zeroes_terminals")
    if how["algo"] in ("value-iteration", "random-policy"):
        is_gymnasiums_cliff = world.name == "cliff" and not zeroes_terminals
        epsilon = float(how["algo"] == "random-policy")
        return value_iteration(world, how["gamma"], epsilon, [1e-10, 1e-6, 1e-4][seed % 3], is_gymnasiums_cliff)
    first = np.random.default_rng(seed).random((world.n_states, 4))
    first = first if how["first"] == "random" else np.full_like(first, how["first"])
    first[world.terminal] *= not zeroes_terminals
    return learn(world, **how | {"first": first}, seed=seed, max_steps=min(setup.settings.max_steps, 500))
