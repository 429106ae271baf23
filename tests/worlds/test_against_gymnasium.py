from collections import Counter

import gymnasium
import pytest

from tests.setups import set_up


@pytest.mark.parametrize(
    ("flags", "name", "options", "order"),
    [
        ({}, "CliffWalking-v1", {}, "URDL"),
        ({"slip": 2 / 3}, "CliffWalking-v1", {"is_slippery": True}, "URDL"),
        ({"world": "lake"}, "FrozenLake-v1", {}, "LDRU"),
        ({"world": "lake", "slip": 0}, "FrozenLake-v1", {"is_slippery": False}, "LDRU"),
        ({"world": "lake8"}, "FrozenLake8x8-v1", {}, "LDRU"),
    ],
)
def test_every_transition(flags, name, options, order):
    world, theirs = set_up(flags).world, gymnasium.make(name, **options).unwrapped.P
    assert world.n_states == len(theirs)
    for state in (state for state in theirs if not world.terminal[state]):
        for action, letter in enumerate("UDLR"):
            expected, found = Counter(), Counter()
            for chance, next_state, reward, ended in theirs[state][order.index(letter)]:
                expected[int(next_state), float(reward), bool(ended)] += chance
            at = state, action
            for chance, next_state, reward in zip(
                world.probability[at], world.next_state[at], world.reward[at], strict=True
            ):
                found[int(next_state), float(reward), bool(world.terminal[next_state])] += chance
            assert dict(found) == pytest.approx(dict(expected))
