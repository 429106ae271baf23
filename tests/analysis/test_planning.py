"""The classic worlds and dynamic programming. The figures are the book's, CS188's, or worked by hand."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.worlds.catalogue import BUILTIN_GROUPS, builtin_names


@pytest.mark.parametrize(
    ("sweeps", "value"), [(0, 0), (1, -1), (2, -1.95), (5, -4.524381), (12, -9.192798), (13, -9.733158)]
)
def test_value_iteration_on_the_cliff(sweeps, value):
    assert cliff_tui.solve(sweeps=sweeps).start_value == pytest.approx(value, abs=1e-6)


def test_sweep_15_on_the_cliff_changes_nothing():
    assert not np.array_equal(cliff_tui.solve(sweeps=13).values, cliff_tui.solve(sweeps=14).values)
    assert np.array_equal(cliff_tui.solve(sweeps=14).values, cliff_tui.solve(sweeps=15).values)
    assert cliff_tui.solve(method="value-iteration").sweeps == 15


@pytest.mark.parametrize(("gamma", "value"), [(0.95, -261.354982), (1, -65375.1304)])
def test_the_random_policy_on_the_cliff(gamma, value):
    assert cliff_tui.solve(policy="random", gamma=gamma).start_value == pytest.approx(value, rel=1e-8)


@pytest.mark.parametrize(
    ("world", "flags", "top_row"),
    [
        ("gridworld", {"policy": "random", "sweeps": 2}, [0, -1.75, -2, -2]),
        ("gridworld", {"policy": "random", "sweeps": 10}, [0, -6.1380, -8.3524, -8.9673]),
        ("gridworld", {"policy": "random"}, [0, -14, -20, -22]),
        ("gridworld", {"policy": "random", "sweeps": 1, "in_place": True}, [0, -1, -1.25, -1.3125]),
        ("4x3", {"sweeps": 1}, [0, 0, 0, 1]),
        ("4x3", {"sweeps": 2}, [0, 0, 0.72, 1]),
        ("4x3", {"sweeps": 3}, [0, 0.5184, 0.7848, 1]),
        ("4x3", {}, [0.6450, 0.7444, 0.8478, 1]),
        ("random-walk", {"policy": "random"}, [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0]),
    ],
)
def test_top_rows(world, flags, top_row):
    assert cliff_tui.solve(world, **flags).values[0] == pytest.approx(top_row, abs=5e-5)


def test_russell_and_norvigs_own_figure():
    """Figure 17.3 of their third edition, at a step reward of -0.04 and γ 1."""
    values = cliff_tui.solve("4x3", step_reward=-0.04, gamma=1).values
    assert values == pytest.approx(
        np.array([[0.812, 0.868, 0.918, 1], [0.762, 0, 0.660, -1], [0.705, 0.655, 0.611, 0.388]]), abs=5e-4
    )


@pytest.mark.parametrize(
    ("world", "flags", "value", "move"),
    [
        ("4x3", {}, 0.4907, "up"),
        ("bridge-grid", {}, None, "left"),
        ("discount-grid", {}, 2.928910, "up"),
        ("discount-grid", {"slip": 0}, 5.9049, "right"),
        ("discount-grid", {"slip": 0, "gamma": 0.3}, 0.027, "right"),
        ("windy-gusts", {}, -10.964609, None),
    ],
)
def test_start_values_and_best_moves(world, flags, value, move):
    exact = cliff_tui.solve(world, **flags)
    row, column = exact.route.path[0]
    assert value is None or exact.start_value == pytest.approx(value, abs=5e-5 if world == "4x3" else 1e-6)
    assert move is None or exact.best[row][column] == [move]


def test_without_slip_the_discount_chooses_the_exit():
    assert [list(cliff_tui.solve("discount-grid", slip=0, gamma=gamma).route.path[-1]) for gamma in (0.9, 0.3)] == [
        [2, 4],
        [2, 2],
    ]


def test_a_king_needs_seven_steps_with_or_without_staying(write):
    assert cliff_tui.solve("windy-king").route.steps == 7
    moves = [*cliff_tui.load_world("windy-king").moves, "stay"]
    rows = ["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3
    assert (
        cliff_tui.solve(
            write("stay.toml", f"map = {rows}\nwind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]\nmoves = {moves}")
        ).route.steps
        == 7
    )


@pytest.mark.parametrize("world", builtin_names())
@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("in_place", [False, True])
def test_each_method_comes_to_the_linear_solvers_answer(world, method, in_place):
    swept = cliff_tui.solve(world, method=method, in_place=in_place)
    assert swept.values == pytest.approx(cliff_tui.solve(world).values, rel=1e-5, abs=1e-6)
    assert swept.sweeps < 10_000


def test_the_answer_key_has_every_tied_move(cli):
    key = cli("solve --world gridworld --policy random --sweeps 3 --json").json
    assert key["sweeps"] == 3
    assert key["best"][0] == [[], ["left"], ["left"], ["down", "left"]]
    assert key["best"][1][1] == ["up", "left"]
    text = cli("solve --world 4x3 --sweeps 3").out
    assert "0.0000  0.5184  0.7848   1.0000" in text
    assert "↑↓←→" in text


def test_rewards_are_flags():
    exact = cliff_tui.solve(gamma=1, step_reward=-2, goal_reward=10, trap_reward=-7)
    assert list(exact.q[3, 0]) == [-14, -16, -16, -21]


def test_every_built_in_world_is_in_one_group():
    assert sorted(name for names in BUILTIN_GROUPS.values() for name in names) == builtin_names()


def test_a_table_keeps_the_new_keys_and_rewards(cli):
    for flags in ("--world windy-gusts", "--world discount-grid --step-reward -0.1"):
        assert cli(f"solve {flags} --out q.npy --force").status == 0
        (checked,) = cli("check q.npy --json").json
        assert checked["exact"]["rms_error"] < 1e-9
        assert [each for each in checked["findings"] if each["fault"]] == []


def test_a_table_of_eight_moves_is_found_and_may_need_its_order(cli):
    order = "up,up-right,right,down-right,down,down-left,left,up-left"
    np.save("king.npy", cliff_tui.solve("windy-king", order=order, flat=True).q)
    assert "--order" in cli("check king.npy").out
    (checked,) = cli(f"check king.npy --json --order {order}").json
    assert (checked["world"], checked["greedy"]["steps"]) == ("windy-king", 7)


ARROWS = "G<<<\n^^^v\n^^>v\n^>>G\n"


def test_a_policy_may_be_arrows_a_table_or_chances(write):
    steps = np.array([[0, 1, 2, 3], [1, 2, 3, 2], [2, 3, 2, 1], [3, 2, 1, 0]])
    assert cliff_tui.solve("gridworld", policy=write("arrows.txt", ARROWS)).values == pytest.approx(-steps)
    assert cliff_tui.solve("gridworld", policy=cliff_tui.solve("gridworld")).start_value == pytest.approx(-3)
    # Gambler's ruin, with three steps right for each one left.
    biased = cliff_tui.solve("random-walk", policy=np.tile([0.25, 0.75], (7, 1)), order="left,right")
    assert biased.start_value == pytest.approx((1 - 3**-3) / (1 - 3**-6))


def test_arrows_drawn_together_share_their_cell(write):
    """Half of the moves from the start bump, so it takes two to leave it, and one more to arrive."""
    world, arrows = write("m.txt", "S.G\n..."), write("tied.txt", "↑→ → G\n↑ ↑ ↑")
    assert cliff_tui.solve(world, policy=arrows, gamma=1).start_value == pytest.approx(-3)


def test_sweeps_keep_the_ties_of_the_exact_answer():
    swept = cliff_tui.solve("lake", gamma=1, method="value-iteration")
    assert swept.best[0][0] == ["up", "down", "left", "right"]
    assert cliff_tui.solve(gamma=0.3, method="value-iteration").best[3][0] == ["up"]  # it leads by only 10⁻⁷


def test_a_saved_prediction_is_not_blamed_for_its_route(cli, write):
    assert cli("train --world gridworld --out v.npy --policy", write("arrows.txt", ARROWS)).status == 0
    report = cli("check v.npy").out
    assert "the policy arrows.txt" in " ".join(report.split())
    assert "FAULT" not in report


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve --policy small.npy", "--policy: small.npy"),
        ("solve --world gridworld --policy loop.txt", "never ends from (0,1)"),
        ("train --world gridworld --policy loop.txt", "never ends"),
        ("solve --policy missing.txt", "no such file"),
        ("solve --world gridworld --policy typo.npy --order UDLR", "add up to 0.9, not 1"),
        ("compare --policy random --epsilon 0.1,0.5", "does not explore"),
        ("train --algo td0", "--policy random"),
        ("train --algo q-learning --policy random", "use td0"),
        ("train --algo double-q --alpha 1/n", "a number"),
        ("train --policy random --from q-learning", "give one of them"),
        ("solve --policy random --method value-iteration", "not both"),
        ("solve --algo sarsa --sweeps 3", "leave out --algo"),
        ("solve --sweeps -1", "--sweeps"),
        ("solve --method fast", "--method"),
        ("compare --metric rms-error", "--policy random"),
        ("solve --world rooms --step-reward -1", "for a grid"),
        ("solve --step-reward 1 --gamma 1", "no finite answer"),
        ("solve --world windy-king --order up,up,left", "listed twice"),
        ("solve --world windy-king --order up,sideways", "unknown move"),
        ("solve --world paid.toml", "entering or leaving"),
    ],
)
def test_what_does_not_go_together_is_refused(cli, write, command, words):
    np.save("small.npy", np.ones((5, 4))), np.save("typo.npy", np.tile([0.1, 0.4, 0.1, 0.3], (16, 1)))
    write("loop.txt", ARROWS.replace("G<<<", "G><<")), write("paid.toml", 'map = "SG"\npaid = "later"')
    assert words in cli(command).refusal
