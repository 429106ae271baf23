"""Rooms and their doors, and the World that they make. An action is the room that its door leads to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from cliff_tui.arrays import Bools, Floats
from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.moves import Move
from cliff_tui.worlds.world import UNREACHABLE, Rules, World

MAX_ROOMS = 64


def room_name(heading: str) -> str:
    """A heading without the word "room", which messages add themselves."""
    return re.sub(r"^(?i:room)(?:[\W_]+(?=.)|(?=\d|[A-Z]$))", "", " ".join(heading.split())).rstrip(":")


def name_key(heading: str) -> str:
    """The same for names that differ only in case and spaces."""
    return room_name(heading).casefold().replace(" ", "")


@dataclass(frozen=True, eq=False)
class Rooms:
    STATE_NOUN: ClassVar[str] = "room"
    UNUSED_RULES: ClassVar[tuple[str, ...]] = ("fall", "slip", "step_reward", "trap_reward", "goal_reward")

    name: str
    rewards: Floats  # nan where there is no door
    labels: tuple[str, ...]
    home: int | None = None  # where the greedy route is reported from
    settings: Mapping[str, object] = field(default_factory=dict)
    usual_order: str = ""
    shut_by_minus_one: Bools | None = None  # where its file has a -1 that was taken to mean no door

    @cached_property
    def shape(self) -> tuple[int]:
        return (len(self.labels),)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(Move(f"to {label}") for label in self.labels)

    @property
    def title(self) -> str:
        return f"{self.name} ({len(self.labels)} rooms)"

    def label(self, state: int) -> str:
        return f"room {self.labels[state]}"

    def kind_of(self, state: int) -> str:
        return "goal"

    def build(self, rules: Rules) -> World:
        if rules.slip:
            raise CliffError("slip needs a grid; a door has no sideways")
        count = len(self.labels)
        goal = count - 1 if rules.goal is None else self._room_named(rules.goal, "goal")
        is_goal = np.arange(count) == goal
        others = np.flatnonzero(~is_goal)
        origin = int(others[0]) if self.home is None or self.home == goal else self.home
        if rules.start not in ("fixed", "anywhere"):
            origin = self._room_named(rules.start, "start")
            if origin == goal:
                raise CliffError(f"start: {self.label(origin)} is the goal; start in another room")

        self._check_minus_one_is_clear(is_goal)
        doors = ~np.isnan(self.rewards)
        # A goal without doors still needs one entry, so that its value reads 0.
        doors[goal, goal] |= not doors[goal].any()
        next_state = np.where(doors, np.arange(count), np.arange(count)[:, None])[:, :, None]
        world = World(
            definition=self,
            probability=np.ones(next_state.shape),
            landing=next_state,
            next_state=next_state,
            reward=np.nan_to_num(self.rewards)[:, :, None],
            fell=np.zeros(next_state.shape, dtype=bool),
            allowed=doors,
            terminal=is_goal,
            goal=is_goal,
            starts=others if rules.start == "anywhere" else np.array([origin]),
            origin=origin,
            slips={},
        )
        _check_episodes_can_end(world, goal)
        return world

    def _check_minus_one_is_clear(self, is_goal: Bools) -> None:
        """The goal's row is left out, since no move starts there."""
        if self.shut_by_minus_one is None:
            return
        minus_ones = self.shut_by_minus_one & ~is_goal[:, None]
        empty = np.isnan(self.rewards) & ~self.shut_by_minus_one & ~is_goal[:, None]
        if minus_ones.any() and empty.any():
            source, target = np.argwhere(minus_ones)[0].tolist()
            raise CliffError(
                f"the -1 from {self.label(source)} to {self.label(target)} is ambiguous, since empty cells mark "
                "missing doors here. If -1 is what a door pays, add --tiles=-1=door; if it means no door, "
                "mark every missing door in the same way"
            )

    def _room_named(self, name: str, setting: str) -> int:
        for names in (list(map(name_key, self.labels)), [str(room) for room in range(len(self.labels))]):
            if name_key(name) in names:
                return names.index(name_key(name))
        also = "fixed, anywhere or " if setting == "start" else ""
        raise CliffError(f"{setting} must be {also}a room from {self.labels[0]} to {self.labels[-1]}; got '{name}'")


def _check_episodes_can_end(world: World, goal: int) -> None:
    exits = world.allowed & ~np.eye(world.n_states, dtype=bool)
    for room in range(world.n_states):
        if room != goal and not exits[room].any():
            raise CliffError(f"{world.label(room)} has no way out: its row has no door to another room")
    cut_off = [world.label(room) for room in np.flatnonzero(world.steps_to_goal == UNREACHABLE).tolist()]
    if cut_off:
        raise CliffError(f"the goal, {world.label(goal)}, cannot be reached from {listed(cut_off, 'or', most=4)}")
