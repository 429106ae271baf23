"""Steps a second, start-up left out, with the contenders taking turns so that they share the machine's moods."""

import importlib.util
import os
import time

from cliff_tui.algorithms.catalogue import CONTROL
from cliff_tui.engine.experiment import run_experiment
from cliff_tui.engine.jit.kernel import Kernel
from cliff_tui.engine.run import Run
from cliff_tui.worlds.catalogue import COMMON_WORLDS
from tests.benchmarks import baselines
from tests.setups import set_up

BOOK = {"preset": "textbook", "seed": 1}


def best_rates(contenders, rounds):
    rates = dict.fromkeys(contenders, 0.0)
    for _ in range(rounds + 1):
        for name, work in contenders.items():
            began = time.perf_counter()
            rates[name] = max(rates[name], work() / (time.perf_counter() - began))
    return rates


def training(flags, steps):
    setup = set_up(flags)
    Kernel.for_setup("advance", setup).load()

    def work():
        Run(setup).advance(steps)
        return steps

    return work


def comparing(runs, jobs):
    setup = set_up(BOOK)
    Kernel.for_setup("repeat", setup).load()
    return lambda: run_experiment([setup], runs, jobs)[0].steps


def main(folder):
    cores = os.cpu_count()
    contenders = {
        "Gymnasium loop": baselines.gymnasium_loop(),
        "hand-tuned Numba loop": baselines.numba_loop(),
        "train, one long run": training(BOOK, 10**7),
        "compare, 1 core": comparing(2000, 1),
        f"compare, {cores} cores": comparing(10_000, cores),
    }
    if importlib.util.find_spec("jax"):
        contenders[f"JAX, {cores} cores"] = baselines.jax_loop(cores)
    rates = best_rates(contenders, rounds=10)
    for name, rate in rates.items():
        others = [other for other in rates if not other.startswith(("train", "compare"))]
        ratios = ", ".join(f"{rate / rates[other]:.2f}x {other}" for other in others if name not in others)
        print(f"{name:24}{rate / 1e6:8.2f}M steps/s  {ratios}")

    print("\nMillions of steps a second in one run on one core, with each world's own settings")
    worlds = [*COMMON_WORLDS, "50x50.txt", "64-rooms.txt"]
    print(f"{'':15}" + "".join(f"{world.removesuffix('.txt'):>12}" for world in worlds))
    for algo in CONTROL:
        flags = [{"world": name if "." not in name else str(folder / name), "algo": algo, "seed": 1} for name in worlds]
        row = best_rates({each["world"]: training(each, 10**6) for each in flags}, rounds=2)
        print(f"{algo:15}" + "".join(f"{rate / 1e6:12.1f}" for rate in row.values()))
