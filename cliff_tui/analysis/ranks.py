"""The order of an experiment's results, as far as their intervals settle it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cliff_tui.engine.experiment import Average


class Rank(NamedTuple):
    """The places that a result could hold. They are one place if its interval overlaps no other."""

    best: int
    worst: int


def ranks(averages: Sequence[Average]) -> list[Rank | None]:
    """One run gives no interval, and so no rank."""
    scores = [average.score for average in averages]
    margins = np.array([score.ci95 for score in scores if score.ci95 is not None])
    if len(margins) < len(scores):
        return [None] * len(scores)
    merits = np.array([average.merit for average in averages])
    lows, highs = merits - margins, merits + margins
    # A result is behind only those wholly above its interval, and ahead only of those wholly below.
    return [
        Rank(1 + int((lows > high).sum()), int((highs >= low).sum())) for low, high in zip(lows, highs, strict=True)
    ]
