"""What can be found about a table. `reports.findings` has the sentence for each code."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: str
    states: tuple[int, ...] = ()
    is_fault: bool = True  # otherwise it is a note, which sound tables earn too


@dataclass(frozen=True, kw_only=True)
class Untrained(Finding):
    code: str = "untrained"
    value: float | None  # of every entry, or None if they are random numbers
    only_goal_pays: bool


@dataclass(frozen=True, kw_only=True)
class SignFlipped(Finding):
    code: str = "sign-flipped"
    rewards_are_positive: bool


@dataclass(frozen=True, kw_only=True)
class Diverging(Finding):
    code: str = "diverging"
    extreme: float | None  # None if every value is -inf


@dataclass(frozen=True, kw_only=True)
class TerminalValues(Finding):
    code: str = "terminal-values"
    value: float
    has_leaked: bool  # into the moves that lead there


@dataclass(frozen=True, kw_only=True)
class StoppedEarly(Finding):
    code: str = "stopped-early"
    n_untried: int
    has_only_whole_numbers: bool
