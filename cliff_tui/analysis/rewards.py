"""A world's rewards, by what earns them: an ordinary step, the goal, a fall, or a tile of its own."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.world import World

_DIFFERENT = 0.1  # as a share of the larger of two rewards
_NOT_FREE = 0.007  # as a share of the world's largest reward


class Reward(NamedTuple):
    kind: Literal["step", "tile", "goal", "fall"]
    amount: float
    state: int  # one that pays it to a move that lands there


def differs(measured: Floats, own: Floats) -> Bools:
    """Value iteration that was stopped a little early looks as if a free step had a tiny cost, so that is allowed."""
    larger = np.maximum(abs(measured), abs(own))
    return abs(measured - own) > np.where(own == 0, _NOT_FREE * abs(own).max(initial=0), _DIFFERENT * larger)


@lru_cache(maxsize=64)
def rewards_of(world: World) -> tuple[list[Reward], Ints]:
    """Each distinct reward, an ordinary step's first, and which of them each (state, action, outcome) earns."""
    is_used = np.broadcast_to((world.reachable[:, None] & world.allowed)[:, :, None], world.reward.shape)
    ending = world.goal[world.landing] + 2 * world.fell
    amounts, amount_index = np.unique(world.reward, return_inverse=True)
    key = ending * len(amounts) + amount_index.reshape(ending.shape)
    keys, examples, counts = np.unique(key[is_used], return_index=True, return_counts=True)
    rewards: list[Reward] = []
    index = np.zeros(key.shape, dtype=np.int64)
    for each in np.lexsort((-counts, keys // len(amounts))).tolist():
        index[key == keys[each]] = len(rewards)
        kinds: tuple[Literal["step", "tile", "goal", "fall"], ...] = ("tile" if rewards else "step", "goal", "fall")
        kind, amount = divmod(int(keys[each]), len(amounts))
        rewards.append(Reward(kinds[kind], float(amounts[amount]), int(world.landing[is_used][examples[each]])))
    return rewards, index
