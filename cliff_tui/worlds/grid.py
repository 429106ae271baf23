"""Turns a grid of tiles into a World."""

import re
from dataclasses import replace

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.plans import START, Grid
from cliff_tui.worlds.world import UNREACHABLE, Bools, Ints, World

MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))
# Each action as meant, then its two sideways slips.
_HEADINGS = np.array([[0, 2, 3], [1, 2, 3], [2, 0, 1], [3, 0, 1]])


def grid_world(grid: Grid, fall: str = "restart", slip: float = 0, start: str = "fixed") -> World:
    tiles = [grid.tiles[symbol] for symbol in grid.symbols]
    kinds = np.array([tile.kind for tile in tiles])
    home = _home(grid)
    if "goal" not in kinds:
        raise CliffError("the map has no goal; mark one with G")

    chances = [1 - slip, slip / 2, slip / 2] if slip else [1.0]
    headings = _HEADINGS[:, : len(chances)]
    landing = np.ascontiguousarray(_landings(grid, kinds == "wall")[:, headings])
    fell = (kinds == "trap")[landing]
    world = World(
        plan=grid,
        chance=np.broadcast_to(np.array(chances), landing.shape),
        heading=np.broadcast_to(headings, landing.shape),
        landing=landing,
        successor=np.where(fell, home, landing) if fall == "restart" else landing,
        reward=np.array([tile.reward for tile in tiles], dtype=np.float64)[landing],
        fell=fell,
        allowed=np.ones(landing.shape[:2], dtype=bool),
        terminal=kinds != "ground",
        goal=kinds == "goal",
        starts=np.array([home]),
        origin=home,
    )
    if start != "fixed":
        starts = _starts(world, grid, start)
        world = replace(world, starts=starts, origin=int(starts[0]) if len(starts) == 1 else home)
    _check_ways(world, home)
    return world


def _home(grid: Grid) -> int:
    homes = [state for state, symbol in enumerate(grid.symbols) if symbol == START]
    if not homes:
        raise CliffError("the map has no start; mark one with S")
    if len(homes) > 1:
        cells = ["({},{})".format(*divmod(state, grid.shape[1])) for state in homes]
        raise CliffError(f"the map has more than one start, at {listed(cells, most=4)}; keep one S")
    return homes[0]


def _landings(grid: Grid, wall: Bools) -> Ints:
    """Where each move comes down: across first, then up or down with the wind, stopping at a wall or the edge."""
    rows, columns = grid.shape
    blocked = np.pad(wall.reshape(rows, columns), 1, constant_values=True)
    from_row, from_column = np.divmod(np.arange(rows * columns), columns)
    wind = np.array(grid.wind or (0,) * columns)[from_column].clip(-rows - 1, rows + 1)
    landings = []
    for down, across in MOVES:
        column = from_column + across * ~blocked[from_row + 1, from_column + across + 1]
        row, left = from_row, down - wind
        while left.any():
            nudge = np.sign(left) * ~blocked[row + np.sign(left) + 1, column + 1]
            row, left = row + nudge, (left - nudge) * (nudge != 0)
        landings.append(row * columns + column)
    return np.stack(landings, axis=1)


def _starts(world: World, grid: Grid, start: str) -> Ints:
    rows, columns = grid.shape
    usable = np.flatnonzero(~world.terminal & (world.steps_to_goal < UNREACHABLE))
    if start == "anywhere":
        return usable
    if start == "left-column":
        if not (usable % columns == 0).any():
            raise CliffError("start left-column: no ground in column 0 leads to the goal")
        return usable[usable % columns == 0]
    cell = re.fullmatch(r"[(\[]?\s*([0-9]{1,6})\s*[, ]\s*([0-9]{1,6})\s*[)\]]?", start)
    if not cell:
        raise CliffError(f"start must be fixed, left-column, anywhere or a cell such as 2,0; got '{start}'")
    row, column = map(int, cell.groups())
    if row >= rows or column >= columns:
        raise CliffError(f"start ({row},{column}) is outside the {rows}×{columns} grid; cells count from (0,0)")
    if world.terminal[row * columns + column]:
        raise CliffError(f"start ({row},{column}) is a {grid.tiles[grid.rows[row][column]].name}; start on ground")
    return np.array([row * columns + column])


def _check_ways(world: World, home: int) -> None:
    for state in (home, world.origin):
        if world.steps_to_goal[state] == UNREACHABLE:
            goal = world.label(int(world.goal.argmax()))
            raise CliffError(f"the goal at {goal} cannot be reached from the start at {world.label(state)}")
    stuck = np.flatnonzero(world.reachable & ~world.active)
    if len(stuck):
        raise CliffError(f"the agent can get to {world.label(int(stuck[0]))}, and from there no episode can end")
