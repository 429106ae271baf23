"""What an experiment's chart shows, and that chart as a file for a report."""

import importlib.util
import io
import warnings
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.engine.experiment import Average, Statistics
from cliff_tui.engine.metrics import Metric
from cliff_tui.errors import CliffError
from cliff_tui.reports.chart import Trim, y_range
from cliff_tui.reports.settings import learner_names, shared_phrases
from cliff_tui.settings.combinations import differences
from cliff_tui.settings.settings import SPECS, is_read_by
from cliff_tui.words import counted

METRIC_NOUNS = {"return": "return", "steps": "steps", "rms-error": "RMS error"}
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


class Curve(NamedTuple):
    label: str
    x: Floats
    y: Floats
    ci95: Floats


class FigureData(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: list[Curve]
    is_sweep: bool
    metric: Metric

    @property
    def trim(self) -> Trim:
        return None if self.is_sweep else "low" if self.metric == "return" else "high"


def figure_data(averages: list[Average], most_points: int, always_curves: bool) -> FigureData:
    """The mean against the setting with the most values or, if none is swept or if asked, learning curves."""
    setup, metric = averages[0].setup, averages[0].metric
    noun = METRIC_NOUNS[metric]
    all_settings = [average.setup.settings for average in averages]
    varied = differences(all_settings)
    same = shared_phrases([average.setup for average in averages])
    length = [] if "episodes" in varied else [counted(setup.settings.episodes, "episode")]
    title = " · ".join([*same, *length, counted(averages[0].returns.runs, "run")])
    numeric = [name for name in varied if not any(isinstance(settings[name], str) for settings in all_settings)]
    counts = {name: len({_value(each, name) for each in averages}) for name in numeric if name != "seed"}
    if always_curves or not counts:
        stride = -(-max(average.setup.settings.episodes for average in averages) // most_points)
        named = zip(averages, learner_names(all_settings), strict=True)
        curves = [_curve(average.score, name, stride) for average, name in named]
        y_label = f"{noun}, mean of {stride} episodes" if stride > 1 else noun
        return FigureData(title, "episode", y_label, curves, False, metric)

    swept = max(counts, key=counts.__getitem__)
    everywhere = sorted({_value(average, swept) for average in averages})
    points: dict[str, list[tuple[float, float, float]]] = {}
    for average, name in zip(averages, learner_names(all_settings, ignoring=swept), strict=True):
        score = average.score
        # An algorithm that ignores the setting is a level line to compare the others with.
        for x in [_value(average, swept)] if is_read_by(swept, average.setup.settings.algorithm) else everywhere:
            points.setdefault(name, []).append((x, score.mean, score.ci95 or 0.0))
    curves = [Curve(label, *np.array(sorted(each)).T) for label, each in points.items()]
    return FigureData(title, SPECS[swept].label, f"mean {noun} per episode", curves, True, metric)


def check_can_plot(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise CliffError(f"{path}: --plot writes .png or .svg; end the name with one of them")
    if importlib.util.find_spec("matplotlib") is None:
        raise CliffError('--plot needs matplotlib, from the plot extra. In the checkout, run: pip install ".[plot]"')


def figure_bytes(figure: FigureData, best: float | None, path: Path) -> bytes:
    from matplotlib.figure import Figure

    canvas = Figure(figsize=(7.5, 4.6), layout="constrained")
    axes = canvas.add_subplot()
    styles = zip(cycle(_COLOURS), cycle(("-", "--", "-.", ":")), cycle("os^Dv" if figure.is_sweep else [""]))
    for curve, (colour, dashes, marker) in zip(figure.curves, styles, strict=False):
        axes.plot(curve.x, curve.y, dashes, color=colour, marker=marker, ms=5, label=curve.label)
        axes.fill_between(curve.x, curve.y - curve.ci95, curve.y + curve.ci95, color=colour, alpha=0.2, linewidth=0)
    if not figure.is_sweep:
        if best is not None:
            axes.axhline(best, color="grey", linewidth=1, linestyle=":", label="best possible")
        low, high = y_range([curve.y for curve in figure.curves], best, figure.trim)
        axes.set_ylim(low - 0.03 * (high - low), high + 0.05 * (high - low))
    axes.set_title(figure.title, fontsize=9, parse_math=False)
    axes.set(xlabel=figure.x_label, ylabel=f"{figure.y_label} (shaded: 95% interval)")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    canvas.legend(loc="outside lower center", ncols=min(4, len(figure.curves) + 1), frameon=False, fontsize=9)
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # A letter that the font lacks shows as a box in the figure itself, which says it better.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        canvas.savefig(stream, format=path.suffix[1:].lower(), dpi=150)
    return stream.getvalue()


def _value(average: Average, name: str) -> float:
    return float(average.setup.settings[name])


def _curve(statistics: Statistics, label: str, stride: int) -> Curve:
    """Averaging the intervals too errs on the wide side."""
    episodes = len(statistics.curve)
    edges = np.arange(0, episodes, stride)
    sizes = np.diff(edges, append=episodes)
    y, ci95 = (np.add.reduceat(values, edges) / sizes for values in (statistics.curve, statistics.curve_ci95))
    return Curve(label, edges + (sizes + 1) / 2, y, ci95)
