"""Flags that hold lists, as the combinations that they stand for."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from cliff_tui.errors import CliffError
from cliff_tui.learning.algorithms import ALGORITHMS
from cliff_tui.learning.kinds import Real, Whole
from cliff_tui.learning.settings import SPECS, Settings, is_read_by, parse_settings

MAX_COMBINATIONS = 1000


def combinations(flags: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One set of parsed flags for each. A parameter that an algorithm does not read is not varied for it."""
    lists = {name: _values(name, typed) for name, typed in flags.items()}
    combined: list[dict[str, Any]] = []
    algos = lists.pop("algo", [None])
    for name in (name for name, values in lists.items() if values[1:]):
        if not any(is_read_by(name, ALGORITHMS[algo or Settings.algo]) for algo in algos):
            owner = next(key for key, algorithm in ALGORITHMS.items() if algorithm.parameter == name)
            raise CliffError(f"only {owner} reads {name}, so its list would change nothing; add --algo {owner}")
    for algo in algos:
        algorithm = ALGORITHMS[algo or Settings.algo]
        own = {name: values if is_read_by(name, algorithm) else values[:1] for name, values in lists.items()}
        count = len(combined) + math.prod(map(len, own.values()))
        if count > MAX_COMBINATIONS:
            raise CliffError(f"the lists make {count:,} combinations or more; the limit is {MAX_COMBINATIONS:,}")
        named = {"algo": algo} if algo else {}
        combined += [named | dict(zip(own, values, strict=True)) for values in product(*own.values())]
    return combined


def _values(name: str, typed: Any) -> list[Any]:
    if name == "algo":
        items = [item for each in typed for item in each.split(",")]
    else:
        items = typed.split(",") if isinstance(SPECS[name].kind, Real | Whole) else [typed]
    if len(items) > 1 and not all(item.strip() for item in items):
        raise CliffError(f"{name.replace('_', '-')} has an empty item in its list '{','.join(items)}'")
    return [parse_settings({name: item})[name] for item in items]


def differences(all_settings: Sequence[Settings]) -> list[str]:
    """The settings that are not the same in all."""
    return [name for name in SPECS if len({settings[name] for settings in all_settings}) > 1]


def name_of(settings: Settings, varied: list[str]) -> str:
    """The algorithm, and whatever tells it from the others."""
    own = [name for name in varied if name != "algo" and is_read_by(name, settings.algorithm)]
    return settings.shown("algo") + (f" ({', '.join(map(settings.shown, own))})" if own else "")
