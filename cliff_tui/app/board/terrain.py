"""All of a grid that never changes: the chasm, holes, walls, wind, ice and the flag."""

import re
from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len

from cliff_tui.app.board.sprites import draw_flag
from cliff_tui.app.board.viewport import TileSize
from cliff_tui.app.drawing.palette import RGB, WHITE, Palette
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.arrays import Bools, Ints
from cliff_tui.words import number
from cliff_tui.worlds.grid import TRAP, Grid

_EMBER_TEXT = 255, 190, 180
_CLIFF_TILES = 3  # so many traps in a row are a cliff


def is_lake(grid: Grid) -> bool:
    """A world that is slippery by its own rules is ice, and its traps are holes. The textbooks' noisy grids are not."""
    return grid.settings.get("slip", 0) not in (0, "0") and grid.paid == "entering"


class Terrain:
    """The ground's colour shows its value, so the terrain only tints it by `tone`, or covers it where `is_solid`."""

    def __init__(self, grid: Grid, tile: TileSize, palette: Palette, is_icy: bool) -> None:
        self._grid, self._tile, self._palette = grid, tile, palette
        rows, columns = grid.shape
        self.picture = Picture(columns * tile.width, rows * tile.height, palette.colours["background"])
        self._y, self._x = np.indices(self.picture.pixels.shape[:2])
        self._noise = (np.sin(self._x * 12.9898 + self._y * 78.233) * 43_758.5453 % 1 * 100).astype(int)
        self.is_solid = np.zeros(self._x.shape, dtype=bool)
        self.tone = np.zeros(self._x.shape, dtype=np.int16)
        self.tufts = np.zeros(self._x.shape, dtype=np.int16)  # a further tone, for ground that shows no value
        self._kinds = np.array([grid.tiles[symbol].kind for symbol in grid.symbols]).reshape(grid.shape)
        self._draw_ground(is_icy)
        self._draw_walls()
        if is_lake(grid):
            self._draw_holes()
        else:
            self._draw_chasm()
        self._label_traps()
        self._draw_goals()

    def _pixels_of(self, tiles: Bools) -> Bools:
        return tiles.repeat(2 * self._tile.height, axis=0).repeat(self._tile.width, axis=1)

    def _box(self, state: int, n_tiles: int = 1) -> Box:
        (row, column), (width, height) = divmod(state, self._grid.shape[1]), self._tile
        return Box(column * width, row * height, n_tiles * width, height)

    def _paint(self, where: Bools, colour: RGB | str) -> None:
        self.picture.pixels[where] = self._palette.colours[colour] if isinstance(colour, str) else colour
        self.is_solid |= where

    def _hatch(self, where: Bools, char: str, role: str) -> None:
        """Characters in place of pixels, wherever the upper pixel is chosen."""
        for row, x in np.argwhere(where[::2]).tolist():
            self.picture.write(x, row, char, self._palette.colours[role])

    def _draw_ground(self, is_icy: bool) -> None:
        grid, palette, (width, height) = self._grid, self._palette, self._tile
        is_ground = self._pixels_of(self._kinds == "ground")
        across, down = self._x % width, self._y % (2 * height)
        is_own = self._pixels_of(grid.is_own_tile.reshape(grid.shape)) & is_ground
        pushes = np.repeat(grid.wind or (0,) * grid.shape[1], width)
        in_lane = (across == 0) | ((abs(pushes) > 1) & (across == width - 1))
        streaks = is_ground & (pushes != 0) & in_lane & ((self._y + 3 * self._x) % 6 < np.minimum(1 + abs(pushes), 4))
        if not palette.has_pixels:
            self._hatch(
                is_ground & (across == 0) & (down == 2 * height - 2) & (height > 2), "~" if is_icy else ".", "dim"
            )
            self._hatch(streaks & (height > 1), "'" if palette.ascii else "╎", "series1")
            self.picture.is_taken[:] = False
            return
        # Two short strokes in a corner, as light on ice.
        diagonal = (
            across + (2 * height - 1 - down if height == 3 else down) - (self._x // width + self._y // (2 * height)) % 2
        )
        glints = is_ground & is_icy & (height > 2) & ((diagonal == 1) | ((diagonal == 3) & (height > 4)))
        is_clear_of_text = (
            (across == 0) | (across == width - 1) | (down == 2 * height - 1) | ((down == 0) & (height > 3))
        )
        self._paint(is_own & is_clear_of_text & (self._noise < 75), "mud")
        if palette.can_blend:
            lighter = 1 if palette.is_dark else -1
            self.tone += np.where((self._x // width + self._y // (2 * height)) % 2, 4, -3).astype(np.int16)
            self.tone[glints] += 45
            roots = (self._noise < 2) & (not is_icy and height > 2)
            self.tufts[roots | np.roll(roots, (-1, -1), (0, 1)) | np.roll(roots, (-1, 1), (0, 1))] = 13 * lighter
            self.tufts[is_own] = 0
            self.tone[streaks] += (48 if height > 2 else 30) * lighter
        else:
            self._paint(glints | streaks, "glint")

    def _draw_walls(self) -> None:
        is_wall = self._pixels_of(self._kinds == "wall")
        self._paint(is_wall, "wall")
        if not self._palette.has_pixels:
            self._hatch(is_wall, "#" if self._palette.ascii else "▓", "mortar")
        elif self._tile.height > 1:
            course = self._y // 3
            self._paint(is_wall & ((self._y % 3 == 2) | ((self._x + 3 * course) % 6 == 5)), "mortar")

    def _draw_chasm(self) -> None:
        is_trap, palette, tall = self._pixels_of(self._kinds == "trap"), self._palette, 2 * self._tile.height
        if not is_trap.any():
            return
        below_rim, above_floor = _run_lengths(is_trap), _run_lengths(is_trap[::-1])[::-1]
        self._paint(is_trap, "abyss")
        if not palette.has_pixels:
            self._hatch(is_trap, ":" if palette.ascii else "░", "glow" if palette.ascii else "lava")
            self._hatch(is_trap & (above_floor < 2), "^" if palette.ascii else "▲", "lava")
            self._hatch(is_trap & (below_rim == 0) & (tall > 2), "_" if palette.ascii else "▔", "rock")
            return
        for height in range(tall - 2):
            warmth = (1 - height / (tall - 2)) ** 1.5
            self._paint(is_trap & (above_floor == height), palette.blend(*self._colours("abyss", "glow"), warmth))
        waves = np.sin(self._x * 3.1 / max(tall, 5)) + 0.6 * np.sin(self._x * 7.7 / max(tall, 5) + 1)
        flames = tall / 6 + waves * tall / 9
        self._paint(is_trap & (above_floor < np.maximum(flames + (tall > 4) * 0.6, 0.5)), "lava")
        self._paint(is_trap & (above_floor < flames - 0.7 - tall / 16), "flame")
        if tall > 2:
            rim, crags = max(1, tall // 8), (np.sin(self._x * 1.3) + np.sin(self._x * 0.47)).clip(0, 1.5) * tall / 12
            self._paint(is_trap & (below_rim < rim + crags), "shadow")
            self._paint(is_trap & (below_rim < rim), "rock")
        if self._tile.width > 4:
            sides = np.minimum(_run_lengths(is_trap.T), _run_lengths(is_trap.T[::-1])[::-1]).T
            self._paint(is_trap & (sides == 0) & (below_rim >= 1) & (above_floor > 0), "shadow")

    def _draw_holes(self) -> None:
        is_trap, (width, height) = self._pixels_of(self._kinds == "trap"), self._tile
        across, down = (self._x % width + 0.5) / width * 2 - 1, (self._y % (2 * height) + 0.5) / height - 1
        radius = (across**2 + down**2) * (height > 1)
        if not self._palette.has_pixels:
            self._paint(is_trap, "water")
            self._hatch(is_trap, "~" if self._palette.ascii else "≈", "series1")
            return
        self._paint(is_trap, "glint")
        self._paint(is_trap & (radius > 1.2), "ice")
        self._paint(is_trap & (radius < (0.8 if height > 2 else 1)), "water")

    def _label_traps(self) -> None:
        grid, height, is_hole = self._grid, self._tile.height, is_lake(self._grid)
        ink, paper = (WHITE, "water") if is_hole else (_EMBER_TEXT, "abyss")
        on_art = None if self._palette.has_pixels and height > 2 else self._palette.colours[paper]
        for state, n_tiles in _runs_of_traps(grid):
            symbol, box = grid.symbols[state], self._box(state, n_tiles)
            reward, room = number(grid.tiles[symbol].reward), box.width - 2 * (box.width > 5)
            names = [grid.tiles[symbol].name] if symbol != TRAP else ["hole"] if is_hole else []
            names = ["T H E   C L I F F ", "CLIFF"] if symbol == TRAP and n_tiles >= _CLIFF_TILES else names
            options = [[f" {name}  {reward} "] for name in names if n_tiles > 1]
            options += [[name, reward] for name in names if height > 3]
            options += [[name] for name in names if reward == "0"] + [[reward]]
            lines = next((lines for lines in options if max(map(cell_len, lines)) <= room), [])
            for row, text in enumerate(lines, box.y + min(max(1, (height - len(lines)) // 2), height - 1)):
                self.picture.write(box.x + (box.width - cell_len(text) + 1) // 2, row, text, ink, on_art, bold=True)

    def _draw_goals(self) -> None:
        grid, is_goal = self._grid, self._kinds == "goal"
        self._paint(self._pixels_of(is_goal), "goal")
        for state in np.flatnonzero(is_goal).tolist():
            box, reward = self._box(state), grid.tiles[grid.symbols[state]].reward
            start, text = draw_flag(self.picture, box, self._palette), f"{'+' if reward > 0 else ''}{number(reward)}"
            if box.height > 1 and len(text) <= (room := box.x + box.width - start):
                self.picture.write(start + (room - len(text) + 1) // 2, box.y + box.height - 1, text, bold=True)

    def _colours(self, first: str, second: str) -> tuple[RGB, RGB]:
        return self._palette.colours[first], self._palette.colours[second]


def _runs_of_traps(grid: Grid) -> Iterator[tuple[int, int]]:
    """Each one's first state and its length. Holes are apart, and a chasm several rows deep counts once."""
    for symbol in (symbol for symbol, tile in grid.tiles.items() if tile.kind == "trap"):
        for row, line in enumerate(grid.rows):
            for run in re.finditer(re.escape(symbol) + ("" if is_lake(grid) else "+"), line):
                if is_lake(grid) or not row or grid.rows[row - 1][run.start() : run.end()] != run[0]:
                    yield row * len(line) + run.start(), len(run[0])


def _run_lengths(mask: Bools) -> Ints:
    """For each place that is set, how many are set directly above it."""
    rows = np.arange(len(mask))[:, None]
    return rows - np.maximum.accumulate(np.where(mask, -1, rows), axis=0) - 1
