"""A script that sets α or γ is held to it, as it would be to `--alpha` or `--gamma`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.debugging.accounts import Account, Required, Schedule
from cliff_tui.debugging.fitting import Fitter


class Contradiction(NamedTuple):
    account: Account  # with the script's own number
    cause: str
    facts: tuple[tuple[str, object], ...] = ()


def contradiction(
    fitter: Fitter, account: Account, required: Required, other_numbers: Sequence[float]
) -> Contradiction | None:
    """For an account that every update agrees with. A number that another variable of the update holds is excused."""
    alphas, gammas = _constants(fitter, "alpha"), _constants(fitter, "gamma")
    alpha = account.alpha.value if account.alpha.law == "constant" and required.alpha is None else None
    gamma = account.gamma if required.gamma is None else None
    if alpha is not None and gamma is not None and alpha > gamma and _holds(alphas, gamma) and _holds(gammas, alpha):
        return Contradiction(account._replace(alpha=Schedule("constant", gamma), gamma=alpha), "alpha-gamma-swapped")
    if alpha is not None and _holds(alphas, alpha / 2):  # as in the gradient of a squared error
        alpha = None
    # The policy that Expected SARSA averages over need not be the one that it follows, so only these two are mistakes.
    epsilons, epsilon = _constants(fitter, "epsilon"), account.epsilon.value
    is_turned_round = epsilon > 0.5 and (epsilon == 1 or _holds(epsilons, 1 - epsilon))
    for role, used, named in (
        ("gamma", gamma, gammas),
        ("alpha", alpha, alphas),
        ("epsilon", epsilon if is_turned_round else None, epsilons),
    ):
        if used is None or any(math.isclose(used, each, rel_tol=1e-4) for each in other_numbers):
            continue
        if named and len(named) == len(fitter.named(role)) and not _holds(named, used):
            name, value = next(iter(named.items()))
            own: dict[str, Any] = {role: value if role == "gamma" else Schedule("constant", value)}
            facts = ("variable", name), ("held", value), ("used", used)
            return Contradiction(account._replace(**own), _cause(role, value, used), facts)
    return None


def _cause(role: str, held: float, used: float) -> str:
    if role == "gamma" and used == 0:
        return "next-value-ignored"
    return "updated-twice" if role == "alpha" and math.isclose(1 - used, (1 - held) ** 2) else f"other-{role}"


def _constants(fitter: Fitter, role: str) -> dict[str, float]:
    named = fitter.named(role).items()
    return {name: float(values[0]) for name, values in named if np.ptp(values) == 0 and 0 < values[0] <= 1}


def _holds(named: dict[str, float], value: float) -> bool:
    return any(math.isclose(each, value, rel_tol=1e-4) for each in named.values())
