"""Whole processes, each beside a baseline."""

import importlib
import os
import subprocess
import sys
import time
import tracemalloc

import numpy as np

from cliff_tui.analysis.verdict import judge
from cliff_tui.engine.run import Run
from tests.benchmarks import baselines
from tests.setups import set_up
from tests.student import learn, saved_as

PYTHON = [sys.executable, "-c"]
CLIFF = [sys.executable, "-m", "cliff_tui"]


def best_times(commands, rounds=5):
    times = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            began = time.perf_counter()
            done = subprocess.run(command, capture_output=True)
            times[name].append(time.perf_counter() - began)
            assert done.returncode in (0, 1), done.stderr
    return {name: min(each) for name, each in times.items()}


def cold_and_warm(folder):
    """The README's `compare`, first with an empty cache."""
    algos = [flag for algo in ("q-learning", "sarsa", "expected-sarsa") for flag in ("--algo", algo)]
    command = [
        *CLIFF,
        "compare",
        *algos,
        "--epsilon",
        "0.01,0.05,0.1,0.2,0.3",
        "--plot",
        folder / "figure.png",
        "--force",
    ]
    times = {"cold": [], "warm": []}
    for trial in range(3):
        environment = os.environ | {"CLIFF_TUI_CACHE": str(folder / f"cache-{trial}")}
        for each in times.values():
            began = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            each.append(time.perf_counter() - began)
    cold, warm = map(min, times.values())
    print(f"the README's compare      {warm:6.2f} s; with an empty cache {cold:.2f} s, {cold / warm:.2f}x")


def main(folder):
    (folder / "class").mkdir()
    cliff = set_up({}).world
    for place in range(500):
        table = learn(cliff, 20 + place % 50 * 4, seed=place, algo=("q", "sarsa")[place % 2], alpha=0.5)
        np.save(folder / "class" / f"{place}.npy", saved_as(table, (4, 12), "URDL", "states,actions"))
    large = ["--world", str(folder / "50x50.txt")]
    subprocess.run([*CLIFF, "solve", *large, "--out", folder / "large.npy"], check=True, capture_output=True)
    times = best_times(
        {
            "import numpy": [*PYTHON, "import numpy"],
            "NumPy script": [*PYTHON, baselines.NUMPY_SCRIPT],
            "train": [*CLIFF, "train"],
            "solve": [*CLIFF, "solve"],
            "solve, 50x50": [*CLIFF, "solve", *large],
            "solve, 50x50, slip 0.2": [*CLIFF, "solve", *large, "--slip", "0.2"],
            "train, 50x50": [*CLIFF, "train", *large],
            "check, 1 table": [*CLIFF, "check", folder / "class" / "49.npy"],
            "check, 1 table, 50x50": [*CLIFF, "check", folder / "large.npy"],
            "check, 500 tables": [*CLIFF, "check", folder / "class"],
            "check, 500 tables, 1 core": [*CLIFF, "check", folder / "class", "--jobs", "1"],
            "compare": [*CLIFF, "compare"],
        }
    )
    for name, seconds in times.items():
        baseline = "NumPy script" if name == "train" else "import numpy"
        print(f"{name:26}{seconds:6.2f} s  {seconds / times[baseline]:6.2f}x {baseline}")

    cold_and_warm(folder)

    print("\nPeak memory to build a slippery world, learn in it and judge the result")
    importlib.import_module("scipy.sparse.linalg")  # so that neither this import nor the text reader's is counted
    set_up({"world": str(folder / "4x12.txt")})
    for size in ("4x12", "20x24", "50x50"):
        tracemalloc.start()
        run = Run(set_up({"world": str(folder / f"{size}.txt"), "slip": 0.2}))
        run.advance(1000)
        judge(run.setup, run.q, run.epsilon)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{run.world.n_states:6} cells {peak / 1e6:6.2f} MB  {peak / run.world.n_states / 1e3:5.1f} kB a cell")
