import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cliff_tui
from cliff_tui.api.keywords import TrainKeywords, setting_names
from cliff_tui.app import launch
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.settings.settings import SPECS
from tests.setups import set_up
from tests.student import learn, saved_as


@cache
def students_table(name="cliff", order="URDL", **how):
    world = set_up({"world": name, "slip": 0}).world
    return saved_as(learn(world, 1500, alpha=0.5, gamma=0.9, **how), world.shape, order, "states,actions")


def test_solve():
    exact = cliff_tui.solve(cliff_tui.load_world("cliff", fall="end"), gamma=0.95)
    assert exact.q[3, 0] == pytest.approx([-9.73315833, -10.24650042, -10.24650042, -100])
    assert (exact.values.shape, exact.values[2, 11], exact.values[3, 5]) == ((4, 12), -1, 0)
    route = exact.route
    assert (route.outcome, route.steps, route.total, route.path[:2]) == ("goal", 13, -13, [[3, 0], [2, 0]])


def test_a_route_where_moves_slip_has_its_chance_of_success(write):
    route = cliff_tui.solve(write("step.txt", "SG"), slip=0.4, max_steps=3).route
    assert route.success == pytest.approx(1 - 0.4**3)


def test_train_keeps_every_episode():
    run = cliff_tui.train(fall="end", epsilon=0, alpha=1, episodes=700, seed=1)
    assert (run.returns.shape, run.returns[-1], run.lengths[-1], run.lengths.sum()) == ((700,), -13, 13, run.steps)
    # Each step costs 1, and the fall that may end an episode costs 99 more.
    assert set(run.returns + run.lengths) == {0, -99}


def test_compare_takes_lists_of_any_kind():
    results = cliff_tui.compare(algo=["sarsa", "q-learning"], alpha=np.array([0.25, 0.5]), n=3, runs=2, episodes=4)
    assert [each.name for each in results] == [
        f"{algo} (α {a})" for algo in ("SARSA", "Q-learning") for a in (0.25, 0.5)
    ]
    assert (results[0].runs, results[0].curve.shape) == (2, (4,))


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("solve --world windy --seed 1", lambda: cliff_tui.solve("windy", seed=1)),
        ("solve --world rooms --seed 1 --ascii", lambda: cliff_tui.solve("rooms", seed=1, ascii=True)),
        (
            "train --algo sarsa-lambda --lambda 0.5 --start 2,3 --episodes 20 --seed 1 --from loops",
            lambda: cliff_tui.train(algo="sarsa-lambda", lambda_=0.5, start=(2, 3), episodes=20, seed=1, from_="loops"),
        ),
        ("check loops sarsa", lambda: cliff_tui.check_all(["loops", "sarsa"])),
        (
            "compare --epsilon 0.1,0.2 --runs 3 --episodes 9 --seed 1",
            lambda: cliff_tui.compare(epsilon=[0.1, 0.2], runs=3, episodes=9, seed=1),
        ),
    ],
)
def test_a_result_prints_as_its_command_does(cli, command, call):
    result = call()
    assert cli(command).out == f"{result}\n"
    assert cli(f"{command} --json").json == json.loads(json.dumps(result.as_json()))
    assert "\n" not in repr(result)


def test_one_checked_table_prints_as_its_command_does(cli):
    report = cliff_tui.check("loops")
    assert (cli("check loops").out, cli("check loops --json").json) == (f"{report}\n", [report.as_json()])
    assert [(each.code, each.cells) for each in report.faults] == [("loop", [[1, 2], [2, 2]])]


@pytest.mark.parametrize("function", [cliff_tui.train, cliff_tui.solve])
@pytest.mark.parametrize(
    "keywords", [{}, {"order": "URDL", "flat": True}, {"world": "rooms"}, {"world": "maze", "gamma": 1}]
)
def test_q_is_the_table_as_it_is_saved(function, keywords):
    result = function(out=Path("q.npy"), episodes=20, **keywords)
    np.testing.assert_array_equal(result.q, np.load("q.npy"))
    with pytest.raises(cliff_tui.CliffError, match="the file exists"):
        result.save("q.npy")


def test_a_loaded_worlds_rules_beat_a_preset_and_give_way_to_a_keyword():
    world = cliff_tui.load_world("cliff", fall="end", slip="1/10")
    settings = cliff_tui.solve(world, preset="textbook", slip=0.2).settings
    assert (settings.fall, settings.slip, settings.gamma) == ("end", 0.2, 1)


def test_a_loaded_world_needs_its_file_no_more(write):
    world = cliff_tui.load_world(Path(write("bridge.txt", "S.#\nC.G")))
    Path("bridge.txt").unlink()
    assert (world.name, world.shape, world.n_states, world.moves) == (
        "bridge",
        (2, 3),
        6,
        ["up", "down", "left", "right"],
    )
    assert " S  .  #\n C  .  G" in str(world)
    assert cliff_tui.check(cliff_tui.train(world, episodes=200).q, world).route.steps == 3
    assert cliff_tui.compare(world, runs=2, episodes=3)[0].settings.world == "bridge.txt"


