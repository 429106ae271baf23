"""A large folder is shared among processes, and that changes nothing in what is said of it."""

import os
from concurrent.futures import Future
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from cliff_tui.api import sharing
from tests.setups import set_up
from tests.student import learn


@pytest.fixture(autouse=True)
def _helpers_do_all_they_can(monkeypatch):
    monkeypatch.setattr(sharing, "time", SimpleNamespace(monotonic=count().__next__))  # each task takes a second
    monkeypatch.setattr(sharing, "_SECONDS_A_HELPER", 1e-12)
    monkeypatch.setattr(Future, "cancel", lambda future: False)


def with_process(task):
    return task, os.getpid()


def end_any_helper(task):
    return task if os.getpid() == task[1] else os._exit(1)


def test_results_come_in_order_from_more_than_one_process():
    tasks, processes = zip(*sharing.shared_out(with_process, range(20), jobs=2), strict=True)
    assert (tasks, len(set(processes))) == (tuple(range(20)), 2)


def test_the_share_of_a_helper_that_dies_is_still_done():
    tasks = [(number, os.getpid()) for number in range(20)]
    assert list(sharing.shared_out(end_any_helper, tasks, jobs=2)) == tasks


def test_a_machine_that_allows_no_helpers_does_without(monkeypatch):
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda *_: os.close(-1))
    assert list(sharing.shared_out(abs, range(20), jobs=2)) == list(range(20))


def test_it_asks_for_no_more_helpers_than_windows_allows(monkeypatch):
    sizes = []
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda size, *_: sizes.append(size) or os.close(-1))
    list(sharing.shared_out(abs, range(20), jobs=128))
    assert sizes == [61]


@pytest.mark.parametrize("flags", ["--world map.txt", ""], ids=["their world", "an unknown world"])
def test_a_folder_gets_the_same_marks_however_many_share_it(cli, write, monkeypatch, flags):
    Path("class").mkdir()
    world = write("map.txt", "....\nSCCG\n")
    for seed in range(8):
        np.save(f"class/{seed}.npy", learn(set_up({"world": world}).world, 30, seed=seed % 7))
    np.save("class/taxi.npy", np.ones((500, 6)))
    write("class/notes.txt", "no table")
    alone = cli(f"check class {flags} --json --jobs 1").json
    assert alone[7]["duplicate_of"] == str(Path("class/0.npy"))
    results, result = [], Future.result
    monkeypatch.setattr(Future, "result", lambda future: results.append(result(future)) or results[-1])
    assert cli(f"check class {flags} --json --jobs 2").json == alone
    assert sum(map(len, results)) == 5
