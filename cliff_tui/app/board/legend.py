"""The line under a grid, which says what its colours and marks mean."""

from rich.segment import Segment

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading
from cliff_tui.app.board.viewport import Viewport
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.words import number
from cliff_tui.worlds.grid import GROUND, STANDARD_SYMBOLS


def grid_legend(pen: Pen, scene: Scene, viewport: Viewport, shading: Shading | None) -> Line:
    """As much as fits, the most needed first."""
    symbols, grid, has_table = symbols_for(pen.palette), viewport.grid, scene.view is not View.TILES
    bar = symbols.thick if pen.palette.has_pixels else ""
    is_tall, is_q_view = viewport.tile.height > 1, scene.view is View.Q
    footprints = "▀▄▀" if pen.palette.has_pixels and is_tall else ".:*#"
    route = "likeliest way" if scene.world.is_stochastic else "greedy route"
    overlay = scene.overlay
    own_tiles = {symbol: grid.tiles[symbol] for symbol in grid.tiles if symbol not in STANDARD_SYMBOLS}
    if overlay.seen is not None:  # it must not give away what the dark hides
        own_tiles = {symbol: tile for symbol, tile in own_tiles.items() if tile.kind == "ground"}
    entries = [
        (bool(str(viewport)), "", str(viewport), "dim"),
        (bool(scene.marked), symbols.finding, "marked", "marked"),
        (bool(overlay.arrows_name), symbols.heavy_arrows[0], overlay.arrows_name, "text"),
        (bool(overlay.route_name and scene.route), symbols.thick, overlay.route_name, "route"),
        (bool(overlay.trail), 2 * symbols.trail, "your path", "eye"),
        (bool(overlay.numbered), "1", "costliest move", "marked"),
        (bool(overlay.strays), symbols.stray, "went astray", "updated"),
        (scene.footfall is not None, footprints, "its footprints", "text"),
        (is_q_view and viewport.tile.width < 7 and scene.visits is not None, "", "click for numbers", "dim"),
        (has_table and not is_q_view and bool(scene.route) and not overlay.route_name, symbols.thick, route, "route"),
        (has_table and is_tall and bool(scene.feared.any()), bar or symbols.fall, "fears a fall", "fear"),
        (
            has_table and (scene.updated_pair, scene.updated_state) != (None, None),
            bar or symbols.changed,
            "updated",
            "updated",
        ),
        (
            has_table and bool(scene.changed),
            symbols.changed,
            "changed" if scene.chosen is not None else "changed too",
            "updated",
        ),
        *(
            (
                symbol in grid.symbols,
                symbol if tile.kind == "ground" or not bar else "",
                f"{tile.name} {number(tile.reward)}",
                "strong",
            )
            for symbol, tile in own_tiles.items()
        ),
        (scene.knows_moves, "", f"a step pays {number(grid.tiles[GROUND].reward)}", "dim"),
        (has_table and scene.knows_moves and not overlay.arrows_name, symbols.tie, "moves tie", "text"),
    ]
    line = shading.legend(pen, 5 if pen.width < 56 else 8) if shading else []
    line = line if Segment.get_line_length(line) + len(str(viewport)) + 2 <= pen.width else []
    for is_needed, symbol, meaning, role in entries:
        entry = [pen("  " if line else ""), pen(f"{symbol} " if symbol else "", role), pen(meaning, "dim")]
        if is_needed and Segment.get_line_length(line + entry) <= pen.width:
            line += entry
    return line
