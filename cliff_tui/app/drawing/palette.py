"""Colours by role, for dark and light themes and for terminals with 16, 256 or all colours."""

from functools import lru_cache

import numpy as np
from rich.color import Color
from rich.style import Style

RGB = tuple[int, int, int]
SHADES = 24

# A ramp runs from dark to bright, so that it keeps its order in grey.
_RAMPS: dict[tuple[bool, str], list[RGB]] = {
    (True, "truecolor"): [(34, 40, 84), (38, 72, 122), (33, 110, 134), (40, 146, 126)],
    (False, "truecolor"): [(122, 146, 210), (134, 186, 220), (158, 218, 208), (208, 240, 196)],
    (True, "256"): [(0, 0, 95), (0, 0, 135), (0, 95, 95), (0, 95, 135), (0, 135, 135), (0, 135, 175)],
    (False, "256"): [(135, 135, 215), (135, 175, 215), (135, 215, 215), (175, 215, 215), (175, 255, 215)],
    (True, "standard"): [(0, 0, 170), (85, 85, 255), (0, 170, 170)],
    (False, "standard"): [(85, 85, 255), (0, 170, 170), (85, 255, 255)],
}
# For each role: on dark, on light, and on dark and light with 16 colours.
_COLOURS: dict[str, tuple[str, str, str, str]] = {
    "dim": ("#9aa4b2", "#566070", "#aaaaaa", "#555555"),
    "route": ("#ffd75f", "#7a3c00", "#ffff55", "#aa0000"),
    "stripe": ("#d9a930", "#c77700", "#ffff55", "#aa5500"),
    "good": ("#7ee2a0", "#116329", "#55ff55", "#00aa00"),
    "bad": ("#ff8a80", "#b3261e", "#ff5555", "#aa0000"),
    "series0": ("#ffaf5f", "#b34700", "#ffff55", "#aa5500"),
    "series1": ("#5fd7ff", "#005fbf", "#55ffff", "#0000aa"),
    "series2": ("#87e087", "#116329", "#55ff55", "#00aa00"),
    "series3": ("#ff87d7", "#a0208a", "#ff55ff", "#aa00aa"),
    "bar": ("#262f3d", "#c4cad4", "#555555", "#aaaaaa"),
    "ground": ("#303a4c", "#b4bdcc", "#555555", "#aaaaaa"),
    "special": ("#6b5232", "#e0c9a0", "#aa5500", "#aa5500"),
    "trap": ("#5f1a1f", "#f0a8a8", "#aa0000", "#ff5555"),
    "wall": ("#808791", "#555c66", "#aaaaaa", "#555555"),
    "goal": ("#8cf07a", "#4cc94c", "#55ff55", "#55ff55"),
    "agent": ("#ffffff", "#14181f", "#ffffff", "#000000"),
    "crash": ("#ff3b30", "#d70000", "#ff5555", "#aa0000"),
    "cheer": ("#e2ffb0", "#00a63c", "#ffff55", "#00aa00"),
    "touched": ("#b06ae0", "#e08aff", "#aa00aa", "#ff55ff"),
    "mark": ("#c2521f", "#ff9f6b", "#aa00aa", "#ff55ff"),
}
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def rgb(text: str) -> RGB:
    red, green, blue = Color.parse(text).get_truecolor()
    return red, green, blue


class Palette:
    def __init__(self, background: RGB, foreground: RGB, depth: str, ascii: bool) -> None:
        self.background, self.ascii = background, ascii
        self.is_dark = _brightness(background) < 128
        depth = depth if depth in ("truecolor", "256") else "standard"
        self._can_blend = depth != "standard"
        column = (0 if self.is_dark else 1) + (0 if self._can_blend else 2)
        self.colours = {role: rgb(options[column]) for role, options in _COLOURS.items()} | {"text": foreground}
        stops = np.array(_RAMPS[self.is_dark, depth])
        positions = np.linspace(0, len(stops) - 1, SHADES)
        positions = positions if depth == "truecolor" else positions.round()
        channels = [np.interp(positions, range(len(stops)), channel).astype(int).tolist() for channel in stops.T]
        self.ramp: list[RGB] = list(zip(*channels, strict=True))

    def text(self, role: str, background: RGB | None = None) -> Style:
        """The style of a role of text. "strong" is plain text in bold."""
        return style(
            self.colours.get(role) or self.colours["text"], background or self.background, role in ("strong", "route")
        )

    def on(self, background: RGB, bold: bool = False) -> Style:
        """Whichever of black and white reads better on `background`."""
        return style(BLACK if _brightness(background) > 135 else WHITE, background, bold)

    def blend(self, under: RGB, over: RGB, strength: float) -> RGB:
        if not self._can_blend:
            return over if strength > 0.45 else under
        red, green, blue = (round(low + (high - low) * strength) for low, high in zip(under, over, strict=True))
        return red, green, blue


@lru_cache(maxsize=4096)
def style(foreground: RGB, background: RGB, bold: bool = False) -> Style:
    return Style(color=Color.from_rgb(*foreground), bgcolor=Color.from_rgb(*background), bold=bold)


def stands_out(foreground: RGB, background: RGB) -> bool:
    return abs(_brightness(foreground) - _brightness(background)) > 70


def _brightness(colour: RGB) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]
