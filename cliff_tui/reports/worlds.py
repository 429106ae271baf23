"""What is said and printed differently for each kind of world."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from cliff_tui.analysis.solve import Solution
from cliff_tui.arrays import Floats, Ints
from cliff_tui.reports.text import Block, Columns
from cliff_tui.words import number
from cliff_tui.worlds.grid import START, Grid
from cliff_tui.worlds.moves import DIRECTIONS, Transition
from cliff_tui.worlds.rooms import Rooms
from cliff_tui.worlds.world import World


class WorldText(Protocol):
    stuck: str  # of a route that stays in one state
    stays: str  # of a policy that rightly keeps away from the goal
    trespass: str  # of a table with values where this world has none

    def map(self, agent: int | None = None) -> list[Block]: ...

    def policy(self, policy: Ints, path: Sequence[int]) -> list[Block]: ...

    def values(self, solution: Solution) -> Columns: ...

    def move(self, transition: Transition) -> str: ...

    def entering(self, state: int) -> str: ...

    def matrix_entry(self, state: int, action: int) -> tuple[str, str] | None:
        """The pair's row and column, in a world that is taught as a matrix of rewards."""


class GridText:
    def __init__(self, world: World, grid: Grid) -> None:
        self._world, self._grid = world, grid
        self.stuck = "never leaves {}" if DIRECTIONS["stay"] in grid.moves else "loops at {}, as its move is blocked"
        self.stays = "never makes for the goal"
        self.trespass = "it has moved from {}, where this map has a trap or a wall"

    def map(self, agent: int | None = None) -> list[Block]:
        cells = [f"[{symbol}]" if state == agent else f" {symbol} " for state, symbol in enumerate(self._grid.symbols)]
        return self._laid_out(cells, [] if agent is None else ["[ ] the agent"])

    def policy(self, policy: Ints, path: Sequence[int]) -> list[Block]:
        world, on_route, cells = self._world, set(path), []
        for state, symbol in enumerate(self._grid.symbols):
            mark = symbol if world.terminal[state] else world.moves[policy[state]].arrow
            cells.append(f"S{mark} " if symbol == START else f"[{mark}]" if state in on_route else f" {mark} ")
        return self._laid_out(cells, ["[ ] the greedy route"])

    def values(self, solution: Solution) -> Columns:
        values, has_value = solution.values + self._world.worth, self._world.has_value | (self._world.worth != 0)
        places = 2 if abs(values).max() > 1 else 3
        cells = [f"{values[s]:.{places}f}" if has_value[s] else symbol for s, symbol in enumerate(self._grid.symbols)]
        return Columns(np.reshape(cells, self._grid.shape).tolist(), right=range(self._grid.shape[1]))

    def move(self, transition: Transition) -> str:
        """As in "moved right to (2,5)"."""
        grid, landing = self._grid, self._grid.label(transition.landing)
        chosen = grid.moves[transition.action].name
        text = f"tried {chosen}, slipped {transition.slip.name}" if transition.slip else f"moved {chosen}"
        if grid.wind and grid.wind[transition.state % grid.shape[1]]:
            text += " in the wind"
        if transition.fell:
            return f"{text} and fell at {landing}"
        if transition.landing == transition.state:
            return "stayed put" if chosen == "stay" else f"{text.replace('moved', 'tried')} and stayed put"
        return f"{text} to the flag" if transition.arrived else f"{text} to {landing}"

    def entering(self, state: int) -> str:
        return f"a move onto {self._grid.tiles[self._grid.symbols[state]].name}"

    def matrix_entry(self, state: int, action: int) -> None:
        return None

    def _laid_out(self, cells: list[str], more_legend: list[str]) -> list[Block]:
        grid, width = self._grid, self._grid.shape[1]
        lines: list[Block] = ["".join(cells[at : at + width]).rstrip() for at in range(0, len(cells), width)]
        if any(grid.wind):
            lines.append("".join(f"{push:^3}" for push in grid.wind) + " wind")
        return [*lines, ", ".join(legend_of(grid, with_start=True) + more_legend)]


def legend_of(grid: Grid, with_start: bool) -> list[str]:
    return [
        f"{symbol} {tile.name}"
        for symbol, tile in grid.tiles.items()
        if symbol in grid.symbols and (tile.kind != "ground" or (with_start and symbol == START))
    ]


class RoomsText:
    stuck, stays = "never leaves {}", "never leaves"
    trespass = "it has used doors from {} that these rooms do not have"

    def __init__(self, world: World, rooms: Rooms) -> None:
        self._world, self._rooms = world, rooms

    def map(self, agent: int | None = None) -> list[Block]:
        where = [] if agent is None else [f"the agent is in {self._rooms.label(agent)}"]
        return [self._matrix("R", self._rooms.rewards), *where]

    def policy(self, policy: Ints, path: Sequence[int]) -> list[Block]:
        world = self._world
        rows = [
            (world.label(room), "the goal" if world.goal[room] else f"→ {world.label(policy[room])}")
            for room in range(world.n_states)
        ]
        return [Columns(rows), "route: " + " → ".join(self._rooms.labels[room] for room in path)]

    def values(self, solution: Solution) -> Columns:
        return self._matrix("Q", solution.q)

    def move(self, transition: Transition) -> str:
        text = f"went from {self._rooms.label(transition.state)} to {self._rooms.label(transition.landing)}"
        return f"{text}, the goal" if transition.arrived else text

    def entering(self, state: int) -> str:
        return f"a door to {self._rooms.label(state)}"

    def matrix_entry(self, state: int, action: int) -> tuple[str, str]:
        return self._rooms.labels[state], self._rooms.labels[action]

    def _matrix(self, name: str, matrix: Floats) -> Columns:
        labels = self._rooms.labels
        rows = [
            [label, *(number(value, 4) if value > -np.inf else "-" for value in row)]
            for label, row in zip(labels, matrix.tolist(), strict=True)
        ]
        return Columns([[name, *labels], *rows], right=range(len(labels) + 1))


_TEXT_BY_KIND: dict[type, Callable[[World, Any], WorldText]] = {Grid: GridText, Rooms: RoomsText}


def text_for(world: World) -> WorldText:
    return _TEXT_BY_KIND[type(world.definition)](world, world.definition)
