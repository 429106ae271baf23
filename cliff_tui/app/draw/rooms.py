"""A world of rooms: its diagram, its route, and the R and Q matrices."""

from itertools import zip_longest

import numpy as np
from rich.segment import Segment

from cliff_tui.app.draw.diagram import Spot, draw_diagram, rows_needed
from cliff_tui.app.draw.looks import marks_for
from cliff_tui.app.draw.shading import shade
from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.app.scene import Scene, View
from cliff_tui.words import fitted
from cliff_tui.worlds.plans import Rooms
from cliff_tui.worlds.world import Floats

_GUTTER = 2


def draw_rooms(pen: Pen, scene: Scene, rooms: Rooms, with_key: bool) -> tuple[list[Line], dict[Spot, int]]:
    """Without room for both, a contestant's small board keeps the diagram and the main one the matrices."""
    count, needed = scene.world.states, rows_needed(scene.world.states)
    key = pen.centred([_key(pen, scene, rooms)]) if with_key else []
    height = pen.height - len(key)
    if needed is None or height < needed or (with_key and height < needed + min(count + 1, 5)):
        return [*key, *pen.centred(_matrices(pen, scene, rooms, height))], {}
    matrix_rows = min(count + 1, height - needed) if with_key else 0
    spare: list[Line] = [[]] * (with_key and height - matrix_rows > needed + 1)
    diagram_pen = Pen(pen.palette, pen.width, height - matrix_rows - len(spare))
    diagram, boxes = draw_diagram(diagram_pen, scene, rooms, shade(scene))
    matrices = pen.centred(_matrices(pen, scene, rooms, matrix_rows)) if matrix_rows else []
    return [*diagram, *spare, *key, *matrices], boxes


def _key(pen: Pen, scene: Scene, rooms: Rooms) -> Line:
    marks = marks_for(pen.palette)
    if scene.door is not None:
        return [
            pen(f"door to {rooms.labels[scene.door]}", "strong"),
            pen(": enter takes it, arrows pick another", "dim"),
        ]
    line = [pen(marks.agent, "strong"), pen(f" in {rooms.labels[scene.agent or 0]}  ", "dim")]
    line += [pen(marks.arrival, "good"), pen(f" goal {rooms.labels[int(scene.world.goal.argmax())]}", "dim")]
    route = " → ".join(rooms.labels[room] for room in scene.route[:8]) + " …" * (len(scene.route) > 8)
    return [*line, pen("  route ", "dim"), pen(route, "route")] if route and scene.view is not View.TILES else line


def _matrices(pen: Pen, scene: Scene, rooms: Rooms, height: int) -> list[Line]:
    """Side by side. Where they do not fit, both scroll to the entry in use."""
    shown = {"R": rooms.rewards}
    if scene.q is not None and scene.view is View.ERROR and scene.exact is not None:
        with np.errstate(invalid="ignore"):
            shown["±"] = abs(scene.q - scene.exact)
    elif scene.q is not None and scene.view is not View.TILES:
        shown["Q"] = np.where(np.isnan(rooms.rewards), np.nan, scene.q)
    here = scene.agent or 0
    lit = (here, scene.door) if scene.door is not None else scene.entry
    row, column = lit or (here, here if scene.policy is None else max(int(scene.policy[here]), 0))
    rows = _around(row, len(rooms.labels), height - 1)

    for room in range(min(len(rooms.labels), pen.width // 4), 0, -1):
        columns = _around(column, len(rooms.labels), room)
        for digits in (7, 6, 5, 4)[: 4 if room == len(rooms.labels) else 3]:
            blocks = [_matrix(pen, rooms, name, values, rows, columns, digits, lit) for name, values in shown.items()]
            width = sum(Segment.get_line_length(block[0]) for block in blocks) + _GUTTER * (len(blocks) - 1)
            if width <= pen.width:
                break
        if width <= pen.width:
            break
    gutter = pen(" " * _GUTTER)
    return [[*left, gutter, *right] if right else left for left, right in zip_longest(blocks[0], *blocks[1:] or [[]])]


def _around(focus: int, total: int, room: int) -> range:
    """Whole pages, so that the numbers stay still."""
    room = min(max(room, 1), total)
    start = min(focus // room * room, total - room)
    return range(start, start + room)


def _matrix(
    pen: Pen, rooms: Rooms, name: str, values: Floats, rows: range, columns: range, digits: int, lit: Spot | None
) -> list[Line]:
    def text(value: float) -> str:
        return "-" if np.isnan(value) else fitted(value, digits - 1, 0 if name == "R" and value % 1 == 0 else 2)

    cells = [[text(value) for value in values[row, columns.start : columns.stop].tolist()] for row in rows]
    labels = [label[:4] for label in rooms.labels]
    # Q's columns keep their width as its numbers change.
    floor = 2 if name == "R" else digits
    widths = [max(floor, len(labels[at]) + 1, *(len(row[n]) + 1 for row in cells)) for n, at in enumerate(columns)]
    margin = max(map(len, labels))
    heading = "".join(labels[at].rjust(width) for at, width in zip(columns, widths, strict=True))
    lines = [[pen(("D" if pen.palette.ascii and name == "±" else name).ljust(margin), "strong"), pen(heading, "dim")]]
    for row, texts in zip(rows, cells, strict=True):
        line = [pen(labels[row].ljust(margin), "dim")]
        for column, cell, width in zip(columns, texts, widths, strict=True):
            if (row, column) == lit:
                line.append(Segment(f">{cell}".rjust(width), pen.palette.on(pen.palette.colours["lit"], bold=True)))
            else:
                line.append(pen(cell.rjust(width), "dim" if cell == "-" else "text"))
        lines.append(line)
    return lines
