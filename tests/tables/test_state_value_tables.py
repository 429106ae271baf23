"""Tables with one value for each state."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import cliff_tui
from tests.corpus.learners import value_iteration
from tests.gymnasium_tables import exact_table, lake
from tests.setups import set_up


@pytest.mark.parametrize("slip", [0, 0.2, 2 / 3])
def test_other_rewards_are_measured_and_used_to_look_ahead(slip):
    q = exact_table(lake(slip=slip), 0.9, paying=lambda reward, ended: 100 if reward else -10 if ended else -1)
    report = cliff_tui.check(q.max(axis=1))
    assert (report.world, report.gamma, report.faults, report.slip) == ("lake", 0.9, [], pytest.approx(slip))
    assert all(part in report.findings[0].message for part in ("-1 for a step", "100 for the goal"))
    assert report.route.outcome == "goal"


@pytest.mark.parametrize("slip", [0, 2 / 3])
def test_the_random_policys_values_do_not_show_the_slip(slip):
    values = exact_table(lake(slip=slip), 0.9, epsilon=1).mean(axis=1)
    assert (cliff_tui.check(values).sure, cliff_tui.check(values).gamma) == (False, 0.9)
    assert cliff_tui.check(values, "lake", slip=slip).faults == []


def test_a_value_in_a_hole_is_another_world_though_the_rest_is_exact():
    assert cliff_tui.check(exact_table(lake(["SFFF", "FHFH", "FFFH", "FFFG"]), 0.9).max(axis=1)).world is None


@pytest.mark.parametrize("gamma", [0.95, 0.99])
@pytest.mark.parametrize("tolerance", [3e-3, 1e-3])
def test_value_iteration_that_stopped_a_little_early_is_not_given_other_rewards_or_another_gamma(gamma, tolerance):
    q = value_iteration(set_up({"world": "lake"}).world, gamma, tolerance=tolerance)
    for table in (q, q.max(axis=1)):
        report = cliff_tui.check(table, "lake", gamma=gamma)
        assert (report.faults, report.gamma in (None, gamma)) == ([], True)


def test_a_small_cost_for_each_step_is_found():
    q = exact_table(lake(slip=2 / 3), 0.95, paying=lambda reward, ended: reward - 0.01)
    assert "-0.01 for a step" in cliff_tui.check(q.max(axis=1), "lake").faults[0].message


def test_the_mean_in_place_of_the_largest_stands_out_in_a_folder(cli):
    np.save("mean.npy", exact_table(lake(slip=2 / 3), 0.95, epsilon=1).mean(axis=1))
    assert "random policy" in cli("check mean.npy mean.npy --world lake --gamma 0.95").out
    assert "No fault found" not in cli("check mean.npy --world lake").out


def test_values_and_their_policy_saved_together_are_both_checked():
    q = exact_table(lake(slip=2 / 3), 0.95)
    Path("both.pkl").write_bytes(pickle.dumps((q.max(axis=1), q.argmax(axis=1))))
    assert [each.holds for each in cliff_tui.check_all("both.pkl", "lake")] == ["state-values", "policy"]
