"""A fixed policy. Folded into a world, it leaves one action, so learning Q there is learning the policy's V."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.chain import discounted_values, transitions
from cliff_tui.worlds.world import UNREACHABLE, World

RANDOM = "random"


class NamedPolicy(str):
    """A policy's name, as the settings show it, that brings the policy along."""

    probabilities: Floats  # by (state, action)
    is_greedy: bool  # it was read from a table of values

    def __new__(cls, name: str, probabilities: Floats, is_greedy: bool = False) -> Self:
        policy = super().__new__(cls, name)
        policy.probabilities, policy.is_greedy = probabilities, is_greedy
        return policy

    def __eq__(self, other: object) -> bool:
        is_alike = not isinstance(other, NamedPolicy) or np.array_equal(self.probabilities, other.probabilities)
        return super().__eq__(other) is True and is_alike

    __hash__ = str.__hash__


class PolicyInMemory(str):
    """A policy that a program has given as an array or a dictionary, and that has yet to be read."""

    values: Any


@lru_cache(maxsize=8)
def policy_in(world: World, policy: str) -> Floats:
    """By (state, action). Where a named policy gives no move, as in a cell that has turned to ground, it is random."""
    uniform = world.allowed / world.allowed.sum(axis=1, keepdims=True)
    if not isinstance(policy, NamedPolicy):
        assert policy == RANDOM
        return uniform
    if policy.probabilities.shape != uniform.shape:
        raise CliffError(f"the policy {policy} is for a world of another size")
    return np.where(policy.probabilities.any(axis=1, keepdims=True), policy.probabilities, uniform)


@lru_cache(maxsize=8)
def following(world: World, policy: str) -> World:
    """Outcome k of its one action is action k // n_outcomes of the world's."""
    probability = policy_in(world, policy)[:, :, None] * world.probability
    arrays = {name: getattr(world, name) for name in ("landing", "next_state", "reward", "fell")}
    arrays["probability"] = probability
    folded: dict[str, Any] = {name: array.reshape(world.n_states, 1, -1) for name, array in arrays.items()}
    return replace(world, **folded, allowed=np.ones((world.n_states, 1), dtype=bool), slips={})


@lru_cache(maxsize=8)
def policy_values(world: World, policy: str, gamma: float) -> Floats:
    """V for this policy, by a linear solve."""
    folded = following(world, policy)
    endless = world.has_value & (folded.steps_to(world.terminal, folded.allowed) == UNREACHABLE)
    if gamma == 1 and endless.any():
        where = listed([world.label(state) for state in np.flatnonzero(endless).tolist()], most=3)
        raise CliffError(f"the policy {policy} never ends from {where}, so at γ 1 it has no values. Use a γ below 1")
    rewards = (folded.probability * folded.reward_at(gamma)).sum(axis=(1, 2)) * world.has_value
    matrix = transitions(world, policy_in(world, policy)[:, :, None] * world.probability)
    return discounted_values(matrix, rewards, gamma)
