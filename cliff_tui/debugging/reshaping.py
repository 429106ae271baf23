"""Rewards that the script changes before it learns from them, in the same way each time."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Floats, Ints
from cliff_tui.debugging.estimates import medians_by_key
from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.debugging.rules import later_returns
from cliff_tui.debugging.updates import Updates

# What a reshaped reward may depend on, the plainest first.
KINDS: dict[str, Callable[[ScriptStep], tuple[Hashable, ...]]] = {
    "ending": lambda move: (move.reward, move.terminated, move.truncated and not move.terminated),
    "next state": lambda move: (
        move.reward,
        move.terminated,
        move.truncated,
        move.next_state,
        move.next_state == move.state,
    ),
    "move": lambda move: (move.reward, move.terminated, move.truncated, move.next_state, move.state, move.action),
}


class Reshaping(NamedTuple):
    kind: str
    rewards: dict[tuple[Hashable, ...], float]  # those that are not the environment's

    def applied_to(self, moves: list[ScriptStep]) -> Floats:
        return np.array([self.rewards.get(KINDS[self.kind](move), move.reward) for move in moves])


class RewardClasses:
    """The moves of some updates, sorted into those that a reshaping would pay alike."""

    def __init__(self, updates: Updates) -> None:
        self._updates = updates
        self._sorted: dict[str, tuple[list[tuple[Hashable, ...]], Ints]] = {}

    def of(self, kind: str) -> tuple[list[tuple[Hashable, ...]], Ints]:
        """The classes, and each move's place among them."""
        if kind not in self._sorted:
            places: dict[tuple[Hashable, ...], int] = {}
            by_move = np.array([places.setdefault(KINDS[kind](move), len(places)) for move in self._updates.moves])
            self._sorted[kind] = list(places), by_move
        return self._sorted[kind]

    def reshapings(self, implied: Floats, gamma: float, is_whole_return: bool) -> Iterator[Reshaping]:
        """Those that would give each row this discounted sum of rewards, and that somebody might intend."""
        is_one_step = self._updates.length.max() == 1 and not is_whole_return
        for kind in KINDS if is_one_step else ["ending"]:
            classes, by_move = self.of(kind)
            if is_one_step:
                places, rewards, counts = medians_by_key(by_move[self._updates.move], implied)
            else:
                places, rewards, counts = self._least_squares(by_move, implied, gamma, is_whole_return)
            if kind != "ending" and counts[counts > 2].sum() < 0.6 * counts.sum():
                continue  # with a class for each update, anything would fit
            is_round = abs(rewards - rewards.round(3)) <= 2e-5 * np.maximum(abs(rewards), 1)
            rewards = np.where(is_round, rewards.round(3), rewards) + 0.0
            given = np.array([classes[place][0] for place in places], dtype=float)
            is_changed = ~np.isclose(rewards, given, rtol=1e-5, atol=1e-6) & (
                is_round | (counts > 1) | (kind != "ending")
            )
            if is_changed.any() and _could_be_meant(given, np.where(is_changed, rewards, given), gamma, kind):
                changed = zip(places[is_changed].tolist(), rewards[is_changed].tolist(), strict=True)
                yield Reshaping(kind, {classes[place]: reward for place, reward in changed})

    def _least_squares(
        self, by_move: Ints, implied: Floats, gamma: float, is_whole_return: bool
    ) -> tuple[Ints, Floats, Ints]:
        updates = self._updates
        weights = np.zeros((len(updates), by_move.max() + 1))
        for later in range(updates.length.max()):
            rows = np.flatnonzero(updates.length > later)
            weights[rows, by_move[updates.move[rows] + later]] += gamma**later
        for place in range(weights.shape[1]) if is_whole_return else ():
            weights[:, place] += gamma * later_returns(updates, (by_move == place).astype(float), gamma)
        weights, implied = weights[np.isfinite(implied)], implied[np.isfinite(implied)]
        places = np.flatnonzero(weights.any(axis=0))
        return (
            places,
            np.linalg.lstsq(weights[:, places], implied)[0].astype(float),
            (weights[:, places] > 0).sum(axis=0),
        )


def _could_be_meant(given: Floats, used: Floats, gamma: float, kind: str) -> bool:
    """Not if the rewards are dropped, turned round, or discounted as in γ·(r + max Q)."""
    if not used.any() or np.allclose(used, -given) or np.allclose(used, gamma * given):
        return False
    return kind != "ending" or used[given == given.max()].max() >= used[given == given.min()].min()
