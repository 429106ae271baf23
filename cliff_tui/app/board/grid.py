"""A grid world as lines of text: how big its cells are, and which of them show."""

from typing import NamedTuple

from rich.segment import Segment

from cliff_tui.app.board.cells import CellStyler
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading, shade
from cliff_tui.app.board.tiles import CellSize, draw_tile, fits_in_cross
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.words import number
from cliff_tui.worlds.grid import STANDARD_SYMBOLS, TRAP, WALL, Grid
from cliff_tui.worlds.moves import DIRECTIONS

_WIDEST, _TALLEST = 18, 8


class Viewport(NamedTuple):
    """The part of the grid that shows, and where on the board it lies."""

    grid: Grid
    cell: CellSize
    rows: range
    columns: range
    left: int
    top: int

    def __str__(self) -> str:
        """Which part shows, if not all."""
        parts = zip(("rows", "columns"), (self.rows, self.columns), self.grid.shape, strict=True)
        return ", ".join(f"{name} {shown[0]}-{shown[-1]}" for name, shown, total in parts if len(shown) < total)


class GridRenderer:
    HELP = "grid"

    def __init__(self) -> None:
        self.viewport: Viewport | None = None

    @staticmethod
    def rows_needed(grid: Grid) -> int:
        return grid.shape[0] + any(grid.wind)

    def draw(self, pen: Pen, scene: Scene, grid: Grid, with_legend: bool) -> tuple[list[Line], str]:
        self.viewport = viewport = _fit(
            scene, grid, pen.width, pen.height - with_legend - any(grid.wind), self.viewport
        )
        shading, size, width = shade(scene), viewport.cell, grid.shape[1]
        styler, margin = CellStyler(pen.palette, scene, grid, size, shading), pen(" " * viewport.left)
        lines: list[Line] = [[] for _ in range(viewport.top)]
        for row in viewport.rows:
            tiles = [draw_tile(styler.style(row * width + column), size, pen.palette) for column in viewport.columns]
            lines += [[margin, *(segment for tile in tiles for segment in tile[y])] for y in range(size.height)]
        if any(grid.wind):
            pushes = [grid.wind[column] for column in viewport.columns]
            gusts = [f"{'↑' if push > 0 else '↓'}{abs(push)}" if push else "" for push in pushes]
            cells = (gust[: size.width].center(size.inner_width).ljust(size.width) for gust in gusts)
            lines.append([margin, pen("".join(cells), "series1")])
        if with_legend:
            lines += [[] for _ in range(pen.height - 1 - len(lines))]
            lines += pen.centred([_legend(pen, scene, viewport, shading)])
        return lines, str(viewport)

    def state_at(self, x: int, y: int) -> int | None:
        if self.viewport is None:
            return None
        grid, cell, rows, columns, left, top = self.viewport
        row, column = (y - top) // cell.height, (x - left) // cell.width
        is_inside = 0 <= row < len(rows) and 0 <= column < len(columns)
        return rows[row] * grid.shape[1] + columns[column] if is_inside else None


def _fit(scene: Scene, grid: Grid, width: int, height: int, before: Viewport | None) -> Viewport:
    """The largest cells that fit. If even the smallest do not, the viewport follows the agent or the cursor."""
    rows, columns = grid.shape
    across, down = min((width + 1) // columns, _WIDEST), min(height // rows, _TALLEST)
    across, down = min(across, 3 * max(down, 1) + 2), min(down, across // 2 + 1)
    size = CellSize(max(across, 2), max(down, 1), has_seam=down >= 3)
    if scene.view is View.Q and scene.q is not None:
        needed = 3 if fits_in_cross(grid.moves, size) else len(grid.moves)
        size = CellSize(max(size.width, 7), max(size.height, needed), has_seam=size.height > needed)
    focus = next((state for state in (scene.cursor, scene.agent) if state is not None), 0)
    shown_rows = _span(focus // columns, rows, height // size.height, before.rows.start if before else 0)
    fitting = (width + (size.width > 2)) // size.width
    shown_columns = _span(focus % columns, columns, fitting, before.columns.start if before else 0)
    left, top = (width + 1 - len(shown_columns) * size.width) // 2, (height - len(shown_rows) * size.height) // 2
    return Viewport(grid, size, shown_rows, shown_columns, max(left, 0), max(top, 0))


def _span(focus: int, total: int, fitting: int, start: int) -> range:
    """Moves only when the focus nears an edge, so that the picture stays still."""
    count = min(max(fitting, 1), total)
    margin = min(2, (count - 1) // 2)
    start = min(max(start, focus + margin + 1 - count), focus - margin)
    start = min(max(start, 0), total - count)
    return range(start, start + count)


def _legend(pen: Pen, scene: Scene, viewport: Viewport, shading: Shading | None) -> Line:
    """As much as fits, the most needed first."""
    symbols, grid = symbols_for(pen.palette), viewport.grid
    shows_route = scene.policy is not None and scene.view is not View.TILES and scene.knows_moves
    entries = [
        (bool(str(viewport)), "", str(viewport), "dim"),
        (scene.knows_moves, symbols.agent, "agent", "strong"),
        (bool(scene.marked), symbols.finding, "marked", "strong"),
        (shows_route, symbols.arrow(DIRECTIONS["right"], heavy=True), "route", "route"),
        (any(grid.wind), "↑1", "wind", "series1"),
        (scene.world.is_stochastic, symbols.slip, "slip", "strong"),
        (bool(scene.touched), symbols.touched, "updated", "strong"),
        (TRAP in grid.symbols, symbols.trap, "trap", "bad"),
        (WALL in grid.symbols, symbols.wall, "wall", "dim"),
        *((s not in STANDARD_SYMBOLS, s, f"{t.name} {number(t.reward)}", "strong") for s, t in grid.tiles.items()),
    ]
    line = [*shading.legend(pen, 6 if pen.width < 70 else 12), pen("  ")] if shading else []
    for is_needed, symbol, meaning, role in entries:
        entry = [pen(symbol, role), pen(f" {meaning}  ", "dim")] if is_needed else []
        if entry and Segment.get_line_length(line + entry) <= pen.width + 2:
            line += entry
    return line
