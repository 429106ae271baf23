"""The script runs as it would by itself, and whatever goes wrong with it gets a clear message."""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import cliff_tui
from cliff_tui.debugging import checker
from tests.debugging.scripts import CLIFF, OWN_WORLD, Q_LEARNING, TABLE, TRACES, UPDATE, changed, on_lake

COMMAND = [sys.executable, "-m", "cliff_tui", "debug", "--python", sys.executable]


def messages(ran):
    return {each["code"]: each["message"] for each in ran.json["findings"]}


@pytest.mark.parametrize("script", [Q_LEARNING, TRACES, OWN_WORLD])
def test_the_script_computes_what_it_would_by_itself(debug, script):
    script += "import sys\nopen('left.txt', 'w').write(repr((__name__, sys.argv, [list(map(str, Q))], Q[3, 0])))\n"
    debug(script)
    watched = Path("left.txt").read_text()
    subprocess.run([sys.executable, "agent.py"], check=True)
    assert watched == Path("left.txt").read_text()


def test_every_kind_of_store_still_does_what_it_did(debug):
    script = """\
import numpy as np
calls = []
def key(k):
    calls.append(k)
    return k
Q = {0: [1, 2, 3], 1: [4, 5, 6]}
Q[key(0)][key(1)] += 10
Q[0][0], Q[1][0] = Q[1][0], Q[0][0]
Q[1][1:] = [7]
for Q[0][2] in (8, 9):
    pass
A = np.zeros((2, 3))
A[A == 0] = 1
A[0, :][1] = 5
A[[0, 1], [0, 2]] += 2
A[-1][-3] = 4
A = A + 1
class Holder:
    table = {}
    table["x"] = 1
print(calls, Q, A.tolist(), Holder.table)
"""
    report = debug(script, "--report").out
    assert "[0, 1] {0: [4, 12, 9], 1: [1, 7]} [[4.0, 6.0, 2.0], [5.0, 2.0, 4.0]] {'x': 1}" in report


def test_its_arguments_are_passed_on(cli, write):
    write("agent.py", "import sys\nprint(sys.argv[1:])")
    assert "['--alpha', '7', 'x']" in cli("debug --report agent.py -- --alpha 7 x").out


