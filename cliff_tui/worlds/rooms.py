"""Turns rooms and doors into a World. An action is the room that its door leads to."""

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.plans import Rooms
from cliff_tui.worlds.world import UNREACHABLE, World


def rooms_world(rooms: Rooms, goal: str | None = None, start: str = "anywhere") -> World:
    count = len(rooms.rewards)
    target = count - 1 if goal is None else _room(rooms, goal, "goal")
    is_goal = np.arange(count) == target
    others = np.flatnonzero(~is_goal)
    origin = int(others[0]) if rooms.home in (None, target) else int(rooms.home or 0)
    if start not in ("fixed", "anywhere"):
        origin = _room(rooms, start, "start")
        if origin == target:
            raise CliffError(f"start: room {rooms.labels[origin]} is the goal; start in another room")

    doors = ~np.isnan(rooms.rewards)
    # A goal without doors still needs one entry, so that its value reads 0.
    doors[target, target] |= not doors[target].any()
    successor = np.where(doors, np.arange(count), np.arange(count)[:, None])[:, :, None]
    world = World(
        plan=rooms,
        chance=np.ones(successor.shape),
        heading=successor,
        landing=successor,
        successor=successor,
        reward=np.nan_to_num(rooms.rewards)[:, :, None],
        fell=np.zeros(successor.shape, dtype=bool),
        allowed=doors,
        terminal=is_goal,
        goal=is_goal,
        starts=others if start == "anywhere" else np.array([origin]),
        origin=origin,
    )
    _check_ways(world, target)
    return world


def _room(rooms: Rooms, name: str, role: str) -> int:
    for names in ([label.lower() for label in rooms.labels], [str(room) for room in range(len(rooms.labels))]):
        if name.lower() in names:
            return names.index(name.lower())
    also = "fixed, anywhere or " if role == "start" else ""
    raise CliffError(f"{role} must be {also}a room from {rooms.labels[0]} to {rooms.labels[-1]}; got '{name}'")


def _check_ways(world: World, goal: int) -> None:
    exits = world.allowed & ~np.eye(world.states, dtype=bool)
    for room in range(world.states):
        if room != goal and not exits[room].any():
            raise CliffError(f"{world.label(room)} has no way out: its row has no door to another room")
    cut_off = [world.label(room) for room in np.flatnonzero(world.steps_to_goal == UNREACHABLE).tolist()]
    if cut_off:
        raise CliffError(f"the goal, {world.label(goal)}, cannot be reached from {listed(cut_off, 'or', most=4)}")
