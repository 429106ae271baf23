"""What each tile of ground says: its greedy moves and its value, or what it pays."""

from functools import lru_cache
from itertools import compress

import numpy as np
from rich.cells import cell_len

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.board.viewport import Viewport
from cliff_tui.app.drawing.palette import RGB, Palette, ink_on
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import Symbols, symbols_for
from cliff_tui.arrays import Ints
from cliff_tui.words import fitted, number
from cliff_tui.worlds.grid import GROUND, START
from cliff_tui.worlds.moves import Move


class TileWriter:
    def __init__(self, picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
        self._picture, self._scene, self._viewport, self._palette = picture, scene, viewport, palette
        self._grid, self._tile, self._symbols = viewport.grid, viewport.tile, symbols_for(palette)
        self._room = self._tile.width - (2 if self._tile.width > 5 else 1)

    def write_all(self, shading: Shading | None, papers: Ints) -> None:
        """`papers` has each state's colour."""
        scene, grid, on_route = self._scene, self._grid, set(self._scene.route[:-1])
        has_table = scene.view is not View.TILES and (scene.q is not None or scene.policy is not None)
        covered = (scene.pose.state, scene.pose.towards) if scene.pose else ()
        updated = scene.updated_pair if scene.view is View.VALUES else None
        states = self._viewport.states
        if self._tile.height == 1:
            # There may be a thousand, and plain ground has room for only an arrow, so those are written all at once.
            is_plain = (np.array(list(grid.symbols)) == GROUND) & scene.knows_moves & (scene.view is not View.TILES)
            is_plain[[*on_route, *covered]] = False
            if has_table:
                self._write_arrows(np.array(states)[(is_plain & scene.world.has_value)[states]])
            states = np.array(states)[~is_plain[states]].tolist()
        for state in states:
            symbol, box = grid.symbols[state], self._viewport.box(state)
            if grid.tiles[symbol].kind != "ground" or state in covered:
                continue
            paper = tuple(papers[state].tolist())
            ink = self._palette.blend(paper, ink_on(paper), 0.8)
            if not has_table or not scene.world.has_value[state]:
                self._write_tile(box, symbol, ink)
                continue
            if scene.knows_moves:
                is_best = scene.best[state].tolist() if scene.has_preference[state] else []
                self._write_moves(box, is_best, state in on_route, paper)
            if shading and scene.q is not None and updated and updated[0] == state:
                self._write_update(box, updated[1], float(scene.q[updated]), shading)
            elif shading and (shading.is_shaded[state] or not scene.knows_moves or scene.chosen is not None):
                row = self._tile.value_row if scene.knows_moves else self._tile.arrow_row
                # Where the route runs through its row, a shorter number may still fit beside that.
                if not self._write(box, row, shading.text(shading.numbers[state], self._room), ink) and box.width > 5:
                    self._write(box, row, shading.text(shading.numbers[state], box.width // 2).strip("*"), ink)
            self._write_name(box, symbol)

    def _write_arrows(self, states: Ints) -> None:
        best, (rows, columns) = self._scene.best[states], np.divmod(states, self._grid.shape[1])
        arrows = np.array([ord(self._symbols.arrow(move, heavy=True)) for move in self._grid.moves])
        light = np.array([ord(self._symbols.arrow(move)) for move in self._grid.moves])
        chars = np.where(best.sum(axis=1) == 1, arrows[best.argmax(axis=1)], light[best.argmax(axis=1)])
        chars[best.all(axis=1)] = ord(self._symbols.tie)
        x = (columns - self._viewport.columns.start) * self._tile.width + self._tile.width // 2
        self._picture.scatter(x, rows - self._viewport.rows.start, chars)

    def _write_moves(self, box: Box, is_best: list[bool], is_on_route: bool, paper: RGB) -> None:
        text = _arrows(self._grid.moves, tuple(is_best), self._symbols, self._room)
        x, row = box.x + box.width // 2 - len(text) // 2, box.y + self._tile.arrow_row
        colours = self._palette.colours
        if not is_on_route:
            self._picture.write(x, row, text, self._palette.blend(paper, ink_on(paper), 0.9 if is_best else 0.5))
        elif not self._palette.has_pixels:
            self._picture.write(x, row, text, colours["route"], bold=True)
        elif self._tile.line_width > 1:
            self._picture.write(x, row, text, paper=colours["route"])
        elif box.height > 3:
            self._write(box, self._tile.arrow_row - 1, text, colours["accent"])

    def _write_update(self, box: Box, action: int, value: float, shading: Shading) -> None:
        """The move that was just updated and its new value, which the largest value alone would often hide."""
        text = self._symbols.arrow(self._grid.moves[action]) + fitted(value, box.width - 1, max(shading.places, 1))
        x, rows = box.x + (box.width - len(text)) // 2, (self._tile.value_row, self._tile.arrow_row - 1)
        for row in (row for row in rows if 0 <= row < box.height and box.width > 3):
            if self._picture.has_room(x, box.y + row, len(text)):
                self._picture.write(x, box.y + row, text, paper=self._palette.colours["updated"], bold=True)
                return

    def _write_tile(self, box: Box, symbol: str, ink: RGB) -> None:
        tile, scene = self._grid.tiles[symbol], self._scene
        is_in_the_dark = scene.overlay.seen is not None and not scene.route
        is_shown = scene.view is View.TILES and (scene.q is not None or is_in_the_dark)
        if symbol != GROUND:
            name = tile.name.upper() if symbol == START else tile.name
            self._write(box, self._tile.arrow_row, name if cell_len(name) <= box.width else symbol, None, bold=True)
        if (is_shown or symbol not in (GROUND, START)) and len(reward := number(tile.reward)) <= self._room:
            self._write(box, self._tile.arrow_row + (symbol != GROUND), reward, ink)

    def _write_name(self, box: Box, symbol: str) -> None:
        if symbol == GROUND:
            return
        last_row, name = box.y + box.height - 1, "START"
        x = box.x + (box.width - len(name) + 1) // 2
        if symbol == START and box.height > 2 and box.width >= 5 and self._picture.has_room(x, last_row, len(name)):
            self._picture.write(x, last_row, name, bold=True)
        else:
            self._picture.write(box.x, last_row if box.height > 2 else box.y, symbol, bold=True)

    def _write(self, box: Box, row: int, text: str, ink: RGB | None, bold: bool = False) -> bool:
        """In the middle or, if the route is in the way, beside it. The route is never broken for a number."""
        width = cell_len(text)
        for x in (box.x + (box.width - width + width % 2) // 2, box.x + box.width // 2 + 1, box.x):
            if row < box.height and x + width <= box.x + box.width and self._picture.has_room(x, box.y + row, width):
                self._picture.write(x, box.y + row, text, ink, bold=bold)
                return True
        return False


@lru_cache(maxsize=1024)
def _arrows(moves: tuple[Move, ...], is_best: tuple[bool, ...], symbols: Symbols, room: int) -> str:
    """Moves that tie are all drawn, from left to right. With no preference at all there is only a dot."""
    best = sorted(compress(moves, is_best), key=_leftmost)
    return "".join(symbols.arrow(move, heavy=len(best) == 1) for move in best[: max(room, 1)]) or symbols.tie


def _leftmost(move: Move) -> tuple[int, ...]:
    return (move.direction or (0, 0))[::-1]
