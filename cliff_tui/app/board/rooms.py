"""A world of rooms: its diagram, its route, and the R and Q matrices."""

import math
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from cliff_tui.app.board.diagram import Point, diagram_rows, draw_diagram
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import shade
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.arrays import Floats
from cliff_tui.words import aligned, fitted
from cliff_tui.worlds.rooms import Rooms

_GUTTER, _LABEL = 2, 4


class RoomsRenderer:
    HELP = "rooms"

    def __init__(self) -> None:
        self._room_at: dict[Point, int] = {}

    @staticmethod
    def rows_needed(rooms: Rooms) -> int:
        return 5

    def draw(self, pen: Pen, scene: Scene, rooms: Rooms, with_legend: bool) -> tuple[list[Line], str]:
        """Without room for both, a small board keeps the diagram and the main one the matrices."""
        count, needed = scene.world.n_states, diagram_rows(scene.world.n_states)
        legend = pen.centred([_legend(pen, scene, rooms)]) if with_legend else []
        height = pen.height - len(legend)
        if needed is None or height < needed or (with_legend and height < needed + min(count + 1, 5)):
            self._room_at, where = {}, "" if scene.agent is None else f"in {rooms.label(scene.agent)}"
            return [*legend, *pen.centred(_matrices(pen, scene, rooms, height))], where
        matrix_rows = min(count + 1, height - needed) if with_legend else 0
        gap: list[Line] = [[]] if with_legend and height - matrix_rows > needed + 1 else []
        diagram_pen = Pen(pen.palette, pen.width, height - matrix_rows - len(gap))
        diagram, self._room_at = draw_diagram(diagram_pen, scene, rooms, shade(scene))
        matrices = pen.centred(_matrices(pen, scene, rooms, matrix_rows)) if matrix_rows else []
        return [*diagram, *gap, *legend, *matrices], ""

    def state_at(self, x: int, y: int) -> int | None:
        return self._room_at.get((x, y))


def _legend(pen: Pen, scene: Scene, rooms: Rooms) -> Line:
    symbols = symbols_for(pen.palette)
    if scene.picked_action is not None:
        return [
            pen(f"door to {rooms.labels[scene.picked_action]}", "strong"),
            pen(": enter takes it, arrows pick another", "dim"),
        ]
    line = [pen(symbols.agent, "strong"), pen(f" in {rooms.labels[scene.agent or 0]}  ", "dim")]
    line += [pen(symbols.arrival, "good"), pen(f" goal {rooms.labels[int(scene.world.goal.argmax())]}", "dim")]
    route, width = " → ".join(rooms.labels[each] for each in scene.route), pen.width - Segment.get_line_length(line) - 8
    if cell_len(route) > width:
        route = aligned(route, max(width - 4, 0)).rpartition("→")[0] + "→ …"
    return [*line, pen("  route ", "dim"), pen(route, "route")] if route and scene.view is not View.TILES else line


def _matrices(pen: Pen, scene: Scene, rooms: Rooms, height: int) -> list[Line]:
    """Side by side. Where they do not fit, both scroll to the entry in use."""
    shown = {"R": rooms.rewards}
    if scene.q is not None and scene.view is View.ERROR and scene.exact is not None:
        with np.errstate(invalid="ignore"):
            shown["D"] = abs(scene.q - scene.exact)
    elif scene.q is not None and scene.view is not View.TILES:
        shown["Q"] = np.where(np.isnan(rooms.rewards), np.nan, scene.q)
    in_use = (scene.agent or 0, scene.picked_action) if scene.picked_action is not None else scene.updated_pair
    row, column = in_use or (scene.last[:2] if scene.last else _likeliest_entry(scene))
    rows = _around(row, len(rooms.labels), height - 1)

    reward_widths, label_width = _reward_widths(rooms), min(max(map(cell_len, rooms.labels)), _LABEL)
    count, has_values = len(reward_widths), len(shown) > 1
    value_width = 6 if has_values else 0
    spare = pen.width - len(shown) * (label_width + _GUTTER) + _GUTTER
    if count * (max(reward_widths) + value_width) <= spare:
        reward_widths = [max(reward_widths)] * count
    digits = min((spare - sum(reward_widths)) // count, 7) if has_values else 0
    columns = range(count)
    if digits < (max(4, label_width + 1) if has_values else 0) or sum(reward_widths) > spare:
        digits = 6
        columns = _around(column, count, spare // (max(reward_widths) + value_width))
    blocks = [
        _matrix(
            pen, rooms, name, values, rows, {at: reward_widths[at] if name == "R" else digits for at in columns}, in_use
        )
        for name, values in shown.items()
    ]
    gutter = pen(" " * _GUTTER)
    return [[*left, gutter, *right] if right else left for left, right in zip_longest(blocks[0], *blocks[1:] or [[]])]


def _likeliest_entry(scene: Scene) -> tuple[int, int]:
    room = scene.agent or 0
    door = -1 if scene.policy is None else int(scene.policy[room])
    return room, door if door >= 0 else int(scene.world.allowed[room].argmax())


def _around(focus: int, total: int, fitting: int) -> range:
    """Whole pages, so that the numbers stay still."""
    count = min(max(fitting, 1), total)
    start = min(focus // count * count, total - count)
    return range(start, start + count)


@lru_cache(maxsize=2)
def _reward_widths(rooms: Rooms) -> list[int]:
    columns = zip(rooms.labels, rooms.rewards.T.tolist(), strict=True)
    return [
        1 + max(min(cell_len(label), _LABEL), *(len(_entry("R", value, 6)) for value in values))
        for label, values in columns
    ]


def _entry(name: str, value: float, width: int) -> str:
    return "-" if math.isnan(value) else fitted(value, width, 0 if name == "R" and value % 1 == 0 else 2)


def _matrix(
    pen: Pen, rooms: Rooms, name: str, values: Floats, rows: range, widths: dict[int, int], in_use: Point | None
) -> list[Line]:
    labels = [aligned(label, _LABEL).rstrip() for label in rooms.labels]
    margin = max(map(cell_len, labels))
    heading = "".join(aligned(labels[column], width, "right") for column, width in widths.items())
    lines = [[pen(name.ljust(margin), "strong"), pen(heading, "dim")]]
    for row in rows:
        line, numbers = [pen(aligned(labels[row], margin), "dim")], values[row].tolist()
        for column, width in widths.items():
            cell = _entry(name, numbers[column], width - 1)
            if (row, column) == in_use:
                style = pen.palette.on(pen.palette.colours["touched"], bold=True) + Style(underline=True)
                line += [pen(" "), Segment(cell.rjust(width - 1), style)]
            else:
                line.append(pen(cell.rjust(width), "dim" if cell == "-" else "text"))
        lines.append(list(Segment.simplify(line)))
    return lines
