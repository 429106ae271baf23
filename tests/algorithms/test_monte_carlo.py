"""Monte Carlo, and prediction by any rule."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.algorithms.catalogue import PREDICTION
from cliff_tui.engine import state
from cliff_tui.engine.run import Run
from cliff_tui.engine.timeline import Timeline
from cliff_tui.reports.steps import formulas, remarks_on
from tests.setups import set_up

UP, DOWN, LEFT, RIGHT = range(4)


def walked(actions, **flags):
    run = Run(set_up({"world": "gridworld", "algo": "monte-carlo", "alpha": 0.5, "gamma": 0.5} | flags))
    return run, [run.step(action) for action in actions]


@pytest.mark.parametrize(
    ("flags", "value"),
    [({}, -0.96875), ({"visits": "every"}, -1.4375), ({"visits": "every", "alpha": "1/n"}, -1.90625)],
)
def test_an_episode_by_hand(flags, value):
    """It bumps twice and walks up. The returns from the two bumps are -1.9375 and -1.875."""
    run, steps = walked([LEFT, LEFT, UP, UP, UP], **flags)
    assert run.q[12, LEFT] == value
    assert [step.updates for step in steps[:-1]] == [()] * 4
    assert [(update.state, update.target) for update in steps[-1].updates[:3]] == [(4, -1), (8, -1.5), (12, -1.75)]


def test_an_episode_that_is_cut_short_says_so():
    run, steps = walked([LEFT, LEFT], max_steps=2)
    assert run.q[12, LEFT] == -0.75
    assert "Cut short" in remarks_on(steps[-1])[0]


def test_one_over_n_averages_in_any_rule():
    run, _ = walked([LEFT, LEFT], algo="q-learning", alpha="1/n", initial_q=8)
    assert run.q[12, LEFT] == 3  # both targets are -1 + 0.5 × 8


def test_memory_follows_the_episode_and_not_the_limit(monkeypatch):
    setup = set_up({"algo": "monte-carlo", "max_steps": 10**9, "epsilon": 1, "seed": 2})
    assert Run(setup).block.nbytes < 300_000
    roomy = Run(setup)
    roomy.advance(episodes=2)
    monkeypatch.setattr(state, "FIRST_EPISODE_ROOM", 2)
    timeline = Timeline(Run(setup))
    timeline.advance(70)
    for _ in range(69):
        timeline.back()
    timeline.advance(10**6, episodes=2)
    assert np.array_equal(timeline.run.q, roomy.q)
    assert timeline.run.episode_room < 4 * roomy.lengths.recent.max()


def test_many_runs_outgrow_their_first_memory_with_no_change_in_the_result(monkeypatch):
    flags = {"algo": "monte-carlo", "epsilon": 1, "seed": 1, "episodes": 4, "runs": 3, "max_steps": 10**6}
    (grown,) = cliff_tui.compare(**flags)
    monkeypatch.setattr(state, "FIRST_EPISODE_ROOM", 200_000)
    assert grown.steps_curve.max() > 8192
    assert list(grown.curve) == list(cliff_tui.compare(**flags)[0].curve)


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        ({"algo": "td0", "alpha": 0.05}, 0.035),
        ({"algo": "td0", "alpha": 0.1}, 0.055),
        ({"algo": "monte-carlo", "alpha": 0.01, "visits": "every"}, 0.097),
        ({"algo": "monte-carlo", "alpha": 0.01, "visits": "first"}, 0.129),
    ],
)
def test_example_6_2(flags, error):
    (result,) = cliff_tui.compare("random-walk", policy="random", episodes=100, runs=10_000, seed=1, **flags)
    assert result.error_curve[-1] == pytest.approx(error, abs=0.0015)


@pytest.mark.parametrize("algo", PREDICTION)
def test_each_predictor_nears_the_exact_values_where_rewards_come_late(algo):
    run = cliff_tui.train("4x3", policy="random", algo=algo, alpha=0.002, episodes=20_000, seed=1)
    exact = cliff_tui.solve("4x3", policy="random", sweeps=1000).values
    assert run.values == pytest.approx(exact, abs=0.07)
    assert run.errors[-1] == pytest.approx(np.sqrt(((run.values - exact) ** 2).sum() / 9), abs=1e-6)
    assert set(run.returns) == {-1, 1}


def test_a_late_reward_is_shown_as_the_value_of_the_ending():
    run = Run(set_up({"world": "bridge-grid", "slip": 0, "alpha": 0.5}))
    step = run.step(LEFT)
    assert (formulas(step)[0][1], step.episode_return, run.q[8, LEFT]) == ("0 + 0.9 × 1 = 0.9", 1, 0.45)


def test_compare_ranks_by_the_metric_asked_for(cli):
    command = "compare --world random-walk --policy random --algo td0 --alpha 0.01,0.1 --episodes 50 --runs 20 --seed 1"
    slow, fast = cli(f"{command} --json").json
    assert (slow["best_rank"], fast["best_rank"], len(fast["error_curve"])) == (2, 1, 50)
    assert "mean steps" in cli(f"{command} --metric steps").out
    assert "mean return" in cli("compare --world maze --episodes 2 --runs 2 --metric return").out
    assert "α 1/n" in cli("compare --algo sarsa --alpha 0.5,1/n --episodes 2 --runs 2").out
