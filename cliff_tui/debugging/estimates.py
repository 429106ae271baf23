"""Estimates that a few wrong updates, or many, do not disturb."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from cliff_tui.arrays import Floats, Ints

_SLACK = 2e-3  # how far a decaying number may be from its neighbours, as a share
_WINDOW = 7


def commonest(values: Floats, most: int = 1) -> list[float]:
    """The values that occur most often, to five figures, the commonest first."""
    values = values[np.isfinite(values)]
    scale = 10.0 ** (4 - np.floor(np.log10(np.maximum(abs(values), 1e-6))))
    near = np.round(values * scale) / scale
    distinct, counts = np.unique(near, return_counts=True)
    centres = [
        (value, np.median(values[near == value])) for value in distinct[np.argsort(-counts, kind="stable")[:most]]
    ]
    return [
        float(value if abs(value - centre) <= 2e-6 * abs(value) + 1e-9 else centre) + 0.0 for value, centre in centres
    ]


def medians_by_key(keys: Ints, values: Floats) -> tuple[Ints, Floats, Ints]:
    """Each key that has a finite value, in order, with the median and the number of its values."""
    keys, values = keys[np.isfinite(values)], values[np.isfinite(values)]
    order = np.lexsort((values, keys))
    distinct, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return distinct, values[order][first + counts // 2], counts


def decaying(keys: Ints, precise: Floats, rough: Floats) -> Floats | None:
    """For each row, the nearest to `rough` that a number from 0 to 1 could be if it only fell as the key rose.

    `precise` is NaN where a row says too little to go by.
    """
    known, levels, _ = medians_by_key(keys, np.where((precise >= 0) & (precise <= 1 + 1e-6), precise, np.nan))
    if not len(known):
        return None
    # A running median leaves a falling sequence as it is, and takes out whatever breaks one.
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(levels, _WINDOW // 2, mode="edge"), _WINDOW)
    levels = np.concatenate([[1.0], np.minimum.accumulate(np.median(windows, axis=1)), [0.0]])
    highest, lowest = levels[np.searchsorted(known, keys, "right")], levels[np.searchsorted(known, keys, "left") + 1]
    return np.where(np.isfinite(rough), rough, highest).clip(lowest * (1 - _SLACK), highest * (1 + _SLACK))


def falling_in_each_group(groups: Sequence[Hashable], precise: Floats, rough: Floats) -> Floats | None:
    """As `decaying`, for a number that each group keeps for itself. None if the groups are too small to tell."""
    found, latest = np.ones(len(groups)), dict[Hashable, float]()
    for row, (group, value) in enumerate(zip(groups, rough.tolist(), strict=True)):
        highest = latest.get(group, 1.0)
        lowest = highest / 10 if group in latest else 1e-4
        found[row] = highest if math.isnan(value) else min(max(value, lowest), highest * (1 + _SLACK))
        if not math.isnan(precise[row]):
            latest[group] = found[row]
    return found if np.isfinite(precise).sum() > 5 * len(latest) else None


def solve_neighbours(x: Floats, y: Floats, total: Floats, order: Ints) -> tuple[Floats, Floats]:
    """The a and b for which a·x + b·y = total holds in each row and the next, taken in this order."""
    (x1, x2), (y1, y2), (t1, t2) = ((each[order][:-1], each[order][1:]) for each in (x, y, total))
    determinant = x1 * y2 - x2 * y1
    determinant = np.where(abs(determinant) > 1e-4 * (abs(x1 * y2) + abs(x2 * y1)), determinant, np.nan)
    return (t1 * y2 - t2 * y1) / determinant, (x1 * t2 - x2 * t1) / determinant
