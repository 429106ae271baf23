"""From a candidate layout to readings: the table's values in that world, under each slip that they allow."""

import math
from dataclasses import replace

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.performance import FAR_SIGHTED
from cliff_tui.analysis.solve import solve, towards_goal
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.analysis.state_values import fit_state_values, look_ahead
from cliff_tui.analysis.variants import with_rules
from cliff_tui.arrays import Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.belonging import UNPROVEN
from cliff_tui.tables.layout import Layout
from cliff_tui.tables.recognise import GYMNASIUM_SLIP, Candidate
from cliff_tui.tables.table import Reading

_COST_OF_OTHER_SLIP = 6.0  # in log-likelihood
_BEYOND_DOUBT = 25.0  # the same
_SAME_SLIP = 0.09


def interpret(candidate: Candidate, array: Floats, described: Overrides, is_slip_settled: bool) -> list[Reading]:
    """The likeliest slip comes first. Each probability supposes that the table is from this map."""
    if candidate.layout.holds == "state-values":
        return _of_state_values(candidate, array, described, is_slip_settled)
    setup, layout = candidate.setup, candidate.layout
    q, policy = layout.read(setup.world, array)
    if layout.is_policy:
        specimen, slips = _of_policy(setup, layout, q, policy), candidate.slip_odds
    else:
        inference = Inference(setup, q, policy, described.checked.get("initial_q"))
        specimen = Specimen.of_q_values(inference, described)
        slips = {} if is_slip_settled else _slip_probabilities(inference)
    readings = []
    for slip, probability in ({setup.settings.slip: 1.0} if is_slip_settled else slips).items():
        under_slip = replace(specimen, setup=with_rules(setup, slip=slip), footprint=candidate.footprint)
        readings.append(Reading(layout, q, under_slip, candidate.probability * probability, candidate.probability))
    return sorted(readings, key=lambda reading: -reading.probability)


def check_numbers(reading: Reading, array: Floats) -> None:
    """Refuse a table with gaps where the agent needs a number."""
    world, layout, specimen = reading.setup.world, reading.layout, reading.specimen
    if layout.holds == "policy":
        is_needed = (specimen.visits > 0) & (np.arange(world.n_states) != world.origin)
        for state in np.flatnonzero(is_needed & ~(reading.q > 0).any(axis=1))[:1].tolist():
            raise CliffError(f"the policy gives no possible move for {world.label(state)}, which its route can reach")
    elif layout.holds == "q-values":
        missing = np.isnan(layout.columns(world, array)) & world.allowed & world.reachable[:, None]
        if missing.any():
            first = world.label(int(missing.any(axis=1).argmax()))
            raise CliffError(f"{missing.sum()} of its entries are NaN or empty, the first in {first}; expected numbers")


def _slip_probabilities(inference: Inference) -> dict[float, float]:
    """No slip, or the world's own, is kept unless the values clearly reject both."""
    world, settings = inference.setup
    if inference.exact or inference.moves_are_certain:
        return {inference.slip or 0.0: 1.0}
    if inference.moves.has_arrival_within(0) and inference.slip_loss(0) < _COST_OF_OTHER_SLIP:
        return {0.0: UNPROVEN}  # that move may have been made only once or twice
    usual = dict.fromkeys((settings.slip, 0.0, *([GYMNASIUM_SLIP] if world.definition.usual_order else [])))
    odds = {slip: math.exp(-min(inference.slip_loss(slip), 500)) for slip in usual}
    fitted = inference.slip
    if not inference.has_learnt_its_slip:
        odds = (
            odds if settings.slip else {slip: min(each, odds[0] / 10) if slip else each for slip, each in odds.items()}
        )
    elif fitted is not None and all(abs(fitted - slip) > _SAME_SLIP for slip in usual):
        is_clear = all(inference.rules_out_slip(slip, nearest=_SAME_SLIP) for slip in usual)
        odds[fitted] = min(math.exp(-_COST_OF_OTHER_SLIP), np.inf if is_clear else max(odds.values()) / 2)
    # Without slips the values should have settled, and a slip that was fitted to noisy ones is only about right.
    proven = [slip for slip in usual if slip and _is_borne_out(inference, slip)]
    return {slip: each / sum(odds.values()) * (1 if slip in proven else UNPROVEN) for slip, each in odds.items()}


def _is_borne_out(inference: Inference, slip: float) -> bool:
    """A policy that does badly with this slip may have been learnt with less, unless the values rule that out."""
    # The world's own slip is far the commonest, so it need not explain the values quite as well as a smaller one.
    lead_needed = -2 if slip == inference.setup.settings.slip else 1
    if inference.slip_loss(0.75 * slip) - inference.slip_loss(slip) < lead_needed:
        return False
    if inference.has_learnt_its_slip and inference.does_well_with(slip):
        return True
    return inference.slip_loss(0) > _BEYOND_DOUBT and inference.slip_loss(0.6 * slip) > inference.slip_loss(slip) + 5


def _of_policy(setup: Setup, layout: Layout, chances: Floats, policy: Ints) -> Specimen:
    """A map of arrows often has an S in place of the start's."""
    world = setup.world
    has_choice = np.ptp(np.where(world.allowed, chances, 0), axis=1) > 0
    if layout.holds == "policy" and not has_choice[world.origin]:
        policy[world.origin] = solve(with_rules(setup, slip=0.0).world, FAR_SIGHTED).policy[world.origin]
    return Specimen(setup, policy, has_choice)


def _of_state_values(candidate: Candidate, array: Floats, described: Overrides, is_slip_settled: bool) -> list[Reading]:
    """Its Q-values, and so its policy, come from looking one move ahead."""
    world, settings = candidate.setup
    held = np.nan_to_num(candidate.layout.columns(world, array)[:, 0]).clip(-1e100, 1e100)
    fit, values = fit_state_values(candidate.setup, held), np.where(world.terminal, 0.0, held)
    slips = [settings.slip] if is_slip_settled else [fit.slip] if fit.shows_slip else [settings.slip, 0.0]
    share = 1.0 if is_slip_settled or fit.shows_slip else UNPROVEN / len(set(slips))
    readings = []
    for setup in (with_rules(candidate.setup, slip=slip) for slip in dict.fromkeys(slips)):
        q = look_ahead(setup, values, fit)
        is_best = np.isclose(q, q.max(axis=1, keepdims=True), rtol=1e-6, atol=0)
        policy = towards_goal(setup.world, is_best, world.terminal)
        specimen = Specimen(setup, policy, values != 0, values, None, fit, candidate.footprint, described)
        readings.append(Reading(candidate.layout, q, specimen, share * candidate.probability, candidate.probability))
    return readings
