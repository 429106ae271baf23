"""What an experiment's chart shows, and that chart as a file for a report."""

import importlib.util
import io
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cliff_tui.chart import Trim, y_range
from cliff_tui.errors import CliffError
from cliff_tui.learning.combinations import differences, name_of
from cliff_tui.learning.experiment import Measure, Result
from cliff_tui.learning.settings import SPECS, is_read_by
from cliff_tui.learning.setup import shared_phrases
from cliff_tui.words import counted
from cliff_tui.worlds.world import Floats

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


class Line(NamedTuple):
    label: str
    x: Floats
    y: Floats
    ci95: Floats


class Figure(NamedTuple):
    title: str
    x_label: str
    y_label: str
    lines: list[Line]
    is_sweep: bool
    by_steps: bool

    @property
    def trim(self) -> Trim:
        return None if self.is_sweep else "high" if self.by_steps else "low"


def describe(results: list[Result], most_points: int, curves: bool) -> Figure:
    """The mean against the setting with the most values or, if none is swept or `curves` is set, learning curves."""
    setup, by_steps = results[0].setup, all(result.setup.world.pays_alike for result in results)
    noun = "steps" if by_steps else "return"
    varied = differences([result.setup.settings for result in results])
    same = shared_phrases([result.setup for result in results])
    length = [] if "episodes" in varied else [counted(setup.settings.episodes, "episode")]
    title = " · ".join([*same, *length, counted(results[0].returns.runs, "run")])
    counts = {name: len({_value(each, name) for each in results}) for name in varied if name not in ("algo", "seed")}
    if curves or not counts:
        stride = -(-max(result.setup.settings.episodes for result in results) // most_points)
        lines = [_curve(result.measure(by_steps), name_of(result.setup.settings, varied), stride) for result in results]
        return Figure(title, "episode", noun + f", mean of {stride} episodes" * (stride > 1), lines, False, by_steps)

    swept = max(counts, key=counts.__getitem__)
    everywhere = sorted({_value(result, swept) for result in results})
    points: dict[str, list[tuple[float, float, float]]] = {}
    for result in results:
        settings, measure = result.setup.settings, result.measure(by_steps)
        # An algorithm that ignores the setting is a level line to compare the others with.
        for x in [_value(result, swept)] if is_read_by(swept, settings.algorithm) else everywhere:
            label = name_of(settings, [name for name in varied if name != swept])
            points.setdefault(label, []).append((x, measure.mean, measure.ci95 or 0.0))
    lines = [Line(label, *np.array(sorted(each)).T) for label, each in points.items()]
    return Figure(title, SPECS[swept].label, f"mean {noun} per episode", lines, True, by_steps)


def check_can_plot(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise CliffError(f"{path}: --plot writes .png or .svg; end the name with one of them")
    if importlib.util.find_spec("matplotlib") is None:
        raise CliffError('--plot needs matplotlib, from the plot extra. In the checkout, run: pip install ".[plot]"')


def figure_bytes(figure: Figure, best: float | None, path: Path) -> bytes:
    from matplotlib.figure import Figure as Canvas

    canvas = Canvas(figsize=(7.5, 4.6), layout="constrained")
    axes = canvas.add_subplot()
    styles = zip(cycle(_COLOURS), cycle(("-", "--", "-.", ":")), cycle("os^Dv"))
    for line, (colour, dashes, marker) in zip(figure.lines, styles, strict=False):
        axes.plot(line.x, line.y, dashes, color=colour, marker=marker * figure.is_sweep, ms=5, label=line.label)
        axes.fill_between(line.x, line.y - line.ci95, line.y + line.ci95, color=colour, alpha=0.2, linewidth=0)
    if not figure.is_sweep:
        if best is not None:
            axes.axhline(best, color="grey", linewidth=1, linestyle=":", label="best possible")
        low, high = y_range([line.y for line in figure.lines], best, figure.trim)
        axes.set_ylim(low - 0.03 * (high - low), high + 0.05 * (high - low))
    axes.set_title(figure.title, fontsize=9, parse_math=False)
    axes.set(xlabel=figure.x_label, ylabel=f"{figure.y_label} (shaded: 95% interval)")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    canvas.legend(loc="outside lower center", ncols=min(4, len(figure.lines) + 1), frameon=False, fontsize=9)
    stream = io.BytesIO()
    canvas.savefig(stream, format=path.suffix[1:].lower(), dpi=150)
    return stream.getvalue()


def _value(result: Result, name: str) -> float:
    return float(result.setup.settings[name])


def _curve(measure: Measure, label: str, stride: int) -> Line:
    """Averaging the intervals too errs on the wide side."""
    episodes = len(measure.curve)
    edges = np.arange(0, episodes, stride)
    sizes = np.diff(edges, append=episodes)
    y, ci95 = (np.add.reduceat(values, edges) / sizes for values in (measure.curve, measure.curve_ci95))
    return Line(label, edges + (sizes + 1) / 2, y, ci95)
