"""What the readers of saved Python values share: a limit on their work, and one spelling for dictionaries' keys."""

from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError

_MOST_KEY_PARTS, _LONGEST_KEY_PART = 12, 60


@dataclass(frozen=True)
class Unread:
    """Takes the place of something that is not read, so that a table beside it still is."""

    reason: str


class Allowance:
    """Counts work. A small file can refer to one value again and again, so its size is no limit on that."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise CliffError("it holds too many separate values to look through; save the table in a file by itself")


class StandIn(dict[str, Any]):
    """Takes the place of a class, function or object that a pickle names. Its items are the object's attributes."""

    __slots__ = ("arguments", "memo_index", "name")

    def __init__(self, name: str, arguments: tuple[Any, ...] = ()) -> None:
        self.name, self.arguments = name, arguments
        self.memo_index: int | None = None


def key_text(key: Any) -> str:
    """A key as short text, as JSON has it: ((3, 0), 'up') becomes "3,0,up".

    A key from a file may be nested a million deep, so it is never hashed or printed as it is.
    """
    parts, waiting = [], [key]
    for _ in range(_MOST_KEY_PARTS):
        part = waiting.pop()
        if isinstance(part, Enum):
            parts.append(part.name)
        elif isinstance(part, str):
            parts.append(part[:_LONGEST_KEY_PART])
        elif isinstance(part, int | float | np.integer | np.floating) and (
            not isinstance(part, int) or part.bit_length() < 64
        ):
            parts.append(str(part))
        elif isinstance(part, tuple):
            waiting += part[:_MOST_KEY_PARTS][::-1]
        elif isinstance(part, StandIn):  # a named tuple, a member of an Enum or a data class
            waiting.append(tuple(islice(part.values(), _MOST_KEY_PARTS)) or part.arguments)
        else:
            parts.append("None" if part is None else "?")
        if not waiting:
            return ",".join(parts)
    return "?"
