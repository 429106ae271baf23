"""One step, with the numbers that the loop itself noted while taking it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cliff_tui.learning.run import NO_ACTION
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import World


class Move(NamedTuple):
    """What the world did with an action."""

    state: int
    action: int
    heading: int  # differs from `action` after a slip
    landing: int
    after: int
    reward: float
    fell: bool
    ended: bool
    arrived: bool

    @classmethod
    def of(cls, world: World, state: int, action: int, branch: int) -> "Move":
        at = state, action, branch
        after = int(world.successor[at])
        heading, landing, reward = int(world.heading[at]), int(world.landing[at]), float(world.reward[at])
        ended, arrived = bool(world.terminal[after]), bool(world.goal[after])
        return cls(state, action, heading, landing, after, reward, bool(world.fell[at]), ended, arrived)


class Update(NamedTuple):
    state: int
    action: int
    old: float
    reward: float
    discount: float
    future: float
    target: float
    new: float


@dataclass(frozen=True)
class Step:
    setup: Setup  # as it was then
    move: Move
    choice: Literal["greedy", "exploring", "forced"]
    total: float  # the episode's reward so far, this move's included
    cut_short: bool
    next_action: int | None
    flushed: tuple[Update, ...]  # updates that a forced move brought forward
    updates: tuple[Update, ...]
    twin: int | None
    window: tuple[tuple[int, float], ...]  # state and reward
    traces: tuple[tuple[int, float], ...]  # state and strength

    @property
    def lit(self) -> dict[int, float]:
        """How strongly the step touched each state, from 0 to 1."""
        waiting = {state: 0.5 for state, _ in self.window}
        updated = {update.state: 1.0 for update in (*self.flushed, *self.updates)}
        return waiting | dict(sorted(self.traces, key=lambda trace: trace[1])) | updated


def read_journal(setup: Setup, journal: list[tuple[Any, ...]], forced: bool, finished: bool) -> Step:
    world = setup.world
    moved_at = next(place for place, entry in enumerate(journal) if entry[0] == "move")
    _, state, action, outcome, exploring, total = journal[moved_at]
    move = Move.of(world, state, action, outcome % world.chance.shape[2])

    def entries(kind: str) -> tuple[Any, ...]:
        return tuple(entry[1:] for entry in journal[moved_at:] if entry[0] == kind)

    (next_action,) = entries("next")[0]
    return Step(
        setup=setup,
        move=move,
        choice="forced" if forced else "exploring" if exploring else "greedy",
        total=total,
        cut_short=finished and not move.ended,
        next_action=None if next_action == NO_ACTION or move.ended else next_action,
        flushed=tuple(Update(*entry[1:]) for entry in journal[:moved_at]),
        updates=tuple(Update(*entry) for entry in entries("update")),
        twin=next((own for (own,) in entries("twin")), None),
        window=entries("window"),
        traces=entries("trace"),
    )
