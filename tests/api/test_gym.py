import re
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import cliff_tui
from cliff_tui.worlds.catalogue import builtin_names
from tests.conftest import ROOT

UP, DOWN, LEFT, RIGHT = range(4)


def make(**keywords):
    return gymnasium.make("cliff_tui.gym:CliffTUI-v0", **keywords)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", [*builtin_names(), ROOT / "tests" / "fixtures" / "format-1" / "swamp.toml"], ids=str)
def test_every_world_passes_gymnasiums_own_check(world):
    env = make(world=world, render_mode="ansi")
    check_env(env.unwrapped)
    assert env.reset(seed=0)[0] in env.observation_space


@pytest.mark.parametrize(
    ("ours", "name", "options"),
    [
        ({"order": "URDL"}, "CliffWalking-v1", {}),
        ({"order": "URDL", "slip": 2 / 3}, "CliffWalking-v1", {"is_slippery": True}),
        ({"world": "lake8", "order": "LDRU"}, "FrozenLake8x8-v1", {}),
    ],
)
def test_p_is_gymnasiums_own(ours, name, options):
    def merged(outcomes):
        totals = Counter()
        for probability, *rest in outcomes:
            totals[*rest] += probability
        return dict(totals)

    ours, theirs = make(**ours).unwrapped.P, gymnasium.make(name, **options).unwrapped.P
    # Gymnasium lets an agent walk on from the cliff's traps and goal, where none ever stands.
    for state in range(37) if "Cliff" in name else theirs:
        for action in range(4):
            assert merged(ours[state][action]) == pytest.approx(merged(theirs[state][action]))


def test_an_episode_with_a_fall():
    env = make(render_mode="ansi")
    assert env.reset()[0] == 36
    assert env.step(RIGHT)[:4] == (36, -100, False, False)
    assert env.step(UP)[:4] == (24, -1, False, False)
    assert env.render().splitlines()[2].startswith("[.] . ")
    assert [env.step(action)[:3] for action in [RIGHT] * 11 + [DOWN]][-1] == (47, -1, True)


def test_a_fall_can_end_the_episode():
    env = make(world=cliff_tui.load_world("cliff", fall="end"))
    env.reset()
    assert env.step(RIGHT)[:4] == (37, -100, True, False)


def test_the_step_limit_truncates_each_episode(write):
    env = make(world=write("w.toml", 'map = "S.G"\n[settings]\nmax_steps = 3'))
    for _ in range(2):
        env.reset()
        assert [env.step(LEFT)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_steps_slip_as_often_as_p_says_and_a_seed_repeats_them():
    def landings():
        env = make(slip=0.4, start=(1, 5))
        env.reset(seed=1)
        return [(env.reset(), env.step(UP)[0])[1] for _ in range(2000)]

    assert dict(Counter(landings())) == pytest.approx({5: 1200, 16: 400, 18: 400}, abs=70)
    assert landings() == landings()


def test_rooms_mask_their_missing_doors_and_start_anywhere():
    env = make(world="rooms")
    masks = {state: info["action_mask"].tolist() for state, info in (env.reset(seed=seed) for seed in range(60))}
    assert (sorted(masks), masks[3]) == ([0, 1, 2, 3, 4], [0, 1, 1, 0, 1, 0])


def test_a_missing_door_is_never_better_than_a_real_one(write):
    env = make(world=write("costs.txt", "- -5 -\n-5 - -7\n- - -"), start=0)
    env.reset()
    assert env.step(2)[:3] == (0, -7, False)


def test_a_students_own_learner_on_a_handed_out_map_passes_check(write):
    world = write("homework.txt", "....\n.#C.\nS.CG")
    env, q, rng = make(world=world, order="URDL"), np.zeros((12, 4)), np.random.default_rng(0)
    for _ in range(300):
        (state, _), is_over = env.reset(), False
        while not is_over:
            action = rng.integers(4) if rng.random() < 0.3 else q[state].argmax()
            next_state, reward, is_over, _, _ = env.step(action)
            q[state, action] = reward + 0.9 * q[next_state].max()
            state = next_state
    report = cliff_tui.check(q, world)
    assert (report.order, report.route.steps, report.gamma, report.faults) == ("URDL", 7, 0.9, [])


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"world": "missing.toml"}, "missing.toml: no such file"),
        ({"slip": 2}, "slip must be a number from 0 to 1"),
        ({"order": "UUDD"}, "order must be the letters"),
        ({"world": "rooms", "order": "URDL"}, "order needs moves that are directions"),
        ({"is_slippery": True}, "unknown setting 'is_slippery'"),
    ],
)
def test_bad_arguments_are_refused(keywords, cause):
    with pytest.raises(cliff_tui.CliffError, match=re.escape(cause)):
        make(**keywords)


@pytest.mark.parametrize("action", [-1, 4, 1.5, "up"])
def test_an_action_that_is_not_one_is_refused(action):
    env = make().unwrapped
    env.reset()
    with pytest.raises(cliff_tui.CliffError, match="from 0 to 3"):
        env.step(action)
