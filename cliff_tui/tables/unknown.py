"""What is said of an array that is no table of any world that we know, and what can still be shown of it."""

import math
from collections.abc import Sequence

import numpy as np

from cliff_tui.analysis.findings import states_of
from cliff_tui.analysis.learnt import finite
from cliff_tui.arrays import Bools, Floats
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.belonging import skipped_states
from cliff_tui.tables.layout import Layout, LayoutHints, axes_fitting
from cliff_tui.tables.table import Reading
from cliff_tui.words import listed
from cliff_tui.worlds.grid import MAX_CELLS
from cliff_tui.worlds.world import World

_HOW_TO_SUPPLY = (
    "write its map in a text file, one row a line, with S for the start, G for the goal, . for ground, C for a trap "
    "and # for a wall (or FrozenLake's S, F, H and G), and add --world FILE. It then pays as the cliff or the lake "
    'does. For other rewards, call it FILE.toml and write map = """...""" and then, for example, '
    "rewards = { step = -0.04, trap = -1, goal = 1 }"
)
_UNKNOWN = "it is from a world that we do not know"
_USUAL_ACTIONS, _MOST_ACTIONS = 4, 18


class UnknownWorldError(CliffError):
    """The table may be sound, but it is from a world that we do not know, so it gets no verdict."""

    def __init__(self, reason: str, array: Floats, grid: Floats | None, has_known_shape: bool, label: str = "") -> None:
        super().__init__(f"{label}: {reason}" if label else reason)
        self.reason, self.label = reason, label
        self.array, self.has_known_shape = array, has_known_shape
        self.grid = grid  # each cell's value by row and column, where the array's shape shows how they lie

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return UnknownWorldError, (self.reason, self.array, self.grid, self.has_known_shape, self.label)

    @property
    def fingerprint(self) -> bytes:
        return self.array.tobytes()

    def about(self, label: str) -> "UnknownWorldError":
        """The same, with the table's name in front."""
        return UnknownWorldError(self.reason, self.array, self.grid, self.has_known_shape, label)


def other_map(reading: Reading, array: Floats) -> UnknownWorldError:
    """For an array that has a known world's shape."""
    world, grid = reading.setup.world, None
    if world.has_directions and not reading.layout.is_policy:
        # The layout that suited another map best means nothing, so the grid is drawn in the usual one.
        usual = Layout(axes_fitting(world, array.shape)[0])
        grid = finite(usual.columns(world, array)).max(axis=1).reshape(world.shape)
    how = _HOW_TO_SUPPLY if world.has_directions else "give its matrix or its map with --world FILE"
    if proof := _proof_of_another_map(reading):
        message = f"{_UNKNOWN}: {proof}. To check it, {how}"
    else:
        message = (
            f"it seems to be from a world that we do not know: it is the size of {world.name}, but does not suit that "
            f"map. If it is from there after all, add --world {world.name}. If not, {how}"
        )
    return UnknownWorldError(message, array, grid, has_known_shape=True)


def misfit(array: Floats, setups: Sequence[Setup], hints: LayoutHints, is_world_given: bool) -> CliffError:
    """For an array that has no known world's shape, or not the layout that flags name."""
    worlds, found = [setup.world for setup in setups], f"found shape {array.shape}"
    if fitting := [(world, axes) for world in worlds for axes in axes_fitting(world, array.shape)]:
        world, axes = fitting[0]
        world.actions_in(hints.order)  # refuses an order of other moves
        if hints.axes and hints.axes not in [name for _, name in fitting]:
            return CliffError(f"{found}, which is not ({hints.axes}); it could be ({axes})")
        return CliffError(f"the moves that it names are not those of {world.name}, which has {world.order}")
    shapes = listed([f"{Layout.for_saving(world, flat=True).shape(world)} for {world.name}" for world in worlds], "or")
    table = array.squeeze()
    if table.ndim > 1 and table.shape[0] == _USUAL_ACTIONS < _MOST_ACTIONS < table.shape[-1]:
        table = np.moveaxis(table, 0, -1)
    n_actions, is_square = (
        table.shape[-1] if table.ndim in (2, 3) else 0,
        table.ndim == 2 == table.shape.count(len(table)),
    )
    if not is_square and not 0 < n_actions <= _MOST_ACTIONS:
        what = "may be a log of rewards" if table.ndim < 3 and table.size >= 20 else "is no table"
        return CliffError(f"{found}, which {what}. Expected a table such as {shapes}")
    if is_world_given:
        return CliffError(f"{found}, which is from another world. Expected {shapes}")
    if not is_square and n_actions != _USUAL_ACTIONS:
        return CliffError(
            f"{found}: a table with {n_actions} actions, where the built-in grids have 4. If they are moves on a grid, "
            "list them as moves in a world file and add --world FILE. Other worlds, such as Taxi, cannot be checked"
        )
    message = f"{_UNKNOWN}: no built-in world has a table of shape {array.shape}. To check it, {_HOW_TO_SUPPLY}"
    return UnknownWorldError(message, array, None if is_square else _as_grid(table), has_known_shape=False)


def _proof_of_another_map(reading: Reading) -> str | None:
    world, footprint = reading.setup.world, reading.specimen.footprint
    if world.has_directions and reading.layout.frequency == 1 and not reading.layout.is_policy:
        if footprint and footprint.trespasses.any():
            return f"it has learnt in {_places(world, footprint.trespasses)}, where no agent stands in {world.name}"
        if (skipped := skipped_states(reading.specimen)).any():
            return f"it has no values for {_places(world, skipped)}, where {world.name} has ground"
    return None


def _places(world: World, states: Bools) -> str:
    return listed(list(map(world.label, states_of(states))), most=3)


def _as_grid(q: Floats) -> Floats | None:
    """A list of states can be laid out only if it makes a square."""
    values = finite(q.reshape(-1, _USUAL_ACTIONS)).max(axis=1)
    shape = q.shape[:2] if q.ndim == 3 else (math.isqrt(len(values)),) * 2
    return values.reshape(shape) if math.prod(shape) == len(values) <= MAX_CELLS else None
