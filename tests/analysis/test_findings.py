"""A cause is named only where the values prove it."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.algorithms.catalogue import CONTROL
from tests.gymnasium_tables import cliff, exact_table, lake
from tests.setups import set_up
from tests.student import learn, saved_as

CLIFF = set_up({}).world


def check(cli, q, shape=(4, 12)):
    np.save("q.npy", saved_as(q, shape, "URDL", "states,actions"))
    ran = cli("check q.npy --json")
    return ran.status, ran.json[0], [finding["code"] for finding in ran.json[0]["findings"] if finding["fault"]]


def codes(findings):
    return [finding.code for finding in findings]


def message_of(report, code):
    return next(finding.message for finding in report.findings if finding.code == code)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({"episodes": 0}, "untrained"),
        ({"episodes": 0, "first": "random"}, "untrained"),
        ({"episodes": 800, "gamma": 1.1}, "gamma-above-1"),
        ({"episodes": 500, "bug": "sign"}, "sign-flipped"),
        ({"episodes": 500, "bug": "no-subtraction"}, "diverging"),
        ({"episodes": 500, "bug": "learns-in-terminal"}, "terminal-values"),
        ({"episodes": 800, "bug": "bootstraps-terminal", "first": 5.0}, "terminal-values"),
    ],
)
def test_a_faulty_learner_is_known_by_its_trace(cli, how, code, seed):
    status, item, faults = check(cli, learn(CLIFF, seed=seed, **how))
    assert (status, faults[0]) == (1, code)
    assert item["order"] == "URDL" or not item["sure"]


@pytest.mark.parametrize("seed", range(3))
def test_a_route_that_fails_is_given_no_cause_that_the_values_do_not_prove(cli, seed):
    _, item, faults = check(cli, learn(CLIFF, 30, seed=seed))
    assert faults == ["loop"]
    said = " ".join(finding["message"] for finding in item["findings"])
    assert not [guess for guess in ("longer", "SARSA", "rarely", "Check") if guess in said]


@pytest.mark.parametrize("algo", CONTROL)
def test_sound_tables_raise_no_false_alarm(algo):
    arrived = 0
    for seed in range(6):
        fall, initial_q = ("end", "restart")[seed % 2], (0, 0, 3)[seed % 3]
        run = cliff_tui.train(
            algo=algo, seed=seed, planning=2, lambda_=0.3, fall=fall, initial_q=initial_q, episodes=1200
        )
        report = cliff_tui.check(run.q, fall=fall, algo=algo, gamma=0.95)
        # SARSA's greedy route really does loop now and then, and that is to be reported.
        assert codes(report.faults) == ([] if run.route.outcome == "goal" else ["loop"])
        assert report.gamma in (None, 0.95)
        assert report.fall in (None, fall)
        arrived += run.route.outcome == "goal"
    assert arrived >= 4


def test_a_gamma_of_0_is_a_fault():
    assert codes(cliff_tui.check(exact_table(cliff(), 0), order="URDL").faults) == ["gamma-too-low", "loop"]


def test_a_table_of_costs_is_read_in_its_own_order(cli):
    status, item, faults = check(cli, -learn(CLIFF, 800))
    assert (status, item["order"], faults[0]) == (1, "URDL", "sign-flipped")


def test_a_high_first_value_in_the_goal_is_harmless_if_it_is_never_used(cli):
    assert check(cli, learn(CLIFF, 800, first=5.0))[2] == []


def test_value_iteration_over_every_state_of_gymnasiums_cliff_has_no_fault():
    report = cliff_tui.check(exact_table(cliff(), 0.9))  # it writes values into the traps and the goal too
    assert (report.sure, report.order, report.gamma, report.findings) == (True, "URDL", 0.9, [])


@pytest.mark.parametrize(("gamma", "fall"), [(0.9, "restart"), (0.97, "end"), (1, "restart")])
def test_gamma_and_the_fall_rule_are_read_from_the_values(cli, gamma, fall):
    _, item, _ = check(cli, learn(set_up({"fall": fall}).world, 1500, alpha=0.5, gamma=gamma))
    assert (item["gamma"], item["fall"]) == (gamma, fall)


def test_a_safer_route_is_a_note_that_names_no_learner(cli):
    status, item, faults = check(cli, learn(CLIFF, 1500, algo="expected"))
    assert (status, item["gamma"], faults) == (0, None, [])
    assert item["findings"][0]["code"] == "safer-route"
    assert "SARSA" not in item["findings"][0]["message"]


def test_a_broken_table_is_not_rescued_by_another_order(cli):
    q = learn(CLIFF, 1000)
    q[36, [0, 2]] = q[36, [2, 0]]  # with up and left swapped back, it would walk a perfect 13 steps
    status, item, faults = check(cli, q)
    assert (status, item["order"], faults) == (1, "URDL", ["loop"])
    assert item["findings"][0]["cells"] == [[3, 0]]


def test_wrong_moves_are_named_with_those_on_the_route_first():
    q = cliff_tui.solve().q
    q[0, 3, 2] = q[2, 5, 2] = 0  # left, away from the goal
    report = cliff_tui.check(q, order="UDLR")
    assert [each.cells for each in report.findings if each.code == "wrong-moves"] == [[[2, 5], [0, 3]]]
    assert "The first is on its route" in message_of(report, "wrong-moves")


@pytest.mark.parametrize("scale", [7, 0.1, 1 / 7])
def test_scaled_values_are_a_note_and_the_summary_says_so(cli, scale):
    status, item, faults = check(cli, scale * learn(CLIFF, 1500, alpha=0.5, gamma=0.9))
    assert (status, faults, item["gamma"]) == (0, [], 0.9)
    assert f"about {scale:.2g} times" in item["findings"][0]["message"]
    assert "No fault found" not in cli("check q.npy").out
    assert "other rewards" in cli("check q.npy q.npy").out


@pytest.mark.parametrize("slip", [0, 2 / 3])
def test_other_rewards_on_the_lake_are_measured(slip):
    q = exact_table(lake(slip=slip), 0.9, paying=lambda reward, ended: 100 if reward else -10 if ended else -1)
    report = cliff_tui.check(q)
    assert (report.world, report.order, report.sure, report.gamma, report.faults) == ("lake", "LDRU", True, 0.9, [])
    said = message_of(report, "other-rewards")
    assert all(part in said for part in ("-1 for a step", "100 for the goal", "-10 for a fall"))


def test_a_bonus_for_each_step_leaves_values_that_no_policy_could_have():
    q = exact_table(lake(slip=2 / 3), 0.99, paying=lambda reward, ended: reward + 0.1)
    report = cliff_tui.check(q + np.random.default_rng(0).normal(0, 0.2, q.shape) * (q < 9.99) * (q > 0))
    assert (report.world, report.order, report.passed) == ("lake", "LDRU", False)
    assert message_of(report, "impossible-values").startswith(
        "The start holds 10, though no policy can earn more than 1"
    )


def test_ties_at_gamma_1_are_no_fault_in_the_values(cli):
    np.save("q.npy", exact_table(lake(), 1))
    ran = cli("check q.npy --json")
    item = ran.json[0]
    assert (ran.status, item["order"], item["gamma"], item["exact"]["rms_error"]) == (1, "LDRU", 1, 0)
    assert (item["findings"][0]["code"], item["findings"][0]["fault"]) == ("loop", False)
    assert "tie" in item["findings"][0]["message"]


def test_noise_that_spoils_a_policy_is_called_noise_and_the_best_has_one_figure():
    exact = exact_table(lake(slip=2 / 3, map_name="8x8"), 0.99)
    report = cliff_tui.check(exact + np.random.default_rng(1).normal(0, 0.03, exact.shape) * (exact > 0))
    assert (report.world, report.order, codes(report.faults)) == ("lake8", "LDRU", ["rarely-arrives"])
    assert "scatter by about 0.0" in message_of(report, "noisy")
    assert str(report).count("91.3%") == 2  # in the measurements, and in the finding
    assert report.exact.start_error < 0.05


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("world", "n_states"), [("cliff", 48), ("lake8", 64)])
def test_random_numbers_are_a_fault_in_a_slippery_world_too(world, n_states, seed):
    report = cliff_tui.check(np.random.default_rng(seed).random((n_states, 4)), world, slip=2 / 3)
    assert codes(report.faults) == ["untrained"]


def test_a_policy_that_ignores_the_ice_rarely_arrives(cli, write):
    write("policy.txt", "[[1, 2, 1, 0],\n [1, -1, 1, -1],\n [2, 1, 1, -1],\n [-1, 2, 2, -1]]")
    item = cli("check policy.txt --slip 2/3 --json").json[0]
    assert (item["order"], item["findings"][0]["code"]) == ("LDRU", "rarely-arrives")
    assert item["greedy"]["success"] == pytest.approx(0.045, abs=5e-4)


def test_an_optimal_policy_passes_on_a_lake_where_it_mostly_falls(write):
    rows = ["SFHF", "HFFF", "FHFH", "FFFG"]
    report = cliff_tui.check(exact_table(lake(rows, 2 / 3), 0.99), write("hard.txt", "\n".join(rows)))
    assert (report.route.outcome, report.passed) == ("fall", True)


def test_a_route_that_is_longer_than_the_step_limit_is_a_fault():
    report = cliff_tui.check(exact_table(cliff(), 0.9), max_steps=10)
    assert (report.route.outcome, codes(report.faults)) == ("truncated", ["truncated"])


@pytest.mark.parametrize("name", ["rooms", "rooms-bonus"])
def test_an_exact_table_of_a_house_has_no_fault(name):
    report = cliff_tui.check(np.nan_to_num(cliff_tui.solve(name).q, neginf=0))
    assert (report.world, report.gamma, report.faults) == (name, {"rooms": 0.8, "rooms-bonus": 0.24}[name], [])


def test_the_tutorial_that_goes_on_learning_in_the_goal_room_is_told_so():
    q = [[0, 0, 0, 0, 400, 0], [0, 0, 0, 320, 0, 500], [0, 0, 0, 320, 0, 0]]
    q += [[0, 400, 256, 0, 400, 0], [320, 0, 0, 320, 0, 500], [0, 400, 0, 0, 400, 500]]
    assert "holds 500" in message_of(cliff_tui.check(q), "terminal-values")


@pytest.mark.parametrize(("alpha", "gamma"), [(0.1, 0.95), (0.5, 0.9)])
def test_an_update_that_scales_its_whole_target_is_a_fault(alpha, gamma):
    # Q = α·(r + γ·max Q) is value iteration with α times the rewards, and α times γ.
    report = cliff_tui.check(exact_table(cliff(), alpha * gamma, paying=lambda reward, ended: alpha * reward))
    assert codes(report.faults)[0] == "scaled-target"
    assert f"{alpha} times r + γ·max Q, with a γ of about {gamma}" in report.faults[0].message


@pytest.mark.parametrize("slip", [0, 0.2, 2 / 3])
@pytest.mark.parametrize("gamma", [0.9, 0.99])
def test_the_random_policys_q_values_give_their_gamma(gamma, slip):
    report = cliff_tui.check(exact_table(lake(slip=slip), gamma, epsilon=1), "lake", slip=slip, gamma=gamma)
    assert (report.gamma, report.exact.epsilon, report.faults) == (gamma, 1, [])


def test_where_the_random_policys_values_lead_nowhere_gamma_is_not_blamed():
    report = cliff_tui.check(exact_table(cliff(), 0.9, epsilon=1))
    assert (codes(report.findings)[:2], report.faults) == (["random-policy", "loop"], [])


def test_an_empty_table_of_the_lake_is_told_that_only_the_goal_pays():
    on_the_lake, on_the_cliff = (str(cliff_tui.check(np.zeros((n_states, 4)))) for n_states in (16, 48))
    assert ("Only the goal" in on_the_lake, "Only the goal" in on_the_cliff) == (True, False)
    assert "0 cells" not in on_the_lake