def test_a_result_brings_its_world_and_settings_along(write):
    run = cliff_tui.train(write("own.txt", "S..\n..G"), gamma=0.7, episodes=200)
    report = cliff_tui.check(run)
    assert (report.world, report.gamma, report.sure) == ("own", 0.7, True)
    assert cliff_tui.train(from_=run, episodes=1).settings.gamma == 0.7


def visited(q):
    return [state for state in range(len(q)) if q[state].any()]


FORMS = {
    "array": lambda q, width: q,
    "lists": lambda q, width: q.tolist(),
    "by state": lambda q, width: defaultdict(lambda: np.zeros(4), {state: q[state] for state in visited(q)}),
    "by cell": lambda q, width: {divmod(state, width): q[state].tolist() for state in visited(q)},
    "by x and y": lambda q, width: {divmod(state, width)[::-1]: q[state] for state in visited(q)},
    "by pair": lambda q, width: {(np.int64(s), a): q[s, a] for s in visited(q) for a in range(4)},
    "by cell and action": lambda q, width: {(divmod(s, width), a): q[s, a] for s in visited(q) for a in range(4)},
    "nested": lambda q, width: {str(state): dict(enumerate(q[state])) for state in visited(q)},
}


@pytest.mark.parametrize("form", FORMS)
def test_check_takes_a_table_in_any_form(form):
    report = cliff_tui.check(FORMS[form](students_table(), 12))
    assert (report.world, report.order, report.sure, report.gamma) == ("cliff", "URDL", True, 0.9)
    assert (report.route.steps, report.faults) == (13, [])


@pytest.mark.parametrize(("name", "order", "steps"), [("lake", "LDRU", 6), ("maze", "UDLR", 14), ("windy", "URDL", 15)])
def test_a_dictionary_that_lacks_its_last_states_is_found_in_its_own_world(name, order, steps):
    report = cliff_tui.check(FORMS["by state"](students_table(name, order, epsilon=0.7), None))
    assert (report.world, report.order, report.route.steps) == (name, order, steps)


def test_a_dictionary_may_name_its_moves():
    names = ["Right", "Down", "Left", "Up"]
    q = students_table(order="RDLU")
    assert cliff_tui.check({state: dict(zip(names, q[state], strict=True)) for state in range(48)}).order == "RDLU"


def test_the_names_of_moves_beat_both_the_values_and_an_order():
    q = students_table(order="UDLR")
    mislabelled = {state: dict(zip(["down", "up", "left", "right"], q[state], strict=True)) for state in range(37)}
    report = cliff_tui.check(mislabelled, "cliff", slip=0, order="UDLR", row_zero="top")
    assert (report.order, report.route.path) == ("DULR", [[3, 0], [3, 0]])


@pytest.mark.parametrize("names", [["up", "down", "left", "right"], range(4)])
def test_a_move_that_a_dictionary_leaves_out_is_never_chosen(names):
    q, world = students_table(order="UDLR"), set_up({}).world
    moving = [(state, action) for state in range(37) for action in range(4) if world.landing[state, action] != state]
    report = cliff_tui.check({(state, names[action]): q[state, action] for state, action in moving})
    assert (report.sure, report.route.steps, report.faults) == (True, 13, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame[::-1],
        lambda frame: frame.sample(frac=1, random_state=0),
        lambda frame: frame[:37].T,
        lambda frame: frame.set_axis(["Up", "Right", "Down", "Left"], axis=1),
        lambda frame: frame.add_prefix("action ").set_axis([f"s{state}" for state in range(48)]),
    ],
)
def test_a_dataframe_is_read_by_its_labels(change):
    report = cliff_tui.check(change(pd.DataFrame(students_table())))
    assert (report.order, report.sure, report.route.steps, report.faults) == ("URDL", True, 13, [])


def test_check_leaves_a_defaultdict_as_it_was():
    table = FORMS["by state"](students_table(), 12)
    cliff_tui.check(table)
    assert len(table) == 37


def test_check_all_lists_what_it_cannot_read(write):
    Path("class").mkdir()
    np.save("class/ada.npy", students_table())
    write("class/notes.txt", "hello")
    results = cliff_tui.check_all(Path("class"), csv="marks.csv")
    assert [(Path(each.path).name, each.route.steps) for each in results] == [("ada.npy", 13)]
    assert [Path(each.path).name for each in results.unreadable] == ["notes.txt"]
    assert len(Path("marks.csv").read_text().splitlines()) == 3


