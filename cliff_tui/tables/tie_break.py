"""Where the quick evidence leaves the order in doubt, the Bellman equation is fitted under each order in turn."""

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.arrays import Floats
from cliff_tui.tables.recognise import GYMNASIUM_SLIP, Candidate
from cliff_tui.tables.weights import weights_for

TIE_BREAK_KINDS = ("log_likelihood",)
_SETTLED = 0.995
_SLIPS = np.array([0, 0.2, 0.4, GYMNASIUM_SLIP])
_WORST_LOSS = 8.0  # a faulty learner's table fits no order, and its losses mean little


def break_ties(candidates: list[Candidate], array: Floats) -> list[Candidate]:
    rivals, losses = rival_orders(candidates, array)
    if not rivals:
        return candidates
    before = np.array([rival.probability for rival in rivals])
    after = before * np.exp(-weights_for("tie-break", TIE_BREAK_KINDS)[0] * losses)
    shares = {rival.layout: float(each) for rival, each in zip(rivals, after * before.sum() / after.sum(), strict=True)}
    reweighed = [each._replace(probability=shares.get(each.layout, each.probability)) for each in candidates]
    return sorted(reweighed, key=lambda candidate: -candidate.probability)


def rival_orders(candidates: list[Candidate], array: Floats) -> tuple[list[Candidate], Floats]:
    """The candidates that differ from the best only in their order, and the log-likelihood that each loses."""
    best = candidates[0]
    same = best.setup, best.layout.axes, best.layout.row_zero
    rivals = [each for each in candidates if (each.setup, each.layout.axes, each.layout.row_zero) == same]
    if len(rivals) < 2 or best.probability > _SETTLED or best.layout.holds != "q-values":
        return [], np.empty(0)
    inferences = [Inference(each.setup, *each.layout.read(each.setup.world, array)) for each in rivals]
    if not inferences[0].has_enough:
        return [], np.empty(0)
    likelihoods = np.nan_to_num([max(fit.log_likelihood for fit in each.best_fits(_SLIPS)) for each in inferences])
    return rivals, np.minimum(likelihoods.max() - likelihoods, _WORST_LOSS)
