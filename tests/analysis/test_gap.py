"""A policy that is optimal at its γ is called optimal, and its gap to par is put down to the right reason."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.gap import is_optimal
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.verdict import judge
from cliff_tui.reports.verdicts import verdict_rows
from tests.setups import set_up

ICY = set_up({"slip": 0.1})


@pytest.mark.parametrize(
    ("flags", "at", "reason"),
    [
        ({"slip": 0.1}, "γ 0.95", "the discount"),
        ({"world": "lake8", "gamma": 1}, "γ 1", "the step limit"),
        ({"algo": "sarsa", "gamma": 1}, "γ 1, ε 0.1", "exploring"),
    ],
)
def test_solve_gives_the_reason_for_a_gap(flags, at, reason):
    report = str(cliff_tui.solve(**flags))
    assert f"this policy is optimal at {at}\n" in report
    assert f"the gap is due to {reason}\n" in report


@pytest.mark.parametrize("flags", [{}, {"slip": 0.1, "gamma": 1}, {"world": "maze"}, {"max_steps": 10}])
def test_a_policy_that_earns_par_has_no_gap(flags):
    assert "gap" not in str(cliff_tui.solve(**flags))


@pytest.mark.parametrize(("goal", "has_gap"), [(10, True), (0, False)])
def test_a_policy_that_stays_has_a_gap_only_if_going_pays(write, goal, has_gap):
    text = f'map = "SM.G"\n[rewards]\nstep = 0\ngoal = {goal}\n[tiles.M]\nreward = -5\n'
    result = cliff_tui.solve(write("mud.toml", text), gamma=0.5)
    assert (result.route.outcome, "due to the discount" in str(result)) == ("loop", has_gap)


def test_the_verdict_calls_the_optimal_policy_optimal():
    rows = dict(verdict_rows(judge(ICY, solve(ICY.world, 0.95).q, 0.1)))
    assert rows["best possible"] == "mean return -23.29; the gap is due to the discount"
    assert rows["optimal moves"] == "in 37 of 37 cells; it is optimal at γ 0.95"


def test_any_other_policy_is_told_what_it_can_reach():
    rows = dict(verdict_rows(judge(ICY, solve(ICY.world, 1).q, 0.1)))
    assert rows["best possible"] == "mean return -23.29 (-36.67 if optimal at γ 0.95)"
    assert "optimal" not in rows["optimal moves"]


def test_at_gamma_one_best_moves_that_go_round_are_not_optimal():
    exact, always_left = solve(set_up({"world": "maze"}).world, 1), np.full(54, 2)
    assert (is_optimal(exact.policy, exact), is_optimal(always_left, exact)) == (True, False)
