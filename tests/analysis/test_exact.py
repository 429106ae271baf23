"""Figures that were computed independently, by value iteration and linear solves on Gymnasium's tables."""

import numpy as np
import pytest

from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import best_returns, solve
from cliff_tui.analysis.verdict import evaluate_epsilon_greedy, judge
from cliff_tui.engine.run import Run
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.verdicts import verdict_rows
from cliff_tui.worlds import chain
from cliff_tui.worlds.grid import Grid
from tests.setups import set_up
from tests.worlds_for_tests import scattered_map

START, NO = 36, -np.inf
ROOMS_Q = [
    [NO, NO, NO, NO, 80, NO],
    [NO, NO, NO, 64, NO, 100],
    [NO, NO, NO, 64, NO, NO],
    [NO, 80, 51.2, NO, 80, NO],
    [64, NO, NO, 64, NO, 100],
]
BONUS_Q = [
    [NO, NO, NO, NO, 24, NO],
    [NO, 25, 32.5789, 7.5789, NO, 100],
    [NO, NO, 131.5789, 7.5789, NO, NO],
    [NO, 24, 31.5789, NO, 24, NO],
    [5.76, 25, NO, 7.5789, NO, 100],
]


def world(**flags):
    return set_up(flags).world


@pytest.mark.parametrize(
    ("gamma", "fall", "expected"),
    [
        (0.95, "end", [-9.73315833, -10.24650042, -10.24650042, -100]),
        (0.95, "restart", [-9.73315833, -10.24650042, -10.24650042, -109.24650042]),
        (1, "restart", [-13, -14, -14, -113]),
    ],
)
def test_optimal_values_at_the_start(gamma, fall, expected):
    assert solve(world(fall=fall), gamma).q[START] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("fall", "on_edge", "safer"), [("restart", -50.800, -20.708), ("end", -37.855, -19.996)])
def test_what_exploring_costs(fall, on_edge, safer):
    cliff = world(fall=fall)
    averages = [evaluate_epsilon_greedy(cliff, solve(cliff, 1, epsilon).is_best, 0.1, 10_000) for epsilon in (0, 0.1)]
    assert [each.mean_return for each in averages] == pytest.approx([on_edge, safer], abs=5e-4)
    if fall == "restart":
        assert [each.fall_probability for each in averages] == pytest.approx([0.255, 0.034], abs=5e-4)
        assert greedy_route(cliff, solve(cliff, 1, 0.1).policy, 100).steps == 15


def test_each_learner_is_judged_by_its_own_target():
    q_learning, sarsa = set_up({}), set_up({"algo": "sarsa"})
    optimal, soft = (judge(setup, np.zeros((48, 4)), 0.1).exact for setup in (q_learning, sarsa))
    assert soft.q[START, 0] == pytest.approx(-12.19, abs=0.005)
    assert (optimal.is_best & soft.is_best).any(axis=1)[:37].sum() == 27
    assert dict(verdict_rows(judge(q_learning, optimal.q, 0.1)))["optimal moves"] == "in 37 of 37 cells"


def test_an_untrained_table_is_called_so_and_its_average_is_capped():
    verdict = judge(set_up({"ties": "first", "max_steps": 50}), np.zeros((48, 4)), 0)
    assert dict(verdict_rows(verdict))["greedy route"] == "none yet"
    assert (verdict.n_optimal, verdict.exploring.mean_return) == (0, -50)


def test_a_loop_is_named():
    policy = np.full(48, 3)
    policy[[START, 26]] = 0, 2
    route = RouteReport.of(greedy_route(world(), policy, 100))
    assert str(route) == "loops between (2,1) and (2,2)"
    assert (route.as_json()["steps"], route.as_json()["return"]) == (None, None)


def test_moves_are_judged_at_gamma_but_par_is_undiscounted():
    icy = world(slip=0.1)
    assert greedy_route(icy, solve(icy, 0.95).policy, 10_000).total == pytest.approx(-36.67, abs=0.005)
    assert best_returns(icy, 10_000)[START] == pytest.approx(-23.29, abs=0.005)


