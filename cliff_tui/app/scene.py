"""What a mode hands to the board: everything to draw for one frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Self

from cliff_tui.learning.step import Move
from cliff_tui.worlds.plans import Plan
from cliff_tui.worlds.world import Floats, Ints, World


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
    visits: Ints | None = None
    route: tuple[int, ...] = ()
    trail: tuple[int, ...] = ()
    last: Move | None = None
    lit: Mapping[int, float] = field(default_factory=dict)  # states that the last step changed
    entry: tuple[int, int] | None = None  # the pair that it updated
    marks: frozenset[int] = frozenset()  # a loop, or a finding's cells
    cursor: int | None = None
    door: int | None = None  # picked but not yet taken
    draft: Plan | None = None  # an edit that does not yet make a world
    ripple: int = 0  # how far the splash of a fall or an arrival has spread

    @property
    def plan(self) -> Plan:
        return self.draft or self.world.plan

    @property
    def event(self) -> Move | None:
        """The last move, if it was a fall or an arrival."""
        return self.last if self.last and (self.last.fell or self.last.arrived) else None

    def after(self, moves: Sequence[Move]) -> Self:
        """With the trail that these moves left since the last fall or arrival."""
        breaks = [place for place, move in enumerate(moves[:-1]) if move.fell or move.ended]
        trail = tuple(move.state for move in moves[breaks[-1] + 1 if breaks else 0 :])
        return replace(self, trail=trail, last=moves[-1] if moves else None)
