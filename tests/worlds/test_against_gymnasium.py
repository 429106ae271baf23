from collections import Counter

import gymnasium
import pytest

from cliff_tui.learning.setup import set_up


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
    assert world.states == len(theirs)
    for state in (state for state in theirs if not world.terminal[state]):
        for action, letter in enumerate("UDLR"):
            expected, found = Counter(), Counter()
            for chance, after, reward, ended in theirs[state][order.index(letter)]:
                expected[int(after), float(reward), bool(ended)] += chance
            at = state, action
            for chance, after, reward in zip(world.chance[at], world.successor[at], world.reward[at], strict=True):
                found[int(after), float(reward), bool(world.terminal[after])] += chance
            assert dict(found) == pytest.approx(dict(expected))
