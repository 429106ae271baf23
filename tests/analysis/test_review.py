"""A review's costs come from Gymnasium's own tables, or from sums worked by hand."""

import random
from statistics import fmean, stdev

import gymnasium
import numpy as np
import pytest

from cliff_tui.analysis.review import review_episode
from cliff_tui.analysis.solve import solve
from cliff_tui.worlds.shaky import with_random_moves
from tests.setups import set_up

UP, DOWN, LEFT, RIGHT = range(4)


def walk(world, actions, rng, max_steps):
    moves, state = [], world.origin
    while len(moves) < max_steps and not world.terminal[state]:
        moves.append(world.sample(state, next(actions), rng.random()))
        state = moves[-1].next_state
    return moves


def at_random(rng):
    return iter(lambda: rng.randrange(4), None)


def test_a_fall_a_detour_and_a_repeated_bump_each_cost_what_they_lose():
    world = set_up({}).world
    actions = [LEFT, RIGHT, LEFT, LEFT, UP, UP, *[RIGHT] * 11, DOWN, DOWN]
    review = review_episode(world, walk(world, iter(actions), random.Random(0), 100), 10_000)
    assert (review.best, review.total, review.cost, review.luck) == (-13, -118, 105, 0)
    assert [each[1:] for each in review.costliest(3)] == [
        ("(3,0)", "right", "up", 100, 1),
        ("(3,0)", "left", "up", 3, 3),
        ("(2,0)", "up", "right", 2, 1),
    ]


@pytest.mark.parametrize("max_steps", [8, 100])
def test_costs_on_the_lake_count_the_steps_that_were_left(max_steps):
    table, in_gymnasium = gymnasium.make("FrozenLake-v1").unwrapped.P, [3, 1, 0, 2]
    q_with = [np.zeros((16, 4))]
    for _ in range(max_steps):
        values = q_with[-1].max(axis=1)
        q_with.append(
            np.array([[sum(p * (r + values[s]) for p, s, r, _ in table[at][a]) for a in range(4)] for at in range(16)])
        )
    world, rng = set_up({"world": "lake"}).world, random.Random(1)
    for _ in range(20):
        moves = walk(world, at_random(rng), rng, max_steps)
        rows = [q_with[max_steps - step][move.state] for step, move in enumerate(moves)]
        review = review_episode(world, moves, max_steps)
        assert review.best == pytest.approx(rows[0].max())
        costs = [row.max() - row[in_gymnasium[move.action]] for row, move in zip(rows, moves, strict=True)]
        assert review.cost == pytest.approx(sum(costs), abs=1e-6)


def test_luck_averages_zero_even_for_a_bad_player():
    world, rng = set_up({"slip": 0.3, "fall": "end"}).world, random.Random(2)
    lucks = [review_episode(world, walk(world, at_random(rng), rng, 30), 30).luck for _ in range(600)]
    assert stdev(lucks) > 5
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / 600**0.5


def test_the_best_play_with_shaky_hands_is_the_best_epsilon_greedy_policy():
    shaky = with_random_moves(set_up({}).world, 0.1)
    assert solve(shaky, 1.0).values[36] == pytest.approx(-20.707677)
    slipped = shaky.sample(25, RIGHT, 0.96)
    assert (slipped.slip.name, slipped.fell, slipped.next_state) == ("down", True, 36)
