"""A greedy route in words, and as plain values."""

from dataclasses import dataclass, field
from typing import Any, Self

from cliff_tui.analysis.route import Outcome, Route
from cliff_tui.reports.worlds import text_for
from cliff_tui.words import counted, listed, number, percent


def describe_route(route: Route) -> str:
    world = route.world
    if route.steps is None or route.total is None:
        labels = [world.label(state) for state in route.cycle]
        if len(labels) == 1:
            return text_for(world).stuck.format(labels[0])
        return f"loops {'between' if len(labels) == 2 else 'round'} {listed(labels, most=4)}"
    if route.success is not None:
        return f"arrives {percent(route.success)} of the time, with mean return {number(route.total)}"
    if route.outcome == "truncated":
        return f"does not arrive within the limit of {counted(route.steps, 'step')}, return {number(route.total)}"
    walk = f"{counted(route.steps, 'step')}, return {number(route.total)}"
    return walk if route.outcome == "goal" else f"falls at {world.label(route.path[-1])} after {walk}"


@dataclass(frozen=True)
class RouteReport:
    """Where a policy goes from the start when it never explores. Where moves are random, its numbers are averages."""

    outcome: Outcome
    steps: float | None  # None for a loop, as `total` is
    total: float | None  # the undiscounted return
    path: list[Any]  # each a [row, column], or a room's number
    success: float | None  # the probability of arriving, only where moves are random
    summary: str = field(repr=False)

    @classmethod
    def of(cls, route: Route) -> Self:
        path = [route.world.coordinates(state) for state in route.path]
        return cls(route.outcome, route.steps, route.total, path, route.success, describe_route(route))

    def as_json(self) -> dict[str, Any]:
        success = {} if self.success is None else {"success": self.success}
        return {"outcome": self.outcome, "steps": self.steps, "return": self.total, "path": self.path} | success

    def __str__(self) -> str:
        return self.summary
