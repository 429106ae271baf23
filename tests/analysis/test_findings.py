import numpy as np
import pytest

import cliff_tui
from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.analysis.examination import examine
from cliff_tui.engine.run import Run
from tests.setups import set_up
from tests.student import learn, saved_as


def check(cli, q, shape=(4, 12)):
    np.save("q.npy", saved_as(q, shape, "URDL", "states,actions"))
    ran = cli("check q.npy --json")
    return ran.status, ran.json[0], [finding["code"] for finding in ran.json[0]["findings"] if finding["fault"]]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({"episodes": 0}, "untrained"),
        ({"episodes": 0, "first": "random"}, "untrained"),
        ({"episodes": 30}, "stopped-early"),
        ({"episodes": 800, "gamma": 0}, "wrong-target"),
        ({"episodes": 800, "gamma": 1.1}, "gamma-above-1"),
        ({"episodes": 500, "bug": "sign"}, "sign-flipped"),
        ({"episodes": 500, "bug": "no-subtraction"}, "diverging"),
        ({"episodes": 500, "bug": "learns-in-terminal"}, "terminal-values"),
        ({"episodes": 800, "bug": "bootstraps-terminal", "first": 5.0}, "terminal-values"),
    ],
)
def test_a_faulty_learner_is_known_by_its_trace(cli, how, code, seed):
    _, item, faults = check(cli, learn(set_up({}).world, seed=seed, **how))
    assert faults[0] == code
    assert item["order"] == "URDL" or (code == "untrained" and not item["sure"])


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_sound_tables_raise_no_false_alarm(algo):
    arrived = 0
    for seed in range(6):
        flags = {"algo": algo, "seed": seed, "planning": 2, "lambda": 0.3, "fall": ("end", "restart")[seed % 2]}
        run = Run(set_up(flags | {"initial_q": (0, 0, 3)[seed % 3]}))
        run.advance(episodes=1200)
        report = examine(set_up({}), run.q, run.q.argmax(axis=1))
        # SARSA's greedy route really does loop now and then, and that is to be reported.
        assert [fault.code for fault in report.faults] == ([] if report.route.outcome == "goal" else ["loop"])
        assert report.gamma in (None, 0.95)
        assert report.fall in (None, flags["fall"])
        arrived += report.route.outcome == "goal"
    assert arrived >= 4


def test_a_table_of_costs_is_read_in_its_own_order(cli):
    status, item, faults = check(cli, -learn(set_up({}).world, 800))
    assert (status, item["order"], faults[0]) == (1, "URDL", "sign-flipped")


def test_a_high_first_value_in_the_goal_is_harmless_if_it_is_never_used(cli):
    assert check(cli, learn(set_up({}).world, 800, first=5.0))[2] == []


@pytest.mark.parametrize(("gamma", "fall"), [(0.9, "restart"), (0.97, "end"), (1, "restart")])
def test_gamma_and_the_fall_rule_are_read_from_the_values(cli, gamma, fall):
    _, item, _ = check(cli, learn(set_up({"fall": fall}).world, 1500, alpha=0.5, gamma=gamma))
    assert (item["gamma"], item["fall"]) == (gamma, fall)


def test_sarsa_gives_no_gamma_and_its_route_is_no_fault(cli):
    status, item, faults = check(cli, learn(set_up({}).world, 1500, algo="expected"))
    assert (status, item["gamma"], faults) == (0, None, [])
    assert item["findings"][0]["code"] == "safer-route"


def test_a_broken_table_is_not_rescued_by_another_order(cli):
    q = learn(set_up({}).world, 1000)
    q[36, [0, 2]] = q[36, [2, 0]]  # with up and left swapped back, it would walk a perfect 13 steps
    status, item, faults = check(cli, q)
    assert (status, item["order"], faults) == (1, "URDL", ["loop"])
    assert item["findings"][0]["cells"] == [[3, 0]]


def test_the_cells_with_a_wrong_move_are_named():
    q = cliff_tui.solve().q
    q[0, 3, 2] = 0  # left, away from the goal
    findings = {each.code: each.cells for each in cliff_tui.check(q, order="UDLR", gamma=0.95).findings}
    assert findings["wrong-moves"] == [[0, 3]]


def test_a_policy_that_ignores_the_ice_rarely_arrives():
    shortest = cliff_tui.solve("lake", slip=0).q.argmax(axis=2)
    report = cliff_tui.check(shortest, "lake", slip=2 / 3, order="UDLR", axes="rows,columns", row_zero="top")
    assert [fault.code for fault in report.faults] == ["rarely-arrives"]
