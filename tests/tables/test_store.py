import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.sources import bundled_tables
from tests.conftest import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"


def test_a_saved_table_is_a_plain_array(cli):
    cli("train --initial-q 5 --episodes 600 --seed 1 --out q.npy")
    q = np.load("q.npy")
    assert (q.shape, q.dtype) == ((4, 12, 4), np.float64)
    assert not q[3, 1:].any()
    assert (q[3, 0].argmax(), q[2, 5].argmax(), q[2, 11].argmax()) == (0, 3, 1)


def test_rooms_are_saved_with_minus_infinity_for_missing_doors(cli):
    cli("train --world rooms --out q.npy")
    assert np.load("q.npy")[2].tolist() == [-np.inf] * 3 + [64] + [-np.inf] * 2


@pytest.mark.parametrize("command", ["train --episodes 600 --seed 1", "solve"])
def test_the_way_back_to_gymnasium(cli, command):
    cli(f"{command} --flat --order URDL --out q.npy")
    q, environment = np.load("q.npy"), gymnasium.make("CliffWalking-v1")
    state, _ = environment.reset()
    for _ in range(13):
        state, reward, ended, _, _ = environment.step(int(q[state].argmax()))
        assert reward == -1
    assert ended


@pytest.mark.parametrize("order", ["UDLR", "LDRU"])
def test_argmax_of_a_solved_table_arrives_though_its_values_tie(cli, order):
    cli(f"solve --world maze --gamma 1 --order {order} --out q.npy")
    assert cli("check q.npy --json").json[0]["greedy"]["steps"] == 14


def test_a_table_reopens_in_its_own_world_after_that_file_is_gone(cli, write):
    cli(f"train --world {write('own.txt', 'S.C|...|C.G'.replace('|', chr(10)))} --fall end --episodes 300 --out q.npy")
    Path("own.txt").unlink()
    item = cli("check q.npy --json").json[0]
    assert (item["world"], item["fall"], item["greedy"]["steps"]) == ("own", "end", 4)


def test_going_on_from_a_table_keeps_its_values_and_settings(cli):
    cli("train --algo sarsa --epsilon-decay 0.5 --episodes 2 --out a.npy")
    settings = cli("train --from a.npy --episodes 1 --max-steps 1 --out b.npy --json").json["settings"]
    assert (settings["algo"], settings["epsilon"]) == ("sarsa", 0.025)
    assert (np.load("a.npy") != np.load("b.npy")).sum() == 1


@pytest.mark.parametrize(
    ("text", "said"), [(None, "some other table"), ("[]", "damaged"), ('{"format": 2}', "later version")]
)
def test_a_description_that_does_not_fit_is_ignored_and_the_user_told(cli, text, said):
    cli("train --episodes 600 --seed 1 --out q.npy")
    np.save("q.npy", np.load("q.npy")[:, :, [0, 3, 1, 2]])
    if text:
        Path("q.npy.json").write_text(text)
    ran = cli("check q.npy")
    assert said in ran.out
    assert "order URDL" in ran.out


@pytest.mark.parametrize("writes_done", [0, 1])
def test_a_kill_during_a_save_leaves_the_old_table_with_its_description(cli, writes_done):
    cli("train --world maze --gamma 0.5 --episodes 5 --out q.npy")
    before = Path("q.npy").read_bytes()
    script = f"""
import os, pathlib
from cliff_tui.cli.main import run
left, replace = [None] * {writes_done}, pathlib.Path.replace
pathlib.Path.replace = lambda *paths: (left.pop(), replace(*paths)) if left else os._exit(9)
run("train --episodes 5 --out q.npy --force".split())
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    table = Opener(Overrides()).open("q.npy")
    assert Path("q.npy").read_bytes() == before
    assert (table.notices, table.readings[0].setup.settings.gamma) == ((), 0.5)


def test_nothing_is_replaced_without_force(cli, write):
    assert "--force" in cli(f"train --out {write('q.npy', 'mine')}").refusal
    assert "q2.npy.json" in cli(f"train --out {write('q2.npy.json', '{}').removesuffix('.json')}").refusal
    assert Path("q.npy").read_text() == "mine"


def test_the_bundled_tables_are_what_their_command_makes(tmp_path):
    subprocess.run([sys.executable, ROOT / "saved_tables" / "remake.py", tmp_path], check=True, capture_output=True)
    assert len(bundled_tables()) == 5
    for path in bundled_tables().values():
        np.testing.assert_array_equal(np.load(path), np.load(path.name))
        assert json.loads(Path(f"{path}.json").read_text()) == json.loads(Path(f"{path.name}.json").read_text())


@pytest.mark.parametrize(
    ("name", "world", "gamma", "steps"),
    [("cliff.npy", "cliff", 0.9, 13), ("rooms.npy", "rooms", 0.8, 3), ("swamp.npy", "swamp", 0.95, 4)],
)
def test_tables_saved_in_format_1_still_open(cli, name, world, gamma, steps):
    item = cli("check --json", FIXTURES / name).json[0]
    assert (item["world"], item["gamma"], item["greedy"]["steps"], item["notices"]) == (world, gamma, steps, [])


def test_a_world_saved_in_format_1_still_opens(cli):
    assert cli("solve --json --world", FIXTURES / "swamp.toml").json["greedy"]["return"] == -5


def test_a_preset_beats_the_settings_saved_with_a_table(cli):
    cli("train --alpha 0.9 --planning 3 --episodes 1 --out q.npy")
    settings = cli("train --from q.npy --preset textbook --episodes 1 --json").json["settings"]
    assert (settings["alpha"], settings["planning"]) == (0.5, 3)


def test_learning_does_not_go_on_from_a_table_that_may_be_misread(cli):
    np.save("q.npy", np.random.default_rng(0).normal(size=(48, 4)))
    assert "not sure how to read it" in cli("train --from q.npy --episodes 1").refusal
