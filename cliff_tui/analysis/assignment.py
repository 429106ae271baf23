"""Flags say what a table should be. These are the ways in which it was clearly learnt otherwise."""

from collections.abc import Iterator

import numpy as np

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.analysis.distance import CLOSE, EPSILONS, Distance, Yardstick
from cliff_tui.analysis.findings import Finding, OtherSetting, states_of
from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.learners import rules_out_exploring_target, rules_out_optimal_target
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.settings.settings import Overrides

_LONG_ENOUGH = 6  # states along its way, for their values to show a γ
_MUCH_EXPLORING = (0.5, 1.0)  # of ε; values keep a memory of it long after it has decayed
_SAME_GAMMA = 0.007  # values that were stopped just short of exact give γ no more finely


def departures(specimen: Specimen, asked: Overrides) -> Iterator[Finding]:
    """What the values prove comes first, so that deleting a description changes no verdict that they can give."""
    proven = {
        "slip": _proven_slip(specimen, asked),
        "fall": specimen.inference.fall if specimen.inference else None,
        "gamma": specimen.proven_gamma,
    }
    if "world" in asked and (other := _other_world(specimen)):
        yield other
        return
    for name in (name for name in ("slip", "fall", "gamma", "algo") if name in asked):
        wanted, described = asked.values[name], specimen.described.checked.get(name)
        if name == "fall" and not specimen.setup.world.can_fall:
            continue
        if (found := proven.get(name)) is not None and not _is_same(found, wanted, _SAME_GAMMA):
            yield OtherSetting(code=f"other-{name}", asked=wanted, found=found, source="values")
        elif described is not None and not _is_same(described, wanted):
            yield OtherSetting(code=f"other-{name}", asked=wanted, found=described, source="description")
        elif name == "algo" and _is_other_family(specimen, wanted, asked.checked.get("gamma")):
            yield OtherSetting(code="other-algo", asked=wanted, found=None, source="values")


def other_gamma_by_likeness(
    specimen: Specimen, yardstick: Yardstick, nearest: Distance, gamma: float
) -> Finding | None:
    """For values that never settle: they are close to the exact ones of another γ, and far from any of this one."""
    as_asked, is_noisy = (
        yardstick.nearest([gamma], (0.0, *EPSILONS, *_MUCH_EXPLORING), gamma),
        specimen.setup.world.is_stochastic,
    )
    # Values that are still growing look like those of a lower γ. Positive ones that grew from 0 never look
    # like those of a higher, though exploring can make negative ones do so.
    began_at_zero = specimen.inference is None or not specimen.inference.table.first_values.any()
    is_positive = nearest.exact.values[specimen.setup.world.origin] > 0
    ratio, margin = (1.5, 0.05) if nearest.exact.gamma > gamma and began_at_zero and is_positive else (3, 0.1)
    margin *= 2.5 if is_noisy or (specimen.visits > 0.3).sum() < _LONG_ENOUGH else 1
    if as_asked is None or nearest.misfit > CLOSE or as_asked.misfit < ratio * nearest.misfit + margin:
        return None
    if (
        nearest.exact.gamma < gamma
        and specimen.inference
        and not is_noisy
        and _may_lag(specimen.inference, nearest, gamma)
    ):
        return None
    return OtherSetting(code="other-gamma", asked=gamma, found=nearest.exact.gamma, source="likeness")


def _may_lag(inference: Inference, nearest: Distance, gamma: float) -> bool:
    """Values settle from the goal backwards. So the last move must have, and the one before not at the γ asked for."""
    route, values = inference.moves.route, inference.table.values
    if inference.goal_reward is None or len(route) < 2:
        return True
    reward = inference.equation.own_amounts[inference.moves.reward_index[route[-2]]]
    gamma_there = (values[route[-2]] - reward) / values[route[-1]] if values[route[-1]] else np.inf
    return bool(abs(gamma_there - gamma) < 0.2 * (gamma - nearest.exact.gamma))


def _is_same(found: object, wanted: object, within: float = 1e-3) -> bool:
    return abs(found - wanted) < within if isinstance(found, float) and isinstance(wanted, float) else found == wanted


def _other_world(specimen: Specimen) -> Finding | None:
    if specimen.footprint and specimen.footprint.trespasses.any() and specimen.values is not None:
        states = states_of(specimen.footprint.trespasses)
        return OtherSetting(code="other-world", states=states, asked=None, found=None, source="values")
    if specimen.described_world is not None:
        return OtherSetting(code="other-world", asked=None, found=specimen.described_world, source="description")
    return None


def _proven_slip(specimen: Specimen, asked: Overrides) -> float | None:
    """The slip that its values show, if they rule out the one asked for."""
    if specimen.values_fit and not specimen.values_fit.shows_slip:
        return None
    if specimen.exact_fit:
        return specimen.exact_fit.slip
    inference = specimen.inference
    if inference is None or "slip" not in asked or not inference.rules_out_slip(asked.values.slip):
        return None
    return inference.slip if not inference.slip or inference.does_well_with(inference.slip) else None


def _is_other_family(specimen: Specimen, algo: str, gamma: float | None) -> bool:
    inference, algorithm = specimen.inference, ALGORITHMS[algo]
    if specimen.exact_fit:
        return (specimen.exact_fit.epsilon > 0) != algorithm.on_policy
    if (
        inference is None
        or specimen.setup.world.is_stochastic
        or not inference.moves_are_certain
        or not inference.moves.route
    ):
        return False
    if algorithm.on_policy:
        return rules_out_exploring_target(inference)
    # Double Q's target is one table's value of the other's best move, which may be lower than the best of either.
    return algo != "double-q" and rules_out_optimal_target(inference, gamma)
