"""`cliff_tui.solve`."""

from typing import Any, Unpack

import numpy as np

from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import learner_target
from cliff_tui.api.arguments import starting_point
from cliff_tui.api.keywords import TrainKeywords
from cliff_tui.api.results import PathLike, TableResult, check_can_write_table
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.arrays import Floats
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block
from cliff_tui.reports.verdicts import solution_report
from cliff_tui.settings.settings import Settings
from cliff_tui.settings.setup import Setup


class SolveResult(TableResult):
    """The exact answer.

    Attributes:
        q: The action values. Where moves tie, `argmax` takes one that arrives.
        values: Each state's value under the policy solved for: max Q, or for the SARSA family the mean of Q under the
            ε-greedy policy. It is shaped as `q` without its last axis, and a terminal state holds 0.
        start_value: That of the start.
        route: The greedy route from the start.
        settings: Every setting in force, under its keyword's name.
    """

    def __init__(self, setup: Setup) -> None:
        world, settings = setup
        self._solution = solution = learner_target(setup, settings.epsilon)
        super().__init__(setup, solution.q, solution.policy)
        self._route = greedy_route(world, solution.policy, settings.max_steps)
        self.values: Floats = solution.values.reshape(-1 if settings.flat else world.shape)
        self.start_value: float = float(solution.values[world.origin])
        self.route: RouteReport = RouteReport.of(self._route)
        self.settings: Settings = settings

    def as_json(self) -> dict[str, Any]:
        """What `cliff-tui solve --json` prints."""
        world, null = self._setup.world, np.array(None)
        values = np.where(world.has_value | world.goal, self._solution.values, null)
        q = np.where(world.has_value[:, None] & world.allowed, self._solution.q, null)
        return {
            "settings": self.settings.as_dict(),
            "start_value": self.start_value,
            "values": values.reshape(world.shape).tolist(),
            "q": q.reshape(*world.shape, -1).tolist(),
            "greedy": self.route.as_json(),
        }

    def _blocks(self) -> list[Block]:
        return solution_report(self._setup, self._solution, self._route, self._saved_as)

    def _summary(self) -> str:
        return f"{self._setup.world.name}, {self.route}"


def solve(
    world: WorldLike | None = None,
    *,
    out: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[TrainKeywords],
) -> SolveResult:
    """Compute Q* and the optimal policy. With an `algo` of the SARSA family, compute the best ε-greedy policy's values.

    Args:
        world: A name, a path or a loaded world; the cliff unless given.
        out: Save the table there. An existing file is replaced only with `force`.
        settings: The flags of `cliff-tui solve`, such as `gamma`, `slip`, `fall`, `order` and `flat`.
    """
    arguments = read_arguments(world, settings, TrainKeywords)
    check_can_write_table(out, force)
    result = SolveResult(starting_point(arguments).setup)
    if out is not None:
        result.save(out, force=force)
    return result
