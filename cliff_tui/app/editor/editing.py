"""Painting a grid while its agent goes on learning."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cliff_tui.app.session import Session
from cliff_tui.app.train.training import Training
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.errors import CliffError
from cliff_tui.files.disk import write_whole
from cliff_tui.words import printable
from cliff_tui.worlds.grid import WALL, Grid
from cliff_tui.worlds.moves import DIRECTIONS
from cliff_tui.worlds.worldfile import format_world


class Editing:
    """A draft may be no world at all, say with the goal walled off. The agent then stays in the last good one."""

    def __init__(self, training: Training, grid: Grid) -> None:
        self.training, training.has_been_edited = training, True
        self.cursor = training.world.origin
        self.brush = WALL
        self.problem: str | None = None
        self._drafts = [grid]
        self._saved = grid
        self._stroke_began = 1  # where in the drafts the stroke in progress goes

    @property
    def draft(self) -> Grid:
        return self._drafts[-1]

    @property
    def tiled_draft(self) -> Grid:
        """With any rewards that the settings have changed."""
        return self.draft.with_rewards(self.training.setup.settings.rules)

    @property
    def can_undo(self) -> bool:
        return len(self._drafts) > 1

    @property
    def is_unsaved(self) -> bool:
        return (self.draft.rows, self.draft.wind) != (self._saved.rows, self._saved.wind)

    def steer(self, direction: str) -> None:
        (rows, columns), (down, across) = self.draft.shape, DIRECTIONS[direction].direction or (0, 0)
        row, column = divmod(self.cursor, columns)
        self.cursor = min(max(row + down, 0), rows - 1) * columns + min(max(column + across, 0), columns - 1)

    def next_brush(self) -> None:
        symbols = list(self.draft.tiles)
        self.brush = symbols[(symbols.index(self.brush) + 1) % len(symbols)]

    def paint_tile(self, index: int) -> None:
        if index < len(self.draft.tiles):
            self.brush = list(self.draft.tiles)[index]
            self.paint()

    def paint(self) -> None:
        self._stroke_began = len(self._drafts)
        self.drag_to(self.cursor)

    def drag_to(self, state: int) -> None:
        """Paint every cell on the way, since a quick mouse skips some. The whole stroke is one edit to undo."""
        columns, painted = self.draft.shape[1], self.draft
        ends = np.array([divmod(self.cursor, columns), divmod(state, columns)])
        for row, column in np.linspace(ends[0], ends[1], np.ptp(ends, axis=0).max() + 1).round().astype(int).tolist():
            painted = painted.painted(row * columns + column, self.brush)
        self.cursor = state
        if painted.rows != self.draft.rows:
            self._drafts[self._stroke_began :] = [painted]
            self._apply()

    def resize(self, more_rows: int, more_columns: int) -> None:
        """At the bottom and on the right. The agent's world must be of the size that is drawn, so it has to work."""
        if self.problem:
            raise CliffError("Make it a world again before you change its size.")
        self._add(self.draft.resized(self.draft.shape[0] + more_rows, self.draft.shape[1] + more_columns))
        if problem := self.problem:
            self.undo()
            raise CliffError(f"Not resized, since then {problem.partition(';')[0]}.")

    def change_wind(self, more: int) -> None:
        self._add(self.draft.with_wind(self.cursor % self.draft.shape[1], more))

    def undo(self) -> None:
        if self.can_undo:
            self._keep_cursor_in_place(self._drafts.pop())
            self._apply()

    def drop_unworkable(self) -> None:
        """Undo back to the world that the agent is in."""
        while self.problem and self.can_undo:
            self.undo()

    def write(self, path: Path) -> None:
        """The file holds the rules in force too, so that it opens as it was seen."""
        rules = self.training.setup.settings.only("fall", "slip", "start").checked
        grid = replace(self.tiled_draft, settings={**self.draft.settings, **rules})
        write_whole((path, format_world(grid).encode()))

    def save(self, path: Path) -> None:
        self.write(path)
        self._saved = replace(self.draft, name=printable(path.stem))
        self._apply()

    def _add(self, grid: Grid) -> None:
        self._drafts.append(grid)
        self._keep_cursor_in_place(self._drafts[-2])
        self._apply()

    def _keep_cursor_in_place(self, earlier: Grid) -> None:
        (row, column), (rows, columns) = divmod(self.cursor, earlier.shape[1]), self.draft.shape
        self.cursor, self._stroke_began = min(row, rows - 1) * columns + min(column, columns - 1), len(self._drafts)

    def _apply(self) -> None:
        name = self._saved.name.removesuffix(" (edited)") + " (edited)" if self.is_unsaved else self._saved.name
        try:
            self.training.change_grid(replace(self.draft, name=name))
            self.problem = None
        except CliffError as error:
            self.problem = str(error).partition(", or give its cell")[0]  # there are no flags here


class Edits:
    """The edits to each world."""

    def __init__(self, session: Session) -> None:
        self._trainings = session.state(Trainings)
        self._by_training: dict[Training, Editing] = {}

    @property
    def unsaved(self) -> list[Editing]:
        return [editing for editing in self._by_training.values() if editing.is_unsaved]

    def open(self) -> Editing:
        training = self._trainings.current
        if training not in self._by_training and isinstance(training.world.definition, Grid):
            self._by_training[training] = Editing(training, training.world.definition)
        return self._by_training[training]
