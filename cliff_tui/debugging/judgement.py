"""What checking a stretch of episodes comes to."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cliff_tui.debugging.accounts import Account, Comparison
from cliff_tui.debugging.pairing import Pairing
from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.debugging.stretch import Stretch
from cliff_tui.engine.step import Update


class Method(NamedTuple):
    """The rule that a script follows, or is held to."""

    algo: str
    account: Account
    first_alpha: float
    last_alpha: float
    n: int = 1
    lambda_: float | None = None
    trace_kind: str = "replacing"
    visits: str = "first"  # for Monte Carlo
    alike: tuple[str, ...] = ()  # other rules that its updates do not rule out


class CheckedUpdate(NamedTuple):
    """One update of the script's, beside the right one. Its state and action are the stretch's numbers for them."""

    move: ScriptStep
    right: Update
    got: float
    site: int
    n_rewards: int = 1
    table: int = 0


class Difference(NamedTuple):
    kind: Literal["value", "skipped", "misplaced", "extra", "trace", "planned"]
    at: int  # the step of the stretch that it came after
    update: CheckedUpdate
    entry: tuple[Hashable, Hashable] | None  # the state and action whose value is wrong, if the entry stands for any
    instead: tuple[Hashable, Hashable] | None = None  # the entry that was written in its place
    trace: float = 0.0
    delta: float = 0.0  # the error that the trace shares in
    cause: str = ""
    cause_facts: tuple[tuple[str, object], ...] = ()


@dataclass(frozen=True, eq=False)
class Judgement:
    stretch: Stretch
    pairing: Pairing | None = None
    comparison: Comparison | None = None
    method: Method | None = None
    difference: Difference | None = None
    doubt: str = ""  # why its updates could not be judged
    n_checked: int = 0
    n_telling: int = 0

    def updates_after(self, at: int) -> list[CheckedUpdate]:
        if self.comparison is None:
            return []
        first, end = self.comparison.updates.made_at.searchsorted([at, at + 1]).tolist()
        return [checked_update(self.comparison, row) for row in range(first, end)]


def checked_update(comparison: Comparison, row: int) -> CheckedUpdate:
    updates = comparison.updates
    numbers = (updates.before, comparison.alpha, *comparison.right)
    right = Update(int(updates.state[row]), int(updates.action[row]), *(float(each[row]) for each in numbers))
    whole_numbers = (int(each[row]) for each in (updates.site, updates.length, updates.table))
    return CheckedUpdate(updates.moves[updates.move[row]], right, float(updates.got[row]), *whole_numbers)
