"""Rooms as a house with a roof, walls and doors, and the goal as the garden round it."""

from itertools import pairwise

import numpy as np
from rich.cells import cell_len

from cliff_tui.app.board import marks
from cliff_tui.app.board.floor_plan import FloorPlan
from cliff_tui.app.board.marks import Pixel
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.board.sprites import draw_character, draw_flag
from cliff_tui.app.drawing.palette import Palette
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.words import aligned, number
from cliff_tui.worlds.moves import DIRECTIONS
from cliff_tui.worlds.rooms import Rooms

SMALLEST = 36, 8


class House:
    def __init__(self, scene: Scene, rooms: Rooms, plan: FloorPlan, size: tuple[int, int], palette: Palette) -> None:
        self._scene, self._rooms, self._plan, self._palette = scene, rooms, plan, palette
        width, height = size
        self._goal = int(scene.world.goal.argmax())
        self._storey = (height - max(1, height // 6) - 1) // 2
        self._roof = height - 2 * self._storey - 1
        self._garden = 6 if width < 64 else 9 if width < 100 else 14
        self._column = min((width - 2 * self._garden - 1) // plan.n_columns, 6 * self._storey)
        self._width = self._column * plan.n_columns + 1
        self.picture = Picture(self._width + 2 * self._garden, height, palette.colours["background"])
        self.boxes = {
            room: Box(
                self._garden + start * self._column,
                self._roof + floor * self._storey,
                (end - start) * self._column,
                self._storey,
            )
            for room, (floor, start, end) in plan.places.items()
        }
        self._doors = [(a, b) for a, b in np.argwhere(scene.world.allowed).tolist() if a not in (b, self._goal)]

    def draw(self, shading: Shading | None) -> Picture:
        scene, palette = self._scene, self._palette
        self._draw_outside()
        for room, box in self.boxes.items():
            is_shaded = shading is not None and shading.is_shaded[room]
            floor = (
                shading.ramp[shading.shades(shading.numbers)[room]]
                if shading and is_shaded
                else palette.colours["ground"]
            )
            self.picture.fill_box(box, floor)
        self._draw_walls()
        for door in self._doors:
            self._draw_door(*door)
        for door in pairwise(scene.route if scene.view is not View.TILES else ()):
            marks.draw_line(self.picture, self._way(*door), 1, palette)
        if scene.agent is not None and scene.picked_action is not None:
            marks.draw_line(self.picture, self._way(scene.agent, scene.picked_action), 1, palette, "eye")
        for room, box in self.boxes.items():
            self._label(room, box, shading)
        self._draw_agent()
        return self.picture

    def room_at(self, x: int, y: int) -> int | None:
        inside = (
            room for room, box in self.boxes.items() if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height
        )
        return next(inside, None)

    def _draw_outside(self) -> None:
        picture, palette, colours = self.picture, self._palette, self._palette.colours
        if not palette.has_pixels:
            for row in range(self._roof):
                inset = 3 * (self._roof - 1 - row)
                picture.write(
                    self._garden + inset, row, "/" + "^" * (self._width - 2 * inset - 2) + "\\", colours["lava"]
                )
            return
        picture.fill(0, 2 * self._roof, picture.width, 2 * picture.height, colours["grass"])
        for y in range(2 * self._roof):
            inset = 2 * (2 * self._roof - 1 - y) - 2
            picture.fill(self._garden + inset, y, self._width - 2 * inset, 1, colours["lava" if y % 2 else "glow"])

    def _draw_walls(self) -> None:
        for x, y, width, height in self.boxes.values():
            corners = [(x, 2 * y), (x + width, 2 * y), (x + width, 2 * (y + height)), (x, 2 * (y + height)), (x, 2 * y)]
            marks.draw_line(self.picture, corners, 1, self._palette, "wall")
        self.picture.is_taken[:] = self.picture.chars != 0

    def _draw_door(self, room: int, other: int) -> None:
        """A gap in the wall, with an arrow in it if it opens only one way."""
        picture, colours, way = self.picture, self._palette.colours, self._way(room, other)
        (x, y), (end_x, end_y) = (way[1], way[2]) if len(way) > 2 else way
        box, is_upright = self.boxes[room], y == end_y
        name = ("right" if end_x > x else "left") if is_upright else "down" if end_y > y else "up"
        if is_upright:
            x, tall = box.x + box.width * (end_x > x), max(2, self._storey - 1)
            gap = x, y - tall // 2, 1, tall
        else:
            y = 2 * (self._roof + self._storey)
            gap = x - 2, y, 5, 1
        picture.reserve(*gap)
        picture.fill(*gap, colours["mud"] if self._palette.has_pixels else colours["background"])
        if other == self._goal:
            self._draw_exit(room)
        elif (other, room) not in self._doors:
            arrow = symbols_for(self._palette).arrow(DIRECTIONS[name], heavy=True)
            picture.write(x + (0 if is_upright else 2), y // 2 - is_upright, arrow, paper=colours["mud"])

    def _draw_exit(self, room: int) -> None:
        box, reward = self._outside(room), number(self._rooms.rewards[room, self._goal])
        flag = Box(box.x, box.y, box.width, max(box.height - 1, 1))
        if not self._palette.has_pixels:
            self.picture.fill_box(box, self._palette.colours["goal"])
        draw_flag(self.picture, flag, self._palette)
        name = self._rooms.labels[self._goal]
        text = next((each for each in (f"{name}: {reward}", name) if cell_len(each) <= box.width), "goal")
        self.picture.write(box.x + (box.width - cell_len(text)) // 2, box.y + box.height - 1, text, bold=True)

    def _label(self, room: int, box: Box, shading: Shading | None) -> None:
        scene, picture, symbols, label = self._scene, self.picture, symbols_for(self._palette), self._rooms.labels[room]
        name = f"room {label}" if label.isdigit() and box.width > 15 else aligned(label, box.width - 2).rstrip()
        picture.write(box.x + 2, box.y + 1, name, bold=True)
        if room in scene.marked:
            picture.write(box.x + 1, box.y + 1, symbols.finding, paper=self._palette.colours["marked"], bold=True)
        if room == scene.cursor:
            marks.draw_frame(picture, Box(box.x + 1, box.y + 1, box.width - 1, box.height - 1), "eye", self._palette)
        if scene.world.allowed[room, room] and box.height > 2:
            stay = f"{'stay ' if self._palette.ascii else '↺'}{number(self._rooms.rewards[room, room])}"
            picture.write(box.x + 1, box.y + box.height - 1, stay)
        if shading and shading.is_shaded[room] and (room != scene.agent or box.width > 16):
            text = shading.text(shading.numbers[room], 5 if box.width > 12 else 3)
            at = box.x + box.width - len(text)
            rows = (row for row in (box.y + box.height - 1, box.y + 1) if picture.has_room(at - 1, row, len(text) + 1))
            picture.write(at, next(rows, -1), text)
        if scene.footfall is not None:
            inside = Box(box.x + 1, box.y + 1, box.width - 1, box.height - 1)
            marks.draw_footprints(picture, inside, scene.footfall[room] / 2, self._palette)

    def _draw_agent(self) -> None:
        scene, pose, size = self._scene, self._scene.pose, (self._garden, self._storey - 1)
        if pose is None:
            return
        came_from = scene.last.state if scene.last and scene.last.arrived else self._exits[0]
        way = self._way(pose.state, pose.towards) if pose.state != self._goal else self._way(came_from, self._goal)[-1:]
        x, y = _point_along(way, pose.progress)
        box = Box(x - size[0] // 2, 0, *size)
        hop = 2 * size[1] * pose.shift[0] - (pose.mood == "dazed")
        draw_character(self.picture, box, (y - size[1] + hop, 0), pose, self._palette)
        if scene.burst:
            marks.draw_burst(self.picture, self._outside(scene.burst.transition.state), scene.burst, self._palette)

    @property
    def _exits(self) -> list[int]:
        return [room for room, other in self._doors if other == self._goal]

    def _outside(self, room: int) -> Box:
        """The patch of garden beyond a room's way out."""
        is_on_the_right = self._plan.places[room].end == self._plan.n_columns
        return Box(self._garden + self._width if is_on_the_right else 0, self.boxes[room].y, self._garden, self._storey)

    def _way(self, room: int, other: int) -> list[Pixel]:
        """From the middle of one room to that of the next, through their door."""
        here = self.boxes[room]
        there = self._outside(room) if other == self._goal else self.boxes[other]
        start, end = ((box.x + box.width // 2, 2 * box.y + box.height + 1) for box in (here, there))
        if here.y == there.y:
            return [start, end]
        door = (max(here.x, there.x) + min(here.x + here.width, there.x + there.width)) // 2
        return [start, (door, start[1]), (door, end[1]), end]


def _point_along(corners: list[Pixel], share: float) -> Pixel:
    along = np.cumsum([0, *(abs(np.diff(corners, axis=0)).sum(axis=1) + 1e-9)])
    x, y = (round(float(np.interp(share * along[-1], along, axis))) for axis in np.transpose(corners))
    return x, y
