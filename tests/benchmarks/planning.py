"""Dynamic programming beside a vectorised SciPy baseline, Plan's frames, and Example 6.2."""

import time

import numpy as np
from scipy.sparse import csr_array

from cliff_tui.algorithms import dp
from cliff_tui.worlds.dynamics import Dynamics
from tests.benchmarks.app import FLAT_OUT, running
from tests.benchmarks.commands import CLIFF, PYTHON, best_times
from tests.setups import set_up

EXAMPLE_6_2 = "compare --world random-walk --policy random --algo td0 --algo monte-carlo --visits every --curves "
EXAMPLE_6_2 += "--alpha 0.01,0.02,0.03,0.04,0.05,0.1,0.15 --episodes 100 --runs 100"


def baseline(world, gamma):
    """A sparse matrix for each action, as textbook toolboxes have it."""
    size, goes_on = world.n_states, ~world.terminal[:, None]
    rows = np.repeat(np.arange(size), world.n_outcomes)
    P = [
        csr_array(((world.probability[:, a] * goes_on).ravel(), (rows, world.next_state[:, a].ravel())), (size, size))
        for a in range(world.n_actions)
    ]
    R, V = (world.expected_reward * goes_on).T.copy(), np.zeros(size)
    while True:
        before, V = V, np.max([R[a] + gamma * (P[a] @ V) for a in range(world.n_actions)], axis=0)
        if abs(V - before).max() <= dp.THETA * abs(V).max():
            return V


def ours(world, gamma):
    for sweep in dp.value_iteration(Dynamics(world), gamma):  # noqa: B007
        pass
    return sweep.V


def main(folder):
    for name, slip in (("cliff", 0), ("lake8", 2 / 3), ("20x24.txt", 0.2), ("50x50.txt", 0), ("50x50.txt", 0.2)):
        world, times = set_up({"world": str(folder / name) if "." in name else name, "slip": slip}).world, {}
        for solver in (ours, baseline) * 7:
            began = time.perf_counter()
            solver(world, 0.99)
            times[solver] = min(times.get(solver, 1e9), time.perf_counter() - began)
        assert np.allclose(ours(world, 0.99)[world.has_value], baseline(world, 0.99)[world.has_value], rtol=1e-6)
        ratio = times[ours] / times[baseline]
        print(f"{name:10} slip {slip:4.2f} {times[ours] * 1e3:7.2f} ms  {ratio:5.2f}x the baseline's time")
    numpy, figure = best_times({"numpy": [*PYTHON, "import numpy"], "figure": [*CLIFF, *EXAMPLE_6_2.split()]}).values()
    print(f"Example 6.2, 14 curves of 100 runs: {figure:.2f} s, {figure / numpy:.1f}x import numpy")
    large = ["plan", "--world", str(folder / "50x50.txt"), "--slip", "0.2", "--gamma", "1", "--policy", "random"]
    views = ("Q-values", "Distance", "Rewards", "Values")
    running("Plan, 50x50, 1,000 cells/s", large, "+" * 6, views=views)
    running("Plan, 50x50, flat out", large, FLAT_OUT, views=views)
    running("Plan, 50x50, in place, flat out", [*large, "--in-place"], FLAT_OUT, views=views)
