"""A grid of tiles, and the World that it makes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import ClassVar, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from cliff_tui.arrays import Bools, Ints
from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.moves import DIRECTIONS, USUAL_MOVES, Move
from cliff_tui.worlds.world import UNREACHABLE, Rules, World

MAX_CELLS, MAX_WIND = 2500, 99
GROUND, START, GOAL, TRAP, WALL = STANDARD_SYMBOLS = ".", "S", "G", "C", "#"
CELL = re.compile(r"\s*[(\[]?\s*([0-9]{1,6})\s*[, ]\s*([0-9]{1,6})\s*[)\]]?\s*")

TileKind: TypeAlias = Literal["ground", "goal", "trap", "wall"]


class Tile(NamedTuple):
    name: str
    kind: TileKind
    reward: float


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
    STATE_NOUN: ClassVar[str] = "cell"
    UNUSED_RULES: ClassVar[tuple[str, ...]] = ("goal",)

    name: str
    rows: tuple[str, ...]
    tiles: Mapping[str, Tile] = field(default_factory=standard_tiles)
    wind: tuple[int, ...] = ()  # by column: how far up a move out of it is pushed
    moves: tuple[Move, ...] = USUAL_MOVES
    settings: Mapping[str, object] = field(default_factory=dict)
    usual_order: str = ""
    gusts: bool = False  # any wind is one stronger, the same or one weaker, a third of the time each
    paid: str = "entering"  # a move pays the reward of the cell that it enters, or of the one that it is "leaving"

    @cached_property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @cached_property
    def symbols(self) -> str:
        """One symbol a state."""
        return "".join(self.rows)

    @cached_property
    def is_own_tile(self) -> Bools:
        """By state: those with a tile that the world's author defined, such as mud."""
        return ~np.isin(list(self.symbols), STANDARD_SYMBOLS)

    @property
    def title(self) -> str:
        return self.name if re.fullmatch(r"\dx\d", self.name) else "{} {}×{}".format(self.name, *self.shape)

    def label(self, state: int) -> str:
        return "({},{})".format(*divmod(state, self.shape[1]))

    def kind_of(self, state: int) -> str:
        return self.tiles[self.symbols[state]].kind

    def painted(self, state: int, symbol: str) -> Self:
        """The grid with one cell changed. There is one start, so painting it moves it."""
        symbols = self.symbols.replace(START, GROUND) if symbol == START else self.symbols
        symbols = symbols[:state] + symbol + symbols[state + 1 :]
        width = self.shape[1]
        return replace(self, rows=tuple(symbols[at : at + width] for at in range(0, len(symbols), width)))

    def resized(self, rows: int, columns: int) -> Self:
        """Ground is added, or cells are dropped, at the bottom and on the right."""
        if min(rows, columns) < 1 or rows * columns > MAX_CELLS:
            raise CliffError(f"a grid has from 1 to {MAX_CELLS:,} cells")
        lines = [*self.rows, *[""] * rows][:rows]
        wind = (*self.wind, *[0] * columns)[:columns] if self.wind else ()
        return replace(self, rows=tuple(line[:columns].ljust(columns, GROUND) for line in lines), wind=wind)

    def with_wind(self, column: int, more: int) -> Self:
        wind = list(self.wind or [0] * self.shape[1])
        wind[column] = min(max(wind[column] + more, -MAX_WIND), MAX_WIND)
        return replace(self, wind=tuple(wind) if any(wind) else ())

    def with_rewards(self, rules: Rules) -> Self:
        step, trap, goal = rules.step_reward, rules.trap_reward, rules.goal_reward
        given = {GROUND: step, START: step, WALL: step, TRAP: trap, GOAL: goal}
        changed = {
            symbol: self.tiles[symbol]._replace(reward=reward) for symbol, reward in given.items() if reward is not None
        }
        return replace(self, tiles={**self.tiles, **changed}) if changed else self

    def with_only(self, symbol: str, cell: str) -> Self:
        """The grid with its one start or its one goal in a cell, such as "2,0"."""
        name = self.tiles[symbol].name
        state = self._state_at(cell, name, choices="")
        here = self.symbols[state]
        if here != symbol and (here == START or self.kind_of(state) != "ground"):
            raise CliffError(f"{name} {self.label(state)} is a {self.tiles[here].name}; put it on ground")
        return replace(self, rows=tuple(row.replace(symbol, GROUND) for row in self.rows)).painted(state, symbol)

    def _state_at(self, cell: str, setting: str, choices: str) -> int:
        match = CELL.fullmatch(cell)
        if not match:
            raise CliffError(f"{setting} must be {choices}a cell such as 2,0; got '{cell[:40]}'")
        (row, column), (rows, columns) = map(int, match.groups()), self.shape
        if row >= rows or column >= columns:
            raise CliffError(f"{setting} ({row},{column}) is outside the {rows}×{columns} grid; cells count from (0,0)")
        return row * columns + column

    def build(self, rules: Rules) -> World:
        if rules.goal is not None and not self._is_only_goal(rules.goal):
            raise CliffError("a grid's goal is the G on its map; --goal is for rooms, or a map with --tiles or no G")
        if (repriced := self.with_rewards(rules)) != self:
            return repriced.build(rules)
        tiles = [self.tiles[symbol] for symbol in self.symbols]
        kinds = np.array([tile.kind for tile in tiles])
        home = self._marked_start()
        if "goal" not in kinds:
            raise CliffError("the map has no goal; mark one with G, or give its cell, as in --goal 2,3")

        gusts = (0, 1, -1) if self.gusts and any(self.wind) else (0,)
        chances = [1 - rules.slip, rules.slip / 2, rules.slip / 2] if rules.slip else [1.0]
        probabilities = [chance / len(gusts) for chance in chances for _ in gusts]
        outcomes = [list(product([move, *_sideways(move)][: len(chances)], gusts)) for move in self.moves]
        landings = {each: self._landings(*each, kinds == "wall") for each in set().union(*outcomes)}
        landing = np.stack([np.stack([landings[each] for each in moves], axis=1) for moves in outcomes], axis=1)
        fell, pay = (kinds == "trap")[landing], np.array([tile.reward for tile in tiles], dtype=np.float64)
        reward, late_reward = pay[landing], None
        if self.paid == "leaving":
            late_reward = pay * ((kinds == "goal") | ((kinds == "trap") & (rules.fall == "end")))
            # A trap that sends the agent back is never left, so it pays at once.
            reward = np.where(fell & (rules.fall == "restart"), reward, pay[:, None, None] + late_reward[landing])
        world = World(
            definition=self,
            probability=np.broadcast_to(np.array(probabilities), landing.shape),
            landing=landing,
            next_state=np.where(fell, home, landing) if rules.fall == "restart" else landing,
            reward=reward,
            late_reward=late_reward,
            fell=fell,
            allowed=np.ones(landing.shape[:2], dtype=bool),
            terminal=kinds != "ground",
            goal=kinds == "goal",
            starts=np.array([home]),
            origin=home,
            slips={
                (action, outcome): move
                for action, moves in enumerate(outcomes)
                for outcome, (move, _) in enumerate(moves)
                if move != moves[0][0]
            },
        )
        if rules.start != "fixed":
            starts = self._starts(world, rules.start)
            world = replace(world, starts=starts, origin=int(starts[0]) if len(starts) == 1 else home)
        _check_episodes_can_end(world, home)
        return world

    def _is_only_goal(self, cell: str) -> bool:
        goals = [state for state, symbol in enumerate(self.symbols) if symbol == GOAL]
        return bool(CELL.fullmatch(cell)) and goals == [self._state_at(cell, "goal", choices="")]

    def _marked_start(self) -> int:
        marked = [state for state, symbol in enumerate(self.symbols) if symbol == START]
        if not marked:
            raise CliffError("the map has no start; mark one with S, or give its cell, as in --start 0,0")
        if len(marked) > 1:
            cells = listed([self.label(state) for state in marked], most=4)
            raise CliffError(f"the map has more than one start, at {cells}; keep one S")
        return marked[0]

    def _landings(self, move: Move, gust: int, is_wall: Bools) -> Ints:
        """Where the move ends from each cell: across first, then up or down with the wind, until something stops it."""
        (rows, columns), (down, across) = self.shape, move.direction or (0, 0)
        blocked = np.pad(is_wall.reshape(rows, columns), 1, constant_values=True)
        row, from_column = np.divmod(np.arange(rows * columns), columns)
        column = np.where(blocked[row + 1, from_column + across + 1], from_column, from_column + across)
        wind = np.array(self.wind or (0,) * columns)[from_column]
        remaining = down - (wind + gust * np.sign(wind)).clip(-rows - 1, rows + 1)
        while remaining.any():
            step = np.where(blocked[row + np.sign(remaining) + 1, column + 1], 0, np.sign(remaining))
            row, remaining = row + step, np.where(step == 0, 0, remaining - step)
        return row * columns + column

    def _starts(self, world: World, start: str) -> Ints:
        columns = self.shape[1]
        usable = np.flatnonzero(~world.terminal & (world.steps_to_goal < UNREACHABLE))
        if start == "anywhere":
            return usable
        if start == "left-column":
            if not (usable % columns == 0).any():
                raise CliffError("start left-column: no ground in column 0 leads to the goal")
            return usable[usable % columns == 0]
        state = self._state_at(start, "start", choices="fixed, left-column, anywhere or ")
        if world.terminal[state]:
            raise CliffError(f"start {self.label(state)} is a {self.tiles[self.symbols[state]].name}; start on ground")
        return np.array([state])


def _sideways(move: Move) -> list[Move]:
    """The two moves at right angles to this one. Staying has none, so it cannot slip."""
    down, across = move.direction or (0, 0)
    turned = [other for other in DIRECTIONS.values() if other.direction in ((across, -down), (-across, down))]
    return [turned[0], turned[-1]]


def _check_episodes_can_end(world: World, home: int) -> None:
    for state in (home, world.origin):
        if world.steps_to_goal[state] == UNREACHABLE:
            goal = world.label(int(world.goal.argmax()))
            raise CliffError(f"the goal at {goal} cannot be reached from the start at {world.label(state)}")
    stuck = np.flatnonzero(world.reachable & ~world.has_value)
    if len(stuck):
        raise CliffError(f"the agent can get to {world.label(int(stuck[0]))}, and from there no episode can end")
