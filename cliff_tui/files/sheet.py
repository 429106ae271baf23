"""Numbers in rows and columns: np.savetxt, pandas, a spreadsheet, or typed with spaces between."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers, not_a_number, parse_cell
from cliff_tui.files.sheet_rows import SheetRow, is_number, split_rows

_SURELY_AN_INDEX = 12  # rows; fewer might count up by chance


def read_sheet(text: str, fits: Callable[[tuple[int, ...]], bool]) -> Numbers:
    lines = text.split("\n")
    header, body = _header_and_body(split_rows(lines))
    heading = "\n".join(lines[: body[0].line - 1])
    readings = list(_readings(header, body, has_heading=bool(heading.strip())))
    likeliest, *others = [reading for reading in readings if fits(reading.values.shape)] or readings[:1]
    for other in others:
        has_margin = other.values.shape[1] > likeliest.values.shape[1] and np.isnan(other.values[:, 0]).all()
        if has_margin and not np.isnan(other.values[:, -1]).all():
            raise CliffError("the empty first column may be a margin or part of the table; delete it, or fill it in")
    return likeliest._replace(heading=heading)


def _header_and_body(rows: list[SheetRow]) -> tuple[SheetRow | None, list[SheetRow]]:
    """The row of column names, if any, and the rows of the table, without the titles and remarks round them.

    A row with a mistake in it is kept, so that the mistake is reported rather than the row dropped.
    """
    numeric = [row for row in rows if row.has_numbers and not any(row.words[1:])]
    if not numeric:
        wordy = [row for row in rows if row.has_numbers][-1:]
        words = [(cell, row.line) for row in wordy for cell in row.cells[1:] if parse_cell(cell) is None]
        raise not_a_number(*words[0]) if words else CliffError("found no row of numbers; expected a table of them")
    widths = Counter(len(row.cells) for row in numeric)
    width = max(widths, key=lambda cells: (widths[cells], cells))

    def is_data(row: SheetRow) -> bool:
        words = row.words
        is_like_the_rest = len(row.cells) == width and (not any(words[:1]) or 2 * sum(words[1:]) < len(words[1:]))
        return row.has_numbers and (is_like_the_rest or not any(words))

    places = [place for place, row in enumerate(rows) if is_data(row)]
    named = _heading_rows(rows, places[0], width)
    header = named[-1] if named else None
    first = [row.line for row in rows].index(header.line) + 1 if header else places[0]
    body = rows[first : places[-1] + 1]
    is_labelled = body[-1].words[0]
    for row in rows[places[-1] + 1 :]:
        is_row = is_labelled and len(row.cells[0].split()) <= len(body[-1].cells[0].split())
        is_row |= header is not None and not row.is_blank and _first_filled(row) in map(str.lower, header.cells)
        if len(row.cells) == width and (is_row or not any(row.words)):
            body.append(row)
    if len(body) > 1 and len(body[0].cells) == width - 1 and _counts_up(body[0].cells):
        body[0] = SheetRow(body[0].line, ["", *body[0].cells])  # pandas prints nothing above its index
    return header, body


def _heading_rows(rows: list[SheetRow], first_data: int, width: int) -> list[SheetRow]:
    """The rows above the numbers that have a word for each column, or for each but one."""
    used = sum(any(row.cells[column] for row in rows if len(row.cells) == width) for column in range(width))
    labels = {row.cells[0].lower() for row in rows[first_data:] if row.words[:1] == [True]}
    found = []
    for row in rows[:first_data]:
        cells = row.cells
        if len(cells) == width - 1 and labels & {cell.lower() for cell in cells}:
            cells = ["", *cells]  # nothing is printed above the rows' names
        if len(cells) >= width and not any(cells[width:]) and sum(row.words) >= max(used - 1, 2):
            found.append(row._replace(cells=cells[:width]))
    return found


def _first_filled(row: SheetRow) -> str:
    return next(cell for cell in row.cells if cell).lower()


def _readings(header: SheetRow | None, body: list[SheetRow], has_heading: bool) -> Iterator[Numbers]:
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
        may_be_heading = len(rows) > 1 and _numbers_columns(rows[0].cells[:right])
        may_be_data = has_words or parse_cell(rows[0].cells[left]) is not None
        for skip in (0,) if not may_be_heading else (1, 0) if may_be_data else (1,):
            data = rows[skip:]
            may_be_labelled = has_words or has_heading or skip or len(data) >= _SURELY_AN_INDEX
            labelled = _label_columns(data, left, right, has_words) if may_be_labelled else 0
            top = rows[0] if skip else header
            labelled = labelled or _columns_named_as_state(top, left)
            labels = tuple(",".join(row.cells[left : left + labelled]) for row in data)
            for end in dict.fromkeys((right, width)):
                if labelled:
                    names = _column_names(top, left + labelled, end)
                    yield Numbers(_values(data, left + labelled, end), row_labels=labels, column_labels=names)
                if not labelled or (not has_words and len(data) < _SURELY_AN_INDEX):
                    for start in dict.fromkeys((left, 0)):
                        yield Numbers(_values(data, start, end), column_labels=_column_names(top, start, end))


def _column_names(header: SheetRow | None, start: int, end: int) -> tuple[str, ...]:
    """Spaced words may be a title that happens to have one for each column; "My little world" begins as one does."""
    if header is None:
        return ()
    first, *others = header.cells
    is_title = header.is_spaced and start == 0 and first[:1].isupper() and any(cell.islower() for cell in others)
    return () if is_title else tuple(header.cells[start:end])


def _label_columns(rows: list[SheetRow], left: int, right: int, has_words: bool) -> int:
    """How many columns name the row: one of names or of row numbers, or a grid's row and column."""
    if right - left > 1 and (has_words or _counts_up(sorted((row.cells[left] for row in rows), key=_by_size))):
        return 1
    if right - left < 3 or len(rows) < _SURELY_AN_INDEX:
        return 0
    cells = {(row.cells[left], row.cells[left + 1]) for row in rows}
    axes = [sorted(set(axis), key=_by_size) for axis in zip(*cells, strict=True)]
    return 2 if all(map(_counts_up, axes)) and len(cells) == len(rows) == len(axes[0]) * len(axes[1]) else 0


def _columns_named_as_state(header: SheetRow | None, left: int) -> int:
    """Where only the visited states have rows, their numbers do not count up, and it takes a heading to tell."""
    names = [cell.lower() for cell in header.cells[left:]] if header else []
    if len(names) > 3 and names[0] in ("row", "r") and names[1] in ("col", "column", "c"):
        return 2
    return int(len(names) > 2 and names[0] == "state")


def _by_size(digits: str) -> tuple[int, str]:
    return len(digits), digits


def _values(rows: list[SheetRow], start: int, end: int) -> NDArray[np.float64]:
    def value(cell: str, line: int) -> float:
        parsed = parse_cell(cell)
        if parsed is None:
            raise not_a_number(cell, line)
        return parsed

    return np.array([[value(cell, row.line) for cell in row.cells[start:end]] for row in rows])


def _numbers_columns(cells: list[str]) -> bool:
    """Whether this is a header such as pandas writes: 0, 1, 2…, perhaps after an empty corner."""
    return cells == ["", "0"] or _counts_up(list(dropwhile(lambda cell: not is_number(cell), cells)))


def _counts_up(cells: list[str] | tuple[str, ...]) -> bool:
    """0, 1, 2… or 1, 2, 3…, as row and column numbers do."""
    whole = [cell.removesuffix(".0") for cell in cells]
    return len(cells) > 1 and any(whole == [str(n + first) for n in range(len(cells))] for first in (0, 1))
