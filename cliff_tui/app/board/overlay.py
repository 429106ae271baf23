"""What Play adds to a grid: the dark, the player's trail, a ghost, and the numbers of the costliest moves."""

from collections.abc import Collection

from cliff_tui.app.board import marks
from cliff_tui.app.board.motion import Pose
from cliff_tui.app.board.scene import Overlay
from cliff_tui.app.board.sprites import draw_character, draw_flag
from cliff_tui.app.board.viewport import Viewport
from cliff_tui.app.drawing.palette import WHITE, Palette
from cliff_tui.app.drawing.picture import Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.worlds.moves import Transition


def draw_darkness(picture: Picture, viewport: Viewport, seen: Collection[int], palette: Palette) -> None:
    """Only the flags show through it, each with its letter and without its prize."""
    grid, colours = viewport.grid, palette.colours
    for state in viewport.states:
        box, is_flag = viewport.box(state), grid.kind_of(state) == "goal"
        if state not in seen:
            is_odd = sum(divmod(state, grid.shape[1])) % 2
            picture.fill_box(box, palette.blend(colours["night"], WHITE, 0.03 * is_odd))
            picture.reserve(box.x, 2 * box.y, box.width, 2 * box.height)
            for row in range(box.y, box.y + box.height) if not (palette.has_pixels or is_flag) else ():
                picture.write(box.x, row, symbols_for(palette).texture * box.width, colours["mortar"])
            if is_flag:
                start = draw_flag(picture, box, palette)
                picture.write((start + box.x + box.width) // 2, box.y + box.height - 1, "?", WHITE, bold=True)
        if is_flag:
            picture.write(box.x, box.y + box.height - 1, grid.symbols[state], WHITE, colours["night"], bold=True)


def draw_trail(picture: Picture, viewport: Viewport, trail: Collection[tuple[int, int]], palette: Palette) -> None:
    """Dotted, and a little off the middle of each tile, so that it can be told from a route that runs beside it."""
    tile, colour = viewport.tile, palette.colours["eye"]
    across = max(tile.width // 2 - 1 - tile.line_width, 0)
    down = min(2 * tile.arrow_row + 3, 2 * tile.height - 1)
    for ends in trail:
        for x, y in marks.pixels_along([(box.x + across, 2 * box.y + down) for box in map(viewport.box, ends)]):
            if palette.has_pixels and (x + y) % 2 and not picture.has_text(x, y // 2):
                picture.fill(x, y, 1, 1, colour)
            elif not palette.has_pixels and (x - across) % tile.width % 2 == 0 and picture.has_room(x, y // 2, 1):
                picture.write(x, y // 2, symbols_for(palette).trail, colour, bold=True)


def draw_labels(picture: Picture, viewport: Viewport, overlay: Overlay, palette: Palette) -> None:
    """The marks of moves that went astray, and the numbers of the costliest."""
    for state in overlay.strays:
        box = viewport.box(state)
        picture.write(box.x + box.width - 1, box.y, symbols_for(palette).stray, paper=palette.colours["updated"])
    for state in set(overlay.numbered):
        box = viewport.box(state)
        text = ",".join(str(rank) for rank, each in enumerate(overlay.numbered, 1) if each == state)
        picture.write(box.x, box.y, f" {text} " if box.width > 4 else text, paper=palette.colours["marked"], bold=True)


def draw_ghost(picture: Picture, viewport: Viewport, move: Transition, player: Pose, palette: Palette) -> None:
    """It slides while the player does, and floats above the player when the two share a tile."""
    start, end = viewport.box(move.state), viewport.box(move.landing)
    remaining = 1 - player.progress if player.state != player.towards else 0
    lift = (end.height + 1) * (1 if end.y else -1) if move.landing == player.towards else 0
    offset = 2 * (start.y - end.y) * remaining - lift, (start.x - end.x) * remaining
    pose = Pose(move.landing, move.landing, mood="happy" if move.arrived else "calm", is_ghost=True)
    draw_character(picture, end, offset, pose, palette)
