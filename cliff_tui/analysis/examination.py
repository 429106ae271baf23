"""The facts about somebody's table: how far it is from exact, where it goes, and what its values prove."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cliff_tui.analysis.assignment import departures, other_gamma_by_likeness
from cliff_tui.analysis.distance import EPSILONS, GAMMAS, Distance, Yardstick
from cliff_tui.analysis.faults import find_cause
from cliff_tui.analysis.findings import Finding
from cliff_tui.analysis.move_findings import about_moves
from cliff_tui.analysis.other_rewards import find_other_rewards
from cliff_tui.analysis.performance import does_well
from cliff_tui.analysis.route import Route
from cliff_tui.analysis.route_findings import about_route
from cliff_tui.analysis.solve import Solution
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.analysis.verdict import BestPossible, best_possible
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup

_LOWEST_USUAL_GAMMA = 0.9
_MEANINGLESS_VALUES = ("untrained", "diverging", "sign-flipped")
_OTHER_TASK = ("other-world", "other-rewards", "scaled-target", "impossible-values")
_ABOUT_ITS_ROUTE = ("loop", "fall", "truncated", "rarely-arrives", "longer-route")


@dataclass(frozen=True)
class Examination:
    setup: Setup
    route: Route
    best: BestPossible
    distance: Distance | None  # None if no exact answer is finite
    n_arriving: int  # of the reachable states
    gamma: float | None  # this and the fall rule are None unless a description gives them, or the values settle them
    fall: str | None
    findings: tuple[Finding, ...]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_fault]

    @property
    def exact(self) -> Solution | None:
        return self.distance.exact if self.distance else None

    @property
    def reaches_goal(self) -> bool:
        """Where moves slip even the best policy may seldom arrive, so there it is the findings that judge how often."""
        if self.route.success is None:
            return self.route.outcome == "goal"
        return self.route.success > 0 and not self.has("rarely-arrives") and not self.has("loop")

    @property
    def trained_with(self) -> Overrides:
        found = {"gamma": self.gamma and min(self.gamma, 1), "fall": self.fall}
        return Overrides({name: value for name, value in found.items() if value is not None})

    def has(self, code: str) -> bool:
        return any(finding.code == code for finding in self.findings)

    def while_learning(self) -> "Examination":
        """For a table that is still learning, or is only half of what its agent acts on."""
        return self._excusing("untrained", *_ABOUT_ITS_ROUTE)

    def on_a_doubtful_map(self) -> "Examination":
        """A route that fails here may be right on another map."""
        return self._excusing(*_ABOUT_ITS_ROUTE)

    def _excusing(self, *codes: str) -> "Examination":
        findings = (replace(each, is_fault=False) if each.code in codes else each for each in self.findings)
        return replace(self, findings=tuple(findings))


def examine(specimen: Specimen, asked: Overrides) -> Examination:
    """`asked` has the settings that flags have made the assignment."""
    (world, settings), inference = specimen.setup, specimen.inference
    with np.errstate(all="ignore"):  # a table that has diverged overflows, and that is expected
        is_good = does_well(specimen.route, settings.max_steps)
        cause = find_cause(inference) if inference else None
        findings = [cause] if cause else _how_it_was_learnt(specimen, asked, is_good)
        codes = {finding.code for finding in findings}
        distance, other_gamma = _distance(specimen, asked, codes, is_comparable=is_good and not findings)
        findings += [other_gamma] if other_gamma else []
        if distance and distance.exact.epsilon == 1:
            findings.append(Finding(code="random-policy", is_fault=False))
        if "untrained" not in codes:
            findings += about_route(specimen, distance, has_other_aims="other-rewards" in codes)
        if codes.isdisjoint(_MEANINGLESS_VALUES):
            findings += about_moves(specimen, distance if codes.isdisjoint(_OTHER_TASK) else None, is_good)
        proven_fall = inference.fall if inference and not cause and codes.isdisjoint(_OTHER_TASK) else None
    return Examination(
        specimen.setup,
        specimen.route,
        best_possible(specimen.setup),
        distance,
        n_arriving=int(specimen.arrives_from.sum()),
        gamma=specimen.gamma,
        fall=(proven_fall or specimen.described.checked.get("fall")) if world.can_fall else None,
        findings=tuple(sorted(findings, key=lambda finding: not finding.is_fault)),
    )


def _how_it_was_learnt(specimen: Specimen, asked: Overrides, is_good: bool) -> list[Finding]:
    departed = list(departures(specimen, asked))
    if specimen.setup.world.late_reward is not None:  # a late reward looks like a smaller one, by as much as γ is
        return departed
    if any(finding.code == "other-world" for finding in departed) or not (
        rewards := find_other_rewards(specimen, is_good)
    ):
        return departed
    # The fall rule and the learner are told by way of the world's rewards, so with others they cannot be.
    departed = [finding for finding in departed if finding.code not in ("other-fall", "other-algo")]
    if rewards.code == "scaled-target":
        return [rewards]
    return [replace(rewards, is_fault=rewards.is_fault or any(asked)), *departed]


def _distance(
    specimen: Specimen, asked: Overrides, codes: set[str], is_comparable: bool
) -> tuple[Distance | None, Finding | None]:
    """The nearest exact answer, and a finding if that is clearly not one of the γ that was asked for."""
    yardstick, expected = Yardstick(specimen), specimen.setup.settings.gamma
    epsilons = _epsilons(specimen, asked, codes)
    if specimen.gamma is not None:
        gamma = min(specimen.gamma, 1.0)
        return yardstick.nearest([gamma], epsilons, gamma), None
    # Values that have only begun to grow look like those of a low γ, and where moves are free nearly all tie at γ 1.
    ties = specimen.setup.world.max_step_reward == 0
    usual = [gamma for gamma in GAMMAS if gamma >= _LOWEST_USUAL_GAMMA and not (ties and gamma == 1)]
    gammas = sorted({expected, *(GAMMAS if is_comparable and specimen.values is not None else usual)})
    if "gamma" not in asked:
        is_blank = not specimen.has_choice.any()
        return yardstick.nearest([expected] if is_blank else gammas, epsilons, expected), None
    if is_comparable and specimen.values is not None and (nearest := yardstick.nearest(gammas, epsilons, expected)):
        unlike = other_gamma_by_likeness(specimen, yardstick, nearest, expected)
        if unlike:
            return nearest, unlike
    return yardstick.nearest([expected], epsilons, expected), None


def _epsilons(specimen: Specimen, asked: Overrides, codes: set[str]) -> Sequence[float]:
    """The targets that it may have been heading for. An ε of 0 is Q*."""
    described = specimen.described.values
    if specimen.exact_fit:
        return [specimen.exact_fit.epsilon]
    if "algo" in specimen.described and "other-algo" not in codes:
        return [described.epsilon if described.algorithm.on_policy else 0.0]
    is_off_policy = "algo" in asked and "other-algo" not in codes and not asked.values.algorithm.on_policy
    return [0.0] if is_off_policy else [0.0, *EPSILONS]
