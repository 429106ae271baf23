"""A policy in a world is a Markov chain. Small ones are dense matrices; large ones sparse, so memory stays linear."""

from typing import Any

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.worlds.world import World

_DENSE_STATES = 200
_NEGLIGIBLE = 1e-13
_LONGEST_WALK, _SETTLING_STEPS, _STRIDES = 100_000, 20_000, 1000


def transitions(world: World, probability: Floats) -> Any:
    """The state-to-state matrix, given the probability of each (state, action, outcome). Endings are left out."""
    kept = (probability > 0) & world.has_value[:, None, None] & world.has_value[world.next_state]
    rows, columns, size = np.nonzero(kept)[0], world.next_state[kept], world.n_states
    if size <= _DENSE_STATES:
        return np.bincount(rows * size + columns, probability[kept], size * size).reshape(size, size).astype(float)
    from scipy.sparse import csc_array

    return csc_array((probability[kept], (rows, columns)), shape=(size, size))


def discounted_values(matrix: Any, rewards: Floats, gamma: float) -> Floats:
    """Solves V = r + γ·P·V. The result is nan where there is no single answer."""
    try:
        if isinstance(matrix, np.ndarray):
            return np.asarray(np.linalg.solve(np.eye(len(rewards)) - gamma * matrix, rewards), dtype=np.float64)
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import splu

        return np.asarray(splu(eye_array(len(rewards), format="csc") - gamma * matrix).solve(rewards))
    except (np.linalg.LinAlgError, RuntimeError):
        return np.full(len(rewards), np.nan)


def expected_visits(matrix: Any, start: Floats, steps: int) -> Floats:
    """How often each state is moved from within the first `steps` steps."""
    if isinstance(matrix, np.ndarray):
        return _by_squaring(matrix, start, steps)
    visits, occupancy, forward = np.zeros_like(start), start, matrix.T.tocsr()
    for step in range(steps):
        visits += occupancy
        occupancy = forward @ occupancy
        if step % 64 == 0:
            occupancy[occupancy < 1e-200] = 0  # subnormal numbers are slow
            if occupancy.sum() < _NEGLIGIBLE:
                break
        if step + 1 == _SETTLING_STEPS and steps > _LONGEST_WALK:
            coarse, fine = (_by_strides(forward, occupancy, steps - _SETTLING_STEPS, n * _STRIDES) for n in (1, 2))
            return visits + (2 * fine - coarse).clip(0)  # Richardson's extrapolation: good to 1 part in 100,000
    return visits


def _by_strides(forward: Any, occupancy: Floats, steps: int, n_strides: int) -> Floats:
    """Backward Euler, which can take many steps at once now that the occupancy changes only slowly."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    stride, visits = steps / n_strides, np.zeros_like(occupancy)
    solve = splu(((1 + stride) * eye_array(len(occupancy)) - stride * forward).tocsc()).solve
    for _ in range(n_strides):
        occupancy = solve(occupancy)
        occupancy[occupancy < 1e-200] = 0
        visits += stride * occupancy
    return visits


def _by_squaring(matrix: Floats, start: Floats, steps: int) -> Floats:
    visits, power = start, matrix
    for bit in f"{steps:b}"[1:]:
        if power.max() < _NEGLIGIBLE / len(start):
            break
        visits, power = visits + visits @ power, power @ power
        if bit == "1":
            visits, power = start + visits @ matrix, power @ matrix
        power[power < 1e-100] = 0
    return visits