def test_its_python_need_not_have_cliff_tui_nor_import_it(cli, write, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    venv.create("bare", symlinks=os.name != "nt")
    python = Path("bare", "Scripts/python.exe" if os.name == "nt" else "bin/python")
    for script in (OWN_WORLD, changed(OWN_WORLD, "import cliff_tui", "")):
        assert cli("debug --json --python", python, write("agent.py", script)).json["verdict"] == "agrees"
    ran = cli("debug --json --python", python, write("agent.py", Q_LEARNING))
    assert "No module named 'gymnasium'" in messages(ran)["script-failed"]
    assert "--python" in messages(ran)["script-failed"]
    monkeypatch.setenv("PATH", str(python.parent.absolute()))
    assert cli("debug --json agent.py").json["verdict"] == "agrees"  # in ours, which has what it imports
    assert "bare" in cli("debug --report", write("which.py", "import sys\nprint(sys.prefix)")).out


def test_record_does_nothing_outside_debug():
    table = {0: [1.0]}
    assert cliff_tui.record(table, 0, 0, -1, 0, False) is None
    assert table == {0: [1.0]}


OLD_GYM = """\
class Env:
    unwrapped = property(lambda self: self)
"""


@pytest.mark.parametrize(("ended", "verdict"), [("done and not info", "agrees"), ("done", "differs")])
def test_the_old_gym_gives_four_values(debug, write, ended, verdict):
    Path("gym").mkdir()
    write("gym/core.py", OLD_GYM), write("gym/__init__.py", "from gym.core import Env")
    script = f"""\
import gym, random
class Corridor(gym.Env):
    def reset(self):
        self.at = self.steps = 0
        return 0
    def step(self, action):
        self.at, self.steps = max(self.at + 2 * action - 1, 0), self.steps + 1
        is_late = self.steps == 12 and self.at < 4
        return self.at, -1, self.at == 4 or is_late, {{"TimeLimit.truncated": True}} if is_late else {{}}
random.seed(0)
env, Q = Corridor(), [[0.0, 0.0] for _ in range(5)]
for _ in range(50):
    s, done = env.reset(), False
    while not done:
        a = random.randrange(2)
        s2, r, done, info = env.step(a)
        Q[s][a] += 0.5 * (r + (0 if {ended} else max(Q[s2])) - Q[s][a])
        s = s2
"""
    assert debug(script).json["verdict"] == verdict


def test_a_traceback_is_the_scripts_own(debug):
    ran = debug(changed(Q_LEARNING, "range(80)", "range(3)") + "Q[99][0] = 1\n", "--report")
    assert ran.status == 2
    assert "The script failed at line 26 of agent.py: IndexError" in ran.out
    assert "Q[99][0] = 1" in ran.out
    assert "probe" not in ran.out
    assert "agree with Q-learning" in ran.out


@pytest.mark.parametrize(
    ("script", "status", "code", "words"),
    [
        ("x = (\n", 2, "script-failed", "line 1 of agent.py: SyntaxError"),
        ("import sys\nsys.exit(3)", 2, "script-exited", "status 3"),
        ("import os\nos._exit(4)", 2, "script-exited", "status 4"),
        ("\nn = input('How many?')", 2, "reads-input", "line 2 of agent.py"),
        ("print('hello')", 0, "no-environment", "cliff_tui.record(Q, state"),
        ("import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()", 0, "plots-not-shown", "not shown"),
    ],
)
def test_what_goes_wrong_is_named(debug, script, status, code, words):
    ran = debug(script)
    assert (ran.status, ran.json["verdict"]) == (status, "unknown")
    assert words in messages(ran)[code]


def test_piped_input_reaches_the_script(write):
    write("agent.py", "print(int(input()) + 1)")
    assert (
        "42" in subprocess.run([*COMMAND, "--report", "agent.py"], input="41\n", text=True, capture_output=True).stdout
    )


def test_a_script_that_hangs_is_stopped_where_it_is(debug):
    ran = debug("x = 1\nwhile x: pass\n", "--json --patience 2")
    assert ran.status == 2
    assert "line 2 of agent.py" in messages(ran)["stalled"]


def test_an_episode_that_never_ends_is_stopped(debug, monkeypatch):
    monkeypatch.setattr(checker, "LONGEST_EPISODE", 100)
    ran = debug(changed(Q_LEARNING, CLIFF, '"CliffWalking-v1"', "a = choose(s)", "a = 0"))
    assert ran.status == 1
    assert "step limit" in messages(ran)["endless-episode"]


def test_its_output_stays_text_and_out_of_the_json(debug):
    script = "import os\nprint('\\x1b[2J\\x1b]0;x\\x07[b]é')\nos.write(1, b'\\xff\\n')\nprint('1%\\r99%\\rdone')"
    assert debug(script).json["steps"] == 0
    output = debug(script, "--report").out.partition("output:\n")[2]
    assert output.split() == ["\\x1b]0;x\\x07[b]é", "�", "done"]


def test_only_the_end_of_a_long_output_is_kept(debug):
    report = debug("for n in range(100_000):\n    print(n)", "--report").out
    assert report.split("last 12 lines of the script's output:")[1].split() == [str(n) for n in range(99_988, 100_000)]


TWO_TABLES = changed(
    Q_LEARNING,
    *(TABLE, f"{TABLE}\nQ_other = Q.copy()"),
    *(UPDATE, f"{UPDATE}\nQ_other[s][a] += alpha * (r + gamma * min(Q_other[s2]) - Q_other[s][a])"),
)


def test_of_several_tables_one_is_checked_and_another_can_be_named(debug):
    assert "Q was checked. The script also writes to Q_other" in messages(debug(TWO_TABLES))["several-tables"]
    assert debug(TWO_TABLES, "--json --table Q_other").json["verdict"] == "differs"
    assert "no table of that name; it has Q and Q_other" in debug(TWO_TABLES, "--json --table W").refusal


def test_a_script_that_speaks_of_one_rule_and_follows_another_is_told(debug):
    ran = debug(Q_LEARNING, name="my_sarsa.py")
    assert ran.status == 0
    assert "--algo sarsa" in messages(ran)["other-name"]


def test_double_q_with_one_table_is_a_fault(debug):
    assert "one-table" in messages(debug(Q_LEARNING, "--json --algo double-q"))


def test_an_action_that_exploring_leaves_out_is_noted(debug):
    assert "action-never-explored" not in messages(debug(Q_LEARNING))
    script = changed(Q_LEARNING, "rng.integers(n_actions)", "rng.integers(n_actions - 1)")
    assert "action 3 (left)" in messages(debug(script))["action-never-explored"]


def test_an_error_of_our_own_is_an_unknown_verdict(debug, monkeypatch):
    monkeypatch.setattr(checker, "judge", lambda *_: 1 / 0)
    ran = debug(Q_LEARNING)
    assert (ran.status, ran.json["verdict"], list(messages(ran))) == (0, "unknown", ["not-followed"])


def test_the_share_of_random_moves_is_measured(debug):
    message = messages(debug(changed(Q_LEARNING, "range(80)", "range(300)")))["exploring"]
    assert float(message.partition("at random ")[2].partition("%")[0]) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("missing.py", "missing.py: no such file"),
        ("book.ipynb", "nbconvert"),
        ("q.npy", "cliff-tui check"),
        ("--algo sarsaa agent.py", "got 'sarsaa'"),
        ("--alpha 7 agent.py", "alpha must be"),
        ("--world nowhere agent.py", "unknown world"),
        ("--python nowhere agent.py", "no such program"),
        ("--patience 0 agent.py", "--patience"),
        ("agent.py --n 3", "go after --"),
        ("--json agent.py", "not both"),
    ],
)
def test_bad_usage_is_refused_before_the_script_runs(cli, write, flags, words):
    write("agent.py", "open('ran', 'w')"), write("q.npy", b"\x93NUMPY\x01\x00")
    assert words in cli(f"debug --report {flags}").refusal
    assert not Path("ran").exists()


def test_without_a_terminal_it_points_to_the_report(cli, write):
    assert "--report" in cli("debug", write("agent.py", "open('ran', 'w')")).refusal
    assert not Path("ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_script_does_not_outlive_debug(write, name):
    os.mkfifo("alive")
    write("agent.py", "alive = open('alive', 'w')\nwhile True: pass")
    with (
        subprocess.Popen([*COMMAND, "--report", "agent.py"], stdout=subprocess.PIPE) as process,
        Path("alive").open() as alive,
    ):
        process.send_signal(getattr(signal, name))
        assert alive.read() == ""  # it returns only when the script's end is closed
    assert process.returncode != 0


def test_check_points_here_only_when_it_cannot_name_a_cause(cli):
    assert "cliff-tui debug SCRIPT" in " ".join(cli("check loops").out.split())
    assert "debug" not in cli("check q-learning").out
    assert "debug" not in cli("check loops --gamma 0.5").out


def test_a_rule_that_the_updates_do_not_show_is_not_passed_off_as_known(debug):
    script = on_lake(changed(Q_LEARNING, "future = 0", "if done:\n    break\nfuture = 0"))
    assert "--algo sarsa" in messages(debug(script))["rule-not-told"]
    assert "rule-not-told" not in messages(debug(script, "--json --algo q-learning"))
