"""Worlds of any size, for tests and benchmarks."""

import numpy as np


def scattered_map(rows, columns, seed=0):
    """Walls and traps at random, with the top row and the last column kept clear."""
    tiles = np.random.default_rng(seed).choice(list(".#C"), (rows, columns), p=[0.86, 0.11, 0.03])
    tiles[0, :] = tiles[:, -1] = "."
    tiles[0, 0], tiles[-1, -1] = "S", "G"
    return "\n".join(map("".join, tiles))


def corridor_matrix(rooms, seed=0):
    """Each room leads to the next, and to a few others."""
    rewards = np.where(np.random.default_rng(seed).random((rooms, rooms)) < 0.1, 0, -1)
    rewards[np.arange(rooms - 1), np.arange(1, rooms)] = 0
    rewards[rewards[:, -1] == 0, -1] = 100
    return "\n".join(" ".join(map(str, row)) for row in rewards)
