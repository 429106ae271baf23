"""What `check` said of a generated table, against the truth about it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cliff_tui
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import solve
from cliff_tui.worlds.worldfile import format_world

# The faults that blame the learner, as against those that say where a greedy route goes.
BUG_CODES = {"untrained", "diverging", "sign-flipped", "terminal-values", "gamma-above-1", "impossible-values"}


def is_well_trained(table):
    """Its greedy policy arrives: with slips, at least 0.7 times as often as the optimal one."""
    world, settings = table.setup
    route = greedy_route(world, table.q.argmax(axis=1), settings.max_steps)
    if route.success is None:
        return route.outcome == "goal"
    return route.success > 0.7 * greedy_route(world, solve(world, 0.99).policy, settings.max_steps).success


def marks(table, report):
    """Capitals mark what should never happen to a sound table."""
    if report.world is None:
        return {"no verdict"}
    truth = (table.name, table.order, table.axes, table.row_zero)
    is_right = (report.world, report.order, report.axes, report.row_zero) == truth and not table.is_own_map
    is_right = is_right and abs(report.slip - table.setup.settings.slip) < 0.1
    found = {("sure and right" if is_right else "SURE AND WRONG") if report.sure else "unsure"}
    codes = {finding.code for finding in report.findings}
    if table.kind != "bug":
        # A sound learner may never have found the goal, or have had too few episodes to wear off random first values.
        has_learnt = np.ptp(table.q[table.setup.world.reachable]) > 0 and table.how["episodes"] > 10
        found |= {"ACCUSED" for fault in report.faults if fault.code in BUG_CODES and has_learnt}
        found |= {"fault on another map"} if table.is_own_map and report.faults and has_learnt else set()
        found |= {"WRONG γ"} if report.gamma not in (None, table.how["gamma"]) else set()
        found |= {"WRONG FALL RULE"} if report.fall not in (None, table.setup.settings.fall) else set()
    if "other-rewards" in codes:
        found.add("other rewards" if table.kind.startswith(("other-rewards", "bug")) else "WRONG REWARDS")
    return found


def assignment_of(table):
    """The flags that say truly how a table was learnt."""
    nearest = {"value-iteration": "q-learning", "monte-carlo": None, "random-policy": None}
    algo = nearest.get(table.how["algo"], table.how["algo"])
    settings = table.setup.settings
    return {
        "world": _loaded(table.setup.world) if table.kind == "homework" else table.name,
        "gamma": table.how["gamma"],
        "algo": algo,
        "slip": settings.slip,
        "fall": settings.fall,
    }


def departures(table, **changes):
    """The codes of the faults that say it was not learnt as asked."""
    report = cliff_tui.check(table.array, **assignment_of(table) | changes)
    return {fault.code for fault in report.faults if fault.code.startswith("other-")}


def _loaded(world):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "homework.toml")).write_text(format_world(world.definition))
        return cliff_tui.load_world(path)
