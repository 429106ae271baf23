"""A table from a world that we do not know, drawn on a plain grid: its values, and no start, goal, route or verdict."""

from functools import cached_property

import numpy as np

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.arrays import Bools, Floats
from cliff_tui.worlds.grid import GROUND, Grid
from cliff_tui.worlds.world import World


class PlainWorld(World):
    """Nothing is known of where its moves lead, so every cell is taken to have a value."""

    @cached_property
    def has_value(self) -> Bools:
        return ~self.terminal

    @cached_property
    def reachable(self) -> Bools:
        return ~self.terminal


def plain_scene(values: Floats) -> Scene:
    rows, columns = values.shape
    grid, nowhere = Grid("unknown", (GROUND * columns,) * rows), np.zeros(values.size, dtype=bool)
    stays = np.arange(values.size).reshape(-1, 1, 1)
    world = PlainWorld(
        definition=grid,
        probability=np.ones(stays.shape),
        landing=stays,
        next_state=stays,
        reward=np.zeros(stays.shape),
        fell=nowhere.reshape(stays.shape),
        allowed=~nowhere[:, None],
        terminal=nowhere,
        goal=nowhere,
        starts=np.arange(1),
        origin=0,
        slips={},
    )
    return Scene(world, agent=None, view=View.VALUES, q=values.reshape(-1, 1), policy=np.full(values.size, -1))
