"""The characters on the board, in Unicode and in ASCII."""

from typing import NamedTuple

from cliff_tui.app.drawing.palette import Palette
from cliff_tui.words import to_ascii
from cliff_tui.worlds.moves import DIRECTIONS, Move

_ARROWS = "".join(move.arrow for move in DIRECTIONS.values())


class Symbols(NamedTuple):
    arrows: str  # these two follow DIRECTIONS
    heavy_arrows: str
    agent: str
    trail: str
    fall: str
    arrival: str
    trap: str
    wall: str
    slip: str = "~"
    touched: str = "+"
    finding: str = "!"

    def arrow(self, move: Move, heavy: bool = False) -> str:
        return (self.heavy_arrows if heavy else self.arrows)[_ARROWS.index(move.arrow)]


UNICODE = Symbols(_ARROWS, "▲▼◄►◤◥◣◢◉", "●", "·", "╳", "★", "░", "▓")  # noqa: RUF001
ASCII = Symbols(to_ascii(_ARROWS), "UDLR7913O", "@", ".", "X", "*", ":", "#")


def symbols_for(palette: Palette) -> Symbols:
    return ASCII if palette.ascii else UNICODE
