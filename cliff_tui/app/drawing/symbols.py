"""The characters on the board and in the panels, in Unicode and in ASCII."""

from typing import NamedTuple

from cliff_tui.app.drawing.palette import Palette
from cliff_tui.words import to_ascii
from cliff_tui.worlds.moves import DIRECTIONS, Move

_ARROWS = "".join(move.arrow for move in DIRECTIONS.values())


class Symbols(NamedTuple):
    arrows: str  # these two follow DIRECTIONS
    heavy_arrows: str
    agent: str
    tie: str  # of all of a cell's moves
    fall: str
    arrival: str
    cut_short: str
    flag: str
    best: str
    thick: str  # these three make bars and sliders
    thin: str
    knob: str
    texture: str
    trail: str
    stray: str = "~"
    changed: str = "+"
    finding: str = "!"

    def arrow(self, move: Move, heavy: bool = False) -> str:
        return (self.heavy_arrows if heavy else self.arrows)[_ARROWS.index(move.arrow)]


UNICODE = Symbols(_ARROWS, "▲▼◄►◤◥◣◢◉", *"☻·✗●○⚑✓━─●░•")
ASCII = Symbols(to_ascii(_ARROWS), to_ascii(_ARROWS), *"@.xo-G*=-O:o")


def symbols_for(palette: Palette) -> Symbols:
    return ASCII if palette.ascii else UNICODE
