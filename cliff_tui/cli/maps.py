"""Policies and values as text."""

import numpy as np

from cliff_tui.analysis.route import Route
from cliff_tui.cli.output import columns
from cliff_tui.words import number
from cliff_tui.worlds.plans import START, Grid, Rooms
from cliff_tui.worlds.world import ARROWS, Floats, Ints, World


def policy_map(world: World, policy: Ints, route: Route) -> list[str]:
    plan, on_route = world.plan, set(route.path)
    if isinstance(plan, Rooms):
        rows = [
            (world.label(room), "the goal" if world.goal[room] else f"→ {world.label(policy[room])}")
            for room in range(world.states)
        ]
        return [*columns(rows), "route: " + " → ".join(plan.labels[room] for room in route.path)]

    def cell(state: int, symbol: str) -> str:
        mark = symbol if world.terminal[state] else ARROWS[policy[state]]
        if symbol == START:
            return f"S{mark} "
        return f"[{mark}]" if state in on_route else f" {mark} "

    cells = [cell(state, symbol) for state, symbol in enumerate(plan.symbols)]
    width = plan.shape[1]
    lines = ["".join(cells[at : at + width]).rstrip() for at in range(0, len(cells), width)]
    if any(plan.wind):
        lines.append("".join(f"{push:^3}" for push in plan.wind) + " wind")
    used = [f"{symbol} {tile.name}" for symbol, tile in plan.tiles.items() if _is_lettered(plan, symbol)]
    return [*lines, ", ".join([*used, "[ ] the greedy route"])]


def value_table(world: World, q: Floats) -> list[str]:
    """A grid's state values, or the whole Q matrix of rooms."""
    plan = world.plan
    if isinstance(plan, Grid):
        values = q.max(axis=1)
        places = 2 if abs(values).max() > 1 else 3
        cells = [f"{values[s]:.{places}f}" if world.active[s] else symbol for s, symbol in enumerate(plan.symbols)]
        rows = np.reshape(cells, plan.shape).tolist()
    else:
        rows = [["Q", *plan.labels]]
        for label, row in zip(plan.labels, q.tolist(), strict=True):
            rows.append([label, *("-" if value == -np.inf else number(value, 4) for value in row)])
    return columns(rows, right=range(len(rows[0])))


def _is_lettered(plan: Grid, symbol: str) -> bool:
    return symbol in plan.symbols and (symbol == START or plan.tiles[symbol].kind != "ground")
