"""What each view measures in every state, as numbers and as colours."""

from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from cliff_tui.analysis.solve import state_values
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.drawing.palette import RGB, SHADES, Palette
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.words import fitted, number


class Shading(NamedTuple):
    numbers: Floats  # by state
    is_shaded: Bools  # a state that has learnt nothing stays plain, so that learning is seen to spread
    low: float
    high: float
    places: int  # decimals worth showing; -1 for counts, which are on a logarithmic scale
    ramp: list[RGB]

    def shades(self, numbers: Floats) -> Ints:
        """Positions on the ramp."""
        with np.errstate(all="ignore"):
            scale = np.log if self.places < 0 else np.asarray
            fraction = (scale(numbers) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return (np.nan_to_num(fraction).clip(0, 1) * (SHADES - 1)).round().astype(int)

    def text(self, value: float, width: int) -> str:
        if self.places >= 0:
            return fitted(value, width, self.places)
        for size, letter in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")):
            if len(text := f"{value / size:.0f}{letter}") <= width and (size == 1 or value >= size):
                return text
            if size > 1 and value < size and width >= 3 and value / size < 0.95:
                return f"{value / size:.1f}{letter}"[1:]
        return fitted(value, width, 0)

    def legend(self, pen: Pen, swatches: int) -> Line:
        ramp = [self.ramp[step * (SHADES - 1) // (swatches - 1)] for step in range(swatches)]
        low, high = (
            self.text(end, 4) if self.places < 0 else number(end, self.places) for end in (self.low, self.high)
        )
        return [pen(f"{low} ", "dim"), *(Segment(" ", pen.palette.on(each)) for each in ramp), pen(f" {high}", "dim")]


def shade(scene: Scene, palette: Palette) -> Shading | None:
    """The scale spans the states' values and not every move's, so the -100 of a fall never flattens it."""
    world, q, view = scene.world, scene.q, scene.view
    if q is None or view is View.TILES or (view is View.ERROR and scene.exact is None):
        return None
    if view is View.VISITS and scene.visits is not None:
        counts = scene.visits[scene.visits > 0]
        fewest = float(counts.min()) if len(counts) else 1.0
        most = max(float(counts.max(initial=0)), 4 * fewest)
        return Shading(scene.visits.astype(float), scene.visits > 0, fewest, most, -1, palette.ramps["amount"])
    with np.errstate(all="ignore"):
        values = state_values(world, q, scene.epsilon) if scene.values is None else scene.values
        exact = values if scene.exact is None else state_values(world, scene.exact, scene.epsilon)
        # The exact values never move, so a colour keeps its meaning while the table learns.
        span = np.nan_to_num(values if scene.first_value is None else exact).clip(-1e300, 1e300)[world.reachable]
        low, high = float(span.min()), float(span.max())
        # A first value far outside that range would squeeze all the colours together.
        if scene.first_value is not None and low - (high - low) <= scene.first_value <= high + (high - low):
            low, high = min(low, scene.first_value), max(high, scene.first_value)
        if view is View.ERROR:
            return Shading(abs(values - exact), world.has_value, 0.0, (high - low) / 2 or 1, 2, palette.ramps["amount"])
    has_learnt = scene.has_preference | (scene.first_value is None and (values != 0) & world.has_value)
    if scene.chosen is not None:
        has_learnt = (values != scene.first_value) & world.has_value
    places = 1 if max(abs(low), abs(high)) > 2 and scene.chosen is None else 2
    return Shading(values, has_learnt, low if low < high else high - 1, high, places, palette.ramps["value"])
