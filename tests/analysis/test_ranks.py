"""`compare` claims only the order that its intervals show."""

import csv
from pathlib import Path

import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.ranks import ranks
from cliff_tui.engine.experiment import Average
from cliff_tui.engine.metrics import usual_metric
from tests.setups import set_up


def two_runs(setup, mean):
    """They differ by 0.2, so the interval is ±1.27: Student's 12.7 for two runs, times 0.1."""
    average, means = Average(setup, 1, usual_metric([setup])), np.array([mean - 0.1, mean + 0.1])
    for statistics in (average.returns, average.lengths):
        statistics.add(means, 0, 0)
    return average


@pytest.mark.parametrize(
    ("world", "expected"), [("cliff", [(3, 4), (2, 4), (2, 3), (1, 1)]), ("maze", [(1, 2), (1, 3), (2, 3), (4, 4)])]
)
def test_a_rank_is_every_place_that_the_intervals_allow(world, expected):
    setup = set_up({"world": world})
    assert ranks([two_runs(setup, mean) for mean in (10, 12, 14, 20)]) == expected


def test_two_names_for_one_algorithm_are_too_close_to_call(cli):
    out = cli("compare --algo q-learning --algo dyna-q --planning 0 --runs 3 --episodes 5 --seed 1").out
    assert out.count("\n 1-2  ") == 2
    assert "too close to call" in out


def test_one_run_is_not_ranked():
    results = cliff_tui.compare(epsilon=[0, 0.5], runs=1, episodes=5, seed=1)
    assert [(each.best_rank, each.worst_rank, each.steps_ci95) for each in results] == [(None, None, None)] * 2
    assert "not ranked" in str(results)


def test_the_files_hold_the_steps_that_were_ranked(cli):
    ran = cli("compare --world maze --alpha 0.1,0.5 --runs 3 --episodes 4 --seed 1 --csv out.csv --json")
    for row, entry in zip(csv.DictReader(Path("out.csv").read_text().splitlines()), ran.json, strict=True):
        assert float(row["mean_steps"]) == entry["mean_steps"] == pytest.approx(entry["steps"] / 12)
        assert float(row["steps_ci95"]) == entry["steps_ci95"] > 0
