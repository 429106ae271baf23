"""Line charts in characters, for the app and the command line. Each line is told by its mark as well as its colour."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cliff_tui.arrays import Floats
from cliff_tui.words import number

# What a piece of the chart is, for the caller to colour: a series by its place in the list, or one of these.
AXIS, BEST = -1, -2
Trim = Literal["low", "high"] | None
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # a braille cell's bits, by row and column
_BRAILLE = 0x2800


class Series(NamedTuple):
    x: Floats
    y: Floats
    mark: str = ""  # set along the line
    spread: Floats | None = None  # makes it a band of this half-width, behind the lines


class Piece(NamedTuple):
    text: str
    role: int
    band: int | None = None  # the series whose band lies behind it


def draw_chart(
    series: Sequence[Series],
    size: tuple[int, int],
    x_range: tuple[float, float],
    best: float | None = None,
    ascii: bool = False,
    trim: Trim = "low",
) -> list[list[Piece]]:
    """The chart's lines, for a `size` of (columns, rows); none if it is too small."""
    rows = size[1] - 1
    low, high = y_range([each.y for each in series], best, trim)

    series = [_without_lead_in(each, low, high) for each in series]

    def height(y: Floats | float) -> Floats:
        return np.clip((high - np.asarray(y)) / (high - low), 0, 1) * (rows - 1) + 0.5

    labels = {int(height(tick)): number(tick, 3) for tick in _ticks(low, high, max(2, rows // 2))}
    if best is not None:
        labels[int(height(best))] = number(best)
    margin = max(map(len, labels.values()), default=0)
    columns = size[0] - margin - 1
    if rows < 2 or columns < 8:
        return []

    def across(x: Floats | float) -> Floats:
        return (np.asarray(x) - x_range[0]) / ((x_range[1] - x_range[0]) or 1) * (columns - 1) + 0.5

    chars, roles, bands = np.full((rows, columns), " "), np.full((rows, columns), AXIS), np.full((rows, columns), -1)
    if best is not None:
        chars[int(height(best))], roles[int(height(best))] = "-" if ascii else "┄", BEST
    for index, each in sorted(enumerate(series), key=lambda item: item[1].spread is not None):
        if not len(each.x):
            continue
        x, y = across(each.x), height(each.y)
        if each.spread is not None:
            covered = np.arange(int(x[0]), min(int(x[-1]) + 1, columns))
            top, bottom = (np.interp(covered, x, height(each.y + side * each.spread)).astype(int) for side in (1, -1))
            inside = (np.arange(rows)[:, None] >= top) & (np.arange(rows)[:, None] <= bottom)
            bands[:, covered] = np.where(inside, index, bands[:, covered])
        dots = braille_line(x, y, rows, columns)
        drawn = dots != ""
        if each.spread is not None:
            chars[drawn] = "." if ascii else "•"
        else:
            chars[drawn] = (each.mark.lower() or "*") if ascii else dots[drawn]
        roles[drawn] = index
    for index, each in enumerate(series):
        for point in _marked_points(each, index):
            at = int(height(each.y[point])), min(int(across(each.x[point])), columns - 1)
            chars[at], roles[at] = each.mark, index

    lines = []
    for row in range(rows):
        edge = "|" if ascii else "┤" if row in labels else "│"
        cells = zip(chars[row].tolist(), roles[row].tolist(), bands[row].tolist(), strict=True)
        pieces = [
            Piece("".join(cell[0] for cell in run), role, None if band < 0 else band)
            for (role, band), run in groupby(cells, key=lambda cell: cell[1:])
        ]
        lines.append([Piece(labels.get(row, "").rjust(margin) + edge, AXIS), *pieces])
    # Only a sweep, which is never trimmed, has anything between whole numbers.
    marks = [tick for tick in _ticks(*x_range, max(2, columns // 9)) if trim is None or tick % 1 == 0]
    ticks = [(int(across(tick)), _short(tick)) for tick in marks]
    return [*lines, [Piece(" " * (margin + 1) + _x_labels(ticks, columns), AXIS)]]


def round_up(value: float) -> int:
    """A round number for an axis to end on, so that it grows in jumps."""
    unit = 10 ** math.floor(math.log10(max(value, 10)))
    return next(int(unit * factor) for factor in (1, 1.5, 2, 3, 4, 6, 8, 10) if unit * factor >= value)


def y_range(curves: Sequence[Floats], best: float | None, trim: Trim) -> tuple[float, float]:
    """The first, worst episodes may run off the end that `trim` names, so that they do not flatten the rest."""
    if trim == "high":
        low, high = y_range([-y for y in curves], best and -best, "low")
        return -high, -low
    drawn = [y for y in curves if len(y)]
    reference = [] if best is None else [best]
    low = min([float(y.min()) for y in drawn] + reference, default=0.0)
    high = max([float(y.max()) for y in drawn] + reference, default=1.0)
    if drawn and trim:
        typical = min(float(np.median(y)) for y in drawn)
        settled = min(float(y[len(y) // 4 :].min()) for y in drawn)
        low = max(low, min(settled, high - 2.5 * (high - typical), high - 0.05 * (high - low)))
    return (low, high) if high - low > 1e-9 * abs(high) else (low - (abs(low) or 1), high)


def _without_lead_in(series: Series, low: float, high: float) -> Series:
    """Without the points before it comes on to the chart, which would lie along the edge and look like values."""
    inside = (low <= series.y) & (series.y <= high)
    first = max(int(inside.argmax()) - 1, 0) if inside.any() else 0
    spread = None if series.spread is None else series.spread[first:]
    return series._replace(x=series.x[first:], y=series.y[first:], spread=spread)


def _ticks(low: float, high: float, most: int) -> list[float]:
    if high <= low:
        return [low]
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= most)
    return [step * n for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def braille_line(x: Floats, y: Floats, rows: int, columns: int) -> NDArray[np.str_]:
    """A line through the points, as a character for each cell that it touches and "" for the rest."""
    along = np.concatenate([[0], np.cumsum(np.maximum(abs(np.diff(x)) * 2, abs(np.diff(y)) * 4))])
    samples = np.linspace(0, along[-1], int(2 * along[-1]) + 1)
    dot_x, dot_y = (np.interp(samples, along, x) * 2).astype(int), (np.interp(samples, along, y) * 4).astype(int)
    dot_x, dot_y = dot_x[dot_x < 2 * columns], dot_y[dot_x < 2 * columns]
    dots = np.zeros((rows, columns), dtype=np.int64)
    np.bitwise_or.at(dots, (dot_y // 4, dot_x // 2), _DOTS[dot_y % 4, dot_x % 2])
    return np.where(dots > 0, dots + _BRAILLE, 0).astype(np.uint32).view("U1")


def _marked_points(series: Series, index: int) -> list[int]:
    count = len(series.x) if series.mark and series.spread is None else 0
    if count <= 12:
        return list(range(count))
    # Each series takes different points, so that lines which coincide both show.
    return [*range(index * count // 20 % (count // 4), count - 1, count // 4), count - 1]


def _short(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return number(value / (1e3 if letter == "k" else size)) + letter
    return number(value, 4)


def _x_labels(ticks: list[tuple[int, str]], columns: int) -> str:
    line = ""
    for column, label in ticks:
        start = min(max(column - len(label) // 2, 0), columns - len(label))
        if start > len(line) or not line:
            line = line.ljust(start) + label
    return line
