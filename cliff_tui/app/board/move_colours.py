"""The Q view: each move of a tile in its own colour, with its number where there is room."""

import numpy as np

from cliff_tui.app.board.scene import Scene
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.board.viewport import TileSize, Viewport
from cliff_tui.app.drawing.palette import RGB, WHITE, Palette, ink_on
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.worlds.moves import USUAL_MOVES, Move

SMALLEST_TILE = TileSize(4, 2)
_CROSS_WIDTH, _LIST_WIDTH = 11, 7


def draw_q_values(picture: Picture, scene: Scene, viewport: Viewport, shading: Shading, palette: Palette) -> None:
    assert scene.q is not None, "there is no shading without Q-values"
    moves, (width, height), colours = viewport.grid.moves, viewport.tile, palette.colours
    shades, symbols = shading.shades(scene.q).tolist(), symbols_for(palette)
    is_cross = width >= _CROSS_WIDTH and height >= 3 and set(moves) <= set(USUAL_MOVES)
    is_list = not is_cross and width >= _LIST_WIDTH and height >= len(moves)
    for state in viewport.states:
        if not scene.world.has_value[state] or viewport.grid.kind_of(state) != "ground":
            continue
        box, has_preference = viewport.box(state), scene.has_preference[state]
        picture.fill_box(box, colours["background"])
        if palette.has_pixels and not is_list:
            picture.fill(box.x, 2 * box.y + (height > 2), width - 1, 2 * height - 2 * (height > 2), colours["card"])
        picture.chars[box.y : box.y + height, box.x : box.x + width] = 0
        for action, move in enumerate(moves):
            paper = shading.ramp[shades[state][action]] if shading.is_shaded[state] else colours["ground"]
            paper = colours["fear"] if scene.feared[state, action] else paper
            paper = colours["updated"] if (state, action) == scene.updated_pair else paper
            is_best, value = has_preference and scene.best[state, action], scene.q[state, action]
            if is_cross:
                _write_on_side(picture, box, move, shading.text(value, (width - 1) // 2 - 1), paper, is_best)
            elif is_list:
                text = symbols.arrow(move, heavy=is_best) + shading.text(value, width - 2).rjust(width - 2)
                row = box.y + (height - len(moves)) // 2 + action
                # The lists touch from top to bottom, so every other row of tiles is a little darker.
                paper = palette.blend(paper, colours["background"], 0.3 * (box.y // height % 2))
                picture.write(
                    box.x, row, text, palette.blend(paper, ink_on(paper), 1 if is_best else 0.62), paper, is_best
                )
            else:
                # With no numbers, it takes more than a shade to tell the best move from one nearly as good.
                paper = palette.blend(paper, WHITE, 0.35 * (is_best and paper in shading.ramp))
                _draw_edge(picture, box, move, paper, palette, scene.feared[state, action])
        if not is_list:
            best = np.flatnonzero(scene.best[state]).tolist() if has_preference else []
            text = "".join(symbols.arrow(moves[action], heavy=len(best) == 1) for action in best)
            text = text if 0 < len(text) <= (1 if is_cross else width - 3) else symbols.tie
            ink = colours["route" if state in scene.route else "text"]
            picture.write(box.x + (width - 1 - len(text)) // 2, box.y + (height - 1) // 2, text, ink)


def _write_on_side(picture: Picture, box: Box, move: Move, text: str, paper: RGB, is_best: bool) -> None:
    """The four blocks make a cross, with the greedy move in its middle."""
    (down, across), inner = move.direction or (0, 0), box.width - 1
    width, middle = (inner - 1) // 2, box.y + (box.height - 1) // 2
    x = box.x + (inner - width) * (across + 1) // 2
    rows = 2 if box.height > 5 and down else 1
    row = middle + (down if down > 0 else down * rows)
    picture.fill_box(Box(x, row, width, rows), paper)
    picture.write(x + (width - len(text) + (across > 0)) // 2, middle + down, text, bold=is_best)


def _draw_edge(picture: Picture, box: Box, move: Move, colour: RGB, palette: Palette, is_feared: bool) -> None:
    """The edges make a ring. A tile keeps its last column clear, to part it from the next."""
    (down, across), inner, middle = move.direction or (0, 0), box.width - 1, (box.height - 1) // 2
    x, width = (box.x + 1, inner - 2) if not across else (box.x if across < 0 else box.x + inner - 1, 1)
    if not palette.has_pixels:
        mark = symbols_for(palette).fall if is_feared else " "
        picture.write(x, box.y + max(middle + down, 0), mark * width, paper=colour)
        return
    top = 2 * (box.y + middle) if middle else 2 * box.y + 1
    y, height = (top, 2) if not down else (top - 1 if down < 0 else top + 2, 1)
    picture.fill(x, y, width, height, colour)
