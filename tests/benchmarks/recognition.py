"""How often other learners' tables are judged rightly: python -m tests.benchmarks.recognition [COUNT] [SEED]"""

import sys
from collections import Counter, defaultdict

import cliff_tui
from tests.corpus.samples import SOUND, STATE_VALUES, homework, sample
from tests.corpus.scoring import assignment_of, departures, is_well_trained, marks


def marking(table):
    """Whether it passes the assignment that it was made for, and fails each of several others."""
    settings, algo = table.setup.settings, assignment_of(table)["algo"]
    changes = {
        "other-gamma": {"gamma": 0.9 if table.how["gamma"] > 0.94 else 0.99},
        "other-algo": {"algo": "sarsa" if algo in ("q-learning", "double-q") else "q-learning"},
        "other-slip": {"slip": 0 if settings.slip else 2 / 3},
    }
    found = {f"{code} caught" for code, change in changes.items() if code in departures(table, **change)}
    found |= {"times seven caught"} if "other-rewards" in departures(table._replace(array=7 * table.array)) else set()
    return found | ({"FAILED THOUGH RIGHT"} if departures(table) else set())


def main(count=1000, first_seed=200_000):
    tally = defaultdict(Counter)
    for seed in range(first_seed, first_seed + count):
        table = sample(seed, SOUND)
        is_good = is_well_trained(table)
        group = table.kind if is_good or table.kind != "trained" else "trained, but its route fails"
        group = (
            "the random policy's Q-values"
            if table.how["algo"] == "random-policy" and table.kind == "trained"
            else group
        )
        tally[group].update({"tables", *marks(table, cliff_tui.check(table.array))})
        if group == "trained":
            family = {"q-learning": "Q-learning", "sarsa": "SARSA"}.get(table.how["algo"], "other learners")
            tally[f"marking {family}, {'with' if table.setup.settings.slip else 'no'} slip"].update(
                {"tables", *marking(table)}
            )
        if seed % 4 == 0:
            values = sample(seed, STATE_VALUES)
            tally["state values"].update({"tables", *marks(values, cliff_tui.check(values.array))})
        if seed % 2 == 0:
            failed = {"FAILED THOUGH RIGHT"} if departures(homework(seed)) else set()
            tally["marking on small maps"].update({"tables", *failed})
    for name, row in sorted(tally.items()):
        print(f"{name:36}", ", ".join(f"{label} {n}" for label, n in row.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
