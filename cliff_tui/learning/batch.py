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
        log=np.empty(2 * SLICE),
        sums=np.zeros(2 * (episodes // stride)),
        squares=np.zeros(2 * (episodes // stride)),
        means=np.zeros(2 * runs),
        tally=np.zeros(2, dtype=np.int64),
        stop=np.zeros(1, dtype=np.int64),
    )
