"""Odd files, odd machines and bad timing: nothing is lost, and there is no traceback."""

import csv
import errno
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import diags_array

import cliff_tui
from cliff_tui.files import disk
from cliff_tui.worlds.chain import expected_visits

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links, a shell and any bytes in a name")
COMPARE = "compare --algo sarsa --runs 2 --episodes 20 --seed 1 --json"
_COMPILING = "import cliff_tui.api.comparing as c; c.is_worth_compiling = lambda *_: True; import cliff_tui.__main__"


def in_a_process(command, before="pass", **environment):
    script = f"import sys; {before}; {_COMPILING}"
    arguments = [sys.executable, "-c", script, *command.split()]
    return subprocess.run(arguments, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("command", "work", "name"),
    [("train --episodes 9 --out", "training.Run", "q.npy"), ("compare --runs 1 --csv", "comparing._run", "r.csv")],
)
def test_a_file_that_appears_during_the_work_is_kept_and_so_is_the_work(cli, monkeypatch, write, command, work, name):
    module, _, function = work.partition(".")
    real = getattr(__import__(f"cliff_tui.api.{module}", fromlist=[function]), function)
    monkeypatch.setattr(f"cliff_tui.api.{work}", lambda *arguments: write(name, "theirs") and real(*arguments))
    beside = name.replace(".", "-2.")
    assert f"{name} appeared while this ran, so the result is in {beside}" in cli(command, name).refusal
    assert Path(name).read_text() == "theirs"
    assert Path(beside).stat().st_size > 100


def test_a_second_save_waits_until_the_first_has_both_its_files_in_place(monkeypatch):
    first, second = (cliff_tui.solve(gamma=gamma) for gamma in (0.9, 0.8))
    rival, replace = threading.Thread(target=lambda: second.save("q.npy", force=True)), Path.replace

    def replace_and_be_overtaken(draft, target):
        replace(draft, target)
        if rival.ident is None:
            rival.start()
            rival.join(0.3)

    monkeypatch.setattr(Path, "replace", replace_and_be_overtaken)
    first.save("q.npy", force=True)
    rival.join()
    assert cliff_tui.check("q.npy").notices == ()


def test_the_draft_of_a_killed_save_is_cleared_by_a_later_one(write):
    os.utime(write(".cliff-tui-old.tmp", "half"), (0, 0))
    write(".cliff-tui-in-use.tmp", "half")
    disk.write_whole((Path("new"), b"whole"))
    assert sorted(path.name for path in Path().iterdir()) == [".cliff-tui-in-use.tmp", "new"]


@on_linux
@pytest.mark.parametrize("command", ["train --out", "solve --force --out", "compare --csv"])
def test_a_loop_of_links_is_refused(cli, command):
    Path("loop").symlink_to("loop")
    assert "loop: too many levels of symbolic links" in cli(command, "loop").refusal


@on_linux
@pytest.mark.parametrize(("name", "shown"), [("w\udcff", r"w\udcff"), ("w\x1b", r"w\x1b"), ("泥地", "泥地")])
def test_a_worlds_file_name_is_text_in_the_csv(cli, write, name, shown):
    assert cli("compare --runs 1 --episodes 5 --csv r.csv --plot r.svg --world", write(name, "S..G")).status == 0
    with Path("r.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["world"] == shown
    assert Path("r.csv").read_bytes().startswith(b"\xef\xbb\xbf") == (not shown.isascii())


@on_linux
def test_a_closed_standard_output_is_named():
    ran = subprocess.run(f"{sys.executable} -m cliff_tui compare --runs 1 >&-", shell=True, capture_output=True)
    assert ran.returncode == 2
    assert ran.stderr.startswith(b"Error: standard output: it is closed")


def test_a_pipe_that_is_closed_on_windows_is_no_error(cli, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    with Path("out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", out)
        patch.setattr("cliff_tui.cli.output.print", refuse, raising=False)
        assert cli("solve").status == 0


def test_click_reads_the_arguments_itself_so_that_it_expands_them_on_windows():
    spy = "import click; click.Group.main = lambda self, given, *_, **__: print(given)"
    assert in_a_process("check *.npy", spy).stdout == "None\n"


def test_running_out_of_memory_is_one_message(cli, monkeypatch):
    monkeypatch.setattr("cliff_tui.api.training.Run", lambda *_: bytearray(2**62))
    assert "not enough memory" in cli("train").refusal


@pytest.mark.parametrize(
    ("before", "environment", "cause"),
    [("sys.modules['numba'] = None", {}, "Numba is not installed"), ("pass", {"NUMBA_DISABLE_JIT": "1"}, "is set")],
)
def test_without_numba_it_runs_interpreted_and_says_so(cli, before, environment, cause):
    ran = in_a_process(COMPARE, before, **environment)
    assert f"{cause}, so this runs interpreted" in ran.stderr
    assert ran.stderr.count("\n") == 1
    assert json.loads(ran.stdout) == cli(COMPARE).json


def test_damaged_compiled_code_is_compiled_again(tmp_path):
    whole = in_a_process(COMPARE, CLIFF_TUI_CACHE=str(tmp_path))
    (code,) = tmp_path.rglob("*.nbc")
    data = code.read_bytes()
    start = data.index(b"\x7fELF") + 64 if b"\x7fELF" in data else 2000
    code.write_bytes(data[:start] + bytes(512) + data[start + 512 :])
    again = in_a_process(COMPARE, CLIFF_TUI_CACHE=str(tmp_path))
    assert (again.returncode, again.stdout) == (0, whole.stdout)
    assert "Compiling" in again.stderr


@pytest.mark.parametrize("start", ["3,0\r", "3\r0", "\r\x1b[2K", "\ud800"])
def test_a_descriptions_text_stays_text_and_spoils_no_other_row(cli, start):
    for name in ("a.npy", "b.npy"):
        cliff_tui.solve(out=name)
    description = json.loads(Path("a.npy.json").read_text())
    description["tables"][0]["settings"]["start"] = start
    Path("a.npy.json").write_text(json.dumps(description))
    for command in ("check a.npy", "check . --csv marks.csv"):
        ran = cli(command)
        assert (ran.out + ran.err).replace("\n", "").isprintable()
    assert "the goal is reached by" in ran.out


@on_linux
def test_linked_folders_and_those_with_underscores_are_marked_once_each():
    for folder in ("class/__late__", "class/__pycache__", "elsewhere"):
        Path(folder).mkdir(parents=True)
        cliff_tui.solve(out=f"{folder}/q.npy")
    cliff_tui.solve(out="not-in-the-class.npy")
    for link, target in (("linked", "../elsewhere"), ("Again", "__late__"), ("itself", "."), ("up", "..")):
        Path("class", link).symlink_to(target)
    assert [each.path for each in cliff_tui.check_all("class")] == ["class/__late__/q.npy", "class/linked/q.npy"]


@pytest.mark.parametrize("mark", "-= ")
def test_a_very_long_line_that_is_nearly_a_rule_is_refused(cli, write, mark):
    """Matching it by backtracking would take many minutes."""
    assert "long.txt: " in cli("check", write("long.txt", f"1,2\n{mark * 900_000}x\n3,4\n")).refusal


@pytest.mark.parametrize("steps", [100_001, 10**6, 10**9])
def test_visits_over_very_many_steps_are_those_of_a_geometric_series(steps):
    staying = 1 - np.geomspace(1e-10, 0.5, 300)
    exact = -np.expm1(steps * np.log(staying)) / (1 - staying)
    np.testing.assert_allclose(expected_visits(diags_array(staying).tocsc(), np.ones(300), steps), exact, rtol=1e-5)
