"""The Python API in a process that has imported it, each call beside a baseline."""

import timeit

import gymnasium
import numpy as np

import cliff_tui
from tests.benchmarks import baselines


def best_time(call, rounds=5):
    return min(timeit.repeat(call, number=1, repeat=rounds + 1)[1:])


def stepping(env, steps=20_000):
    actions = np.random.default_rng(0).integers(4, size=steps)

    def work():
        env.reset(seed=0)
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()

    return work


def main(folder):
    large = str(folder / "50x50.txt")
    small_q, large_q = cliff_tui.solve(flat=True).q, cliff_tui.solve(large, flat=True).q
    calls = {
        "load_world": cliff_tui.load_world,
        "solve": cliff_tui.solve,
        "solve, 50x50": lambda: cliff_tui.solve(large),
        "train": cliff_tui.train,
        "check, an array": lambda: cliff_tui.check(small_q),
        "check, a dictionary": lambda: cliff_tui.check(dict(enumerate(small_q[:37]))),
        "check, a dictionary, 50x50": lambda: cliff_tui.check(dict(enumerate(large_q)), large),
        "compare": cliff_tui.compare,
        "gymnasium.make, 50x50": lambda: gymnasium.make("cliff_tui.gym:CliffTUI-v0", world=large, slip=0.2),
    }
    script = best_time(lambda: exec(baselines.NUMPY_SCRIPT.replace("print(", "("), {}))
    for name, call in calls.items():
        seconds = best_time(call)
        print(f"{name:28}{seconds * 1e3:7.1f} ms  {seconds / script:6.3f}x the NumPy script's {script * 1e3:.0f} ms")
    ours, theirs = (
        best_time(stepping(gymnasium.make(name))) for name in ("cliff_tui.gym:CliffTUI-v0", "CliffWalking-v1")
    )
    print(f"{'a step of the environment':28}{ours / 20_000 * 1e6:7.1f} µs  {ours / theirs:6.2f}x Gymnasium's cliff")
