"""What can be found about a table. `reports.findings` has the sentence for each code."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cliff_tui.analysis.rewards import Reward
from cliff_tui.arrays import Bools


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: str
    states: tuple[int, ...] = ()
    is_fault: bool = True  # otherwise it is a note, which sound tables earn too


@dataclass(frozen=True, kw_only=True)
class Untrained(Finding):
    code: str = "untrained"
    value: float | None  # of every entry, or None if they are like random numbers


@dataclass(frozen=True, kw_only=True)
class Diverging(Finding):
    code: str = "diverging"
    extreme: float


@dataclass(frozen=True, kw_only=True)
class TerminalValues(Finding):
    code: str = "terminal-values"
    value: float


@dataclass(frozen=True, kw_only=True)
class Excess:
    """A value beyond anything that the rewards could add up to."""

    state: int
    value: float
    limit: float


@dataclass(frozen=True, kw_only=True)
class OtherRewards(Finding):
    code: str = "other-rewards"
    measured: tuple[tuple[Reward, float], ...] = ()  # each of the world's rewards, and what it was for this table
    scale: float | None = None  # if they are all the same multiple of the world's
    excess: Excess | None = None


@dataclass(frozen=True, kw_only=True)
class ScaledTarget(Finding):
    """The rewards and γ have shrunk by one factor, as they do if an update multiplies its whole target by α."""

    code: str = "scaled-target"
    scale: float
    gamma: float


@dataclass(frozen=True, kw_only=True)
class ImpossibleValues(Finding):
    code: str = "impossible-values"
    excess: Excess


@dataclass(frozen=True, kw_only=True)
class Noisy(Finding):
    code: str = "noisy"
    scatter: float  # of its entries round the exact ones
    lead: float  # of the best move over the one that it takes


@dataclass(frozen=True, kw_only=True)
class Loop(Finding):
    code: str = "loop"
    is_tied: bool  # other moves that are just as good by its own values would arrive


@dataclass(frozen=True, kw_only=True)
class WrongMoves(Finding):
    code: str = "wrong-moves"
    n_on_route: int


@dataclass(frozen=True, kw_only=True)
class OtherSetting(Finding):
    """It was not learnt as the assignment asks. The code names the setting, as `other-gamma` does."""

    asked: object
    found: object  # None if the values rule out what was asked, but settle nothing else
    source: Literal["values", "likeness", "description"]  # a likeness to an exact answer is short of proof


def states_of(mask: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask if mask.ndim == 1 else mask.any(axis=1)).tolist())