def test_par_from_the_left_column():
    assert best_returns(world(), 10_000)[::12].tolist() == [-14, -13, -12, -13]


@pytest.mark.parametrize(
    ("flags", "value"),
    [({"slip": 2 / 3, "gamma": 1}, -64.709176), ({"world": "maze"}, 0.513342), ({"world": "lake"}, 0.542026)],
)
def test_start_values(flags, value):
    place, settings = set_up(flags)
    assert solve(place, settings.gamma).values[place.origin] == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(("name", "steps"), [("cliff", 13), ("windy", 15), ("maze", 14), ("rooms", 3)])
def test_the_best_route_by_solving_and_by_learning(name, steps):
    run = Run(set_up({"world": name, "seed": 1}))
    run.advance(episodes=1500)
    for policy in (solve(run.world, run.settings.gamma).policy, run.q.argmax(axis=1)):
        route = greedy_route(run.world, policy, 100)
        assert (route.outcome, route.steps) == ("goal", steps)
    if name == "maze":
        assert run.q[run.world.origin].max() == pytest.approx(0.513342, abs=1e-3)


@pytest.mark.parametrize(("name", "expected"), [("rooms", ROOMS_Q), ("rooms-bonus", BONUS_Q)])
def test_rooms_by_solving_and_by_learning(name, expected):
    run = Run(set_up({"world": name, "seed": 1}))
    run.advance(episodes=500)
    for q in (solve(run.world, run.settings.gamma).q, run.q):
        np.testing.assert_allclose(q[:5], expected, atol=1e-4)


@pytest.mark.parametrize("algo", ["double-q", "dyna-q"])
def test_the_other_off_policy_learners_reach_q_star(algo):
    run = Run(set_up({"world": "rooms", "algo": algo, "seed": 1}))
    run.advance(episodes=500)
    np.testing.assert_allclose(run.q[:5], ROOMS_Q)


@pytest.mark.parametrize(
    ("setup", "steps"),
    [
        (set_up({"world": "maze", "gamma": 1}), 14),
        (set_up({"gamma": 0.5}, Grid("corridor", ("G" + "." * 298 + "S",))), 299),
        (set_up({"gamma": 0}), 13),
    ],
)
def test_the_solvers_route_arrives_though_its_values_tie(setup, steps):
    assert greedy_route(setup.world, solve(setup.world, setup.settings.gamma).policy, 1000).steps == steps


def test_the_chance_of_success_is_within_the_step_limit():
    # Going right arrives with chance 0.6 each step, and a slip stays put.
    icy = set_up({"slip": 0.4}, Grid("step", ("SG",))).world
    route = greedy_route(icy, np.array([3, 3]), 3)
    assert (route.success, route.steps, route.total) == pytest.approx((1 - 0.4**3, 1.56, -1.56))


@pytest.mark.parametrize(("gamma", "epsilon"), [(0.95, 0), (1, 0), (0.9, 0.2)])
def test_a_large_world_agrees_with_value_iteration(gamma, epsilon):
    large = set_up({"slip": 0.2}, Grid("large", tuple(scattered_map(15, 20).split()))).world
    values = np.zeros(large.n_states)
    for _ in range(3000):
        q = (large.probability * (large.reward + gamma * values[large.next_state])).sum(axis=2)
        values = ((1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)) * large.has_value
    np.testing.assert_allclose(solve(large, gamma, epsilon).q[large.has_value], q[large.has_value], atol=1e-6)


def test_sparse_and_dense_chains_agree(monkeypatch):
    cliff = world(slip=0.3)
    greedy = solve(cliff, 0.95).is_best
    dense = evaluate_epsilon_greedy(cliff, greedy, 0.5, 77)
    monkeypatch.setattr(chain, "_DENSE_STATES", 0)
    assert evaluate_epsilon_greedy(cliff, greedy, 0.5, 77) == pytest.approx(dense)


def test_par_is_within_the_step_limit():
    # As above: 1 + 0.4 + 0.16 steps are taken on average in the first three.
    assert best_returns(set_up({"slip": 0.4}, Grid("step", ("SG",))).world, 3)[0] == pytest.approx(-1.56)
