"""The matrices of a world of rooms: R, which is given, beside Q, which is learnt."""

import math
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from cliff_tui.app.board.diagram import Point
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.arrays import Floats
from cliff_tui.words import aligned, fitted
from cliff_tui.worlds.rooms import Rooms

_GUTTER, _LABEL = 2, 4
_TITLES = {
    "R": ("R: what each door pays", "R: rewards"),
    "Q": ("Q: what each is worth", "Q: values"),
    "D": ("D: how far Q is from exact", "D: distance"),
}


def draw_matrices(pen: Pen, scene: Scene, rooms: Rooms, shading: Shading | None) -> list[Line]:
    """Side by side. Where they do not fit, both scroll to the entry in use."""
    shown = {"R": rooms.rewards}
    if scene.q is not None and scene.view is View.ERROR and scene.exact is not None:
        with np.errstate(invalid="ignore"):
            shown["D"] = abs(scene.q - scene.exact)
    elif scene.q is not None and scene.view is not View.TILES:
        shown["Q"] = np.where(np.isnan(rooms.rewards), np.nan, scene.q)
    in_use = (scene.agent or 0, scene.picked_action) if scene.picked_action is not None else scene.updated_pair
    row, column = in_use or (scene.last[:2] if scene.last else _likeliest_entry(scene))
    rows = _around(row, len(rooms.labels), pen.height - 2)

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
    blocks = []
    for name, values in shown.items():
        widths = {at: reward_widths[at] if name == "R" else digits for at in columns}
        blocks.append(_matrix(pen, rooms, name, values, rows, widths, in_use, None if name == "R" else shading))
    gutter = pen(" " * _GUTTER)
    return [[*left, gutter, *right] if right else left for left, right in zip_longest(blocks[0], *blocks[1:] or [[]])]


def _likeliest_entry(scene: Scene) -> tuple[int, int]:
    room = scene.agent or 0
    return room, int((scene.best[room] & scene.world.allowed[room]).argmax())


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
    pen: Pen,
    rooms: Rooms,
    name: str,
    values: Floats,
    rows: range,
    widths: dict[int, int],
    in_use: Point | None,
    shading: Shading | None,
) -> list[Line]:
    """Each has a heading and a background of its own, and only Q is coloured, since only Q is learnt."""
    palette, labels = pen.palette, [aligned(label, _LABEL).rstrip() for label in rooms.labels]
    margin, paper, band = max(map(cell_len, labels)), palette.colours["card"], palette.colours["bar"]
    width = margin + sum(widths.values())
    part = " (part)" if min(len(rows), len(widths)) < len(labels) else ""
    title = next((each for each in (*_TITLES[name], name) if len(each + part) <= width), name)
    title += part if len(title + part) <= width else ""
    heading = "".join(aligned(labels[column], width, "right") for column, width in widths.items())
    lines = [[pen(title.ljust(width), "strong", band)], [pen(" " * margin + heading, "accent", paper)]]
    for row in rows:
        line, numbers = [pen(aligned(labels[row], margin), "accent", paper)], values[row].tolist()
        for column, width in widths.items():
            cell = _entry(name, numbers[column], width - 1).rjust(width - 1)
            style = palette.text("dim" if cell.strip() == "-" else "text", paper)
            if (row, column) == in_use:
                style = palette.on(palette.colours["updated"], bold=True) + Style(underline=True)
            elif shading and numbers[column] and not math.isnan(numbers[column]):
                style = palette.on(shading.ramp[shading.shades(values[row, column])])
            line += [pen(" ", "text", paper), Segment(cell, style)]
        lines.append(list(Segment.simplify(line)))
    return lines
