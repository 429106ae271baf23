"""The report on somebody's table: where it goes, what is wrong with it, and where."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from cliff_tui.analysis.faults import Case, Finding, find_cause, states_of
from cliff_tui.analysis.inference import infer_fall, infer_gamma, untried_moves
from cliff_tui.analysis.route import Route, arriving, greedy_route
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.verdict import best_possible, best_route
from cliff_tui.errors import CliffError
from cliff_tui.learning.setup import Setup
from cliff_tui.words import counted, listed, number
from cliff_tui.worlds.world import Bools, Floats, Ints, World

_USUAL_EPSILON = 0.1
_ENDS_THE_REPORT = ("untrained", "sign-flipped", "diverging")


@dataclass(frozen=True)
class Report:
    setup: Setup
    route: Route
    arrives: Bools
    gamma: float | None
    fall: str | None
    findings: tuple[Finding, ...]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fault]

    @property
    def reach(self) -> str:
        """From how many states it arrives: "30 of 37"."""
        reachable = self.setup.world.reachable
        return f"{(self.arrives & reachable).sum()} of {reachable.sum()}"

    def rows(self) -> list[tuple[str, str]]:
        world = self.setup.world
        untrained = any(finding.code == "untrained" for finding in self.findings)
        fall = {"restart": "a fall restarts", "end": "a fall ends it", None: "fall rule: cannot tell"}[self.fall]
        gamma = "γ: cannot tell" if self.gamma is None else f"γ {number(self.gamma, 4)}"
        return [
            ("greedy route", f"untrained; {self.route}" if untrained else str(self.route)),
            ("best possible", best_possible(self.setup)),
            ("can arrive" if world.is_random else "arrives", f"from {self.reach} {world.noun}s"),
            ("trained with", f"{gamma}; {fall}" if world.can_fall else gamma),
        ]


def examine(setup: Setup, q: Floats, policy: Ints, known: Collection[str] = (), has_values: bool = True) -> Report:
    """`known` names the settings that are facts about this table rather than defaults."""
    world, settings = setup
    route, arrives = greedy_route(world, policy, settings.max_steps), arriving(world, policy)
    # Diverged tables hold inf, and arithmetic on it is expected.
    with np.errstate(all="ignore"):
        gamma = settings.gamma if "gamma" in known else infer_gamma(world, q, policy) if has_values else None
        fall = settings.fall if "fall" in known else infer_fall(world, q) if has_values else None
        right = _right_moves(setup, settings.gamma if gamma is None else min(gamma, 1))
        best = best_route(world, settings.max_steps)
        stays_rightly = best is None and bool(right[route.path[:-1], policy[list(route.path[:-1])]].all())
        fails = not stays_rightly and _fails(route, best)
        cause = find_cause(Case(world, q, policy, gamma, fails)) if has_values else None
    discouraged = _discouraged(setup, gamma, known) if fails else None
    if discouraged and (cause is None or cause.code == "stopped-early"):
        cause = discouraged
    findings = [cause] if cause else []
    if not (cause and cause.code == "untrained"):
        findings += _about_route(route, best, fails, is_explained=cause is not None)
    if not (cause and cause.code in _ENDS_THE_REPORT):
        untried = untried_moves(world, q) if has_values else np.zeros_like(world.allowed)
        findings += _about_cells(world, policy, arrives, right, untried)
    return Report(setup, route, arrives, gamma, fall if world.can_fall else None, tuple(findings))


def _right_moves(setup: Setup, gamma: float) -> Bools:
    """A table's algorithm is unknown, so a move is wrong only if it is wrong for both families."""
    try:
        return solve(setup.world, gamma).best | solve(setup.world, gamma, _USUAL_EPSILON).best
    except CliffError:
        return setup.world.allowed


def _discouraged(setup: Setup, gamma: float | None, known: Collection[str]) -> Finding | None:
    """Says so if the very values that this learner heads for would not take it to the goal."""
    world, settings = setup
    if gamma is None or gamma >= 1:
        return None
    is_soft = "algo" in known and settings.algorithm.on_policy
    aim = solve(world, gamma, settings.epsilon if is_soft else 0.0)
    if not _fails(greedy_route(world, aim.policy, settings.max_steps), best_route(world, settings.max_steps)):
        return None
    return Finding(
        "gamma-too-low",
        f"At γ {number(gamma, 4)} the goal is not worth the risk: even the exact values{' for SARSA' * is_soft} "
        "do not lead there. The learner may be sound; raise γ.",
    )


def _fails(route: Route, best: Route | None) -> bool:
    if route.success is None or best is None or best.success is None:
        return route.outcome != "goal"
    return route.outcome != "goal" and route.success < 0.9 * best.success


def _about_route(route: Route, best: Route | None, fails: bool, is_explained: bool) -> Iterator[Finding]:
    world = route.world
    if route.success is not None:
        if fails:
            yield Finding("rarely-arrives", f"The greedy policy {route}; the best one {best}.", (world.origin,))
    elif route.outcome == "loop" and fails:
        hint = " SARSA's values jitter enough to do this now and then. Otherwise check the update's max and indices."
        yield Finding("loop", f"The greedy route {route}.{hint * (not is_explained)}", route.cycle)
    elif route.outcome == "loop":
        yield Finding("stays", f"The greedy route {route}, rightly: staying pays more.", route.cycle, fault=False)
    elif route.outcome == "fall":
        yield Finding("fall", f"The greedy route {route}.", route.path[-2:])
    elif best and route.reward is not None and best.reward is not None and route.reward < best.reward - 1e-9:
        gap = f"From the start it earns {number(route.reward)} against the best {number(best.reward)}"
        if route.risk < best.risk:
            reason = "It keeps away from the traps, as SARSA learns to while it explores; that is not a fault."
            yield Finding("safer-route", f"{gap}. {reason}", fault=False)
        else:
            yield Finding("longer-route", f"{gap}. More training or exploring may find it.", fault=False)


def _about_cells(world: World, policy: Ints, arrives: Bools, right: Bools, untried: Bools) -> Iterator[Finding]:
    def remark(code: str, mask: Bools, text: str) -> Iterator[Finding]:
        if states := states_of(mask):
            where = listed([world.label(state) for state in states[:7]] + [""] * len(states[7:]), most=6)
            yield Finding(code, text.format(counted(len(states), world.noun), where), states, fault=False)

    yield from remark("unreached", world.reachable & ~arrives, "The goal is not reached from {}: {}.")
    yield from remark("untried", untried, "Some moves still hold their first value in {}: {}.")
    wrong = world.reachable & ~right[np.arange(world.states), policy]
    yield from remark("wrong-moves", wrong, "The best move is wrong in {}: {}. That is usual where it rarely goes.")
