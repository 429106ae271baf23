"""Learning curves, for the charts of Train and Race."""

from collections.abc import Sequence

import numpy as np
from rich.segment import Segment

from cliff_tui.app.drawing.palette import RGB
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.picture import Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.arrays import Floats
from cliff_tui.engine.history import History
from cliff_tui.engine.run import Run
from cliff_tui.reports.chart import BEST, Piece, Series, Trim, draw_chart, round_up, y_range
from cliff_tui.words import rounded

_CURVE_POINTS = 64
_TITLES = {"return": "Return per episode", "steps": "Steps per episode", "rms-error": "RMS error"}
_TRIMS: dict[str, Trim] = {"return": "low", "steps": "high"}


def chart_axis(episodes: int, least: int = 10) -> tuple[int, int]:
    """Where the chart ends, and how many episodes each of its points averages."""
    end = round_up(max(episodes, least))
    return end, 1 << ((end - 1) // _CURVE_POINTS).bit_length()


def chart_title(metric: str, stride: int) -> str:
    return f"{_TITLES[metric]}, mean of {stride:,}" if stride > 1 else _TITLES[metric]


def curve(run: Run, stride: int, mark: str = "") -> Series:
    return history_curve(run.scores, stride, mark)


def history_curve(history: History, stride: int, mark: str = "") -> Series:
    y = history.means(max(stride, history.stride))
    return Series(midpoints(len(y), max(stride, history.stride)), y, mark)


def midpoints(count: int, stride: int) -> Floats:
    return np.arange(count, dtype=np.float64) * stride + (stride + 1) / 2


def draw_curves(
    pen: Pen, metric: str, series: Sequence[Series], colours: Sequence[int], end: int, best: float | None
) -> list[Line]:
    """`colours` numbers each series' colour in the palette. `metric` is a run's, or a sweep's "change"."""
    palette, unit = pen.palette, "sweep" if metric == "change" else "episode"
    if not any(len(each.x) for each in series):
        return [[]] * ((pen.height - 1) // 2) + pen.centred(
            pen.paragraph(f"The curve begins after the first {unit}.", "dim")
        )

    def colour_of(role: int) -> str:
        return "good" if role == BEST else f"series{colours[role]}" if role >= 0 else "dim"

    def drawn(piece: Piece) -> Segment:
        if piece.band is None:
            return pen(piece.text, colour_of(piece.role))
        tint = palette.blend(pen.paper, palette.colours[colour_of(piece.band)], 0.16)
        if tint == pen.paper and piece.text.isspace():  # too few colours for a tint
            return pen(symbols_for(palette).texture * len(piece.text), colour_of(piece.band))
        return pen(piece.text, colour_of(piece.role), tint)

    trim = _TRIMS.get(metric)
    if len(series) == 1 and palette.has_pixels and pen.height > 2:
        return _area_chart(pen, series[0], palette.colours[f"series{colours[0]}"], end, best, trim, unit)
    lines = draw_chart(series, (pen.width, pen.height), (0, end), best, palette.ascii, trim)
    return [list(map(drawn, line)) for line in lines]


def _area_chart(
    pen: Pen, series: Series, colour: RGB, end: int, best: float | None, trim: Trim, unit: str
) -> list[Line]:
    """One curve, filled below. Whatever is off the scale lies along its edge."""
    palette, rows, (low, high) = pen.palette, pen.height - 1, y_range([series.y], best, trim)

    def height(value: Floats | float) -> Floats:
        return ((high - np.asarray(value)) / (high - low)).clip(0, 1) * (2 * rows - 2) + 1

    labels = {0: rounded(high), rows - 1: rounded(low)} | (
        {} if best is None else {int(height(best)) // 2: rounded(best)}
    )
    margin = max(map(len, labels.values())) + 1
    picture = Picture(max(pen.width - margin, 1), rows, pen.paper)
    episodes = (np.arange(picture.width) + 0.5) / picture.width * end
    episodes = episodes[episodes <= max(series.x[-1] + series.x[0], episodes[0])]
    tops, depth = height(np.interp(episodes, series.x, series.y)).astype(int), np.arange(2 * rows)[:, None]
    fills = np.array([palette.blend(pen.paper, colour, 0.44 - 0.36 * (y // 2) / rows) for y in range(2 * rows)])
    area = picture.pixels[:, : len(tops)]
    area[:] = np.where((depth > tops)[:, :, None], fills[:, None], area)
    before = np.append(tops[:1], tops[:-1])
    area[(depth == tops) | ((depth > np.minimum(tops, before)) & (depth < np.maximum(tops, before)))] = colour
    best_row = -1 if best is None else int(height(best)) // 2
    for x in range(picture.width if best is not None else 0):
        if colour not in (picture.colour_at(x, 2 * best_row), picture.colour_at(x, 2 * best_row + 1)):
            picture.write(x, best_row, "┄", palette.colours["good"])
    axis = [[pen(labels.get(row, "").rjust(margin - 1), "good" if row == best_row else "dim")] for row in range(rows)]
    episodes_axis = pen.spread([pen("0".rjust(margin + 1), "dim")], [pen(f"{end:,} {unit}s", "dim")])
    return [*pen.beside(axis, picture.lines(), margin), episodes_axis]
