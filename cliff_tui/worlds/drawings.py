"""Cuts the text of a map into rows of cells, however they are separated, quoted or bracketed."""

import re
from collections.abc import Collection
from typing import NamedTuple

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import parse_cell
from cliff_tui.worlds.legend import BLANK, plain_symbol, plain_text

SPACERS = " \t\xa0,;|\"'[]"
# What a list may be called: "Map 3 : [", "desc = np.array([" or "int maze[4][4] = {".
_LABEL = re.compile(
    r"""^[ \t]*\w[^\n=:]{0,80}[=:][ \t]*(?:[\w.]+\()?(?=[\[{]|\(\s*[("'])|^array\((?=\[)""", re.MULTILINE
)
_LIST = re.compile(r"""^[ \t]*(?:[\[{(]\s*[\[{("']|\[[^ ,\n]*[ ,].*\],?[ \t]*$)""", re.MULTILINE)
_AFTER_A_LIST = re.compile(r", *dtype *=.*|(?<=[\]},]) +(?:#|//) +\w{2}.*")
_BETWEEN_LISTS = re.compile(r"(?<=[^\[][^\[][\]})]),? ?(?=[\[{(])")
_BYTES_PREFIX = re.compile(r"(?<=[\[ ])b(?='\w+')")  # Gymnasium's env.desc prints as b'S' b'F'
_QUOTED = re.compile(r"""["']([^"']*)["']""")


class DrawnRow(NamedTuple):
    line: int
    text: str
    cells: list[str]
    groups: int  # how many runs of characters the cells were typed in


def without_label(text: str) -> str:
    """The text without the name of the list that it holds."""
    bare, count = _LABEL.subn("", text)
    if count > 1:
        raise CliffError(f"this holds {count} lists; keep one map in a file by itself")
    return bare


def has_label(text: str) -> bool:
    return bool(_LABEL.search(text))


def drawn_rows(text: str, known: Collection[str]) -> list[DrawnRow]:
    """Every row that has cells. A character that is a known tile never separates them."""
    text = _BYTES_PREFIX.sub("", plain_text(text))
    if re.search(r"\d[;\t]-?\d", text):  # where semicolons or tabs part the numbers, a comma is a decimal point
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    is_list = bool(_LIST.search(text)) and not any(bracket in known for bracket in "[{(")
    spacers = "".join(char for char in SPACERS + ("{}()" if is_list else "") if char not in known)
    delimiter = next((mark for mark in "\t;," if mark in spacers and text.count(mark) > 1), None)
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        for part in _BETWEEN_LISTS.split(_AFTER_A_LIST.sub("", line)) if is_list else [line]:
            for row in _quoted_rows(part, known, spacers) or [part]:
                groups = re.findall(f"[^{re.escape(spacers)}]+", row)
                if BLANK in known and (not is_list or row != part):
                    cells = _cells_with_blanks(row, None if is_list else delimiter)
                elif BLANK in known and _QUOTED.search(row):
                    cells = [plain_symbol(cell) for cell in _QUOTED.findall(row)]
                else:
                    cells = [cell for group in groups for cell in _cells(group, known, is_alone=len(groups) == 1)]
                rows.append(DrawnRow(number, row, cells, len(groups)))
    return [row for row in rows if row.cells]


def _quoted_rows(line: str, known: Collection[str], spacers: str) -> list[str]:
    """The rows of a line such as 'SFF', 'FFG'. There are none where each string is one cell."""
    strings = _QUOTED.findall(line)
    has_only_strings = not _QUOTED.sub("", line).strip(spacers) and {'"', "'"} <= set(spacers)
    are_cells = any(len(string) < 2 or string in known or re.match(r"-?\d+\.\d", string) for string in strings)
    return strings if has_only_strings and not are_cells else []


def _cells(group: str, known: Collection[str], is_alone: bool) -> list[str]:
    """A run of characters is a cell each, unless it is one of several on its line and the tiles may be that long."""
    if is_alone or len(group) == 1:
        return list(group)
    is_number = parse_cell(group) is not None and any(parse_cell(symbol) is not None for symbol in known)
    has_long_names = any(len(symbol) > 1 and symbol != BLANK for symbol in known)
    return [plain_symbol(group)] if is_number or has_long_names else list(group)


def _cells_with_blanks(row: str, delimiter: str | None) -> list[str]:
    cells = row.split(delimiter) if delimiter and row else list(row)
    return [plain_symbol(cell.strip().strip('"')) for cell in cells]


def check_no_gaps(rows: list[DrawnRow]) -> None:
    """Closing up a sheet's empty cells would move the others. Empty columns round the map are only a margin."""
    for delimiter in "\t;,":
        if not all(delimiter in row.text and delimiter not in row.cells for row in rows):
            continue
        filled = [[at for at, cell in enumerate(row.text.split(delimiter)) if cell.strip(SPACERS)] for row in rows]
        for row, columns in zip(rows, filled, strict=True):
            if columns != list(range(filled[0][0], filled[0][0] + len(columns))):
                raise CliffError(
                    f"line {row.line} has an empty cell; fill it in, or say what it is, as in --tiles {BLANK}=ground"
                )
