"""Maps and reward matrices as people type and paste them."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.words import listed
from cliff_tui.worlds.grid import GROUND, MAX_CELLS, STANDARD_SYMBOLS, TRAP
from cliff_tui.worlds.rooms import MAX_ROOMS, Rooms
from cliff_tui.worlds.world import MAX_REWARD

# FrozenLake's letters for ground and a trap.
ALIASES = {"F": GROUND, "H": TRAP}
SPACERS = " \t\xa0,;|\"'[]"
_WITHOUT_SPACERS = str.maketrans("", "", SPACERS)
_TITLE_ALLOWANCE = 1000


def read_map(text: str, symbols: Collection[str]) -> tuple[str, ...]:
    """The rows of a map, each symbol written as in `symbols`."""
    text = re.sub(r"""["'], *["'](?=[^"']{2})""", "\n", text).translate(_WITHOUT_SPACERS)
    size = len(text) - text.count("\n") - text.count("\r")
    if size > MAX_CELLS + _TITLE_ALLOWANCE:
        raise _too_large(size)
    spelling = {typed: symbol for name, symbol in ALIASES.items() for typed in (name, name.lower())}
    spelling |= {symbol.swapcase(): symbol for symbol in symbols} | {symbol: symbol for symbol in symbols}
    lines = [(line_number, line) for line_number, line in enumerate(text.splitlines(), 1) if line]
    while lines and _is_title(lines[0][1], spelling, len(lines[-1][1])):
        del lines[0]
    if not lines:
        raise CliffError(f"found no map; draw one with the tiles {' '.join(symbols)}")

    width = Counter(len(line) for _, line in lines).most_common(1)[0][0]
    for row, (line_number, line) in enumerate(lines):
        for column, symbol in enumerate(line):
            if symbol not in spelling:
                known = listed([*symbols, *ALIASES], "or")
                raise CliffError(f"line {line_number}: unknown tile '{symbol}' at ({row},{column}); use {known}")
        if len(line) != width:
            raise CliffError(f"line {line_number}: row {row} has {len(line)} tiles where the others have {width}")
    if len(lines) * width > MAX_CELLS:
        raise _too_large(len(lines) * width)
    return tuple("".join(spelling[symbol] for symbol in line) for _, line in lines)


def _too_large(cells: int) -> CliffError:
    return CliffError(f"the map has {cells:,} cells; the limit is {MAX_CELLS:,}")


def _is_title(line: str, known: Collection[str], width: int) -> bool:
    """A title has several letters that are not tiles; a row with one typing mistake does not."""
    strange = [char for char in line if char not in known]
    if len(line) == width and 2 * len(strange) <= width:
        return False
    return len(set(strange)) >= 2 and 3 * len(strange) >= len(line) and any(char.isalpha() for char in strange)


def is_row_of_tiles(line: str) -> bool:
    symbols = line.translate(_WITHOUT_SPACERS).upper()
    return len(symbols) > 1 and set(symbols) <= {*STANDARD_SYMBOLS, *ALIASES}


def is_square(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and shape[0] == shape[1]


def read_rooms(name: str, numbers: Numbers) -> Rooms:
    matrix = numbers.values
    if not is_square(matrix.shape):
        found = f"{len(matrix)} rows of {matrix.shape[1]}" if matrix.ndim == 2 else f"shape {matrix.shape}"
        raise CliffError(f"a reward matrix must be square, one row and one column a room; found {found}")
    if not 2 <= len(matrix) <= MAX_ROOMS:
        raise CliffError(f"the matrix has {len(matrix):,} rooms; it needs at least 2, and the limit is {MAX_ROOMS}")
    rewards = np.where((matrix == -1) | (matrix == -np.inf), np.nan, matrix)
    for row, column in np.argwhere(abs(rewards) > MAX_REWARD)[:1]:
        raise CliffError(f"entry ({row},{column}) is {rewards[row, column]:g}; rewards are limited to ±1e9")
    labels = tuple(re.sub(r"(?i)^room\W*(?=.)", "", label).rstrip(":") for label in numbers.row_labels)
    if len(set(labels) - {""}) != len(matrix) or not all(label.isprintable() and len(label) <= 12 for label in labels):
        labels = tuple(str(room) for room in range(len(matrix)))
    return Rooms(name, rewards, labels)
