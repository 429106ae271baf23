"""The facts about somebody's table: where it goes, what is wrong with it, and where."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from cliff_tui.analysis.faults import TableUnderTest, find_cause, states_of
from cliff_tui.analysis.findings import Diverging, Finding, SignFlipped, StoppedEarly, Untrained
from cliff_tui.analysis.inference import infer_fall, infer_gamma, untried_moves
from cliff_tui.analysis.route import Route, arriving, greedy_route
from cliff_tui.analysis.solve import Solution, best_returns, solve
from cliff_tui.analysis.verdict import best_route
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup

_USUAL_EPSILON = 0.1


@dataclass(frozen=True)
class Examination:
    setup: Setup
    route: Route
    best_route: Route | None
    n_arriving: int  # of the reachable states
    gamma: float | None  # this and the fall rule are None unless they are known, or the values settle them
    fall: str | None
    is_on_policy: bool  # it is known to come from the SARSA family
    cause: Finding | None  # the bug that explains the other findings
    findings: tuple[Finding, ...]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def trained_with(self) -> Overrides:
        found = {"gamma": self.gamma and min(self.gamma, 1), "fall": self.fall}
        return Overrides({name: value for name, value in found.items() if value is not None})

    def exact(self) -> Solution | None:
        """The values that its learner was heading for, unless they have no finite answer."""
        try:
            world, settings = self.setup.changed(self.trained_with)
            return solve(world, settings.gamma, settings.epsilon if self.is_on_policy else 0.0)
        except CliffError:
            return None


def examine(setup: Setup, q: Floats, policy: Ints, known: Collection[str] = (), has_values: bool = True) -> Examination:
    """`known` names the settings that are facts about this table rather than defaults."""
    world, settings = setup
    route, arrives = greedy_route(world, policy, settings.max_steps), arriving(world, policy)
    is_on_policy = "algo" in known and settings.algorithm.on_policy
    # Diverged tables hold inf, and arithmetic on it is expected.
    with np.errstate(all="ignore"):
        gamma = settings.gamma if "gamma" in known else infer_gamma(world, q, policy) if has_values else None
        fall = settings.fall if "fall" in known else infer_fall(world, q) if has_values else None
        right = _right_moves(setup, settings.gamma if gamma is None else min(gamma, 1))
        best = best_route(world, settings.max_steps)
        if world.is_stochastic and best_returns(world, settings.max_steps) is not None:
            best = greedy_route(world, solve(world, 1.0).policy, settings.max_steps)
        stays_rightly = best is None and bool(right[route.path[:-1], policy[list(route.path[:-1])]].all())
        fails = not stays_rightly and _fails(route, best)
        cause = find_cause(TableUnderTest(world, q, policy, gamma, fails)) if has_values else None
    if fails and gamma is not None and gamma < 1 and (cause is None or isinstance(cause, StoppedEarly)):
        exact = solve(world, gamma, settings.epsilon if is_on_policy else 0.0)
        if _fails(greedy_route(world, exact.policy, settings.max_steps), best):
            cause = Finding(code="gamma-too-low")

    findings = [cause] if cause else []
    if not isinstance(cause, Untrained):
        findings += _about_route(route, best, fails)
    if not isinstance(cause, Untrained | SignFlipped | Diverging):
        notes = {
            "unreached": world.reachable & ~arrives,
            "untried": untried_moves(world, q) & has_values,
            "wrong-moves": world.reachable & ~right[np.arange(world.n_states), policy],
        }
        findings += [Finding(code=code, states=states_of(at), is_fault=False) for code, at in notes.items() if at.any()]
    n_arriving, fall = int((arrives & world.reachable).sum()), fall if world.can_fall else None
    return Examination(setup, route, best, n_arriving, gamma, fall, is_on_policy, cause, tuple(findings))


def _right_moves(setup: Setup, gamma: float) -> Bools:
    """A table's algorithm is unknown, so a move is wrong only if it is wrong for both families."""
    try:
        return solve(setup.world, gamma).is_best | solve(setup.world, gamma, _USUAL_EPSILON).is_best
    except CliffError:
        return setup.world.allowed


def _fails(route: Route, best: Route | None) -> bool:
    if route.success is None or best is None or best.success is None:
        return route.outcome != "goal"
    return route.outcome != "goal" and route.success < 0.9 * best.success


def _about_route(route: Route, best: Route | None, fails: bool) -> Iterator[Finding]:
    if route.success is not None:
        if fails:
            yield Finding(code="rarely-arrives", states=(route.world.origin,))
    elif route.outcome == "loop":
        yield Finding(code="loop" if fails else "stays", states=route.cycle, is_fault=fails)
    elif route.outcome == "fall":
        yield Finding(code="fall", states=route.path[-2:])
    elif best and route.total is not None and best.total is not None and route.total < best.total - 1e-9:
        yield Finding(code="safer-route" if route.risk < best.risk else "longer-route", is_fault=False)
