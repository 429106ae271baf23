"""Numbers in rows and columns: np.savetxt, pandas, a spreadsheet, or typed with spaces between."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import dropwhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers, not_a_number, parse_cell

_COMMA_NUMBER = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NOT_DATA = re.compile(r"\s*(?:#(?!N/A|[A-Z/0]+[!?])|//|sep=|\[\d+ rows x|[-=+|: ]*[-=]{3}[-=+|: ]*$)")
_LONG_NAME = re.compile(r"[^\W\d]\S*(?: \w\S*)+ +(?:(?:-?[\d.]+|NaN|-inf|-)  +)+(?:-?[\d.]+|NaN|-inf|-)$")
_SURELY_AN_INDEX = 12  # rows; fewer might count up by chance


class _Row(NamedTuple):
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
        return any(map(_is_number, self.cells))


def read_sheet(text: str, fits: Callable[[tuple[int, ...]], bool]) -> Numbers:
    lines = text.split("\n")
    # A line of tabs alone is a row of empty cells.
    kept = [(place, line) for place, line in enumerate(lines, 1) if line.strip(" ") and not _NOT_DATA.match(line)]
    rows = _split(kept)
    header, body = _header_and_body(rows)
    heading = "\n".join(lines[: body[0].line - 1])
    readings = list(_readings(header, body, has_heading=bool(heading.strip())))
    likeliest, *others = [reading for reading in readings if fits(reading.values.shape)] or readings[:1]
    for other in others:
        has_margin = other.values.shape[1] > likeliest.values.shape[1] and np.isnan(other.values[:, 0]).all()
        if has_margin and not np.isnan(other.values[:, -1]).all():
            raise CliffError("the empty first column may be a margin or part of the table; delete it, or fill it in")
    return likeliest._replace(heading=heading)


def _split(lines: list[tuple[int, str]]) -> list[_Row]:
    with_digits = [line for _, line in lines if re.search(r"\d", line)]
    if not with_digits:
        raise CliffError("found text but no numbers; expected a table of numbers")
    separator = _separator(with_digits)
    if separator is None:
        has_long_names = any(_LONG_NAME.match(line) for line in with_digits)
        rows = [_Row(place, _spaced_cells(line, has_long_names)) for place, line in lines if line.strip()]
        rows = [row._replace(is_spaced=True) for row in rows]
    else:
        try:
            rows = [
                _Row(place, [cell.strip() for cell in next(csv.reader([line], delimiter=separator))])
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


def _with_lost_tabs(rows: list[_Row]) -> list[_Row]:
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


def _with_decimal_points(rows: list[_Row], separator: str | None) -> list[_Row]:
    commas = [(row.line, cell) for row in rows for cell in row.cells if _COMMA_NUMBER.fullmatch(cell)]
    if commas and separator != ";" and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
        raise CliffError(f"line {line}: '{cell}' could mean {plain} or {decimal}; write it without the comma")
    return [
        row._replace(cells=[cell.replace(",", ".") if _COMMA_NUMBER.fullmatch(cell) else cell for cell in row.cells])
        for row in rows
    ]


def _header_and_body(rows: list[_Row]) -> tuple[_Row | None, list[_Row]]:
    """The row of column names, if any, and the rows of the table, without the titles and remarks round them.

    A row with a mistake in it is kept, so that the mistake is reported rather than the row dropped.
    """
    numeric = [row for row in rows if row.has_numbers and not any(row.words[1:])]
    if not numeric:
        wordy = [row for row in rows if row.has_numbers][-1:]
        words = [(cell, row.line) for row in wordy for cell in row.cells[1:] if parse_cell(cell) is None]
        raise not_a_number(*words[0]) if words else CliffError("found text but no numbers; expected a table of them")
    widths = Counter(len(row.cells) for row in numeric)
    width = max(widths, key=lambda cells: (widths[cells], cells))

    def is_data(row: _Row) -> bool:
        words = row.words
        is_like_the_rest = len(row.cells) == width and (not any(words[:1]) or 2 * sum(words[1:]) < len(words[1:]))
        return row.has_numbers and (is_like_the_rest or not any(words))

    places = [place for place, row in enumerate(rows) if is_data(row)]
    used = sum(any(row.cells[column] for row in rows if len(row.cells) == width) for column in range(width))
    labels = {row.cells[0].lower() for row in rows[places[0] :] if row.words[:1] == [True]}
    for place, row in enumerate(rows[: places[0]]):
        if len(row.cells) == width - 1 and labels & {cell.lower() for cell in row.cells}:
            rows[place] = row._replace(cells=["", *row.cells])  # nothing is printed above the rows' names
    named = [
        place
        for place, row in enumerate(rows[: places[0]])
        if len(row.cells) == width and sum(row.words) >= max(used - 1, 2)
    ]
    header = rows[named[-1]] if named else None
    body = rows[named[-1] + 1 if named else places[0] : places[-1] + 1]
    is_labelled = body[-1].words[0]
    for row in rows[places[-1] + 1 :]:
        is_row = is_labelled and len(row.cells[0].split()) <= len(body[-1].cells[0].split())
        is_row |= header is not None and not row.is_blank and _first_filled(row) in map(str.lower, header.cells)
        if len(row.cells) == width and (is_row or not any(row.words)):
            body.append(row)
    if len(body) > 1 and len(body[0].cells) == width - 1 and _counts_up(body[0].cells):
        body[0] = _Row(body[0].line, ["", *body[0].cells])  # pandas prints nothing above its index
    return header, body


def _first_filled(row: _Row) -> str:
    return next(cell for cell in row.cells if cell).lower()


def _readings(header: _Row | None, body: list[_Row], has_heading: bool) -> Iterator[Numbers]:
    """Each way to tell the numbers from their margins and labels, the likeliest first."""
    filled = [row for row in body if not row.is_blank]
    width = Counter(len(row.cells) for row in filled).most_common(1)[0][0]
    for row in filled:
        if len(row.cells) < width or any(row.cells[width:]):
            raise CliffError(f"line {row.line}: this row has {len(row.cells)} cells where the others have {width}")
    named = [*filled, header] if header else filled
    used = [column for column in range(width) if any(any(row.cells[column : column + 1]) for row in named)]
    left, right = used[0], used[-1] + 1
    has_words = sum(parse_cell(row.cells[left]) is None for row in filled) * 2 > len(filled)
    with_blanks = [row for row in body if len(row.cells) >= width]
    # A square may end in rows of its own that are empty, and then in the sheet's.
    squared = with_blanks[: max(right - left, with_blanks.index(filled[-1]) + 1)]

    for rows in (filled, with_blanks, squared):
        for skip in (1, 0) if len(rows) > 1 and _numbers_columns(rows[0].cells[:right]) else (0,):
            data = rows[skip:]
            may_be_labelled = has_words or has_heading or skip or len(data) >= _SURELY_AN_INDEX
            labelled = _label_columns(data, left, right, has_words) if may_be_labelled else 0
            labels = tuple(",".join(row.cells[left : left + labelled]) for row in data)
            top = rows[0] if skip else header
            for end in dict.fromkeys((right, width)):
                if labelled:
                    names = _column_names(top, left + labelled, end)
                    yield Numbers(_values(data, left + labelled, end), row_labels=labels, column_labels=names)
                if not labelled or (not has_words and len(data) < _SURELY_AN_INDEX):
                    for start in dict.fromkeys((left, 0)):
                        yield Numbers(_values(data, start, end), column_labels=_column_names(top, start, end))


def _column_names(header: _Row | None, start: int, end: int) -> tuple[str, ...]:
    """Spaced words may be a title that happens to have one for each column; "My little world" begins as one does."""
    if header is None:
        return ()
    first, *others = header.cells
    is_title = header.is_spaced and start == 0 and first[:1].isupper() and any(cell.islower() for cell in others)
    return () if is_title else tuple(header.cells[start:end])


def _label_columns(rows: list[_Row], left: int, right: int, has_words: bool) -> int:
    """How many columns name the row: one of names or of row numbers, or a grid's row and column."""
    if right - left > 1 and (has_words or _counts_up(sorted((row.cells[left] for row in rows), key=_by_size))):
        return 1
    if right - left < 3 or len(rows) < _SURELY_AN_INDEX:
        return 0
    cells = {(row.cells[left], row.cells[left + 1]) for row in rows}
    axes = [sorted(set(axis), key=_by_size) for axis in zip(*cells, strict=True)]
    return 2 if all(map(_counts_up, axes)) and len(cells) == len(rows) == len(axes[0]) * len(axes[1]) else 0


def _by_size(digits: str) -> tuple[int, str]:
    return len(digits), digits


def _values(rows: list[_Row], start: int, end: int) -> NDArray[np.float64]:
    def value(cell: str, line: int) -> float:
        parsed = parse_cell(cell)
        if parsed is None:
            raise not_a_number(cell, line)
        return parsed

    return np.array([[value(cell, row.line) for cell in row.cells[start:end]] for row in rows])


def _numbers_columns(cells: list[str]) -> bool:
    """Whether this is a header such as pandas writes: 0, 1, 2…, perhaps after an empty corner."""
    return cells == ["", "0"] or _counts_up(list(dropwhile(lambda cell: not _is_number(cell), cells)))


def _counts_up(cells: list[str] | tuple[str, ...]) -> bool:
    """0, 1, 2… or 1, 2, 3…, as row and column numbers do."""
    whole = [cell.removesuffix(".0") for cell in cells]
    return len(cells) > 1 and any(whole == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _is_number(cell: str) -> bool:
    value = parse_cell(cell)
    return value is not None and not (math.isnan(value) and cell.lower() != "nan")
