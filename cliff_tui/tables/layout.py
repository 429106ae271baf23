"""The ways that an array can hold a table: its axes, where row 0 is, and the order of its actions."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cliff_tui.arrays import Floats, Ints
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.rooms import Rooms
from cliff_tui.worlds.world import World


class Axes(NamedTuple):
    groups: tuple[str, ...]  # for each axis, what it runs over: r for rows, c for columns, a for actions
    frequency: float  # how common it is among arrays of the same shape

    @property
    def has_actions(self) -> bool:
        return "a" in "".join(self.groups)


# The first of each is the one that tables are saved in.
GRID_AXES = {
    "rows,columns,actions": Axes(("r", "c", "a"), 1),
    "states,actions": Axes(("rc", "a"), 1),
    "actions,states": Axes(("a", "rc"), 1),
    "columns,rows,actions": Axes(("c", "r", "a"), 0.2),
    "actions,rows,columns": Axes(("a", "r", "c"), 0.05),
    "actions,columns,rows": Axes(("a", "c", "r"), 0.05),
    "entries": Axes(("rca",), 1),
    "states-by-column,actions": Axes(("cr", "a"), 0.02),
    "states": Axes(("rc",), 1),
    "rows,columns": Axes(("r", "c"), 1),
    "columns,rows": Axes(("c", "r"), 0.1),
}
ROOM_AXES = {"rooms,rooms": Axes(("r", "a"), 1), "rooms": Axes(("r",), 1)}
AXES = GRID_AXES | ROOM_AXES
_BOTTOM_UP = 0.15  # how common it is for row 0 to be at the bottom
_AXES_BY_KIND = {Grid: GRID_AXES, Rooms: ROOM_AXES}


Content: TypeAlias = Literal["q-values", "state-values", "policy", "probabilities"]
_CONTENT_NAMES = {"state-values": "state values", "policy": "a policy", "probabilities": "a policy's probabilities"}


class LayoutHints(NamedTuple):
    """What flags or a description have settled."""

    order: str | None = None
    axes: str | None = None
    row_zero: str | None = None


@dataclass(frozen=True)
class Layout:
    axes: str
    order: str | None = None  # None leaves the actions as the world has them
    row_zero: str = "top"
    holds: Content = "q-values"

    @classmethod
    def for_saving(cls, world: World, order: str | None = None, flat: bool = False) -> "Layout":
        """An order of some other world's moves, as after changing worlds in the app, gives way to this one's own."""
        names = axes_of(world)
        axes = "states,actions" if flat and "states,actions" in names else names[0]
        return cls(axes, order if order and world.has_moves_of(order) else world.order)

    @property
    def is_policy(self) -> bool:
        return self.holds in ("policy", "probabilities")

    @property
    def family(self) -> str:
        """A policy shows less than values do, so its evidence has weights of its own."""
        return "policy" if self.is_policy else "values"

    @property
    def frequency(self) -> float:
        """How common it is among arrays of its shape, apart from the order."""
        return AXES[self.axes].frequency * (_BOTTOM_UP if self.row_zero == "bottom" else 1)

    def shape(self, world: World) -> tuple[int, ...]:
        sizes = _sizes(world)
        return tuple(math.prod(sizes[letter] for letter in group) for group in AXES[self.axes].groups)

    def columns(self, world: World, array: Floats) -> Floats:
        """(states, the file's actions). A policy has 1 for its action and 0 for the rest; state values, one column."""
        letters, sizes = "".join(AXES[self.axes].groups), _sizes(world)
        spread = array.reshape([sizes[letter] for letter in letters])
        spread = spread.transpose([letters.index(letter) for letter in "rca" if letter in letters])
        by_state = (spread[::-1] if self.row_zero == "bottom" else spread).reshape(world.n_states, -1)
        return (by_state == np.arange(world.n_actions)).astype(float) if self.holds == "policy" else by_state

    def read(self, world: World, array: Floats) -> tuple[Floats, Ints]:
        """The table as (states, the world's actions), and its greedy policy: `argmax` in the file's own order."""
        columns, actions = self.columns(world, array), world.actions_in(self.order)
        columns = np.where(world.allowed[:, actions], np.where(np.isnan(columns), 0.0, columns), -np.inf)
        return columns[:, actions.argsort()], actions[columns.argmax(axis=1)]

    def write(self, world: World, q: Floats, policy: Ints | None = None) -> Floats:
        """For the layouts of `for_saving`. With `policy`, `argmax` of the result takes its move out of any that tie."""
        actions = world.actions_in(self.order)
        columns = world.clean_table(q)[:, actions]
        if policy is not None:
            is_tied = (columns == columns.max(axis=1, keepdims=True)) & world.has_value[:, None]
            is_earlier = np.arange(world.n_actions) < actions.argsort()[policy][:, None]
            columns = np.where(is_tied & is_earlier, np.nextafter(columns, -np.inf), columns)
        return np.ascontiguousarray(columns).reshape(self.shape(world))

    def __str__(self) -> str:
        text = f"({self.axes})" if self.holds == "q-values" else f"{_CONTENT_NAMES[self.holds]} by ({self.axes})"
        if self.order:
            text += f", order {self.order}"
        return f"{text}, row 0 at the bottom" if self.row_zero == "bottom" else text


def layout_of(world: World, array: Floats, axes: str, row_zero: str = "top") -> Layout:
    """With what the array holds, which its numbers show."""
    if not AXES[axes].has_actions:
        # Cells with no action are often marked -1 or left empty. Nothing but 0 and 1 is a goal's worth at γ 1.
        numbers = array[~np.isnan(array)]
        are_actions = np.isin(numbers, np.arange(-1, world.n_actions)).all()
        is_policy = are_actions and (numbers.max(initial=0) > 1 or world.n_actions == 2 or np.ptp(array) == 0)
        return Layout(axes, None, row_zero, "policy" if is_policy else "state-values")
    if (array < 0).any():
        return Layout(axes, None, row_zero, "q-values")
    rows = np.nan_to_num(Layout(axes).columns(world, array)).clip(max=2)
    sums = rows.sum(axis=1)[rows.any(axis=1)]
    are_probabilities = 2 * len(sums) > world.reachable.sum() and abs(sums - 1).max() < 0.021
    return Layout(axes, None, row_zero, "probabilities" if are_probabilities else "q-values")


def axes_of(world: World) -> list[str]:
    return list(_AXES_BY_KIND[type(world.definition)])


@lru_cache(maxsize=32)
def axes_fitting(world: World, shape: tuple[int, ...]) -> tuple[str, ...]:
    """Axes of length one are ignored on both sides."""
    return tuple(name for name in axes_of(world) if _squeezed(Layout(name).shape(world)) == _squeezed(shape))


def _sizes(world: World) -> dict[str, int]:
    return {"r": world.shape[0], "c": world.shape[-1], "a": world.n_actions}


def _squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(size for size in shape if size != 1)
