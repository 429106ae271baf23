"""Chooses the style of each cell of a scene. Whatever a colour says, a character says too."""

from rich.cells import cell_len, set_cell_size

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.board.tiles import CellSize, CellStyle, fits_in_cross
from cliff_tui.app.drawing.palette import Palette
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.words import number
from cliff_tui.worlds.grid import GROUND, STANDARD_SYMBOLS, Grid, Tile
from cliff_tui.worlds.moves import Transition


class CellStyler:
    def __init__(self, palette: Palette, scene: Scene, grid: Grid, size: CellSize, shading: Shading | None) -> None:
        self.palette, self.scene, self.grid, self.size, self.shading = palette, scene, grid, size, shading
        self.symbols = symbols = symbols_for(palette)
        self.arrows = [symbols.arrow(move) for move in grid.moves]
        self.heavy_arrows = [symbols.arrow(move, heavy=True) for move in grid.moves]
        self.cross = grid.moves if fits_in_cross(grid.moves, size) else ()
        self.policy = scene.policy.tolist() if scene.policy is not None and scene.view is not View.TILES else None
        self.shades = shading.shades.tolist() if shading else None
        self.route = set(scene.route[:-1])
        self.trail = {state: (index + 1) / len(scene.trail) for index, state in enumerate(scene.trail)}
        landing = scene.event.landing if scene.event else None
        self.highlighted = {scene.agent, scene.cursor, landing, *self.trail, *scene.touched, *scene.marked}

    def style(self, state: int) -> CellStyle:
        symbol = self.grid.symbols[state]
        tile = self.grid.tiles[symbol]
        cell = self._ground(state, symbol, tile) if tile.kind == "ground" else self._terminal(symbol, tile)
        if self.scene.ripple and self.scene.event:
            cell = self._with_ripple(cell, state, self.scene.event)
        return self._with_highlight(cell, state) if state in self.highlighted else cell

    def _if_it_fits(self, text: str, otherwise: str = "") -> str:
        return text if cell_len(text) <= self.size.inner_width else otherwise

    def _terminal(self, symbol: str, tile: Tile) -> CellStyle:
        colours, is_own = self.palette.colours, symbol not in STANDARD_SYMBOLS
        own_symbol = symbol if is_own else ""
        if tile.kind == "wall":
            return CellStyle(colours["wall"], own_symbol, colour=colours["dim"], fill=self.symbols.wall)
        reward = self._if_it_fits(number(tile.reward)) if is_own or self.scene.view is View.TILES else ""
        if tile.kind == "goal":
            return CellStyle(colours["goal"], self._if_it_fits(tile.name.upper(), symbol), below=reward, bold=True)
        name = self._if_it_fits(tile.name, own_symbol)
        return CellStyle(colours["trap"], name, below=reward, colour=colours["bad"], fill=self.symbols.trap)

    def _ground(self, state: int, symbol: str, tile: Tile) -> CellStyle:
        scene, palette, size, shading = self.scene, self.palette, self.size, self.shading
        badge, is_own = "" if symbol == GROUND else symbol, symbol not in STANDARD_SYMBOLS
        background = palette.colours["special" if is_own else "ground"]
        if self.policy is None or not scene.world.has_value[state]:
            name = self._if_it_fits(tile.name, symbol) if badge else ""
            return CellStyle(background, name, below=number(tile.reward) if is_own else "", bold=True)
        action, on_route = self.policy[state], state in self.route
        arrow = "" if action < 0 else (self.heavy_arrows if on_route else self.arrows)[action]
        colour, stripe = (palette.colours["route"], palette.colours["stripe"]) if on_route else (None, None)
        if shading is None or self.shades is None or scene.q is None:
            return CellStyle(background, arrow, badge, colour=colour, stripe=stripe)
        # A cell that has learnt nothing stays plain, so that learning is seen to spread.
        if action >= 0 or scene.view is View.ERROR or (not scene.knows_moves and shading.numbers[state]):
            background = palette.ramp[self.shades[state]]
        if scene.view is View.Q:
            # Without seams, a darker row parts each cell from the next.
            if not size.has_seam and state // self.grid.shape[1] % 2:
                background = palette.blend(background, palette.background, 0.35)
            q_values = self._q_values(scene.q[state].tolist(), shading, action)
            cell = CellStyle(background, arrow, badge, colour=colour, stripe=stripe)
            return cell._replace(q_values=q_values, cross=self.cross, best_action=action)
        has_room = size.inner_height > 1 and size.inner_width >= 3
        if not scene.knows_moves:
            return CellStyle(background, shading.text(shading.numbers[state], size.inner_width))
        below = shading.text(shading.numbers[state], size.inner_width) if has_room else ""
        return CellStyle(background, arrow, badge, below, colour, stripe=stripe)

    def _q_values(self, values: list[float], shading: Shading, best_action: int) -> tuple[str, ...]:
        if self.cross:
            return tuple(shading.text(value, (self.size.inner_width - 1) // 2) for value in values)
        width = min(self.size.inner_width - 1, 6)
        return tuple(
            (self.heavy_arrows if action == best_action else self.arrows)[action]
            + shading.text(value, width).rjust(width)
            for action, value in enumerate(values)
        )

    def _with_ripple(self, cell: CellStyle, state: int, event: Transition) -> CellStyle:
        (row, column), (from_row, from_column) = (divmod(each, self.grid.shape[1]) for each in (state, event.landing))
        if max(abs(row - from_row), abs(column - from_column)) != self.scene.ripple:
            return cell
        return self._tinted(cell, "crash" if event.fell else "cheer", 0.7 - 0.12 * self.scene.ripple)

    def _with_highlight(self, cell: CellStyle, state: int) -> CellStyle:
        scene, symbols, width, event = self.scene, self.symbols, self.size.inner_width, self.scene.event
        if not self.size.has_seam and (state not in self.trail or state == scene.agent):
            cell = cell._replace(stripe=None)  # it would fill the cell, and hide the highlight
        if event and state == event.landing:
            symbol, word, role = (symbols.fall, "FELL", "crash") if event.fell else (symbols.arrival, "GOAL", "cheer")
            centre = self._if_it_fits(f"{symbol} {word}", symbol * min(width, 3))
            cell = CellStyle(
                self.palette.colours[role], centre, below=self._if_it_fits(number(event.reward)), bold=True
            )
        elif state == scene.agent:
            cell = self._with_agent(cell)
        elif state in scene.marked:
            cell = self._tinted(cell, "mark", 0.75)._replace(badge=symbols.finding)
        elif state in scene.touched:
            cell = self._tinted(cell, "touched", 0.2 + 0.55 * scene.touched[state])._replace(badge=symbols.touched)
        elif state in self.trail:
            cell = self._tinted(cell, "agent", 0.3 * self.trail[state])._replace(badge=cell.badge or symbols.trail)
        if state == scene.cursor:
            inside = set_cell_size(cell.centre, max(min(cell_len(cell.centre), width - 2), 1))
            cell = cell if state == scene.agent else self._tinted(cell, "series1", 0.6)
            cell = cell._replace(centre=f"[{inside}]" if width > 2 else "[]", colour=None, bold=True)
        return cell

    def _with_agent(self, cell: CellStyle) -> CellStyle:
        agent, last = self.symbols.agent, self.scene.last
        cell = cell._replace(background=self.palette.colours["agent"], colour=None, bold=True, fill=" ")
        if cell.cross:
            return cell._replace(centre=agent)
        if cell.q_values:
            values, row = list(cell.q_values), max(cell.best_action, 0)
            values[row] = agent + values[row][1:]
            return cell._replace(q_values=tuple(values))
        arrow = cell.centre if len(cell.centre) == 1 and self.policy else ""
        return cell._replace(centre=agent + (self.symbols.slip if last and last.slip else arrow))

    def _tinted(self, cell: CellStyle, role: str, strength: float) -> CellStyle:
        return cell._replace(background=self.palette.blend(cell.background, self.palette.colours[role], strength))
