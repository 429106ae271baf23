"""How big a grid's tiles are, and which of them show."""

from typing import NamedTuple

from cliff_tui.app.drawing.picture import Box
from cliff_tui.worlds.grid import Grid

_TALLEST = 12


class TileSize(NamedTuple):
    width: int
    height: int  # in rows, each of which is two pixels

    @property
    def arrow_row(self) -> int:
        """The greedy route runs along this row too."""
        return (self.height - 1) // 2

    @property
    def value_row(self) -> int:
        """A tile of three rows keeps its last one clear, for the mark of a move down."""
        return 0 if self.height == 3 else self.arrow_row + 1

    @property
    def line_width(self) -> int:
        return 2 if self.height > 5 and self.width > 10 else 1


class Viewport(NamedTuple):
    """The part of the grid that shows, and where on the board it lies."""

    grid: Grid
    tile: TileSize
    rows: range
    columns: range
    left: int
    top: int

    def __str__(self) -> str:
        """Which part shows, if not all."""
        parts = zip(("rows", "columns"), (self.rows, self.columns), self.grid.shape, strict=True)
        return ", ".join(f"{name} {shown[0]}-{shown[-1]}" for name, shown, total in parts if len(shown) < total)

    @property
    def states(self) -> list[int]:
        return [row * self.grid.shape[1] + column for row in self.rows for column in self.columns]

    @property
    def part(self) -> Box:
        """Of a picture of the whole grid."""
        (width, height), rows, columns = self.tile, self.rows, self.columns
        return Box(columns.start * width, rows.start * height, len(columns) * width, len(rows) * height)

    def box(self, state: int) -> Box:
        """In a picture of the part that shows."""
        (row, column), (width, height) = divmod(state, self.grid.shape[1]), self.tile
        return Box((column - self.columns.start) * width, (row - self.rows.start) * height, width, height)

    def state_at(self, x: int, y: int) -> int | None:
        row, column = (y - self.top) // self.tile.height, (x - self.left) // self.tile.width
        is_inside = 0 <= row < len(self.rows) and 0 <= column < len(self.columns)
        return self.rows[row] * self.grid.shape[1] + self.columns[column] if is_inside else None


def largest_tile(grid: Grid, width: int, height: int) -> TileSize:
    """About square. The smallest may be too large, and the grid then scrolls."""
    rows, columns = grid.shape
    across, down = width // columns, min(height // rows, _TALLEST)
    across, down = min(across, 2 * max(down, 1) + 2), min(down, (across + 2) // 2)
    return TileSize(max(across, 2), 1 if across < 3 else max(down, 1))


def fit(grid: Grid, tile: TileSize, width: int, height: int, focus: int, before: Viewport | None) -> Viewport:
    """A grid that does not fit follows the state in `focus`."""
    rows, columns = grid.shape
    shown_rows = _span(focus // columns, rows, height // tile.height, before.rows.start if before else 0)
    shown_columns = _span(focus % columns, columns, width // tile.width, before.columns.start if before else 0)
    left, top = (width - len(shown_columns) * tile.width) // 2, (height - len(shown_rows) * tile.height) // 2
    return Viewport(grid, tile, shown_rows, shown_columns, max(left, 0), max(top, 0))


def _span(focus: int, total: int, fitting: int, start: int) -> range:
    """Moves only when the focus nears an edge, so that the picture stays still."""
    count = min(max(fitting, 1), total)
    margin = min(2, (count - 1) // 2)
    start = min(max(start, focus + margin + 1 - count), focus - margin)
    start = min(max(start, 0), total - count)
    return range(start, start + count)
