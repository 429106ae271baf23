"""A grid world as a picture, built up in layers: ground, route, terrain, text, marks and the character."""

import numpy as np

from cliff_tui.app.board import marks, overlay
from cliff_tui.app.board.legend import grid_legend
from cliff_tui.app.board.move_colours import SMALLEST_TILE, draw_q_values
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading, shade
from cliff_tui.app.board.sprites import draw_character, draw_flag
from cliff_tui.app.board.terrain import Terrain, is_lake
from cliff_tui.app.board.tile_text import TileWriter
from cliff_tui.app.board.viewport import TileSize, Viewport, fit, largest_tile
from cliff_tui.app.drawing.palette import Palette
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.arrays import Bools, Ints
from cliff_tui.worlds.grid import Grid

_FAINTEST_FOOTFALL = 0.15


class GridRenderer:
    HELP = "grid"

    def __init__(self) -> None:
        self.viewport: Viewport | None = None
        self._shading: Shading | None = None
        self._terrain: tuple[object, Terrain] | None = None

    @staticmethod
    def measure(grid: Grid, width: int, height: int) -> tuple[float, int]:
        tile = largest_tile(grid, width, height - any(grid.wind))
        shown = min(width // tile.width, grid.shape[1]) * min(height // tile.height, grid.shape[0])
        return shown * tile.width * tile.height, min(grid.shape[0] * tile.height + any(grid.wind), height)

    def draw(self, pen: Pen, scene: Scene, grid: Grid) -> list[Line]:
        height, self._shading = pen.height - any(grid.wind), shade(scene, pen.palette)
        tile = largest_tile(grid, pen.width, height)
        if scene.view is View.Q and self._shading:
            tile = TileSize(*map(max, tile, SMALLEST_TILE))
        focus = next((state for state in (scene.cursor, scene.agent, scene.updated_state) if state is not None), 0)
        self.viewport = viewport = fit(grid, tile, pen.width, height, focus, self.viewport)
        margin = [pen(" " * viewport.left)] if viewport.left else []
        lines = self._picture(scene, viewport, pen.palette).lines()
        if any(grid.wind):
            lines.append(_wind(pen, viewport))
        return [Line()] * viewport.top + [margin + line for line in lines]

    def legend(self, pen: Pen, scene: Scene) -> Line:
        return grid_legend(pen, scene, self.viewport, self._shading) if self.viewport else []

    def state_at(self, x: int, y: int) -> int | None:
        return self.viewport.state_at(x, y) if self.viewport else None

    def _picture(self, scene: Scene, viewport: Viewport, palette: Palette) -> Picture:
        grid, tile, shading = viewport.grid, viewport.tile, self._shading
        is_icy = is_lake(grid) or (bool(scene.world.slips) and grid.paid == "entering")
        if self._terrain is None or self._terrain[0] != (grid, tile, palette, is_icy):
            self._terrain = (grid, tile, palette, is_icy), Terrain(grid, tile, palette, is_icy)
        terrain, (x, y, width, height) = self._terrain[1], viewport.part
        part, picture = (slice(2 * y, 2 * (y + height)), slice(x, x + width)), terrain.picture.cropped(viewport.part)
        papers = _ground_colours(scene, grid, shading, palette, is_icy)
        is_bare = np.ones(len(papers), dtype=bool) if shading is None else ~shading.is_shaded
        tone = terrain.tone[part] + terrain.tufts[part] * _as_pixels(is_bare, viewport)
        ground = _as_pixels(papers, viewport) + tone[:, :, None]
        picture.pixels[:] = np.where(terrain.is_solid[part][:, :, None], picture.pixels, ground.clip(0, 255))
        if scene.view is View.Q and shading:
            draw_q_values(picture, scene, viewport, shading, palette)
        else:
            if scene.view is not View.TILES:
                _mark_moves(picture, scene, viewport, palette)
            if scene.view is not View.TILES or scene.overlay.route_name:
                _draw_route(picture, scene, viewport, palette)
            TileWriter(picture, scene, viewport, palette).write_all(shading, papers)
        _mark_states(picture, scene, viewport, palette)
        _draw_overlay(picture, scene, viewport, palette)
        _draw_agent(picture, scene, viewport, palette)
        overlay.draw_labels(picture, viewport, scene.overlay, palette)
        return picture


def _as_pixels(by_state: Ints | Bools, viewport: Viewport) -> Ints:
    tiles = by_state.reshape(viewport.grid.shape + by_state.shape[1:])[np.ix_(viewport.rows, viewport.columns)]
    return tiles.repeat(2 * viewport.tile.height, axis=0).repeat(viewport.tile.width, axis=1).astype(np.int16)


def _ground_colours(scene: Scene, grid: Grid, shading: Shading | None, palette: Palette, is_icy: bool) -> Ints:
    scenery = "ice" if is_icy else "grass"
    plain = palette.colours["ground" if shading else scenery] if palette.has_pixels else palette.colours["background"]
    colours = np.full((scene.world.n_states, 3), plain)
    if shading is None:
        return np.where(grid.is_own_tile[:, None] & palette.has_pixels, palette.colours["mud"], colours)
    return np.where(shading.is_shaded[:, None], np.array(shading.ramp)[shading.shades(shading.numbers)], colours)


def _draw_route(picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
    """It stops at the edge of a goal or a trap, and leaves what is drawn there alone."""
    boxes = [viewport.box(state) for state in scene.route]
    corners = [(box.x + box.width // 2, 2 * (box.y + viewport.tile.arrow_row) + 1) for box in boxes]
    if len(boxes) > 1 and scene.world.terminal[scene.route[-1]]:
        (x, y), end = corners[-2], boxes[-1]
        corners[-1] = min(max(x, end.x - 1), end.x + end.width), min(max(y, 2 * end.y - 1), 2 * (end.y + end.height))
    marks.draw_line(picture, corners, viewport.tile.line_width, palette)


def _mark_moves(picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
    marked = {scene.updated_pair: "updated"} if scene.updated_pair else {}
    if viewport.tile.height > 1:
        marked |= dict.fromkeys(zip(*scene.feared.nonzero(), strict=True), "fear")
    for (state, action), role in marked.items():
        marks.mark_move(picture, viewport.box(state), viewport.grid.moves[action].direction or (0, 0), role, palette)


def _mark_states(picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
    symbols, colours = symbols_for(palette), palette.colours
    if scene.footfall is not None and scene.view is not View.Q:
        for state in np.flatnonzero(scene.footfall > _FAINTEST_FOOTFALL).tolist():
            marks.draw_footprints(picture, viewport.box(state), scene.footfall[state], palette)
    is_small = viewport.tile.width < 4 or viewport.tile.height < 2
    changed = scene.changed | ({scene.updated_pair[0]} if scene.updated_pair and is_small else set())
    for box in map(viewport.box, changed if scene.view is not View.TILES else ()):
        picture.write(box.x, box.y + box.height - 1, symbols.changed, colours["updated"], bold=True)
    if scene.updated_state is not None:
        marks.draw_frame(picture, viewport.box(scene.updated_state), "updated", palette)
    for box in map(viewport.box, scene.marked):
        marks.draw_frame(picture, box, "marked", palette)
        picture.write(box.x, box.y, symbols.finding, paper=colours["marked"], bold=True)


def _draw_overlay(picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
    if scene.overlay.seen is not None:
        overlay.draw_darkness(picture, viewport, scene.overlay.seen, palette)
    overlay.draw_trail(picture, viewport, scene.overlay.trail, palette)
    if scene.overlay.ghost and scene.pose:
        overlay.draw_ghost(picture, viewport, scene.overlay.ghost, scene.pose, palette)


def _draw_agent(picture: Picture, scene: Scene, viewport: Viewport, palette: Palette) -> None:
    if pose := scene.pose:
        box, end = viewport.box(pose.state), viewport.box(pose.towards)
        down = 2 * ((end.y - box.y) * pose.progress + box.height * pose.shift[0])
        across = (end.x - box.x) * pose.progress + box.width * pose.shift[1]
        if pose.mood == "happy" and palette.has_pixels and box.height > 1:  # it has taken the flag, and holds it up
            picture.fill_box(box, palette.colours["goal"])
            picture.reserve(box.x, 2 * box.y, box.width, 2 * box.height)
            lift = box.height - 1 - round(down / 2)
            draw_flag(
                picture, Box(box.x + box.width // 3, box.y - lift, box.width - box.width // 3, box.height), palette
            )
        draw_character(picture, box, (down, across), pose, palette)
    if scene.burst:
        marks.draw_burst(picture, viewport.box(scene.burst.transition.landing), scene.burst, palette)
    if scene.cursor is not None:
        marks.draw_frame(picture, viewport.box(scene.cursor), "eye", palette)


def _wind(pen: Pen, viewport: Viewport) -> Line:
    width, pushes = viewport.tile.width, [viewport.grid.wind[column] for column in viewport.columns]
    gusts = [f"{'↑' if push > 0 else '↓'}{abs(push)}" if push else "" for push in pushes]
    text = "".join(gust[:width].center(width) for gust in gusts)
    return [pen(f"wind{text[4:]}" if text[:5].isspace() else text, "series1")]
