"""Painting a grid while its agent goes on learning."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cliff_tui.app.modes.training import Training
from cliff_tui.errors import CliffError
from cliff_tui.files.disk import write_whole
from cliff_tui.words import printable
from cliff_tui.worlds.plans import Grid
from cliff_tui.worlds.worldfile import format_world


class Editing:
    """A draft may be no world at all, say with the goal walled off. The agent then stays in the last good one."""

    def __init__(self, training: Training, grid: Grid) -> None:
        self.training = training
        self.cursor = training.setup.world.origin
        self.brush = list(grid.tiles)[2]
        self.problem: str | None = None
        self._drafts = [grid]
        self._saved = grid
        self._stroke_began = 1  # where in the drafts the stroke in progress goes

    @property
    def draft(self) -> Grid:
        return self._drafts[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._drafts) > 1

    @property
    def is_unsaved(self) -> bool:
        return self.draft.rows != self._saved.rows

    def move_cursor(self, down: int, across: int) -> None:
        rows, columns = self.draft.shape
        row, column = divmod(self.cursor, columns)
        self.cursor = min(max(row + down, 0), rows - 1) * columns + min(max(column + across, 0), columns - 1)

    def paint(self, symbol: str) -> None:
        self.brush, self._stroke_began = symbol, len(self._drafts)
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

    def undo(self) -> None:
        if self.can_undo:
            self._drafts.pop()
            self._stroke_began = len(self._drafts)
            self._apply()

    def drop_unworkable(self) -> None:
        """Undo back to the world that the agent is in."""
        while self.problem and self.can_undo:
            self.undo()

    def save(self, path: Path) -> None:
        """The file holds the rules in force too, so that it opens as it was seen."""
        settings = self.training.setup.settings.as_dict()
        rules = {name: settings[name] for name in ("fall", "slip", "start")}
        grid = replace(self.draft, settings={**self.draft.settings, **rules})
        write_whole((path, format_world(grid).encode()))
        self._saved = replace(self.draft, name=printable(path.stem))
        self._apply()

    def _apply(self) -> None:
        name = self._saved.name.removesuffix(" (edited)") + " (edited)" if self.is_unsaved else self._saved.name
        try:
            self.training.change(self.training.setup.changed({}, replace(self.draft, name=name)))
            self.problem = None
        except CliffError as error:
            self.problem = str(error)
