"""The card of the reward total: large figures, a strip of recent episodes, and ε's slider."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.picture import Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.engine.run import Ending
from cliff_tui.words import fitted, number, rounded

# Five rows of pixels each.
_GLYPHS = {
    char: rows.split()
    for char, rows in {
        "0": "### #.# #.# #.# ###",
        "1": ".#. ##. .#. .#. ###",
        "2": "### ..# ### #.. ###",
        "3": "### ..# ### ..# ###",
        "4": "#.# #.# ### ..# ..#",
        "5": "### #.. ### ..# ###",
        "6": "### #.. ### #.# ###",
        "7": "### ..# ..# ..# ..#",
        "8": "### #.# ### #.# ###",
        "9": "### #.# ### ..# ###",
        "-": ".. .. ## .. ..",
        ".": ". . . . #",
        "k": "#.. #.# ##. #.# #.#",
    }.items()
}
_FIGURES_WIDTH, _FIGURES_ROWS, _WIDEST = 19, 3, 48


class Tally(NamedTuple):
    total: float
    rows: Sequence[tuple[str, str]]  # the most needed first
    role: str = "text"


def draw_score(pen: Pen, score: Tally, n_rows: int) -> list[Line]:
    """In `n_rows` lines. Where there is room, the total is in large figures too."""
    total, pen = ("reward total", rounded(score.total)), pen.resized(min(pen.width, _WIDEST), pen.height)
    if n_rows < _FIGURES_ROWS + 2 or pen.width < 30 or not pen.palette.has_pixels:
        return pen.pairs([score.rows[0], total, *score.rows[1:]][:n_rows], strong="reward total")
    side = pen.resized(pen.width - _FIGURES_WIDTH, pen.height)
    is_short = [cell_len(label + value) < side.width for label, value in score.rows]
    beside = [row for row, fits in zip(score.rows[1:], is_short[1:], strict=True) if fits][:_FIGURES_ROWS]
    below = [row for row in score.rows if row not in beside]
    lines = pen.beside(_large_figures(pen, score), side.pairs(beside), _FIGURES_WIDTH)
    return (lines + pen.pairs([total, *below], strong="reward total"))[:n_rows]


def draw_endings(pen: Pen, endings: Sequence[Ending], width: int) -> Line:
    """One mark for each episode, the latest last."""
    symbols = symbols_for(pen.palette)
    marks = [
        pen(symbols.fall, "bad")
        if each.fell
        else pen(symbols.arrival, "good")
        if each.arrived
        else pen(symbols.cut_short, "dim")
        for each in endings[-width:]
    ]
    return [*marks, pen(symbols.tie * (width - len(marks)), "dim")]


class Slider(NamedTuple):
    """ε from 0 to 1. Its left half is given to the small values that are most used."""

    left: int
    width: int

    @classmethod
    def of(cls, pen: Pen) -> "Slider":
        left = cell_len(pen.plain("ε 0.100 "))
        return cls(left, pen.width - left)

    def epsilon_at(self, x: int) -> float:
        return round((min(max(x - self.left, 0), self.width - 1) / (self.width - 1)) ** 2, 2)

    def draw(self, pen: Pen, epsilon: float) -> Line:
        symbols, knob = symbols_for(pen.palette), round(epsilon**0.5 * (self.width - 1))
        label = pen.plain(f"ε {number(epsilon, 3) if epsilon >= 0.0005 else 0}").ljust(self.left)
        track = pen(symbols.thin * (self.width - 1 - knob), "dim")
        return [pen(label, "strong"), pen(symbols.thick * knob + symbols.knob, "accent"), track]


def _large_figures(pen: Pen, score: Tally) -> list[Line]:
    size, picture, x = abs(score.total), Picture(_FIGURES_WIDTH, _FIGURES_ROWS, pen.paper), 0
    text = (
        f"{score.total / 1000:.0f}k" if size >= 9999.5 else fitted(round(score.total, 2), 5, 2 * (score.total % 1 > 0))
    )
    for glyph in map(_GLYPHS.__getitem__, text) if size < 999_500 and set(text) <= set(_GLYPHS) else ():
        for y, row in enumerate(glyph, 1):
            for across in (across for across, pixel in enumerate(row) if pixel == "#"):
                picture.fill(x + across, y, 1, 1, pen.palette.colours[score.role])
        x += len(glyph[0]) + 1
    return picture.lines()
