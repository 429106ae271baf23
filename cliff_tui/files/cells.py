"""What the text readers share: how one number is written, and what they return."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cliff_tui.errors import CliffError

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?f?")
_BLANKS = {"", "-", "nan", "-nan", "none", "null", "na", "n/a", "#n/a"}
_INFINITIES = {"inf": math.inf, "infinity": math.inf, "∞": math.inf}


class Numbers(NamedTuple):
    values: NDArray[np.float64]  # nan for an empty cell
    heading: str = ""  # the text above the numbers
    row_labels: tuple[str, ...] = ()
    order: str | None = None  # of the actions, where each number is labelled with its move
    drawn_moves: tuple[tuple[int, ...], ...] = ()  # for a map of arrows: all the actions in each cell, flattened
    column_labels: tuple[str, ...] = ()


def parse_cell(cell: str) -> float | None:
    """The cell's number, nan if it is blank, or None if it is text."""
    cell = cell.strip().lower()
    if _NUMBER.fullmatch(cell):
        return float(cell.removesuffix("f"))
    name = re.sub(r"\b(?:np|numpy|math)\.", "", cell)
    if name in _BLANKS:
        return math.nan
    infinity = _INFINITIES.get(name.lstrip("+-"))
    return -math.inf if infinity and name.startswith("-") else infinity


def not_a_number(cell: str, line: int) -> CliffError:
    if cell in ("...", "..", "…"):
        return CliffError(f"line {line} has '...': the table was shortened when printed. Save it with np.save instead")
    return CliffError(f"line {line}: '{cell[:20]}' is not a number")
