"""Whether a table is just random numbers, as it is if it began with them and never learnt."""

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.learnt import LearntTable
from cliff_tui.arrays import Floats

_FEWEST_STATES = 8


def is_like_random_numbers(inference: Inference) -> bool:
    """It must pass every test that learning would make it fail. Each allows about three standard errors."""
    table, equation = inference.table, inference.equation
    values, rows = table.q[table.entries], table.q[table.entries.all(axis=1)]
    if len(rows) < _FEWEST_STATES or not np.ptp(rows, axis=1).all() or len(np.unique(values)) < 0.4 * len(values):
        return False
    if _shows_learning_on_any_map(inference.table):
        return False
    are_states_alike = f_ratio(rows) < 1 + 5 / len(rows) ** 0.5
    targets = [equation.targets(slip, 0.95, 0.0, equation.own_amounts) for slip in (0, 2 / 3)]
    falls = equation.world.fell.astype(np.float64)
    patterns = [*targets, -falls[:, :, 0], -falls.mean(axis=2)]
    is_unrelated = all(correlation(values, each[table.entries]) < 0.1 + 2.5 / len(values) ** 0.5 for each in patterns)
    return _is_drawn_evenly(values, table.q[table.world.terminal]) and is_unrelated and are_states_alike


def f_ratio(rows: Floats) -> float:
    """Of an analysis of variance. It is near 1 if a state's values are no more alike than any others."""
    return float(rows.shape[1] * rows.mean(axis=1).var(ddof=1) / rows.var(axis=1, ddof=1).mean())


def correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or np.inf))


def _shows_learning_on_any_map(table: LearntTable) -> bool:
    """Neighbouring cells are alike, or many entries have settled on the same few values."""
    values = table.q[table.is_learnt]
    if not table.rounding and (np.diff(np.sort(values)) < 1e-7 * abs(values).max(initial=0)).sum() > 5:
        return True
    q = table.q.reshape(*table.world.shape, -1)
    pairs = [(each[1:].ravel(), each[:-1].ravel()) for each in (q, q.swapaxes(0, 1))]
    written = [(first[both], second[both]) for first, second in pairs if (both := (first != 0) & (second != 0)).any()]
    return any(correlation(*pair) > 0.1 + 3 / len(pair[0]) ** 0.5 for pair in written)


def _is_drawn_evenly(values: Floats, in_terminal_states: Floats) -> bool:
    """Uniform or normal numbers are not skewed. They are like those of terminal states, or lie within reach of 0."""
    mean, spread = values.mean(), values.std()
    is_skewed = abs((((values - mean) / spread) ** 3).mean()) > 0.2 + 6 / len(values) ** 0.5
    is_written = np.ptp(in_terminal_states, axis=1) > 0
    if is_skewed or (values == 0).mean() > 0.05 or is_written.any() != is_written.all():
        return False
    if is_written.sum() > 3:
        return bool(abs(mean - in_terminal_states.mean()) < in_terminal_states.std())
    return bool(abs(mean) < 2.6 * spread)
