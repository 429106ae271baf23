"""The one way to sample what a move does. The learning loop compiles it, so it only indexes its array."""

from typing import Any

RANDOM_BITS = 48


def sample_outcome(thresholds: Any, first: int, n_outcomes: int, random_bits: int) -> int:
    """One of the `n_outcomes` that begin at `first`. `thresholds` holds their cumulative probabilities, times 2⁴⁸."""
    outcome = first
    for offset in range(n_outcomes - 1):
        if random_bits >= thresholds[first + offset]:
            outcome += 1
    return outcome
