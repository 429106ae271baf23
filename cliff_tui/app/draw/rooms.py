"""A world of rooms: its diagram, its route, and the R and Q matrices."""

import math
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from rich.segment import Segment
from rich.style import Style

from cliff_tui.app.draw.diagram import Spot, draw_diagram, rows_needed
from cliff_tui.app.draw.looks import marks_for
from cliff_tui.app.draw.shading import shade
from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.app.scene import Scene, View
from cliff_tui.words import fitted
from cliff_tui.worlds.plans import Rooms
from cliff_tui.worlds.world import Floats

_GUTTER, _LABEL = 2, 4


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
    route, room = " → ".join(rooms.labels[each] for each in scene.route), pen.width - Segment.get_line_length(line) - 8
    route = route if len(route) <= room else route[: max(room - 4, 0)].rpartition("→")[0] + "→ …"
    return [*line, pen("  route ", "dim"), pen(route, "route")] if route and scene.view is not View.TILES else line


def _matrices(pen: Pen, scene: Scene, rooms: Rooms, height: int) -> list[Line]:
    """Side by side. Where they do not fit, both scroll to the entry in use."""
    shown = {"R": rooms.rewards}
    if scene.q is not None and scene.view is View.ERROR and scene.exact is not None:
        with np.errstate(invalid="ignore"):
            shown["D"] = abs(scene.q - scene.exact)
    elif scene.q is not None and scene.view is not View.TILES:
        shown["Q"] = np.where(np.isnan(rooms.rewards), np.nan, scene.q)
    lit = (scene.agent or 0, scene.door) if scene.door is not None else scene.entry
    row, column = lit or (scene.last[:2] if scene.last else _likeliest_entry(scene))
    rows = _around(row, len(rooms.labels), height - 1)

    reward_widths, label_width = _reward_widths(rooms), min(max(map(len, rooms.labels)), _LABEL)
    count, has_values = len(reward_widths), len(shown) > 1
    spare = pen.width - len(shown) * (label_width + _GUTTER) + _GUTTER
    if count * (max(reward_widths) + 6 * has_values) <= spare:
        reward_widths = [max(reward_widths)] * count
    digits = min((spare - sum(reward_widths)) // count, 7) if has_values else 0
    columns = range(count)
    if digits < (max(4, label_width + 1) if has_values else 0) or sum(reward_widths) > spare:
        digits = 6
        columns = _around(column, count, spare // (max(reward_widths) + digits * has_values))
    blocks = [
        _matrix(
            pen, rooms, name, values, rows, {at: reward_widths[at] if name == "R" else digits for at in columns}, lit
        )
        for name, values in shown.items()
    ]
    gutter = pen(" " * _GUTTER)
    return [[*left, gutter, *right] if right else left for left, right in zip_longest(blocks[0], *blocks[1:] or [[]])]


def _likeliest_entry(scene: Scene) -> tuple[int, int]:
    room = scene.agent or 0
    door = -1 if scene.policy is None else int(scene.policy[room])
    return room, door if door >= 0 else int(scene.world.allowed[room].argmax())


def _around(focus: int, total: int, room: int) -> range:
    """Whole pages, so that the numbers stay still."""
    room = min(max(room, 1), total)
    start = min(focus // room * room, total - room)
    return range(start, start + room)


@lru_cache(maxsize=2)
def _reward_widths(rooms: Rooms) -> list[int]:
    columns = zip(rooms.labels, rooms.rewards.T.tolist(), strict=True)
    return [
        1 + max(len(label[:_LABEL]), *(len(_entry("R", value, 6)) for value in values)) for label, values in columns
    ]


def _entry(name: str, value: float, width: int) -> str:
    return "-" if math.isnan(value) else fitted(value, width, 0 if name == "R" and value % 1 == 0 else 2)


def _matrix(
    pen: Pen, rooms: Rooms, name: str, values: Floats, rows: range, widths: dict[int, int], lit: Spot | None
) -> list[Line]:
    labels = [label[:_LABEL] for label in rooms.labels]
    margin = max(map(len, labels))
    heading = "".join(labels[column].rjust(width) for column, width in widths.items())
    lines = [[pen(name.ljust(margin), "strong"), pen(heading, "dim")]]
    for row in rows:
        line, numbers = [pen(labels[row].ljust(margin), "dim")], values[row].tolist()
        for column, width in widths.items():
            cell = _entry(name, numbers[column], width - 1)
            if (row, column) == lit:
                style = pen.palette.on(pen.palette.colours["lit"], bold=True) + Style(underline=True)
                line += [pen(" "), Segment(cell.rjust(width - 1), style)]
            else:
                line.append(pen(cell.rjust(width), "dim" if cell == "-" else "text"))
        lines.append(list(Segment.simplify(line)))
    return lines
