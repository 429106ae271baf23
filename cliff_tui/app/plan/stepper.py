"""A planner's sweeps, one cell at a time, forwards and back."""

from collections import deque
from typing import NamedTuple

import numpy as np

from cliff_tui.algorithms.dp import Sweep
from cliff_tui.analysis.planning import Planner
from cliff_tui.arrays import Floats

_KEPT_SWEEPS = 600


class Numbered(NamedTuple):
    sweep: Sweep
    number: int  # an improvement has that of the sweep before it
    round: int  # of policy iteration
    policy_before: Floats | None


class Stepper:
    """Each sweep is worked out whole, and shown as far as `n_cells`."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.states, self._coming = planner, planner.model.states, planner.sweeps()
        self.changes: list[float] = []  # the largest in each sweep
        self._sweeps: deque[Numbered] = deque(maxlen=_KEPT_SWEEPS)
        self._from_end = self.n_cells = 0
        self._has_more = self._work_one_out()

    @property
    def current(self) -> Numbered:
        return self._sweeps[-1 - self._from_end]

    @property
    def is_sweep_done(self) -> bool:
        return self.n_cells == len(self.states)

    @property
    def is_finished(self) -> bool:
        return self.is_sweep_done and not self._from_end and not self._has_more

    @property
    def n_sweeps(self) -> int:
        """Those that are done."""
        return self.current.number - (not self.is_sweep_done and self.current.sweep.phase != "improvement")

    @property
    def last_state(self) -> int | None:
        return self.states[self.n_cells - 1] if self.n_cells else None

    @property
    def values(self) -> Floats:
        return self._mixed(self.current.sweep.before, self.current.sweep.V, self.n_cells)

    @property
    def policy(self) -> Floats | None:
        sweep, _, _, before = self.current
        return (
            sweep.policy if before is None or sweep.policy is None else self._mixed(before, sweep.policy, self.n_cells)
        )

    @property
    def states_with_new_moves(self) -> list[int]:
        """Those where the improvement in hand has changed the policy so far."""
        before, policy = self.current.policy_before, self.policy
        return [] if before is None or policy is None else np.flatnonzero((policy != before).any(axis=1)).tolist()

    def values_used_for(self, state: int) -> Floats:
        """Those that its backup in this sweep reads."""
        sweep, n_before = self.current.sweep, int(np.searchsorted(self.states, state))
        return self._mixed(sweep.before, sweep.V, min(n_before, self.n_cells) if self.planner.in_place else 0)

    def forward(self, most: int) -> int:
        """Gives the number of cells backed up, which are all in one sweep."""
        if self.is_sweep_done and self._from_end and most:
            self._from_end, self.n_cells = self._from_end - 1, 0
        taken = min(most, len(self.states) - self.n_cells)
        self.n_cells += taken
        if self.is_sweep_done and not self._from_end and self._has_more:
            self._has_more = self._work_one_out()
            self._from_end = int(self._has_more)
        return taken

    def back(self) -> bool:
        if self.n_cells <= 1 and self._from_end + 1 < len(self._sweeps):
            self._from_end, self.n_cells = self._from_end + 1, len(self.states)
        elif self.n_cells:
            self.n_cells -= 1
        else:
            return False
        return True

    def _work_one_out(self) -> bool:
        if (sweep := next(self._coming, None)) is None:
            return False
        last = self._sweeps[-1] if self._sweeps else None
        if sweep.phase != "improvement":
            self.changes.append(sweep.change)
        round = 1 if last is None else last.round + (last.sweep.phase == "improvement")
        self._sweeps.append(Numbered(sweep, len(self.changes), round, last.sweep.policy if last else None))
        return True

    def _mixed(self, old: Floats, new: Floats, n_cells: int) -> Floats:
        first_old = self.states[n_cells] if n_cells < len(self.states) else len(old)
        return np.concatenate([new[:first_old], old[first_old:]])
