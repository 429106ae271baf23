import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cliff_tui import __version__

PROGRAM = [sys.executable, "-m", "cliff_tui"]


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


def test_train_finds_the_route_and_marks_it(cli):
    out = cli("train --episodes 600 --seed 1").out
    assert "[→]" * 11 + "[↓]\nS↑ " + " C " * 10 + "[G]" in out
    assert "seed 1" in out
    assert "13 steps, return -13" in out


def test_the_tutorial_preset_reaches_the_exact_state_values(cli):
    cli("train --preset tutorial --episodes 10000 --seed 1 --out q.npy")
    steps = np.add.outer(3 - np.arange(3), 11 - np.arange(12))
    np.testing.assert_allclose(np.load("q.npy")[:3].max(axis=2), -(1 - 0.95**steps) / 0.05, atol=1e-6)


def test_a_shown_seed_repeats_the_run(cli):
    first = cli("train --episodes 30 --json").json
    assert cli(f"train --episodes 30 --json --seed {first['settings']['seed']}").json == first
    assert set(first) == {"settings", "episodes", "steps", "mean_return_last_100", "greedy"}


def test_a_flag_beats_the_preset_which_beats_the_world(cli):
    settings = cli("solve --json --world maze --preset textbook --alpha 0.3").json["settings"]
    assert (settings["alpha"], settings["gamma"], settings["initial_q"], settings["n"]) == (0.3, 1, 1, 5)


def test_flags_may_come_before_the_command(cli):
    assert cli("--world windy solve --json").json["greedy"]["steps"] == 15


def test_solve_gives_null_where_there_is_no_value(cli):
    answer = cli("solve --gamma 1 --json").json
    assert (answer["start_value"], answer["q"][3][0]) == (-13, [-13, -14, -14, -113])
    assert (answer["values"][3][1], answer["q"][3][1]) == (None, [None] * 4)
    assert answer["greedy"]["path"][:2] == [[3, 0], [2, 0]]


def test_solve_says_plainly_when_the_best_policy_never_leaves(cli):
    assert "from room 2 and room 3 the best policy never leaves" in cli("solve --world rooms-bonus").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --alpha nan", "alpha must be a number above 0"),
        ("train --alpha 0", "alpha must be"),
        ("train --gamma 1.5", "gamma must be"),
        ("train --slip 1/0", "slip must be"),
        ("train --episodes 10000001", "10,000,000"),
        ("train --n 0", "n must be"),
        ("train --lambda 2", "lambda must be"),
        ("train --planning -1", "planning must be"),
        ("train --algo dqn", "q-learning, sarsa"),
        ("train --order UUDD", "once each"),
        ("train --world clif", "did you mean 'cliff'"),
        ("train --world rooms-bonus --gamma 1", "no finite answer"),
        ("train --from nothing.npy", "no such file"),
        ("train --out nowhere/q.npy", "no folder"),
        ("train --bogus", "--bogus"),
        ("race --algo sarsa", "2 to 4 contestants"),
        ("race --epsilon 0.1,0.2,0.3,0.4,0.5", "make 5"),
        ("compare --alpha 0.1,,0.5", "empty item"),
        ("compare --alpha 0.1,x", "got 'x'"),
        ("compare --runs 0", "--runs"),
        ("compare --runs 10000000 --episodes 1000000", "the limit is"),
        ("compare --plot figure.pdf", ".png or .svg"),
        ("compare --csv nowhere/out.csv", "no folder"),
        ("watch --follow", "needs the file"),
        ("", "needs a terminal"),
    ],
)
def test_bad_input_gets_one_message(cli, command, cause):
    assert cause in cli(command).refusal


