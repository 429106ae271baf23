"""What an arrow key means in a world: a move in that direction or, where moves have none, the next one to pick."""

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.world import World


def action_towards(world: World, direction: str) -> int:
    names = [move.name for move in world.moves]
    if direction not in names:
        raise CliffError(f"There is no move {direction} here; this world has {listed(names)}.")
    return names.index(direction)


def direction_to(world: World, state: int, neighbour: int) -> str | None:
    """The move that points from one cell to another, if the world has one."""
    if not world.has_directions:
        return None
    (row, column), (to_row, to_column) = (divmod(each, world.shape[1]) for each in (state, neighbour))
    return next((move.name for move in world.moves if move.direction == (to_row - row, to_column - column)), None)


def next_pick(world: World, state: int, picked: int | None, direction: str) -> int:
    actions, is_forward = np.flatnonzero(world.allowed[state]).tolist(), direction in ("down", "right")
    if picked not in actions:
        return actions[0 if is_forward else -1]
    return actions[(actions.index(picked) + (1 if is_forward else -1)) % len(actions)]
