"""The ways that an array can hold a table: its axes, where row 0 is, and the order of its actions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cliff_tui.worlds.world import ORDER, Floats, Ints, World


class Axes(NamedTuple):
    groups: tuple[str, ...]  # for each axis, what it runs over: r for rows, c for columns, a for actions
    share: float  # how common it is among arrays of the same shape

    @property
    def is_policy(self) -> bool:
        return "a" not in "".join(self.groups)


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


@dataclass(frozen=True)
class Layout:
    axes: str
    order: str | None = ORDER  # None among rooms, where an action is a room's number
    row_zero: str = "top"

    @classmethod
    def for_saving(cls, world: World, order: str | None = None, flat: bool = False) -> "Layout":
        if not world.is_grid:
            return cls("rooms,rooms", None)
        return cls("states,actions" if flat else "rows,columns,actions", order or ORDER)

    @property
    def is_policy(self) -> bool:
        return AXES[self.axes].is_policy

    @property
    def actions(self) -> Ints | None:
        """Our action for each of the file's."""
        return None if self.order is None else np.array([ORDER.index(letter) for letter in self.order])

    def shape(self, world: World) -> tuple[int, ...]:
        sizes = _sizes(world)
        return tuple(int(np.prod([sizes[letter] for letter in group])) for group in AXES[self.axes].groups)

    def columns(self, world: World, array: Floats) -> Floats:
        """(states, the file's actions). A policy becomes 1 for its action and 0 for the rest."""
        letters, sizes = "".join(AXES[self.axes].groups), _sizes(world)
        spread = array.reshape([sizes[letter] for letter in letters])
        spread = spread.transpose([letters.index(letter) for letter in "rca" if letter in letters])
        by_state = (spread[::-1] if self.row_zero == "bottom" else spread).reshape(world.states, -1)
        return (by_state == np.arange(world.width)).astype(float) if self.is_policy else by_state

    def read(self, world: World, array: Floats) -> tuple[Floats, Ints]:
        """The table as (states, our actions), and its greedy policy: `argmax` in the file's own order."""
        columns, actions = self.columns(world, array), self.actions
        columns = np.where(world.allowed, np.where(np.isnan(columns), 0.0, columns), -np.inf)
        if actions is None:
            return columns, columns.argmax(axis=1)
        return columns[:, actions.argsort()], actions[columns.argmax(axis=1)]

    def write(self, world: World, q: Floats) -> Floats:
        """For the layouts of `for_saving`."""
        return (q if self.actions is None else q[:, self.actions]).reshape(self.shape(world))

    def __str__(self) -> str:
        parts = [f"a policy by ({self.axes})" if self.is_policy else f"({self.axes})"]
        parts += [f"order {self.order}"] if self.order else []
        return ", ".join(parts + ["row 0 at the bottom"] * (self.row_zero == "bottom"))


def axes_fitting(world: World, shape: tuple[int, ...]) -> list[str]:
    """Axes of length one are ignored on both sides."""
    names = GRID_AXES if world.is_grid else ROOM_AXES
    return [name for name in names if _squeezed(Layout(name).shape(world)) == _squeezed(shape)]


def _sizes(world: World) -> dict[str, int]:
    return {"r": world.plan.shape[0], "c": world.plan.shape[-1], "a": world.width}


def _squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(size for size in shape if size != 1)
