"""Numbers in rows and columns: np.savetxt, pandas, a spreadsheet, or typed with spaces between."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers, not_a_number, parse_cell

_COMMA_NUMBER = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NOT_DATA = re.compile(r"\s*(?:#(?!N/A)|//|sep=|\[\d+ rows x|[-=+|: ]*[-=]{3}[-=+|: ]*$)")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(self.cells)

    @property
    def is_text(self) -> bool:
        """A title, a header or a remark: words, and past any row label no more numbers than words."""
        values = [parse_cell(cell) for cell in self.cells if cell]
        words = values.count(None)
        is_labelled_row = words == 1 and values[0] is None
        return words > 0 and not is_labelled_row and len(values) <= 2 * words


def read_sheet(text: str, fits: Callable[[tuple[int, ...]], bool]) -> Numbers:
    lines = text.split("\n")
    rows = _split([(place, line) for place, line in enumerate(lines, 1) if line.strip() and not _NOT_DATA.match(line)])
    body = _without_titles(rows)
    heading = "\n".join(lines[: body[0].line - 1])
    readings = list(_readings(body))
    fitting = [reading for reading in readings if fits(reading.values.shape)]
    if not fitting:
        return readings[0]._replace(heading=heading)
    if len({reading.values.shape for reading in fitting if np.isnan(reading.values[:, 0]).all()}) and len(fitting) > 1:
        larger = max(fitting, key=lambda reading: reading.values.size)
        if larger.values.shape != fitting[0].values.shape and not np.isnan(larger.values[:, -1]).all():
            raise CliffError("the empty first column may be a margin or part of the table; delete it, or fill it in")
    return fitting[0]._replace(heading=heading)


def _split(lines: list[tuple[int, str]]) -> list[_Row]:
    with_digits = [line for _, line in lines if re.search(r"\d", line)]
    if not with_digits:
        raise CliffError("found text but no numbers; expected a table of numbers")
    separator = _separator(with_digits)
    if separator is None:
        rows = [_Row(place, re.findall(r"\([^()]*\)|\S+", line)) for place, line in lines]
    else:
        try:
            rows = [
                _Row(place, [cell.strip() for cell in next(csv.reader([line], delimiter=separator))])
                for place, line in lines
            ]
        except csv.Error as error:
            raise CliffError("a cell is far too long to be a number") from error
    return _with_decimal_points(rows, separator)


def _separator(lines: list[str]) -> str | None:
    """The mark between cells, or None for spaces."""
    for mark in ";\t|,":
        marked = [line for line in lines if mark in re.sub(r"\([^()]*\)", "", line).rstrip().removesuffix(";")]
        marked += [line for line in lines if mark != "," and line.count(mark) > 1 and line not in marked[-1:]]
        if len(set(marked)) * 2 <= len(set(lines)):
            continue
        cells = [cell.strip() for cell in marked[-1].split(mark)]
        if mark in ",\t" and any(re.fullmatch(r"[-+\d.,e]+[ \t]+[-+\d.,e \t]+", cell) for cell in cells):
            continue  # numbers with spaces between them: the mark is a decimal comma or an indent
        return mark
    return None


def _with_decimal_points(rows: list[_Row], separator: str | None) -> list[_Row]:
    commas = [(row.line, cell) for row in rows for cell in row.cells if _COMMA_NUMBER.fullmatch(cell)]
    if commas and separator != ";" and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
        raise CliffError(f"line {line}: '{cell}' could mean {plain} or {decimal}; write it without the comma")
    return [
        _Row(row.line, [cell.replace(",", ".") if _COMMA_NUMBER.fullmatch(cell) else cell for cell in row.cells])
        for row in rows
    ]


def _without_titles(rows: list[_Row]) -> list[_Row]:
    """The rows from the first with numbers to the last, and any blank or labelled rows that follow."""
    numeric = [row for row in rows if not row.is_text and any(_is_number(cell) for cell in row.cells)]
    if not numeric:
        raise CliffError("found text but no rows of numbers; expected a table of numbers")
    width = Counter(len(row.cells) for row in numeric).most_common(1)[0][0]

    def is_data(row: _Row) -> bool:
        return len(row.cells) == width or parse_cell(row.cells[0]) is not None

    first = next(row for row in numeric if is_data(row))
    labelled = parse_cell(next(cell for cell in numeric[-1].cells if cell)) is None
    body = [row for row in rows if row.line >= first.line]
    while body[-1].is_text or not is_data(body[-1]) or (not labelled and not _has_no_words(body[-1])):
        if body[-1].line <= numeric[-1].line and is_data(body[-1]):
            break
        body.pop()
    if len(body) > 1 and len(body[0].cells) == width - 1 and _counts_up(body[0].cells):
        body[0] = _Row(first.line, ["", *first.cells])  # pandas prints nothing above its index
        body = [row for row in body if len(row.cells) > 1 or _has_no_words(row)]
    return body


def _readings(body: list[_Row]) -> Iterator[Numbers]:
    """Each way to tell the numbers from their margins and labels, the likeliest first."""
    filled = [row for row in body if not row.is_blank]
    width = Counter(len(row.cells) for row in filled).most_common(1)[0][0]
    for row in filled:
        if len(row.cells) < width or any(row.cells[width:]):
            raise CliffError(f"line {row.line}: this row has {len(row.cells)} cells where the others have {width}")
    used = [column for column in range(width) if any(row.cells[column] for row in filled)]
    left, right = used[0], used[-1] + 1
    has_words = sum(parse_cell(row.cells[left]) is None for row in filled) * 2 > len(filled)
    with_blanks = [row for row in body if len(row.cells) >= width]

    for rows in (filled, with_blanks, with_blanks[: right - left]):
        for skip in (1, 0) if len(rows) > 1 and _counts_up(_header_cells(rows[0].cells[left:right])) else (0,):
            data = rows[skip:]
            labels = tuple(row.cells[left] for row in data)
            for end in dict.fromkeys((right, width)):
                if (has_words or _counts_up(labels)) and left + 1 < end:
                    yield Numbers(_values(data, left + 1, end), row_labels=labels)
                if not has_words or left + 1 == end:
                    for start in dict.fromkeys((left, 0)):
                        yield Numbers(_values(data, start, end))


def _values(rows: list[_Row], start: int, end: int) -> "np.typing.NDArray[np.float64]":
    def value(cell: str, line: int) -> float:
        parsed = parse_cell(cell)
        if parsed is None:
            raise not_a_number(cell, line)
        return parsed

    return np.array([[value(cell, row.line) for cell in row.cells[start:end]] for row in rows])


def _header_cells(cells: list[str]) -> list[str]:
    return cells if _is_number(cells[0]) else cells[1:]


def _counts_up(cells: list[str] | tuple[str, ...]) -> bool:
    """0, 1, 2… or 1, 2, 3…, as row and column numbers do."""
    return len(cells) > 1 and any(list(cells) == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _is_number(cell: str) -> bool:
    value = parse_cell(cell)
    return value is not None and not (math.isnan(value) and cell.lower() != "nan")


def _has_no_words(row: _Row) -> bool:
    return all(parse_cell(cell) is not None for cell in row.cells)
