"""What is measured in each episode."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

from cliff_tui.settings.setup import Setup

Metric: TypeAlias = Literal["return", "steps", "rms-error"]
METRICS: tuple[Metric, ...] = get_args(Metric)


def usual_metric(setups: Sequence[Setup]) -> Metric:
    """Where every episode earns the same, only its length shows any learning."""
    if setups[0].settings.policy:
        return "rms-error"
    return "steps" if all(setup.world.has_constant_return for setup in setups) else "return"
