"""A grid world as lines of text: how big its cells are, which of them show, and how each looks."""

from typing import NamedTuple

from rich.segment import Segment

from cliff_tui.app.draw.looks import STANDARD, Painter, marks_for
from cliff_tui.app.draw.shading import Shading, shade
from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.app.draw.tiles import CROSS_WIDTH, Size, draw_tile
from cliff_tui.app.scene import Scene, View
from cliff_tui.words import number
from cliff_tui.worlds.plans import Grid

_WIDEST, _TALLEST = 18, 8


class Window(NamedTuple):
    """The part of the grid that shows, and where on the widget it lies."""

    size: Size
    rows: range
    columns: range
    left: int
    top: int

    def span(self, grid: Grid) -> str:
        """Which part shows, if not all."""
        parts = zip(("rows", "columns"), (self.rows, self.columns), grid.shape, strict=True)
        return ", ".join(f"{name} {shown[0]}-{shown[-1]}" for name, shown, total in parts if len(shown) < total)

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row, column = (y - self.top) // self.size.height, (x - self.left) // self.size.width
        is_inside = 0 <= row < len(self.rows) and 0 <= column < len(self.columns)
        return (self.rows[row], self.columns[column]) if is_inside else None


def fit_window(scene: Scene, grid: Grid, width: int, height: int, before: Window | None) -> Window:
    """The largest cells that fit. If even the smallest do not, the window follows the agent or the cursor."""
    rows, columns = grid.shape
    height -= bool(any(grid.wind))
    across, down = min((width + 1) // columns, _WIDEST), min(height // rows, _TALLEST)
    across, down = min(across, 3 * max(down, 1) + 2), min(down, across // 2 + 1)
    size = Size(max(across, 2), max(down, 1), down >= 3)
    if scene.view is View.Q and scene.q is not None:
        needed = 3 if size.inner_width >= CROSS_WIDTH else 4
        size = Size(max(size.width, 7), max(size.height, min(needed, max(height, 4))), size.height > needed)
    focus = next((state for state in (scene.cursor, scene.agent) if state is not None), 0)
    shown_rows = _span(focus // columns, rows, height // size.height, before.rows.start if before else 0)
    room = (width + (size.width > 2)) // size.width
    shown_columns = _span(focus % columns, columns, room, before.columns.start if before else 0)
    left, top = (width + 1 - len(shown_columns) * size.width) // 2, (height - len(shown_rows) * size.height) // 2
    return Window(size, shown_rows, shown_columns, max(left, 0), max(top, 0))


def _span(focus: int, total: int, room: int, start: int) -> range:
    """Moves only when the focus nears an edge, so that the picture stays still."""
    room = min(max(room, 1), total)
    margin = min(2, (room - 1) // 2)
    start = min(max(start, focus + margin + 1 - room), focus - margin)
    start = min(max(start, 0), total - room)
    return range(start, start + room)


def draw_grid(pen: Pen, scene: Scene, grid: Grid, window: Window, with_key: bool) -> list[Line]:
    shading, size, width = shade(scene), window.size, grid.shape[1]
    painter = Painter(pen.palette, scene, grid, size, shading)
    margin = pen(" " * window.left)
    lines: list[Line] = [[] for _ in range(window.top)]
    for row in window.rows:
        tiles = [draw_tile(painter.look(row * width + column), size, pen.palette) for column in window.columns]
        lines += [[margin, *(segment for tile in tiles for segment in tile[y])] for y in range(size.height)]
    if any(grid.wind):
        pushes = [grid.wind[column] for column in window.columns]
        gusts = [f"{'↑' if push > 0 else '↓'}{abs(push)}" if push else "" for push in pushes]
        cells = (gust[: size.width].center(size.inner_width).ljust(size.width) for gust in gusts)
        lines.append([margin, pen("".join(cells), "series1")])
    if with_key:
        lines += [[] for _ in range(pen.height - 1 - len(lines))]
        lines += pen.centred([_key(pen, scene, grid, window, shading)])
    return lines


def _key(pen: Pen, scene: Scene, grid: Grid, window: Window, shading: Shading | None) -> Line:
    """As much of the legend as fits, the most needed first."""
    marks = marks_for(pen.palette)
    entries = [(marks.agent, "agent", "strong")]
    entries[:0] = [("", window.span(grid), "dim")] * bool(window.span(grid))
    entries += [(marks.finding, "marked", "strong")] * bool(scene.marks)
    entries += [(marks.route[3], "route", "route")] * (scene.policy is not None and scene.view is not View.TILES)
    entries += [("↑1", "wind", "series1")] * any(grid.wind) + [(marks.slip, "slip", "strong")] * scene.world.is_random
    entries += [(marks.lit, "updated", "strong")] * bool(scene.lit)
    symbols = set(grid.symbols)
    entries += [(marks.trap, "trap", "bad")] * ("C" in symbols) + [(marks.wall, "wall", "dim")] * ("#" in symbols)
    entries += [(s, f"{t.name} {number(t.reward)}", "strong") for s, t in grid.tiles.items() if s not in STANDARD]
    line = [*shading.key(pen, 6 if pen.width < 70 else 12), pen("  ")] if shading else []
    for mark, meaning, role in entries:
        entry = [pen(mark, role), pen(f" {meaning}  ", "dim")]
        if Segment.get_line_length(line + entry) <= pen.width + 2:
            line += entry
    return line
