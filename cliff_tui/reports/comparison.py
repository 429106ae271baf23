"""An experiment's results as a ranked table and a chart."""

import shutil
import string
from collections.abc import Iterator

from cliff_tui.analysis.ranks import Rank, ranks
from cliff_tui.engine.experiment import Average
from cliff_tui.reports.chart import Series, draw_chart
from cliff_tui.reports.figure import METRIC_NOUNS, FigureData, figure_data
from cliff_tui.reports.settings import learner_names
from cliff_tui.reports.text import Block, Columns

_WIDEST, _CHART_ROWS = 120, 16
_ANSI_COLOURS = (33, 36, 32, 35, 31, 34)


def ranking(averages: list[Average], best: float | None, curves: bool, ascii: bool, colour: bool) -> Iterator[Block]:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    figure = figure_data(averages, width, curves)
    ranked = ranks(averages)
    yield from (figure.title, "", _table(averages, ranked))
    yield from _caution(ranked)
    yield from ("", f"{figure.y_label} against {figure.x_label}")
    yield from _chart(figure, None if figure.is_sweep else best, width, ascii, colour)


def _table(averages: list[Average], ranked: list[Rank | None]) -> Columns:
    named = list(zip(averages, learner_names([average.setup.settings for average in averages]), ranked, strict=True))
    named.sort(key=lambda each: -each[0].merit)
    places = 2 if max(abs(average.score.mean) for average in averages) >= 1 else 4
    rows = [("rank", "", f"mean {METRIC_NOUNS[averages[0].metric]}", "95% interval", "steps in all")]
    for average, name, rank in named:
        score = average.score
        interval = "-" if score.ci95 is None else f"±{score.ci95:.{places}f}"
        rows.append((_describe_rank(rank), name, f"{score.mean:.{places}f}", interval, f"{average.steps:,}"))
    return Columns(rows, right=(0, 2, 3, 4))


def _describe_rank(rank: Rank | None) -> str:
    if rank is None:
        return "-"
    return str(rank.best) if rank.best == rank.worst else f"{rank.best}-{rank.worst}"


def _caution(ranked: list[Rank | None]) -> list[str]:
    if len(ranked) > 1 and None in ranked:
        return ["", "One run gives no interval, so these are not ranked. Raise --runs."]
    if any(rank and rank.best != rank.worst for rank in ranked):
        return ["", "Results whose intervals overlap are too close to call, and share their ranks."]
    return []


def _chart(figure: FigureData, best: float | None, width: int, ascii: bool, colour: bool) -> Iterator[str]:
    def coloured(text: str, role: int) -> str:
        return f"\x1b[{_ANSI_COLOURS[role % len(_ANSI_COLOURS)]}m{text}\x1b[0m" if colour and role >= 0 else text

    curves = figure.curves[: len(string.ascii_uppercase)]
    series = [Series(curve.x, curve.y, mark) for curve, mark in zip(curves, string.ascii_uppercase, strict=False)]
    x_range = min(curve.x[0] for curve in curves) if figure.is_sweep else 0, max(curve.x[-1] for curve in curves)
    for pieces in draw_chart(series, (width, _CHART_ROWS), x_range, best, ascii, figure.trim):
        yield "".join(coloured(piece.text, piece.role) for piece in pieces).rstrip()
    for index, (curve, each) in enumerate(zip(curves, series, strict=True)):
        yield f"  {coloured(each.mark, index)}  {curve.label}"
    if len(curves) < len(figure.curves):
        yield f"  and {len(figure.curves) - len(curves)} more lines, not drawn"
