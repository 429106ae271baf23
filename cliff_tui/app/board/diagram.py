"""Rooms round a ring with their doors between them. On a ring, no door's line passes through a third room."""

import math
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from cliff_tui.app.board.scene import Scene
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.drawing.pen import Line, Pen, by_column
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.reports.chart import braille_line
from cliff_tui.words import aligned
from cliff_tui.worlds.moves import DIRECTIONS
from cliff_tui.worlds.rooms import Rooms
from cliff_tui.worlds.world import World

Point = tuple[int, int]  # column, row
_MOST_ROOMS = 14


def diagram_rows(rooms: int) -> int | None:
    return None if rooms > _MOST_ROOMS else 5 if rooms <= 6 else rooms - 1 | 1


def draw_diagram(pen: Pen, scene: Scene, rooms: Rooms, shading: Shading | None) -> tuple[list[Line], dict[Point, int]]:
    """The lines, and the room under each point that has one."""
    world, palette = scene.world, pen.palette
    box_rows = 3 if pen.height >= 2 * (diagram_rows(world.n_states) or 0) + 1 else 1
    half = max(map(cell_len, rooms.labels)) // 2 + (2 if box_rows == 1 else 4)
    points = _room_centres(world, pen.width, pen.height, half, box_rows // 2)
    cells: list[list[tuple[str, Style]]] = [
        [(" ", palette.text("text", pen.paper))] * pen.width for _ in range(pen.height)
    ]
    boxes = {
        (x + across, y + down): room
        for room, (x, y) in enumerate(points)
        for across in range(-half, half + 1)
        for down in range(-(box_rows // 2), box_rows // 2 + 1)
    }

    on_route = set(zip(scene.route, scene.route[1:], strict=False))
    picked = {(scene.agent, scene.picked_action)}
    doors = [(a, b) for a, b in np.argwhere(world.allowed & ~world.terminal[:, None]).tolist() if a != b]
    heads = []
    for door in sorted(doors, key=lambda door: (door in picked, door in on_route)):
        role = "strong" if door in picked else "accent" if door in on_route else "dim"
        line = _straight_line(points[min(door)], points[max(door)], pen.height, pen.width, palette.ascii)
        line = [(point, char) for point, char in (line if door[0] < door[1] else line[::-1]) if point not in boxes]
        for (x, y), char in line:
            cells[y][x] = (_crossed(cells[y][x][0], char), palette.text(role, pen.paper))
        if line and (role != "dim" or not world.allowed[door[1], door[0]]):
            heads.append((line[-1][0], _arrowhead(pen, points[door[0]], points[door[1]], role != "dim"), role))
    for (x, y), head, role in heads:
        cells[y][x] = (head, palette.text(role, pen.paper))

    for room, (x, y) in enumerate(points):
        texts, box_style = _box(pen, scene, rooms, room, shading, 2 * half + 1)
        for down, text in enumerate(texts if box_rows == 3 else texts[1:2], -(box_rows // 2)):
            for across, char in enumerate(by_column(text), -half):
                if 0 <= x + across < pen.width:
                    cells[y + down][x + across] = (char, box_style)
    return [list(Segment.simplify(Segment(*cell) for cell in row)) for row in cells], boxes


def _box(
    pen: Pen, scene: Scene, rooms: Rooms, room: int, shading: Shading | None, width: int
) -> tuple[list[str], Style]:
    world, palette, symbols = scene.world, pen.palette, symbols_for(pen.palette)
    background = shading.ramp[shading.shades(shading.numbers)[room]] if shading else palette.colours["ground"]
    before, after = " ", ("o" if palette.ascii else "↺") if world.allowed[room, room] else " "
    if world.goal[room]:
        background, after = palette.colours["goal"], symbols.flag
    if room in scene.marked:
        background, before = palette.colours["marked"], symbols.finding
    if room in (scene.picked_action, scene.cursor):
        background, before = palette.colours["updated"], ">" if room == scene.picked_action else "["
    if room == scene.agent:
        background, before = palette.colours["head"], symbols.agent
    value = "GOAL" if world.goal[room] else shading.text(shading.numbers[room], width - 2) if shading else ""
    texts = ["", f"{before}{rooms.labels[room]}{after}", value]
    return [aligned(text, width, "centre") for text in texts], palette.on(background, bold=True)


def _crossed(under: str, over: str) -> str:
    """Braille dots add up, so that both lines carry on through a crossing."""
    return over if under.isascii() else chr(ord(under) | ord(over))


def _arrowhead(pen: Pen, start: Point, end: Point, is_heavy: bool) -> str:
    across, down = end[0] - start[0], end[1] - start[1]
    direction = ("right" if across > 0 else "left") if abs(across) > 2 * abs(down) else ("down" if down > 0 else "up")
    return symbols_for(pen.palette).arrow(DIRECTIONS[direction], heavy=is_heavy and not pen.palette.ascii)


@lru_cache(maxsize=1024)
def _straight_line(start: Point, end: Point, rows: int, columns: int, ascii: bool) -> list[tuple[Point, str]]:
    """The characters of a straight line, from `start` to `end`."""
    x, y = (np.array(pair) + 0.5 for pair in zip(start, end, strict=True))
    chars = braille_line(x, y, rows, columns)
    points = sorted(((x, y) for y, x in np.argwhere(chars != "").tolist()), key=lambda point: math.dist(point, start))
    level = "-" if start[1] == end[1] else "|" if start[0] == end[0] else "."
    return [((x, y), level if ascii else str(chars[y, x])) for x, y in points]


def _room_centres(world: World, width: int, height: int, half_width: int, half_height: int) -> list[Point]:
    order = _ring_order(world)
    angles = np.pi + 2 * np.pi * np.argsort(order) / len(order)
    across, down = np.cos(angles), np.sin(angles).round(6)
    reach = min((width - 1) / 2 - half_width, 4.5 * height)
    x = (width - 1) / 2 + across * max(reach, 0)
    y = (height - 1) / 2 + down / (abs(down).max() or 1) * ((height - 1) // 2 - half_height)
    return list(zip(x.round().astype(int).tolist(), np.floor(y + 0.01).astype(int).tolist(), strict=True))


@lru_cache(maxsize=4)
def _ring_order(world: World) -> tuple[int, ...]:
    """The start first, and the rest so that the doors' lines are short."""
    doors = world.allowed & ~world.terminal[:, None]
    doors, places = doors | doors.T, np.arange(world.n_states)
    chord = np.sqrt(abs(np.sin(np.pi * (places[:, None] - places) / world.n_states)))

    def length(order: tuple[int, ...]) -> float:
        return round(float(chord[doors[np.ix_(order, order)]].sum()), 9)

    order = tuple(sorted(places.tolist(), key=lambda room: room != world.origin))
    if len(order) <= 6:
        return min(((order[0], *rest) for rest in permutations(order[1:])), key=length)
    while True:
        cuts = combinations(range(1, len(order) + 1), 2)
        shortest = min(((*order[:a], *order[a:b][::-1], *order[b:]) for a, b in cuts), key=length)
        if length(shortest) >= length(order):
            return order
        order = shortest
