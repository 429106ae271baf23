"""What an action means, and the order that a table lists the actions in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cliff_tui.errors import CliffError
from cliff_tui.words import unknown_name


class Move(NamedTuple):
    name: str
    arrow: str = ""
    direction: tuple[int, int] | None = None  # rows down and columns right; a door has none


class Transition(NamedTuple):
    """What happened when an action was taken."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    landing: int  # differs from `next_state` when a fall sends the agent back to the start
    fell: bool
    arrived: bool
    slip: Move | None  # the move that was made instead of the one chosen


DIRECTIONS = {
    move.name: move
    for move in (
        Move("up", "↑", (-1, 0)),
        Move("down", "↓", (1, 0)),
        Move("left", "←", (0, -1)),
        Move("right", "→", (0, 1)),
        Move("up-left", "↖", (-1, -1)),
        Move("up-right", "↗", (-1, 1)),
        Move("down-left", "↙", (1, -1)),
        Move("down-right", "↘", (1, 1)),
        Move("stay", "○", (0, 0)),
    )
}
_BY_LETTER = {"U": DIRECTIONS["up"], "D": DIRECTIONS["down"], "L": DIRECTIONS["left"], "R": DIRECTIONS["right"]}
USUAL_MOVES = tuple(_BY_LETTER.values())


def moves_named(names: Sequence[object]) -> tuple[Move, ...]:
    cleaned = [re.sub(r"[\s_]+", "-", str(name).strip().lower()) for name in names]
    for typed, name in zip(names, cleaned, strict=True):
        if name not in DIRECTIONS:
            raise CliffError(unknown_name("move", str(typed), DIRECTIONS))
        if cleaned.count(name) > 1:
            raise CliffError(f"the move '{name}' is listed twice")
    return tuple(DIRECTIONS[name] for name in cleaned)


def parse_order(order: str) -> tuple[Move, ...]:
    """The moves of an order such as "URDL" or "up,up-right,right"."""
    if "," in order:
        return moves_named(order.split(","))
    letters = order.strip().upper()
    if sorted(letters) != sorted(_BY_LETTER):
        raise CliffError(f"must be the letters U, D, L and R once each, as in URDL; got '{order[:40]}'")
    return tuple(_BY_LETTER[letter] for letter in letters)


def format_order(moves: Sequence[Move]) -> str:
    """Letters for the usual moves, and otherwise their names."""
    if sorted(moves) == sorted(USUAL_MOVES):
        return "".join(move.name[0] for move in moves).upper()
    return ",".join(move.name for move in moves)
