"""Every table is measured against the exact answer that suits it best."""

import numpy as np
import pytest

import cliff_tui
from tests.gymnasium_tables import cliff, exact_table, lake
from tests.setups import set_up
from tests.student import learn


def test_the_errors_are_those_worked_out_by_hand():
    q = exact_table(cliff(), 0.9)
    q[37:] = 0
    q[36] -= 0.5  # the start
    q[0] = 0  # never visited
    q[5] = q[5, [1, 0, 3, 2]]  # it now goes up, with the right value
    exact = cliff_tui.check(q).exact
    assert (exact.gamma, exact.target) == (0.9, "optimal")
    assert exact.start_error == pytest.approx(0.5)
    assert exact.rms_error == pytest.approx((0.5**2 / 36) ** 0.5)
    assert exact.optimal_moves == pytest.approx(35 / 37)


def test_an_exact_epsilon_greedy_table_is_known_as_one():
    exact = cliff_tui.check(exact_table(cliff(), 0.95, epsilon=0.1)).exact
    assert (exact.gamma, exact.target, exact.epsilon, exact.optimal_moves) == (0.95, "epsilon-greedy", 0.1, 1)
    assert exact.rms_error == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("gamma", [0.8, 0.9, 1])
def test_values_that_never_settle_are_measured_at_the_gamma_that_suits_them(gamma):
    report = cliff_tui.check(learn(set_up({}).world, 4000, algo="sarsa", gamma=gamma, alpha=0.05, seed=1))
    assert (report.gamma, report.exact.target) == (None, "epsilon-greedy")
    assert report.exact.gamma == pytest.approx(gamma, abs=0.021)


def test_the_gamma_reported_is_never_the_flags():
    sarsa = cliff_tui.check(learn(set_up({}).world, 1500, algo="sarsa", gamma=0.9), gamma=0.9)
    q_learning = cliff_tui.check(exact_table(cliff(), 1), gamma=0.9)
    assert (sarsa.gamma, q_learning.gamma, q_learning.exact.gamma) == (None, 1, 1)
    assert "γ: cannot tell" in str(sarsa)


@pytest.mark.parametrize("shape", [(48,), (4, 12)])
def test_state_values_are_walked_by_looking_one_move_ahead(shape):
    steps_left = np.array([[11 - column + 3 - row for column in range(12)] for row in range(3)] + [[13] + [0] * 11])
    report = cliff_tui.check(-steps_left.reshape(shape) * 1.0)
    assert (report.holds, report.world, report.sure, report.gamma) == ("state-values", "cliff", True, 1)
    assert (report.route.steps, report.exact.rms_error, report.findings) == (13, 0, [])


def test_state_values_show_their_slip():
    report = cliff_tui.check(exact_table(lake(slip=2 / 3), 0.99).max(axis=1))
    assert (report.world, report.slip, report.gamma, report.exact.optimal_moves) == ("lake", 2 / 3, 0.99, 1)


@pytest.mark.parametrize("epsilon", [0, 0.1])
def test_probabilities_are_a_policy_and_not_values(epsilon):
    greedy = learn(set_up({}).world, 1500, alpha=0.5).argmax(axis=1)
    report = cliff_tui.check(np.eye(4)[greedy] * (1 - epsilon) + epsilon / 4)
    assert (report.holds, report.order, report.route.steps, report.faults) == ("probabilities", "UDLR", 13, [])
    assert report.exact.start_error is None
    assert "untried" not in [finding.code for finding in report.findings]


@pytest.mark.parametrize("start", ["↓", "S"])
def test_a_map_of_arrows_is_a_policy(write, start):
    report = cliff_tui.check(write("arrows.txt", f"{start} → ↓ ←\n↓ H ↓ H\n→ ↓ ↓ H\nH → → G"))
    assert (report.world, report.slip, report.route.steps, report.faults) == ("lake", 0, 6, [])
    assert bool(report.notices) == (start == "S")


def test_double_q_is_judged_by_the_sum_that_it_acts_on(cli):
    exact = exact_table(lake(slip=2 / 3, map_name="8x8"), 0.99)
    noise = np.random.default_rng(1).normal(0, 0.03, exact.shape) * (exact > 0)
    np.savez("double.npz", Q1=exact + noise, Q2=exact - noise)
    ran = cli("check double.npz --json")
    first, _, both = ran.json
    assert (both["path"], both["findings"], ran.status) == ("double.npz:Q1+Q2", [], 0)
    assert both["greedy"]["success"] == pytest.approx(0.863, abs=5e-4)
    assert first["greedy"]["success"] < 0.4
    assert cliff_tui.check("double.npz").path == "double.npz:Q1+Q2"
