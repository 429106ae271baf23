"""The maps of the `endless` level. Each is drawn at random until it is solvable and poses a real choice."""

import random
from dataclasses import replace
from typing import NamedTuple

from cliff_tui.analysis.route import Route, greedy_route, route_without_slips
from cliff_tui.analysis.solve import solve
from cliff_tui.errors import CliffError
from cliff_tui.worlds.grid import GOAL, GROUND, START, TRAP, WALL, Grid, Tile, standard_tiles
from cliff_tui.worlds.shaky import with_random_moves
from cliff_tui.worlds.world import Rules, World

_MUD, _MUD_REWARD = "m", -4.0
_ROWS, _FIRST_WINDY_MAP, _FIRST_SHAKY_MAP = 5, 3, 6
_RULES, _MAX_STEPS = Rules(fall="end", slip=0, start="fixed", goal=None), 200
_LEAST_SUCCESS = 0.6  # perfect play must arrive at least this often


class Difficulty(NamedTuple):
    columns: int
    n_chasms: int
    mud_share: float
    n_windy_columns: int
    epsilon: float


def difficulty_of(number: int) -> Difficulty:
    """Maps count from 1."""
    return Difficulty(
        columns=min(6 + number, 13),
        n_chasms=min(number, 5),
        mud_share=min(0.16 + 0.02 * number, 0.3),
        n_windy_columns=min(max(number - _FIRST_WINDY_MAP + 2, 0), 4) if number >= _FIRST_WINDY_MAP else 0,
        epsilon=min(round(0.05 * max(number - _FIRST_SHAKY_MAP + 1, 0), 2), 0.3),
    )


def endless_map(seed: int, number: int) -> Grid:
    rng, difficulty = random.Random(f"endless {seed} {number}"), difficulty_of(number)
    while True:
        grid = _drawn_at_random(rng, difficulty, f"map {number}")
        try:
            world = grid.build(_RULES)
        except CliffError:  # the goal cannot be reached
            continue
        if _poses_a_choice(world) and _is_fair(with_random_moves(world, difficulty.epsilon)):
            return grid


def _drawn_at_random(rng: random.Random, difficulty: Difficulty, name: str) -> Grid:
    columns, inner = difficulty.columns, range(1, difficulty.columns - 1)
    cells = [[_MUD if rng.random() < difficulty.mud_share else GROUND for _ in range(columns)] for _ in range(_ROWS)]
    for chasm in range(difficulty.n_chasms):
        row, column, length = rng.randrange(_ROWS - 1), rng.choice(inner), rng.randint(1, 3)
        length = min(length, columns - 1 - column)
        cells[row][column : column + length] = (WALL if chasm % 2 else TRAP) * length
    cells[-1] = [START, *TRAP * len(inner), GOAL]
    windy = {column: rng.choice((-1, 1)) for column in rng.sample(inner, difficulty.n_windy_columns)}
    wind = tuple(windy.get(column, 0) for column in range(columns)) if windy else ()
    return Grid(name, tuple(map("".join, cells)), standard_tiles() | {_MUD: Tile("mud", "ground", _MUD_REWARD)}, wind)


def _poses_a_choice(world: World) -> bool:
    """The quickest way is muddy, a way with less mud is longer, and the two do not pay the same."""
    quick, clean = (_best_route_if_mud_paid(world, reward) for reward in (-1.01, -15.0))
    return quick.outcome == clean.outcome == "goal" and quick.steps != clean.steps and quick.total != clean.total


def _best_route_if_mud_paid(world: World, reward: float) -> Route:
    """With what that route really earns."""
    rewards = world.reward.copy()
    rewards[rewards == _MUD_REWARD] = reward
    return route_without_slips(world, solve(replace(world, reward=rewards), 1.0).policy, world.origin)


def _is_fair(world: World) -> bool:
    policy = solve(world, 1.0).policy
    arrives = route_without_slips(world, policy, world.origin).outcome == "goal"
    return arrives and (greedy_route(world, policy, _MAX_STEPS).success or 1) >= _LEAST_SUCCESS
