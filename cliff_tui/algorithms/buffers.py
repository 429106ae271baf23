"""The storage of a learner. A single number that changes is a buffer of one, as in `length[0]`."""

from typing import Any, TypeAlias

import numpy as np

# A flat array. It is a memoryview in the interpreter and a bare pointer when compiled, so it can only be indexed.
Buffer: TypeAlias = Any


def ints(size: int, fill: int = 0) -> Buffer:
    return np.full(size, fill, dtype=np.int64).data


def floats(size: int) -> Buffer:
    return np.zeros(size).data
