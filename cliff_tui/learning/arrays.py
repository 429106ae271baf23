"""Lays out the arrays of a run. All that it changes shares one block of memory, so a checkpoint is one copy."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from cliff_tui.learning.run import ENDED, FELL, NO_ACTION, RANDOM_BITS, Fixed, Live, Run, set_epsilon
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import Floats, Ints, World

_FIXED_TYPES = get_type_hints(Fixed)


class Arrays(NamedTuple):
    run: Run
    block: Ints


def seed_words(seed: int, batch: int = 0, count: int = 1) -> NDArray[np.uint64]:
    """Unrelated first states for the generator, the same on every machine."""
    digest = hashlib.shake_128(f"{seed} {batch}".encode()).digest(8 * count)
    return np.frombuffer(digest, dtype="<u8").astype(np.uint64)


def lay_out(setup: Setup, table: Floats | None = None) -> Arrays:
    world, settings = setup
    # A rule gets any setting that Fixed names.
    values: dict[str, Any] = vars(settings) | _world_arrays(world) | {"random_ties": settings.ties == "random"}
    # A whole number where a float belongs would make Numba compile the loop again.
    fixed = Fixed._make(float(values[name]) if kind is float else values[name] for name, kind in _FIXED_TYPES.items())
    q = world.clean_table(settings.initial_q if table is None else table)
    top = q.max(axis=1)
    counters = ("explore_below", "exploring", "state", "episode_step", "steps", "episodes", "falls")
    live = Live(
        q=q.ravel(),
        top=top,
        greedy=q.argmax(axis=1),
        ties=(q == top[:, None]).sum(axis=1) if fixed.random_ties else np.ones(world.states, dtype=np.int64),
        visits=np.zeros(world.states, dtype=np.int64),
        random=seed_words(settings.seed),
        epsilon=np.zeros(1),
        action=np.array([NO_ACTION]),
        total=np.zeros(1),
        **{name: np.zeros(1, dtype=np.int64) for name in counters},
    )
    set_epsilon(live, settings.epsilon)
    memory = settings.algorithm.memory(live.q, fixed)
    parts = [*live, *(memory or ())]
    block = np.concatenate([part.view(np.int64) for part in parts])
    ends = np.cumsum([len(part) for part in parts]).tolist()
    views = [block[end - len(part) : end].view(part.dtype) for part, end in zip(parts, ends, strict=True)]
    memory = memory and type(memory)(*views[len(live) :])
    return Arrays(Run(fixed, Live(*views[: len(live)]), memory, None), block)


@lru_cache(maxsize=8)
def _world_arrays(world: World) -> dict[str, Any]:
    return {
        "states": world.states,
        "width": world.width,
        "branches": world.chance.shape[2],
        "allowed": world.allowed.sum(axis=1),
        "successor": world.successor.flatten(),
        "reward": world.reward.flatten(),
        "event": (FELL * world.fell + ENDED * world.terminal[world.successor]).ravel(),
        "threshold": (world.chance.cumsum(axis=2) * 2**RANDOM_BITS).astype(np.int64).ravel(),
        "starts": world.starts.copy(),
        "start_count": len(world.starts),
    }


def as_memoryviews(value: Any) -> Any:
    """The same tuples over the same memory. The interpreter indexes a memoryview twice as fast as an ndarray."""
    if isinstance(value, np.ndarray):
        return value.data
    return type(value)(*map(as_memoryviews, value)) if isinstance(value, tuple) else value
