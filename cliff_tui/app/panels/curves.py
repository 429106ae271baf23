"""Learning curves, for the charts of Train and Race."""

from collections.abc import Sequence

import numpy as np
from rich.segment import Segment

from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.arrays import Floats
from cliff_tui.engine.run import Run
from cliff_tui.reports.chart import BEST, Piece, Series, Trim, draw_chart, round_up
from cliff_tui.worlds.world import World

_CURVE_POINTS = 64


def chart_axis(episodes: int, least: int = 10) -> tuple[int, int]:
    """Where the chart ends, and how many episodes each of its points averages."""
    end = round_up(max(episodes, least))
    return end, 1 << ((end - 1) // _CURVE_POINTS).bit_length()


def chart_title(world: World, stride: int) -> str:
    title = "Steps per episode" if world.has_constant_return else "Reward per episode"
    return f"{title}, mean of {stride:,}" if stride > 1 else title


def curve(run: Run, stride: int, mark: str = "") -> Series:
    history = run.lengths if run.world.has_constant_return else run.returns
    y = history.means(max(stride, history.stride))
    return Series(midpoints(len(y), max(stride, history.stride)), y, mark)


def midpoints(count: int, stride: int) -> Floats:
    return np.arange(count, dtype=np.float64) * stride + (stride + 1) / 2


def draw_curves(
    pen: Pen, world: World, series: Sequence[Series], colours: Sequence[int], end: int, best: float | None
) -> list[Line]:
    """`colours` numbers each series' colour in the palette."""
    palette = pen.palette
    if not any(len(each.x) for each in series):
        return [[]] * ((pen.height - 1) // 2) + pen.centred([[pen("The curve begins when an episode ends.", "dim")]])

    def colour_of(role: int) -> str:
        return "good" if role == BEST else f"series{colours[role]}" if role >= 0 else "dim"

    def drawn(piece: Piece) -> Segment:
        if piece.band is None:
            return pen(piece.text, colour_of(piece.role))
        tint = palette.blend(palette.background, palette.colours[colour_of(piece.band)], 0.16)
        if tint == palette.background and piece.text.isspace():  # too few colours for a tint
            return pen(symbols_for(palette).trap * len(piece.text), colour_of(piece.band))
        return pen(piece.text, colour_of(piece.role), tint)

    trim: Trim = "high" if world.has_constant_return else "low"
    lines = draw_chart(series, (pen.width, pen.height), (0, end), best, palette.ascii, trim)
    return [list(map(drawn, line)) for line in lines]
