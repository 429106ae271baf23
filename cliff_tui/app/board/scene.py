"""What a mode hands to the board: everything to draw for one frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Self

import numpy as np

from cliff_tui.arrays import Floats, Ints
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import Definition, World


class View(Enum):
    VALUES = "Values and policy"
    Q = "Q-values"
    VISITS = "Visits"
    ERROR = "Distance from exact"
    TILES = "Tiles"


@dataclass(frozen=True, eq=False)
class Scene:
    world: World
    agent: int | None
    view: View = View.TILES
    q: Floats | None = None
    policy: Ints | None = None  # -1 where no move stands out
    exact: Floats | None = None
    values: Floats | None = None  # by state, for a table that holds those; otherwise they follow from `q`
    visits: Ints | None = None
    route: tuple[int, ...] = ()
    trail: tuple[int, ...] = ()
    last: Transition | None = None
    touched: Mapping[int, float] = field(default_factory=dict)  # how strongly the last step changed each state
    updated_pair: tuple[int, int] | None = None
    marked: frozenset[int] = frozenset()  # a loop, or a finding's states
    cursor: int | None = None
    picked_action: int | None = None  # picked but not yet taken
    draft: Definition | None = None  # an edit that may not yet make a world
    ripple: int = 0  # how far the splash of a fall or an arrival has spread
    epsilon: float = 0.0  # a state's value is that of the ε-greedy policy, in `q` and in `exact`; at 0 it is max Q

    @property
    def shows_epsilon_greedy_values(self) -> bool:
        return self.view is View.VALUES and self.epsilon > 0

    @property
    def knows_moves(self) -> bool:
        """False for a table from an unknown world, which has one value a cell and no arrows."""
        return self.world.n_actions == len(self.world.moves)

    @property
    def title(self) -> str:
        return "Values of the ε-greedy policy" if self.shows_epsilon_greedy_values else self.view.value

    @property
    def definition(self) -> Definition:
        return self.draft or self.world.definition

    @property
    def event(self) -> Transition | None:
        """The last move, if it was a fall or an arrival."""
        return self.last if self.last and (self.last.fell or self.last.arrived) else None

    def with_trail(self, recent: Sequence[Transition]) -> Self:
        """With the trail that these moves left since the last fall or arrival."""
        breaks = [index for index, each in enumerate(recent[:-1]) if each.fell or each.terminated]
        trail = tuple(each.state for each in recent[breaks[-1] + 1 if breaks else 0 :])
        return replace(self, trail=trail, last=recent[-1] if recent else None)


def preferred_actions(world: World, q: Floats, policy: Ints) -> Ints:
    """The policy, with -1 where all moves look the same, so that an arrow always means a preference."""
    worst = q.min(axis=1, where=world.allowed, initial=np.inf)
    is_level = (q.max(axis=1) == worst) & ((world.allowed.sum(axis=1) > 1) | (worst == 0))
    return np.where(is_level, -1, policy)
