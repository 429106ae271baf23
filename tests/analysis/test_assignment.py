"""Flags say what a table should be."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import cliff_tui
from cliff_tui.worlds.worldfile import parse_world
from tests.corpus.samples import homework
from tests.corpus.scoring import departures
from tests.gymnasium_tables import cliff, exact_table, lake
from tests.setups import set_up
from tests.student import learn

HOMEWORK = """
map = [".......", ".#.MM..", "S..MM.G", ".CCCCC."]
rewards.goal = 10
tiles.M = { name = "mud", reward = -5 }
"""


def answer(text=HOMEWORK, seed=0, **how):
    return learn(
        set_up({}, parse_world("", text)).world, **{"episodes": 1500, "gamma": 0.9, "alpha": 0.3} | how, seed=seed
    )


def faults_of(report):
    return {finding.code: finding.message for finding in report.faults}


def test_in_a_markers_folder_each_wrong_answer_stands_out(cli, write):
    answers = {
        "right-1": answer(seed=1),
        "right-2": answer(seed=2, alpha=0.1, epsilon=0.3),
        "right-3": answer(seed=3, first=1.0),
        "wrong-gamma": answer(gamma=0.99),
        "wrong-learner": answer(algo="sarsa"),
        "wrong-mud": answer(HOMEWORK.replace("-5", "-1")),
        "wrong-scale": 7 * answer(seed=4),
        "wrong-traps": answer(HOMEWORK.replace("CCCCC", ".....")),
        "wrong-wall": answer(HOMEWORK.replace("#", ".")),
    }
    answers["x-copy"] = answers["right-2"][:, [0, 3, 1, 2]].astype(np.float32).reshape(4, 7, 4)
    Path("class").mkdir()
    for name, q in answers.items():
        np.save(f"class/{name}.npy", q)
    ran = cli(f"check class --world {write('homework.toml', HOMEWORK)} --gamma 0.9 --algo q-learning --csv marks.csv")
    rows = {Path(row["path"]).stem: row for row in csv.DictReader(Path("marks.csv").read_text().splitlines())}
    assert ran.status == 1
    assert {name: row["faults"].partition(" ")[0] for name, row in rows.items() if row["faults"]} == {
        "wrong-gamma": "other-gamma",
        "wrong-learner": "other-algo",
        "wrong-mud": "other-rewards",
        "wrong-scale": "other-rewards",
        "wrong-traps": "other-world",
        "wrong-wall": "other-world",
    }
    assert {name: Path(row["duplicate_of"]).stem for name, row in rows.items() if row["duplicate_of"]} == {
        "x-copy": "right-2"
    }
    assert (rows["wrong-gamma"]["exact_gamma"], rows["wrong-learner"]["target"]) == ("0.99", "epsilon-greedy")
    assert float(rows["right-1"]["start_error"]) < 0.01 < float(rows["wrong-mud"]["start_error"])
    assert "the same numbers as" in ran.out


def test_an_ignored_tile_is_named(write):
    report = cliff_tui.check(answer(HOMEWORK.replace("-5", "-1")), write("homework.toml", HOMEWORK))
    assert "about -1 for a move onto mud instead of -5" in faults_of(report)["other-rewards"]


def test_a_goal_that_pays_more_is_a_fault_against_the_map_given(write):
    rows = "S..#.\n#..#.\n.....\n.##.#\n....G"
    q = answer(f'map = """\n{rows}\n"""\n[rewards]\ngoal = 50', gamma=0.99, epsilon=0.5)
    report = cliff_tui.check(q.reshape(5, 5, 4), write("map.txt", rows))
    assert (report.order, report.route.steps, report.gamma) == ("UDLR", 8, 0.99)
    assert "about 50 for the goal instead of -1" in faults_of(report)["other-rewards"]


@pytest.mark.parametrize(("learnt", "asked"), [("q", "sarsa"), ("sarsa", "q-learning"), ("expected", "q-learning")])
@pytest.mark.parametrize("alpha", [0.1, 0.5])
def test_the_other_family_of_learner_is_a_fault_on_the_cliff(learnt, asked, alpha):
    q = learn(set_up({}).world, 1000, algo=learnt, alpha=alpha, seed=2)
    assert "other-algo" in faults_of(cliff_tui.check(q, algo=asked))
    assert not faults_of(cliff_tui.check(q, algo="sarsa" if asked == "q-learning" else "q-learning"))


def test_sarsa_with_another_gamma_is_a_fault_though_its_values_never_settle():
    q = learn(set_up({}).world, 2000, algo="sarsa", gamma=0.99, seed=1)
    assert "far from those at γ 0.9" in faults_of(cliff_tui.check(q, gamma=0.9))["other-gamma"]
    assert not faults_of(cliff_tui.check(q, gamma=0.99))


def test_the_worlds_own_slip_and_fall_rule_hold():
    dry = cliff_tui.check(exact_table(lake(), 0.9), "lake")
    assert (dry.slip, dry.order, "without slip" in faults_of(dry)["other-slip"]) == (2 / 3, "LDRU", True)
    assert not faults_of(cliff_tui.check(exact_table(lake(), 0.9), "lake", slip=0))
    assert "other-fall" in faults_of(cliff_tui.check(exact_table(cliff(), 0.9), fall="end"))


@pytest.mark.parametrize(("how", "code"), [("--slip 0", "other-slip"), ("--gamma 0.5", "other-gamma")])
def test_deleting_or_forging_a_description_turns_no_fail_into_a_pass(cli, how, code):
    cli(f"solve --world lake {how} --out q.npy")
    description = json.loads(Path("q.npy.json").read_text())
    description["tables"][0]["settings"] |= {"slip": 2 / 3, "gamma": 0.99}
    Path("forged.npy.json").write_text(json.dumps(description))
    for name in ("bare.npy", "forged.npy"):
        Path(name).write_bytes(Path("q.npy").read_bytes())
    for item in cli("check q.npy bare.npy forged.npy --world lake --gamma 0.99 --json").json:
        assert (item["slip"], item["findings"][0]["code"], item["findings"][0]["fault"]) == (2 / 3, code, True)
        assert item["gamma"] == (0.5 if code == "other-gamma" else 0.99)


@pytest.mark.parametrize("seed", range(6))
def test_a_small_table_that_has_not_quite_settled_is_accused_of_nothing(write, seed):
    corridor = write("corridor.txt", "S..G")
    assert cliff_tui.check(cliff_tui.train(corridor, episodes=100, seed=seed).q, corridor, gamma=0.95).faults == []


def test_a_description_that_names_another_learner_is_a_fault():
    run = cliff_tui.train(algo="dyna-q", episodes=100, seed=1)
    assert "by Dyna-Q, not Q-learning" in faults_of(cliff_tui.check(run, algo="q-learning"))["other-algo"]


def test_a_description_of_a_world_that_is_not_the_built_in_one_of_its_name_is_remarked_on(cli, write):
    cli(f"solve --world ./{write('cliff.txt', 'S.G')} --out short.npy")
    cli("solve --start 2,10 --out near.npy")
    cli("solve --out usual.npy")
    short, near, usual = (item["notices"] for item in cli("check short.npy near.npy usual.npy --json").json)
    assert ("not the built-in cliff" in short[0], "start 2,10" in near[0], usual) == (True, True, [])


def test_right_answers_on_small_maps_of_their_own_are_not_failed():
    """`tests.benchmarks.recognition` does the same with many more."""
    assert [
        seed
        for seed in (45, 83, 289, 843, 1094, 1160, 400_070, 400_528, 400_589, *range(30))
        if departures(homework(seed))
    ] == []


def test_q_learning_is_not_taken_for_sarsa_where_the_goal_pays(write):
    world = write("homework.toml", HOMEWORK)
    assert "other-algo" in faults_of(cliff_tui.check(answer(alpha=0.2, episodes=800, seed=1), world, algo="sarsa"))


def test_a_shorter_route_that_pays_less_is_not_called_longer(write):
    bog = 'map = ["CCCCCCC", ".......", "..MMM..", "S.MMM.G"]\ntiles.M = { name = "mud", reward = -4 }'
    report = cliff_tui.check(write("straight.txt", "CCCCCCC\n→→→→→→↓\n↑↑↑↑↑↑↓\n→→→→→→G"), write("bog.toml", bog))
    assert (report.route.steps, report.findings[0].code) == (6, "longer-route")
