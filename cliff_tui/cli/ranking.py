"""An experiment's results as a ranked table and a chart."""

import os
import shutil
import string
import sys
from collections.abc import Iterator

import click

from cliff_tui.chart import Series, draw_chart
from cliff_tui.cli.figure import Figure, describe
from cliff_tui.cli.output import columns, is_ascii
from cliff_tui.learning.combinations import differences, name_of
from cliff_tui.learning.experiment import Result

_WIDEST, _CHART_ROWS = 120, 16
_INKS = ("yellow", "cyan", "green", "magenta", "red", "blue")


def ranking(results: list[Result], best: float | None, curves: bool) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    figure = describe(results, width, curves)
    yield from (figure.title, "", *_table(results, figure.by_steps), "", f"{figure.y_label} against {figure.x_label}")
    yield from _chart(figure, None if figure.is_sweep else best, width)


def _table(results: list[Result], by_steps: bool) -> list[str]:
    varied = differences([result.setup.settings for result in results])
    places = 2 if max(abs(result.measure(by_steps).mean) for result in results) >= 1 else 4
    rows = [("rank", "", "mean steps" if by_steps else "mean return", "95% interval", "steps in all")]
    ranked = sorted(results, key=lambda result: result.lengths.mean if by_steps else -result.returns.mean)
    for rank, result in enumerate(ranked, 1):
        measure = result.measure(by_steps)
        interval = "-" if measure.ci95 is None else f"±{measure.ci95:.{places}f}"
        name = name_of(result.setup.settings, varied)
        rows.append((str(rank), name, f"{measure.mean:.{places}f}", interval, f"{result.steps:,}"))
    return columns(rows, right=(0, 2, 3, 4))


def _chart(figure: Figure, best: float | None, width: int) -> Iterator[str]:
    lines = figure.lines[: len(string.ascii_uppercase)]
    series = [Series(line.x, line.y, mark) for line, mark in zip(lines, string.ascii_uppercase, strict=False)]
    x_range = min(line.x[0] for line in lines) if figure.is_sweep else 0, max(line.x[-1] for line in lines)
    for pieces in draw_chart(series, (width, _CHART_ROWS), x_range, best, is_ascii(), figure.trim):
        yield "".join(_inked(piece.text, piece.ink) for piece in pieces).rstrip()
    for ink, (line, each) in enumerate(zip(lines, series, strict=True)):
        yield f"  {_inked(each.mark, ink)}  {line.label}"
    if len(lines) < len(figure.lines):
        yield f"  and {len(figure.lines) - len(lines)} more lines, not drawn"


def _inked(text: str, ink: int) -> str:
    wants_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return click.style(text, fg=_INKS[ink % len(_INKS)]) if ink >= 0 and wants_colour else text
