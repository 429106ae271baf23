"""A world as its author describes it: a grid of tiles, or rooms and their doors."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

MAX_CELLS, MAX_ROOMS, MAX_REWARD = 2500, 64, 1e9
GROUND, START, GOAL, TRAP, WALL = ".", "S", "G", "C", "#"

Kind: TypeAlias = Literal["ground", "goal", "trap", "wall"]


class Tile(NamedTuple):
    name: str
    kind: Kind
    reward: float  # for a move that lands here


def standard_tiles(step: float = -1.0, trap: float = -100.0, goal: float = -1.0) -> dict[str, Tile]:
    return {
        GROUND: Tile("ground", "ground", step),
        TRAP: Tile("trap", "trap", trap),
        WALL: Tile("wall", "wall", step),
        START: Tile("start", "ground", step),
        GOAL: Tile("goal", "goal", goal),
    }


@dataclass(frozen=True)
class Grid:
    name: str
    rows: tuple[str, ...]
    tiles: Mapping[str, Tile] = field(default_factory=standard_tiles)
    wind: tuple[int, ...] = ()  # by column: how far up a move out of it is pushed
    settings: Mapping[str, object] = field(default_factory=dict)
    usual_order: str = ""  # the action order that other programs' tables of this world tend to have

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def symbols(self) -> str:
        """One symbol a state."""
        return "".join(self.rows)

    def painted(self, state: int, symbol: str) -> Self:
        """The grid with one cell changed. There is one start, so painting it moves it."""
        symbols = self.symbols.replace(START, GROUND) if symbol == START else self.symbols
        symbols = symbols[:state] + symbol + symbols[state + 1 :]
        width = self.shape[1]
        return replace(self, rows=tuple(symbols[at : at + width] for at in range(0, len(symbols), width)))


@dataclass(frozen=True, eq=False)
class Rooms:
    name: str
    rewards: NDArray[np.float64]  # nan where there is no door
    labels: tuple[str, ...]
    home: int | None = None  # where the greedy route is reported from
    settings: Mapping[str, object] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int]:
        return (len(self.rewards),)


Plan: TypeAlias = Grid | Rooms
