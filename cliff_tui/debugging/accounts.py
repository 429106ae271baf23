"""An *account* of a script's updates is a rule with its α and γ. A comparison sets one beside the updates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.debugging.reshaping import Reshaping
from cliff_tui.debugging.rules import Targets
from cliff_tui.debugging.updates import Updates

Law: TypeAlias = Literal["constant", "variable", "1/N", "episode", "step", "visits", "state visits", "each pair"]
ONE_STEP = ("q-learning", "sarsa", "expected-sarsa")
SAMPLING = ("sarsa", "n-step-sarsa")  # the rules whose target has an a′


class Schedule(NamedTuple):
    """How α, or Expected SARSA's ε, is set: it is constant, or in a variable, or it decays with something."""

    law: Law
    value: float = 0.0
    variable: str = ""


class Account(NamedTuple):
    algo: str
    alpha: Schedule
    gamma: float
    epsilon: Schedule = Schedule("constant")
    reshaping: Reshaping | None = None

    @property
    def is_plain(self) -> bool:
        """It has too few numbers of its own to fit a mistake by chance."""
        return {self.alpha.law, self.epsilon.law} <= {"constant", "variable", "1/N"} and self.reshaping is None


class Required(NamedTuple):
    """What the script is held to."""

    algos: Sequence[str]
    alpha: float | None = None
    gamma: float | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    account: Account
    updates: Updates
    alpha: Floats
    next_action: Ints
    right: Targets
    tolerance: Floats

    @cached_property
    def differs(self) -> Bools:
        return ~(abs(self.right.new - self.updates.got) <= self.tolerance) & np.isfinite(self.right.new)

    @cached_property
    def n_differing(self) -> int:
        return int(self.differs.sum())

    @cached_property
    def n_telling(self) -> int:
        """The updates that agree, and that changed something. Writing 0 over 0 agrees with any rule."""
        return int((~self.differs & (abs(self.right.new - self.updates.before) > 10 * self.tolerance)).sum())
