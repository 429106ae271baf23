"""Settings that are given as lists, and the combinations that they stand for."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from itertools import islice, product
from operator import or_

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import SPECS, UNREAD_IN_PREDICTION, Overrides, Settings, is_read_by, setting_named
from cliff_tui.settings.value_types import Real, Whole

MAX_COMBINATIONS = 1000


def combinations(given: Mapping[str, object], allowed: Collection[str] = SPECS) -> list[Overrides]:
    """A parameter that an algorithm does not read is not varied for it."""
    named = {setting_named(key, allowed): value for key, value in given.items()}
    lists = {name: _alternatives(name, value) for name, value in named.items()}
    algos = lists.pop("algo", [Overrides()])
    for name, alternatives in lists.items():
        if len(alternatives) > 1 and not any(is_read_by(name, algo.values.algorithm) for algo in algos):
            owner = next(key for key, algorithm in ALGORITHMS.items() if algorithm.parameter == name)
            raise CliffError(f"only {owner} reads {name}, so its list would change nothing; add --algo {owner}")
    if named.get("policy") is not None and (
        unread := [name for name in UNREAD_IN_PREDICTION if len(lists.get(name, ())) > 1]
    ):
        raise CliffError(
            f"an agent that is given a policy does not explore, so a list for {unread[0]} would change nothing"
        )
    combined: list[Overrides] = []
    for algo in algos:
        own = [each if is_read_by(name, algo.values.algorithm) else each[:1] for name, each in lists.items()]
        count = len(combined) + math.prod(map(len, own))
        if count > MAX_COMBINATIONS:
            raise CliffError(f"the lists make {count:,} combinations or more; the limit is {MAX_COMBINATIONS:,}")
        combined += [reduce(or_, chosen, algo) for chosen in product(*own)]
    return combined


def _alternatives(name: str, given: object) -> list[Overrides]:
    """A list may be Python's own, or text with commas."""
    if name not in ("algo", "visits") and not isinstance(SPECS[name].value_type, Real | Whole):
        return [Overrides({name: given})]
    if isinstance(given, Iterable) and not isinstance(given, str):
        given = ",".join(map(str, islice(given, MAX_COMBINATIONS + 1)))
    items = str(given).split(",")
    if len(items) > 1 and not all(item.strip() for item in items):
        raise CliffError(f"{name.replace('_', '-')} has an empty item in its list '{given}'")
    return [Overrides({name: item}) for item in items]


def differences(all_settings: Sequence[Settings]) -> list[str]:
    """The settings that are not the same in all."""
    return [name for name in SPECS if len({settings[name] for settings in all_settings}) > 1]
