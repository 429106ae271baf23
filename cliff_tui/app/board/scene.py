"""What a mode hands to the board: everything to draw for one frame."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cliff_tui.app.board.motion import Burst, Pose
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import Definition, World

WATCHABLE = 10  # up to so many steps a second, single steps can be followed


class View(Enum):
    VALUES = "Values"
    Q = "Q-values"
    VISITS = "Visits"
    ERROR = "Distance from exact"
    TILES = "Rewards"


class Overlay(NamedTuple):
    """What Play adds."""

    trail: frozenset[tuple[int, int]] = frozenset()  # where each of the player's moves began and landed
    strays: frozenset[int] = frozenset()  # the states where a move went astray
    numbered: tuple[int, ...] = ()  # the states of the costliest moves, the worst first
    seen: frozenset[int] | None = None  # in the dark, the only states that show
    ghost: Transition | None = None  # a rival's last move
    route_name: str = ""  # given one, the scene's route is drawn though there is no table
    arrows_name: str = ""  # for a policy that is drawn without a table
    is_near_miss: bool = False


_NO_OVERLAY = Overlay()


@dataclass(frozen=True, eq=False)
class Scene:
    world: World
    agent: int | None
    view: View = View.TILES
    q: Floats | None = None
    policy: Ints | None = None  # for a table that has no Q-values; -1 where it names no move
    exact: Floats | None = None
    first_value: float | None = None  # of a table that is still learning, whose colours must not follow its own range
    values: Floats | None = None  # by state, for a table that holds those; otherwise they follow from `q`
    chosen: Bools | None = None  # by (state, action): the moves to draw, if they are a policy's and not the best in `q`
    epsilon: float = 0.0  # a state's value is that of the ε-greedy policy, in `q` and in `exact`; at 0 it is max Q
    visits: Ints | None = None
    route: tuple[int, ...] = ()
    last: Transition | None = None
    n_steps: int = 0
    speed: float = 0  # in steps a second; 0 while each waits for a key
    updated_pair: tuple[int, int] | None = None
    updated_state: int | None = None  # where it is a state's own value that is updated
    changed: frozenset[int] = frozenset()  # other states whose values the last step changed
    marked: frozenset[int] = frozenset()  # a loop, or a finding's states
    cursor: int | None = None
    picked_action: int | None = None  # picked but not yet taken
    draft: Definition | None = None  # an edit that may not yet make a world
    overlay: Overlay = _NO_OVERLAY
    # The board adds these, since they depend on the frames before.
    pose: Pose | None = None
    burst: Burst | None = None
    footfall: Floats | None = None  # by state, from 0 to 1: where it has been lately, when it is too fast to follow

    @property
    def knows_moves(self) -> bool:
        """False for a table from an unknown world, which has one value a cell and no arrows."""
        return self.world.n_actions == len(self.world.moves)

    @property
    def title(self) -> str:
        return "ε-greedy values" if self.view is View.VALUES and self.epsilon > 0 else self.view.value

    @property
    def definition(self) -> Definition:
        return self.draft or self.world.definition

    @cached_property
    def best(self) -> Bools:
        """By (state, action): each state's greedy moves, with all that tie."""
        if self.chosen is not None:
            return self.chosen
        if self.q is None:
            policy = np.full(self.world.n_states, -1) if self.policy is None else self.policy
            return (policy[:, None] == np.arange(self.world.n_actions)) | (policy[:, None] < 0)
        top = self.q.max(axis=1, keepdims=True)
        with np.errstate(invalid="ignore"):
            return (self.q == top) | (self.q >= top - 1e-9 * abs(top))

    @cached_property
    def has_preference(self) -> Bools:
        """The states whose moves do not all look the same."""
        allowed = self.world.allowed
        has_worse_move = (allowed & ~self.best).any(axis=1)
        if self.q is not None and not allowed.all():  # a room's only door counts once it has been given a value
            has_worse_move |= (allowed.sum(axis=1) == 1) & (self.q.max(axis=1) != 0)
        return has_worse_move & self.world.has_value

    @cached_property
    def feared(self) -> Bools:
        """By (state, action): the moves that make for a trap, and that the table ranks well below its best."""
        world = self.world
        if self.q is None or self.chosen is not None or not world.can_fall:
            return np.zeros_like(world.allowed)
        with np.errstate(invalid="ignore"):
            is_far_below = self.q < self.q.max(axis=1, keepdims=True) + 2 * min(world.max_step_reward, 0)
        has_been_tried = self.q != self.first_value
        return world.fell[:, :, 0] & is_far_below & has_been_tried & ~self.best & world.has_value[:, None]
