"""How often tables from other learners are read rightly: python -m tests.benchmarks.recognition [COUNT] [SEED]"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from cliff_tui.analysis.examination import examine
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.opening import Opener
from tests.setups import set_up
from tests.student import BUGS, ORDERS, learn, saved_as

WORLDS = [("cliff", 0)] * 4 + [
    ("cliff", 2 / 3),
    ("windy", 0),
    ("maze", 0),
    ("lake", 0),
    ("lake", 2 / 3),
    ("lake8", 2 / 3),
]
VALUE_AXES = ["states,actions"] * 3 + ["rows,columns,actions", "actions,states", "columns,rows,actions"]


def sample(seed):
    """One table of a random kind, and the truth about it. Half have a common order, and half any of the 24."""
    rng = random.Random(seed)
    name, slip = rng.choice(WORLDS)
    kind = rng.choice(["trained"] * 4 + ["early", "early", "damaged", "bug", "policy"])
    fall = rng.choice(["restart", "end"]) if name == "cliff" and not slip else None
    setup = set_up({"world": name, "slip": slip} | ({"fall": fall} if fall else {}))
    world, sparse = setup.world, name in ("maze", "lake", "lake8")
    how = {
        "episodes": rng.choice([3, 10, 30, 80]) if kind == "early" else rng.choice([500, 1000, 2000]),
        "algo": rng.choice(["q", "q", "sarsa", "expected"]),
        "alpha": rng.choice([0.1, 0.1, 0.3, 0.5]),
        "gamma": rng.choice([0.9, 0.95, 0.97, 0.99] + [1.0] * (not sparse)),
        "epsilon": rng.choice([0.1, 0.3, 0.5] if sparse else [0.05, 0.1, 0.1, 0.2]),
        "first": rng.choice([0.0] * 6 + [1.0, "random"]),
        "bug": rng.choice(BUGS) if kind == "bug" else None,
    }
    if how["bug"] == "bootstraps-terminal":
        how["first"] = 5.0
    q = learn(world, seed=seed, **how)
    if kind == "damaged":
        for state in [world.origin, *rng.sample(np.flatnonzero(world.reachable).tolist(), 3)]:
            q[state, rng.randrange(4)] = q[state].max() + 0.1 * abs(q[state].max())
    order = rng.choice(ORDERS if rng.random() < 0.5 else ["UDLR", world.definition.usual_order or "URDL"])
    axes = rng.choice(["states", "rows,columns"] if kind == "policy" else VALUE_AXES)
    bottom_up = rng.random() < 0.15
    truth = (name, slip, order, axes, "bottom" if bottom_up else "top")
    return saved_as(q, world.shape, order, axes, bottom_up), truth, kind, how | {"fall": fall}


def identity(reading):
    layout, settings = reading.layout, reading.setup.settings
    return reading.setup.world.name, settings.slip, layout.order, layout.axes, layout.row_zero


def main(count=2000, first_seed=100_000):
    opener, tally = Opener(Overrides()), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first_seed, first_seed + count):
            array, truth, kind, how = sample(seed)
            np.save(Path(folder, "q.npy"), array)
            table = opener.open(str(Path(folder, "q.npy")))
            best = table.readings[0]
            right = identity(best) == truth
            row = tally[f"{kind}, {'cliff' if truth[0] == 'cliff' else 'other worlds'}"]
            row["tables"] += 1
            row[("sure and right" if right else "SURE AND WRONG") if table.is_sure else "unsure"] += 1
            if kind == "trained" and right:
                report = examine(best.setup, best.q, best.policy)
                row["false alarms"] += report.route.outcome == "goal" and bool(report.faults)
                row["wrong γ"] += report.gamma not in (None, how["gamma"])
                row["wrong fall rule"] += report.fall not in (None, how["fall"])
    for name, row in sorted(tally.items()):
        print(f"{name:24}", ", ".join(f"{label} {n}" for label, n in sorted(row.items(), key=lambda item: -item[1])))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