def test_plot_without_its_extra_is_refused_before_the_work(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in cli("compare --runs 1000000 --plot figure.png").refusal


def test_compare_runs_every_combination_that_differs(cli):
    ran = cli(
        "compare --algo sarsa --algo n-step-sarsa --n 1,3 --alpha 0.2,0.4 --runs 3 --episodes 4 --json --csv c.csv"
    )
    assert [(each["settings"]["algo"], each["settings"]["alpha"], each["settings"]["n"]) for each in ran.json] == [
        *(("sarsa", alpha, 1) for alpha in (0.2, 0.4)),
        *(("n-step-sarsa", alpha, n) for n in (1, 3) for alpha in (0.2, 0.4)),
    ]
    for item, row in zip(ran.json, rows_of("c.csv"), strict=True):
        assert np.mean(item["curve"]) == pytest.approx(item["mean_return"]) == float(row["mean_return"])
        assert 3 * sum(item["steps_curve"]) == pytest.approx(item["steps"])


@pytest.mark.parametrize(("name", "magic"), [("f.png", b"\x89PNG"), ("f.svg", b"<?xml")])
def test_compare_ranks_and_draws(cli, name, magic):
    out = cli(f"compare --epsilon 0.5,0 --runs 3 --episodes 100 --alpha 1 --plot {name}").out
    assert out.index("(ε 0)") < out.index("(ε 0.5)")
    assert "mean return per episode against ε" in out
    assert Path(name).read_bytes().startswith(magic)


def test_check_marks_a_folder_and_keeps_names_as_text(cli, write):
    Path("class").mkdir()
    cli("train --episodes 600 --seed 1 --out class/good.npy")
    np.save("=1+1.npy", np.zeros((48, 4)))
    write("class/notes \x1b[31m.txt", "dear teacher")
    ran = cli("check class =1+1.npy --csv marks.csv")
    assert ran.status == 1
    assert "\x1b" not in ran.out
    assert [(row["path"][-8:], row["outcome"], bool(row["error"])) for row in rows_of("marks.csv")] == [
        ("good.npy", "goal", False),
        ("[31m.txt", "", True),
        ("=1+1.npy", "loop", False),
    ]
    assert rows_of("marks.csv")[2]["path"] == "'=1+1.npy"
    assert cli("check class").status == 0


def test_the_instructors_world_beats_the_one_a_table_was_saved_in(cli, write):
    cli(f"train --world {write('easy.txt', 'S..G' + chr(10) + '....')} --episodes 200 --out q.npy")
    ran = cli(f"check q.npy --json --world {write('set.txt', 'SC.G' + chr(10) + '....')}")
    assert (ran.status, ran.json[0]["greedy"]["outcome"]) == (1, "fall")
    assert ran.json[0]["findings"][0]["code"] == "other-world"
    assert cli("check q.npy --world easy.txt").status == 0


def test_the_instructors_rules_beat_those_a_table_was_trained_under(cli, write):
    write("icy.toml", 'map = "S..G"\nslip = 0.2\nusual_order = "URDL"')
    cli("train --world icy.toml --slip 0 --episodes 100 --out q.npy")
    np.save("bare.npy", np.load("q.npy"))
    described, bare = cli("check q.npy bare.npy --world icy.toml --json").json
    assert (described["slip"], bare["slip"]) == (0.2, 0.2)
    assert described["findings"][0]["code"] == "other-slip"


def test_an_exact_table_that_shuns_the_goal_is_put_down_to_gamma(cli, write):
    write("ledge.txt", "#CCCC#\nS....G\n#CCCC#")
    cli("solve --world ledge.txt --algo sarsa --epsilon 0.3 --out q.npy")
    finding = cli("check q.npy --json").json[0]["findings"][0]
    assert (finding["code"], "explores with ε 0.3" in finding["message"]) == ("gamma-too-low", True)


def test_the_marks_give_each_file_a_verdict_and_show_which_is_measured_at_another_gamma(cli, write):
    cli("solve --gamma 0.9 --out right.npy")
    cli("solve --gamma 0.99 --out other.npy")
    lines = cli("check right.npy other.npy --gamma 0.9 --csv marks.csv", write("junk.pkl", "?")).out.splitlines()
    verdicts = [row["verdict"] for row in csv.DictReader(Path("marks.csv").read_text(encoding="utf-8").splitlines())]
    assert verdicts == ["pass", "fail", "none"]
    assert ["*" in line for line in lines[1:5]] == [False, True, False, True]


def test_an_answer_key_says_what_its_letters_are(cli):
    assert "a near exit" in cli("solve --world bridge-grid --sweeps 2").out


def test_version():
    assert subprocess.check_output([*PROGRAM, "--version"], text=True) == f"cliff-tui {__version__}\n"


@pytest.mark.parametrize("command", ["solve", "check loops", "compare --runs 2 --episodes 5", "train --help"])
def test_a_console_that_is_not_utf8_gets_plain_ascii(command):
    ran = subprocess.run(
        [*PROGRAM, *command.split()], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (ran.stderr, ran.stdout.isascii(), b"\\u" in ran.stdout) == (b"", True, False)


def test_a_pipe_that_closes_is_no_error():
    with subprocess.Popen([*PROGRAM, "solve"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("command", ["train --episodes 10000000 --out", "compare --runs 1000000 --csv"])
def test_an_interrupt_stops_the_work_and_leaves_no_file(command):
    script = """
import signal
from cliff_tui.api.progress import Reporter
from cliff_tui.cli import main
from contextlib import contextmanager
@contextmanager
def progress(*_):
    yield lambda done: done > 5000 and print(flush=True)
Reporter.bar = progress
signal.signal(signal.SIGINT, signal.default_int_handler)
main.main()
"""
    arguments = [sys.executable, "-c", script, *command.split(), "out", "--epsilon", "0.4"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"Traceback" not in child.communicate()[1]
    assert (child.returncode, list(Path().iterdir())) == (130, [])


@pytest.mark.parametrize("command", ["train", "solve", "check sarsa", "compare --runs 2 --episodes 20"])
def test_small_jobs_load_neither_the_app_nor_the_compiler(command):
    script = (
        "import json, sys; from cliff_tui.cli.main import run; run(sys.argv[1:]); print(json.dumps([*sys.modules]))"
    )
    out = subprocess.check_output([sys.executable, "-c", script, *command.split()], text=True)
    assert not {"textual", "numba", "matplotlib"} & set(json.loads(out.splitlines()[-1]))


def test_solve_prints_each_cells_value(cli):
    rows = [line.split() for line in cli("solve --gamma 1").out.splitlines()]
    assert [f"{-steps}.00" for steps in range(12, 0, -1)] in rows
    assert ["-13.00", *"C" * 10, "G"] in rows


def test_where_every_return_is_the_same_the_fewest_steps_rank_first(cli):
    out = cli("compare --world maze --algo dyna-q --planning 0,20 --initial-q 0 --runs 3 --episodes 10 --seed 1").out
    assert out.index("(planning 20)") < out.index("(planning 0)")


def test_wide_characters_keep_columns_in_line(cli, write):
    house = write("house.csv", ",泥地,out\n泥地,,9\nout,,")
    assert "   Q  泥地  out\n泥地     -    9\n out     -    0" in cli(f"solve --world {house}").out


@pytest.mark.parametrize("command", ["", "play", "watch loops", "race"])
def test_the_app_opens_paused_and_light_when_asked(cli, monkeypatch, command):
    sessions = []
    monkeypatch.setattr("cliff_tui.app.launch.run_app", lambda session, mode: sessions.append(session))
    cli(command)
    cli(f"{command} --paused --theme Light")
    assert [(each.opens_paused, each.opens_dark) for each in sessions] == [(False, True), (True, False)]
    assert "unknown theme 'blue'" in cli(f"{command} --theme blue").refusal
