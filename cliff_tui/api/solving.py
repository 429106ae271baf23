"""`cliff_tui.solve`."""

from itertools import compress
from typing import Any, Unpack

import numpy as np

from cliff_tui.analysis.planning import Planner, after_sweeps
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import learner_target
from cliff_tui.api.arguments import starting_point
from cliff_tui.api.keywords import TrainKeywords
from cliff_tui.api.planning import planner_for
from cliff_tui.api.results import PathLike, TableResult, check_can_write_table
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.reports.planning import answer_key
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block
from cliff_tui.reports.verdicts import solution_report
from cliff_tui.settings.settings import Settings
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import Whole

_MOST_SWEEPS, _SWEEPS_TO_SETTLE = 100_000, 10_000


class SolveResult(TableResult):
    """The exact answer or, given `sweeps` or a `method`, the values that dynamic programming has come to.

    Attributes:
        q: The action values. Where moves tie, `argmax` takes one that arrives.
        values: Each state's value under the policy solved for: max Q, or for the SARSA family the mean of Q under the
            ε-greedy policy. It is shaped as `q` without its last axis. A terminal state holds 0 or, where rewards are
            paid on leaving, its reward.
        best: Each state's best moves by name, in lists nested as `values` is.
        sweeps: How many were made, or None if the answer was solved for directly.
        start_value: That of the start.
        route: The greedy route from the start.
        settings: Every setting in force, under its keyword's name.
    """

    def __init__(self, setup: Setup, planner: Planner | None = None, sweeps: int | None = None) -> None:
        world, settings = setup
        self._planner, self._last_sweep, n_sweeps = planner, None, None
        if planner is None:
            self._solution = learner_target(setup, settings.epsilon)
            self._values, q, policy = self._solution.values + world.worth, self._solution.q, self._solution.policy
            is_best = self._solution.is_best
        else:
            self._last_sweep, n_sweeps = (None, None) if sweeps is None else after_sweeps(planner, sweeps)
            self._values = self._last_sweep.V if self._last_sweep else planner.exact
            q = world.clean_table(planner.model.action_values(self._values, settings.gamma))
            policy = planner.one_of(is_best := planner.best_actions(self._values, self._last_sweep))
        super().__init__(setup, q, policy)
        self._route = greedy_route(world, policy, settings.max_steps)
        self._is_best = is_best & world.has_value[:, None]
        self.values: Floats = self._values.reshape(-1 if settings.flat else world.shape)
        self.sweeps: int | None = n_sweeps
        self.start_value: float = float(self._values[world.origin])
        self.route: RouteReport = RouteReport.of(self._route)
        self.settings: Settings = settings

    @property
    def best(self) -> list[Any]:
        return self._best_by_name(self.values.shape)

    def as_json(self) -> dict[str, Any]:
        """What `cliff-tui solve --json` prints."""
        world, null = self._setup.world, np.array(None)
        values = np.where(world.has_value | world.goal | (world.worth != 0), self._values, null)
        q = np.where(world.has_value[:, None] & world.allowed, self._q, null)
        return {
            "settings": self.settings.as_dict(),
            "start_value": self.start_value,
            "values": values.reshape(world.shape).tolist(),
            "q": q.reshape(*world.shape, -1).tolist(),
            "greedy": self.route.as_json(),
            "sweeps": self.sweeps,
            "best": self._best_by_name(world.shape),
        }

    def _best_by_name(self, shape: tuple[int, ...]) -> list[Any]:
        names = [[move.name for move in compress(self._setup.world.moves, row)] for row in self._is_best.tolist()]
        return names if len(shape) == 1 else [names[at : at + shape[1]] for at in range(0, len(names), shape[1])]

    def _blocks(self) -> list[Block]:
        if self._planner:
            return answer_key(self._planner, self._values, self._last_sweep, self.sweeps or 0, self._saved_as)
        return solution_report(self._setup, self._solution, self._route, self._saved_as)

    def _summary(self) -> str:
        return f"{self._setup.world.name}, {self.route}"


def solve(
    world: WorldLike | None = None,
    *,
    sweeps: int | None = None,
    method: str | None = None,
    in_place: bool = False,
    out: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[TrainKeywords],
) -> SolveResult:
    """Compute Q* and the optimal policy. With an `algo` of the SARSA family, compute the best ε-greedy policy's values.

    Args:
        world: A name, a path or a loaded world; the cliff unless given.
        sweeps: Give the values after so many sweeps from zero, or after fewer if they settle.
        method: "value-iteration", "policy-iteration" or, which is the default with a `policy`, "policy-evaluation".
        in_place: Let each state use the new values of those before it, row by row.
        out: Save the table there. An existing file is replaced only with `force`.
        settings: The flags of `cliff-tui solve`, such as `gamma`, `slip`, `fall`, `order` and `flat`. A `policy` to
            evaluate is "random", or a table or a policy in any form that `check` takes.
    """
    arguments = read_arguments(world, settings, TrainKeywords)
    check_can_write_table(out, force)
    with errors_about("--sweeps"):
        sweeps = None if sweeps is None else Whole(0, _MOST_SWEEPS).parse(sweeps)
    sweeps = _SWEEPS_TO_SETTLE if sweeps is None and (method or in_place) else sweeps
    setup = starting_point(arguments).setup
    if sweeps is not None and setup.settings.algorithm.on_policy and not setup.settings.policy:
        raise CliffError(f"sweeps head for the optimal values, not {setup.settings.algo}'s, so leave out --algo")
    planner = planner_for(setup, method, in_place) if sweeps is not None or setup.settings.policy else None
    result = SolveResult(setup, planner, sweeps)
    if out is not None:
        result._save_where_checked(out, force)
    return result
