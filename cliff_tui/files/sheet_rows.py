"""Cuts the lines of a sheet into cells, whichever mark parts them."""

import csv
import math
import re
from typing import NamedTuple

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import parse_cell

_COMMA_NUMBER = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NOT_DATA = re.compile(r"\s*+(?:#(?!N/A|[A-Z/0]+[!?])|//|sep=|\[\d+ rows x|(?=[-=+|: ]*+$).*?[-=]{3})")
# A name with spaces in it, then numbers set two spaces apart: "dining room  0.0  NaN".
_LONG_NAME = re.compile(r"[^\W\d]\S*(?: \w\S*)+ +(?:(?:-?[\d.]+|NaN|-inf|-)  +)+(?:-?[\d.]+|NaN|-inf|-)$")


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    is_spaced: bool = False  # nothing but spaces parts its cells

    @property
    def is_blank(self) -> bool:
        return not any(self.cells)

    @property
    def words(self) -> list[bool]:
        """For each cell that is filled, whether it is text."""
        return [parse_cell(cell) is None for cell in self.cells if cell]

    @property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.cells))


def split_rows(all_lines: list[str]) -> list[SheetRow]:
    # A line of tabs alone is a row of empty cells.
    lines = [(place, line) for place, line in enumerate(all_lines, 1) if line.strip(" ") and not _NOT_DATA.match(line)]
    with_digits = [line for _, line in lines if re.search(r"\d", line)]
    if not with_digits:
        raise CliffError("found text but no numbers; expected a table of numbers")
    separator = _separator(with_digits)
    if separator is None:
        has_long_names = any(_LONG_NAME.match(line) for line in with_digits)
        rows = [SheetRow(place, _spaced_cells(line, has_long_names)) for place, line in lines if line.strip()]
        rows = [row._replace(is_spaced=True) for row in rows]
    else:
        try:
            rows = [
                SheetRow(place, [cell.strip() for cell in next(csv.reader([line], delimiter=separator))])
                for place, line in lines
                if line.strip() or separator in line
            ]
        except csv.Error as error:
            raise CliffError("a cell is far too long to be a number") from error
    return _with_decimal_points(_with_lost_tabs(rows) if separator == "\t" else rows, separator)


def _spaced_cells(line: str, has_long_names: bool) -> list[str]:
    """Where names have spaces in them, as in pandas' print-out, it takes two to end one."""
    if not has_long_names:
        return re.findall(r"\([^()]*\)|\S+", line)
    return re.findall(r"[^\W\d]\S*(?: [^\s-]\S*)*|\S+", line)


def _with_lost_tabs(rows: list[SheetRow]) -> list[SheetRow]:
    """Editors trim tabs from the end of a line, but headings with an empty corner still show how long a row is."""
    for place, top in enumerate(rows):
        if len(top.cells) > 2 and not top.cells[0] and all(top.cells[1:]):
            named = [row.cells[0].lower() in map(str.lower, top.cells[1:]) for row in rows[place + 1 :]]
            padded = [
                row._replace(cells=row.cells + [""] * (len(top.cells) - len(row.cells))) if is_named else row
                for row, is_named in zip(rows[place + 1 :], named, strict=True)
            ]
            return rows[: place + 1] + padded
    return rows


def _separator(lines: list[str]) -> str | None:
    """The mark between cells, or None for spaces."""
    for mark in ";\t|,":
        # Neither the comma of a label like (0, 1) nor a lone semicolon that ends a line of code parts two cells.
        bare = (re.sub(r"\([^()]*\)", "", line) for line in lines)
        marked = [
            line for line in bare if mark in (line.rstrip("; ") if line.count(";") == 1 and " " in line else line)
        ]
        if 2 * len(marked) <= len(lines):
            continue
        cells = [cell.strip() for cell in marked[-1].split(mark)]
        if mark in ",\t" and any(re.fullmatch(r"[-+\d.,e]+[ \t]+[-+\d.,e \t]+", cell) for cell in cells):
            continue  # numbers with spaces between them: the mark is a decimal comma or an indent
        return mark
    return None


def _with_decimal_points(rows: list[SheetRow], separator: str | None) -> list[SheetRow]:
    commas = [(row.line, cell) for row in rows for cell in row.cells if _COMMA_NUMBER.fullmatch(cell)]
    if commas and separator != ";" and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
        raise CliffError(f"line {line}: '{cell}' could mean {plain} or {decimal}; write it without the comma")
    return [
        row._replace(cells=[cell.replace(",", ".") if _COMMA_NUMBER.fullmatch(cell) else cell for cell in row.cells])
        for row in rows
    ]


def is_number(cell: str) -> bool:
    value = parse_cell(cell)
    return value is not None and not (math.isnan(value) and cell.lower() != "nan")
