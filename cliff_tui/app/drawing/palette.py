"""Colours by role, for dark and light themes and for terminals with 16, 256 or all colours."""

from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.style import Style

RGB = tuple[int, int, int]
Depth: TypeAlias = Literal["truecolor", "256", "standard"]
SHADES = 24
LIGHT = 135  # the brightness above which black text reads better than white

# For each role: on dark and on light with all colours, then with 256, then with 16.
_COLOURS = {
    "background": "0d1117 faf8f2 121212 ffffff 000000 ffffff",
    "card": "181f2c ece8dc 262626 e4e4e4 000000 ffffff",
    "bar": "242d3f dad5c5 3a3a3a d0d0d0 555555 aaaaaa",
    "text": "e6edf3 1c2128 eeeeee 1c1c1c ffffff 000000",
    "dim": "97a3b4 59626e a8a8a8 585858 aaaaaa 555555",
    "accent": "ffcf56 8f5200 ffd75f 875f00 ffff55 aa5500",
    "good": "6fe39c 116329 87d787 005f00 55ff55 00aa00",
    "bad": "ff7b80 b3261e ff8787 af0000 ff5555 aa0000",
    "updated": "e2b3ff 7a1fd1 d7afff 8700d7 ff55ff aa00aa",
    "marked": "ff9a3d c2410c ff875f d75f00 ff55ff aa00aa",
    "series0": "ffaf5f b34700 ffaf5f af5f00 ffff55 aa5500",
    "series1": "5fc8ff 005fbf 5fd7ff 005faf 55ffff 0000aa",
    "series2": "87e087 116329 87d787 005f00 55ff55 00aa00",
    "series3": "ff87d7 a0208a ff87d7 af0087 ff55ff aa00aa",
    # The board.
    "route": "ffcf56 f0a010 ffd75f ffaf00 ffff55 aa5500",
    "fear": "ff4d5e e5202f ff5f5f d70000 ff5555 aa0000",
    "ground": "23332f cfdcc2 303030 d0d0d0 555555 aaaaaa",
    "grass": "2f6a48 b2d99a 005f00 afd787 00aa00 55ff55",
    "ice": "4f86ad cde8f7 5f87af afd7ff 00aaaa 55ffff",
    "glint": "a9d6f0 ffffff afd7ff ffffff 55ffff ffffff",
    "water": "071a36 173d70 00005f 005f87 000000 0000aa",
    "mud": "8a6038 a9793f 875f00 af875f aa5500 aa5500",
    "wall": "737b8a 8a8f98 767676 8a8a8a aaaaaa 555555",
    "mortar": "4a505c 5d626b 4e4e4e 585858 555555 000000",
    "rock": "87603f 96693f 875f00 875f00 aa5500 aa5500",
    "shadow": "4a3122 55361f 3a3a3a 3a3a3a 555555 555555",
    "abyss": "0c0508 1a090c 080808 1c1c1c 000000 000000",
    "glow": "6b1420 7d1822 5f0000 5f0000 aa0000 aa0000",
    "lava": "d63a2a dc402c d70000 d70000 ff5555 ff5555",
    "flame": "ff9433 ffa23e ff8700 ff8700 ffff55 ffff55",
    "goal": "1e9448 2fae55 00af5f 00af5f 55ff55 00aa00",
    "night": "0a0e1a 262b3d 080808 303030 000000 555555",
    "ghost": "b9a3f5 7a5cd6 af87ff 875fd7 ff55ff aa00aa",
    "head": "f4f7fb 27324a eeeeee 303030 ffffff 000000",
    "visor": "141c2e f4f7fb 1c1c1c ffffff 000000 ffffff",
    "eye": "4de1ff 0a58ca 5fd7ff 005fd7 55ffff 0000aa",
    "body": "ff8534 f26a10 ff875f ff5f00 ff55ff aa00aa",
}
# A ramp runs from dark to bright, so that it keeps its order in grey. Its columns are those of the colours.
_RAMPS = {
    "value": (
        "23295c 24487e 1d6b86 259484",
        "8fa3e0 96c3e6 a6dfd6 d6f2c4",
        "00005f 000087 005f87 008787 00af87",
        "8787d7 87afd7 87d7d7 afd7d7 afffd7",
        "0000aa 5555ff 00aaaa",
        "5555ff 00aaaa 55ffff",
    ),
    "amount": (
        "221a42 542a72 963a78 d0625e",
        "a58fd0 d6a0cc f7bfb4 fde9b8",
        "00005f 5f005f 870087 af005f d75f5f",
        "af87d7 d7afd7 ffafaf ffd7af ffffaf",
        "0000aa aa00aa ff55ff",
        "aa00aa ff55ff ffffff",
    ),
}
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


class Palette:
    def __init__(self, is_dark: bool, depth: Depth, ascii: bool = False, has_colour: bool = True) -> None:
        self.is_dark, self.ascii = is_dark, ascii
        self.can_blend = depth == "truecolor"
        # Without half blocks or without colour there are no pixels, and pictures are made of characters.
        self.has_pixels = has_colour and not ascii
        column = 2 * ("truecolor", "256", "standard").index(depth) + (not is_dark)
        self.colours = {role: _rgb(options.split()[column]) for role, options in _COLOURS.items()}
        if not has_colour:  # in grey, red would all but vanish
            self.colours |= dict.fromkeys(("fear", "bad"), self.colours["text"]) | {"lava": self.colours["dim"]}
        self.ramps = {name: self._ramp(options[column].split()) for name, options in _RAMPS.items()}
        self.has_cards = has_colour and self.colours["card"] != self.colours["background"]

    def text(self, role: str, paper: RGB, bold: bool = False) -> Style:
        """The style of a role of text. "strong" is plain text in bold."""
        return style(self.colours.get(role) or self.colours["text"], paper, bold or role in ("strong", "accent"))

    def on(self, paper: RGB, bold: bool = False) -> Style:
        return style(ink_on(paper), paper, bold)

    def blend(self, under: RGB, over: RGB, strength: float) -> RGB:
        if not self.can_blend:
            return over if strength > 0.45 else under
        return _mixed(under, over, strength)

    def _ramp(self, colours: list[str]) -> list[RGB]:
        stops = np.array([_rgb(each) for each in colours])
        positions = np.linspace(0, len(stops) - 1, SHADES)
        positions = positions if self.can_blend else positions.round()
        channels = [np.interp(positions, range(len(stops)), channel).astype(int).tolist() for channel in stops.T]
        return list(zip(*channels, strict=True))


@lru_cache(maxsize=8192)
def style(foreground: RGB, background: RGB, bold: bool = False) -> Style:
    return Style(color=Color.from_rgb(*foreground), bgcolor=Color.from_rgb(*background), bold=bold)


@lru_cache(maxsize=4096)
def _mixed(under: RGB, over: RGB, strength: float) -> RGB:
    red, green, blue = (round(low + (high - low) * strength) for low, high in zip(under, over, strict=True))
    return red, green, blue


def ink_on(paper: RGB) -> RGB:
    """Whichever of black and white reads better."""
    return BLACK if brightness(paper) > LIGHT else WHITE


def brightness(colour: RGB | NDArray[np.uint8]) -> Any:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def _rgb(digits: str) -> RGB:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue
