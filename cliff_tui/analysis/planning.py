"""Dynamic programming in a setup, and how near its values and its policy have come to the exact ones."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias, get_args

import numpy as np

from cliff_tui.algorithms import dp
from cliff_tui.analysis.solve import backup, solve, towards_goal
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.engine.run import Run
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.dynamics import Dynamics
from cliff_tui.worlds.policies import RANDOM, policy_in, policy_values

PlanMethod: TypeAlias = Literal["value-iteration", "policy-evaluation", "policy-iteration"]
METHODS: tuple[PlanMethod, ...] = get_args(PlanMethod)
_CLOSE = 1e-6  # as a share of the largest value

dynamics_of = lru_cache(maxsize=4)(Dynamics)


class Planner:
    """Policy evaluation evaluates the setup's policy, and policy iteration begins with it. Without one it is random."""

    def __init__(self, setup: Setup, method: PlanMethod, in_place: bool) -> None:
        self.setup, self.method, self.in_place = setup, method, in_place
        self.world, self.gamma, self.policy_name = setup.world, setup.settings.gamma, setup.settings.policy or RANDOM
        self.model = dynamics_of(self.world)

    def sweeps(self) -> Iterator[dp.Sweep]:
        if self.method == "value-iteration":
            return dp.value_iteration(self.model, self.gamma, self.in_place)
        method = dp.policy_evaluation if self.method == "policy-evaluation" else dp.policy_iteration
        return method(self.model, policy_in(self.world, self.policy_name), self.gamma, self.in_place)

    @cached_property
    def exact(self) -> Floats:
        """The values that the sweeps are heading for."""
        if self.method == "policy-evaluation":
            return policy_values(self.world, self.policy_name, self.gamma) + self.world.worth
        return solve(self.world, self.gamma).values + self.world.worth

    def is_exact(self, V: Floats) -> bool:
        return bool(abs(V - self.exact).max() <= _CLOSE * abs(self.exact).max())

    def best_actions(self, V: Floats, last: dp.Sweep | None = None) -> Bools:
        """If the `last` sweep has settled, what is left of its error must not part moves that tie."""
        has_settled = last is not None and last.V.any() and last.is_within(dp.THETA) and self.is_exact(V)
        return self.model.best_actions(self.exact if has_settled else V, self.gamma)

    def is_optimal(self, chosen: Bools) -> bool:
        """Whether each of these actions is an optimal one, wherever the agent can be."""
        return bool((solve(self.world, self.gamma).is_best | ~chosen)[self.world.reachable].all())

    def one_of(self, chosen: Bools) -> Ints:
        """Of each state's actions, the one that makes for the goal."""
        return towards_goal(self.world, chosen, self.world.terminal)


def action_values_of(run: Run) -> Floats:
    """A copy of its table. A prediction has only state values, so it looks one step ahead with them."""
    return backup(run.world, run.q[:, 0], run.settings.gamma) if run.settings.policy else run.q.copy()


def rms_error(run: Run) -> float:
    """Of a prediction as it stands, over the states that its policy can reach."""
    exact = policy_values(run.world, str(run.settings.policy), run.settings.gamma)
    return float(np.sqrt(np.mean((run.q[:, 0] - exact)[run.setup.learnt_world.reachable] ** 2)))


def after_sweeps(planner: Planner, most: int) -> tuple[dp.Sweep, int]:
    """The last of so many sweeps, or of fewer if the values settle, and their number. An improvement is no sweep."""
    zeros = np.zeros(planner.world.n_states)
    last, count = dp.Sweep("value iteration", zeros, zeros), 0
    for sweep in planner.sweeps() if most else ():
        if sweep.phase != "improvement":
            last, count = sweep, count + 1
        if count == most:
            break
    return last, count
