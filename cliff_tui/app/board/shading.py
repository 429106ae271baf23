"""What each view measures in every state, as numbers and as shades."""

from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from cliff_tui.analysis.solve import state_values
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.drawing.palette import SHADES
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.arrays import Floats, Ints
from cliff_tui.words import fitted, number


class Shading(NamedTuple):
    numbers: Floats
    shades: Ints
    low: float
    high: float
    places: int  # decimals worth showing; -1 for counts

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
        ramp = [pen.palette.ramp[step * (SHADES - 1) // (swatches - 1)] for step in range(swatches)]
        low, high = (self.text(end, 4) if self.places < 0 else number(end, self.places) for end in self[2:4])
        return [pen(f"{low} ", "dim"), *(Segment(" ", pen.palette.on(each)) for each in ramp), pen(f" {high}", "dim")]


def shade(scene: Scene) -> Shading | None:
    """The scale spans the states' values and not every move's, so the -100 of a fall never flattens it."""
    world, q, view = scene.world, scene.q, scene.view
    if q is None or view is View.TILES or (view is View.ERROR and scene.exact is None):
        return None
    with np.errstate(all="ignore"):
        numbers = state_values(world, q, scene.epsilon) if scene.values is None else scene.values
        if view is View.VISITS and scene.visits is not None:
            numbers = scene.visits.astype(float)
        elif view is View.ERROR and scene.exact is not None:
            numbers = abs(numbers - state_values(world, scene.exact, scene.epsilon))
        bounded = np.nan_to_num(numbers).clip(-1e300, 1e300)
        reachable = bounded[world.reachable]
        low, high = float(reachable.min()) if view in (View.VALUES, View.Q) else 0.0, float(reachable.max())
        scale = np.log1p if view is View.VISITS else np.asarray
        fraction = (scale(bounded) - scale(low)) / ((scale(high) - scale(low)) or np.inf)
    places = -1 if view is View.VISITS else 1 if max(abs(low), abs(high)) > 2 and view is not View.ERROR else 2
    return Shading(numbers, (fraction.clip(0, 1) * (SHADES - 1)).round().astype(int), low, high, places)
