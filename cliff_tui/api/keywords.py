"""Which settings each function takes, with their types. Each command has the flags of the function that it calls."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypedDict, TypeVar

# `compare` takes a list wherever the others take one name or number.
Name = TypeVar("Name")
Number = TypeVar("Number")
Count = TypeVar("Count")


class RuleKeywords(TypedDict, Generic[Number, Count], total=False):
    tiles: str | Mapping[Any, str]
    fall: str
    slip: Number
    start: str | int | tuple[int, int]
    goal: str | int | tuple[int, int]
    max_steps: Count
    step_reward: Number
    trap_reward: Number
    goal_reward: Number


class _CommonKeywords(RuleKeywords[Number, Count], total=False):
    preset: str
    gamma: Number
    ascii: bool


class _LearnerKeywords(_CommonKeywords[Number, Count], Generic[Name, Number, Count], total=False):
    algo: Name
    alpha: Number | str | Iterable[float | str]
    epsilon: Number
    epsilon_decay: Number
    epsilon_min: Number
    n: Count
    lambda_: Number
    planning: Count
    visits: Name
    policy: Any
    initial_q: Number
    ties: str
    episodes: Count
    seed: Count


class TrainKeywords(_LearnerKeywords[str, float, int], total=False):
    order: str | list[str]
    flat: bool


class CheckKeywords(_CommonKeywords[float, int], total=False):
    algo: str
    order: str | list[str]


class WatchKeywords(CheckKeywords, total=False):
    seed: int


class PlanKeywords(_CommonKeywords[float, int], total=False):
    policy: Any
    order: str | list[str]


class CompareKeywords(_LearnerKeywords[str | Iterable[str], float | Iterable[float], int | Iterable[int]], total=False):
    order: str | list[str]


def setting_names(keywords: type) -> list[str]:
    return [name.rstrip("_") for name in keywords.__annotations__]
