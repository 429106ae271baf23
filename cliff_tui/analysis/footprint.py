"""Where a table has been written to. An agent learns only where it can stand, so that is a picture of its map."""

import math
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.randomness import f_ratio
from cliff_tui.arrays import Bools, Floats
from cliff_tui.worlds.world import World

_FEW = 3


class Footprint(NamedTuple):
    # By state. "Blank" is next to a state that was written to, so the agent had its chance to go there.
    written_obstacles: Bools  # traps and walls
    blank_obstacles: Bools
    written_ground: Bools
    blank_ground: Bools
    is_everywhere: bool  # as after random first values, or a sweep over every state

    @property
    def trespasses(self) -> Bools:
        """The states that were learnt in, though no agent can stand there in this world."""
        return self.written_obstacles & (not self.is_everywhere)

    @property
    def evidence(self) -> float:
        """The log-odds that blanks fall like this in this world, rather than on a map drawn at random."""
        trespasses, confirmed, written, unvisited = (int(each.sum()) for each in self[:4])
        if self.is_everywhere or trespasses:
            return 0.0
        # Here ground is seldom blank. On a random map any share of the cells might be.
        return _log_chance(unvisited, written, 0.5, 3) - _log_chance(unvisited + confirmed, written, 1, 1)


def footprint_of(world: World, is_blank: Bools, q: Floats | None = None) -> Footprint:
    obstacles, written = world.terminal & ~world.goal, ~is_blank
    is_near = _next_to(written & ~world.goal, world.shape)
    is_everywhere = bool(obstacles.any() and written[obstacles].all())
    # Where steps are free, ground that began with random values may have learnt 0 for every move.
    may_have_learnt_zeros = q is not None and world.max_step_reward == 0 and _began_at_random(world, q)
    is_everywhere &= bool(written[world.reachable].all()) or may_have_learnt_zeros
    if is_everywhere and q is not None and is_blank[world.goal].all():  # just as on a map with no obstacles
        is_everywhere = _fears_falls(world, q) if world.can_fall else bool(obstacles.sum() > _FEW)
    never = ~world.reachable & ~world.goal
    blank = is_blank & is_near
    return Footprint(
        written & obstacles, blank & never, written & world.reachable, blank & world.reachable, is_everywhere
    )


def footprint_of_doors(world: World, held: Floats) -> Footprint:
    """Among rooms it is by room and door. A missing door holds one mark throughout, such as 0, -1 or -inf."""
    held, stands = np.nan_to_num(held, neginf=0.0), world.reachable[:, None]
    marks, counts = np.unique(held[stands & ~world.allowed], return_counts=True)
    is_blank = np.isin(held, [0, *marks[counts == counts.max(initial=0)][:1]])
    missing, doors = stands & ~world.allowed, stands & world.allowed
    is_everywhere = not is_blank[doors].any() and counts.max(initial=2) == 1
    return Footprint(missing & ~is_blank, missing & is_blank, doors & ~is_blank, doors & is_blank, is_everywhere)


def blank_states(world: World, q: Floats) -> Bools:
    """The states whose moves all still hold one first value."""
    is_level = np.ptp(q, axis=1) == 0
    # Level values elsewhere are first values too, unless the start's are the same: at γ 1 it may have learnt them.
    return is_level & (world.terminal | (q[:, 0] == 0) | (q[:, 0] != q[world.origin].max()))


def _began_at_random(world: World, q: Floats) -> bool:
    """Terminal states, the goal among them, differ within themselves about as much as from one another."""
    unused = q[world.terminal]
    return bool(len(unused) > 1 and unused.all() and np.ptp(unused, axis=1).all() and f_ratio(unused) < 4)


def _fears_falls(world: World, q: Floats) -> bool:
    """Whether, beside a trap, the worst move is a good part of the way from the best one down to a fall's reward."""
    beside = world.reachable & world.fell[:, :, 0].any(axis=1)
    drops = abs(q.max(axis=1)[beside] - world.reward[world.fell].min())
    return bool((np.ptp(q[beside], axis=1) > drops / 4).mean() > 0.5)


def _next_to(cells: Bools, shape: tuple[int, ...]) -> Bools:
    padded = np.zeros((shape[0] + 2, len(cells) // shape[0] + 2), dtype=bool)
    padded[1:-1, 1:-1] = cells.reshape(shape[0], -1)
    return (padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]).ravel()


def _log_chance(blank: int, written: int, a: float, b: float) -> float:
    """Of one pattern of blanks, when their share is drawn from a Beta(a, b) distribution."""
    return _log_beta(blank + a, written + b) - _log_beta(a, b)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
