"""The arrays that `loop.repeat` fills."""

import numpy as np

from cliff_tui.learning.arrays import seed_words
from cliff_tui.learning.loop import SLICE, Batch
from cliff_tui.worlds.world import Ints


def new_batch(block: Ints, seed: int, index: int, runs: int, episodes: int, stride: int) -> Batch:
    """Batch number `index` of an experiment, on the run whose memory is `block`."""
    return Batch(
        seeds=seed_words(seed, index, runs),
        runs=runs,
        episodes=episodes,
        stride=stride,
        memory=block,
        fresh=block.copy(),
        words=len(block),
        returns=np.empty(SLICE),
        curve=np.zeros(episodes // stride),
        curve_squares=np.zeros(episodes // stride),
        means=np.zeros(runs),
        tally=np.zeros(2, dtype=np.int64),
        stop=np.zeros(1, dtype=np.int64),
    )
