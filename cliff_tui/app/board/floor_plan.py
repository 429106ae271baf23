"""Lays a few rooms out on two floors so that every door is in a wall that its rooms share. The goal is outside."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

import numpy as np

from cliff_tui.worlds.world import World

_MOST_ROOMS = 6


class Place(NamedTuple):
    floor: int  # 0 is the upper one
    start: int  # the columns that it spans
    end: int

    def touches(self, other: "Place") -> bool:
        overlap = min(self.end, other.end) - max(self.start, other.start)
        return overlap == 0 if self.floor == other.floor else overlap > 0


class FloorPlan(NamedTuple):
    places: dict[int, Place]  # by room
    n_columns: int


@lru_cache(maxsize=4)
def floor_plan(world: World) -> FloorPlan | None:
    """The narrowest, or None if these doors make no such house."""
    rooms, doors = np.flatnonzero(~world.goal).tolist(), world.allowed & ~world.terminal[:, None]
    if not 2 <= len(rooms) <= _MOST_ROOMS:
        return None
    inner = [(a, b) for a, b in combinations(rooms, 2) if doors[a, b] or doors[b, a]]
    exits = [room for room in rooms if doors[room, world.goal].any()]
    for n_columns, layout in _layouts(len(rooms)):
        for order in permutations(rooms):
            places = dict(zip(order, layout, strict=True))
            has_exits = all(places[room].start == 0 or places[room].end == n_columns for room in exits)
            if has_exits and all(places[a].touches(places[b]) for a, b in inner):
                return FloorPlan(places, n_columns)
    return None


def _layouts(n_rooms: int) -> Iterator[tuple[int, list[Place]]]:
    upper, lower = n_rooms // 2, n_rooms - n_rooms // 2
    for n_columns in (lower, lower + 1):
        for above, below in product(_floors(0, upper, n_columns), _floors(1, lower, n_columns)):
            yield n_columns, above + below


def _floors(floor: int, n_rooms: int, n_columns: int) -> Iterator[list[Place]]:
    for walls in combinations(range(1, n_columns), n_rooms - 1):
        yield [Place(floor, start, end) for start, end in pairwise((0, *walls, n_columns))]
