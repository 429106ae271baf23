"""Whether a table's values come from this world's rewards."""

import numpy as np

from cliff_tui.analysis.findings import Excess, Finding, ImpossibleValues, OtherRewards, ScaledTarget
from cliff_tui.analysis.measured_rewards import estimated_amounts, settled_amounts
from cliff_tui.analysis.rewards import Reward, differs, rewards_of
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.analysis.state_values import with_every_slip
from cliff_tui.arrays import Floats

_USUAL_GAMMAS = (0.75, 1.03)  # with room for the error in measuring a very small one


def find_other_rewards(specimen: Specimen, does_well: bool) -> Finding | None:
    """`does_well` says that its policy is good, so that it is not a table which has only begun to learn."""
    rewards, measured = _measure(specimen, does_well)
    own = np.array([reward.amount for reward in rewards])
    if changed := tuple((rewards[at], float(measured[at])) for at in np.flatnonzero(differs(measured, own))):
        scale, gamma = _common_scale(measured, own), specimen.proven_gamma
        if scale and gamma and scale < 1 and _USUAL_GAMMAS[0] < gamma / scale < _USUAL_GAMMAS[1]:
            return ScaledTarget(scale=scale, gamma=gamma)
        return OtherRewards(measured=changed, scale=scale, is_fault=False)
    if (excess := _excess(specimen)) is None:
        return None
    # If its policy is bad too, a wrong update is as likely a cause, and the values do not tell the two apart.
    kind = OtherRewards if does_well else ImpossibleValues
    return kind(excess=excess, states=(excess.state,), is_fault=False)


def _measure(specimen: Specimen, does_well: bool) -> tuple[list[Reward], Floats]:
    """The world's rewards, and what each was for this table, or nan."""
    if inference := specimen.inference:
        measured = settled_amounts(inference)
        if does_well and not differs(measured, inference.equation.own_amounts).any():
            measured = np.where(np.isnan(measured), estimated_amounts(inference, specimen.visits), measured)
        return inference.equation.rewards, measured
    if (fit := specimen.values_fit) and fit.is_exact:
        rewards = rewards_of(with_every_slip(specimen.setup))[0]
        # What a fall costs depends on the fall rule too, which state values do not show.
        is_plain = np.array([reward.kind != "fall" or reward.amount == 0 for reward in rewards])
        return rewards, np.where(fit.is_measured & is_plain, fit.amounts, np.nan)
    return [], np.empty(0)


def _common_scale(measured: Floats, own: Floats) -> float | None:
    is_known = ~np.isnan(measured)
    scale = measured[is_known] @ own[is_known] / (own[is_known] @ own[is_known] or np.nan)
    return float(scale) if is_known.sum() > 1 and scale > 0 and not differs(measured, scale * own).any() else None


def _excess(specimen: Specimen) -> Excess | None:
    """No update can take a value beyond both the first values and what an episode could earn, whatever γ is."""
    world, best, inference = specimen.setup.world, specimen.values, specimen.inference
    if best is None:
        return None
    worst, firsts = (inference.table.q.min(axis=1), inference.table.first_values) if inference else (best, np.zeros(1))
    unseen = np.ptp(firsts) if len(firsts) > 2 else 0  # random first values reach further than the few that still show
    is_possible = (world.reachable[:, None] & world.allowed)[:, :, None] & (world.probability > 0)
    ends = world.terminal[world.next_state]
    on_the_way, at_the_end = world.reward[is_possible & ~ends], world.reward[is_possible & ends]
    highest = np.inf if (on_the_way > 0).any() else max(0, firsts[-1] + unseen, at_the_end.max())
    lowest = -np.inf if (on_the_way < 0).any() else min(0, firsts[0] - unseen, at_the_end.min())
    sizes = abs(world.reward[is_possible])
    margin = 0.02 * sizes[sizes > 0].min(initial=sizes.max())
    # Off its way, a value may be a first one that shows nowhere else.
    for state in (world.origin, *specimen.states_on_its_way):
        if best[state] > highest + margin:
            return Excess(state=state, value=float(best[state]), limit=float(highest))
        if worst[state] < lowest - margin:
            return Excess(state=state, value=float(worst[state]), limit=float(lowest))
    return None