def test_watch_opens_the_app_on_an_array(monkeypatch):
    opened = []
    monkeypatch.setattr(launch, "run_app", lambda session, mode: opened.append((mode, session.state(Watcher))))
    assert cliff_tui.watch(students_table()) is None
    [(mode, watcher)] = opened
    assert (mode, watcher.watching.route.steps) == ("watch", 13)


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("train --alpha 7", lambda: cliff_tui.train(alpha=7)),
        ("train --lambda 2", lambda: cliff_tui.train(lambda_=2)),
        ("solve --world clif", lambda: cliff_tui.load_world("clif")),
        ("solve --fall bounce", lambda: cliff_tui.load_world(fall="bounce")),
        ("solve --world rooms-bonus --gamma 1", lambda: cliff_tui.solve("rooms-bonus", gamma=1)),
        ("check nothing.npy", lambda: cliff_tui.check("nothing.npy")),
        ("check loops --row-zero side", lambda: cliff_tui.check("loops", row_zero="side")),
        ("compare --runs 0", lambda: cliff_tui.compare(runs=0)),
        ("compare --algo sarsa --algo dqn", lambda: cliff_tui.compare(algo=["sarsa", "dqn"])),
        ("watch loops", lambda: cliff_tui.watch("loops")),
    ],
)
def test_bad_input_raises_the_commands_message(cli, command, call):
    with pytest.raises(cliff_tui.CliffError) as raised:
        call()
    assert isinstance(raised.value, ValueError)
    assert cli(command).refusal == f"Error: {raised.value}\n"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cliff_tui.train(alhpa=0.5), "unknown setting 'alhpa'; did you mean 'alpha'?"),
        (lambda: cliff_tui.load_world(alpha=0.5), "unknown setting 'alpha'"),
        (lambda: cliff_tui.train(episodes=2.5), "episodes must be a whole number"),
        (lambda: cliff_tui.train(flat="no"), "flat must be True or False"),
        (lambda: cliff_tui.train(7), "expected a name or a path"),
        (lambda: cliff_tui.compare(alpha=[]), "alpha must be"),
        (lambda: cliff_tui.check("."), "check_all"),
        (lambda: cliff_tui.check(None), "a single value"),
        (lambda: cliff_tui.check([[1, 2], [3]]), "cannot be made into an array"),
        (lambda: cliff_tui.check(np.zeros((500, 6))), "6 actions"),
        (lambda: cliff_tui.check({}), "empty"),
        (lambda: cliff_tui.check({0: [1, 2], 1: [1, 2], "q": [1, 2]}), "has the key 'q'"),
        (lambda: cliff_tui.check({0: [1, 2, 3, 4], 1: 5}), "several kinds"),
        (lambda: cliff_tui.check({0: [1, 2, 3, 4], 1: [1, 2]}), "differ in length"),
        (lambda: cliff_tui.check({state: [-1, -2, -3, -4] for state in range(18)}), "shape (18, 4)"),
        (lambda: cliff_tui.train(from_=cliff_tui.solve().values), "holds state values"),
        (
            lambda: cliff_tui.train("cliff", from_={(s, s % 4): -1.5 for s in range(37)}, order="URDL"),
            "lacks some moves",
        ),
        (lambda: cliff_tui.check_all({"ada": "loops"}), "expected a name or a path"),
        (lambda: cliff_tui.check({499: [0] * 6}), "shape (500, 6)"),
        (lambda: cliff_tui.watch(np.zeros((48, 4)), follow=True), "needs the file"),
    ],
)
def test_what_only_python_can_get_wrong(call, cause):
    with pytest.raises(cliff_tui.CliffError, match=re.escape(cause)):
        call()


def test_every_setting_has_a_typed_keyword():
    assert {*setting_names(TrainKeywords), "world", "from"} == set(SPECS)


def test_every_public_name_is_there_and_documented():
    assert all(getattr(cliff_tui, name).__doc__ for name in cliff_tui.__all__)


def test_importing_the_package_imports_nothing_else():
    script = "import sys, cliff_tui; print([name for name in sys.modules if name.startswith(('numpy', 'cliff_tui.'))])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


PROCESS = """
import gc, os, random, signal, sys, warnings
import numba, numpy, scipy.special
import cliff_tui

def process():
    return (
        gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval(), dict(os.environ),
        [signal.getsignal(number) for number in signal.valid_signals()], random.getstate(), numpy.geterr(),
        numpy.random.get_state()[1].tolist(), numba.config.CACHE_DIR, list(warnings.filters), os.listdir(),
        sys.stdout, sys.stderr,
    )

before = process()
"""


def test_the_functions_print_nothing_and_leave_the_process_as_it_was():
    calls = "cliff_tui.check(cliff_tui.train(episodes=10**6).q), cliff_tui.solve(), cliff_tui.compare(runs=1000)"
    ran = subprocess.run([sys.executable, "-c", f"{PROCESS}{calls}\nassert process() == before"], capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"", b"")


def test_watch_returns_when_the_user_quits_and_leaves_the_process_as_it_was():
    pytest.importorskip("pty")
    from tests.benchmarks.terminal import Terminal

    script = f"{PROCESS}cliff_tui.watch(cliff_tui.solve().q)\nprint('unchanged:', process() == before)\ninput()"
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.time_until("13 steps, return -13")
        terminal.press("q")
        assert "unchanged: True" in terminal.read(60, r"unchanged: \w+\s")
