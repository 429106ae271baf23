"""Square pixels, two to a character's place, with text over them."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from cliff_tui.app.drawing.palette import LIGHT, RGB, brightness, ink_on, style
from cliff_tui.app.drawing.pen import Line, by_column
from cliff_tui.arrays import Ints

_NO_TEXT, _SECOND_HALF = 0, 1  # in place of a character; a wide one's second half takes no character of its own
_UPPER_HALF, _BOLD = ord("▀"), 1 << 24


class Box(NamedTuple):
    """A rectangle of characters' places. It is twice as many pixels high."""

    x: int
    y: int
    width: int
    height: int


class Picture:
    def __init__(self, width: int, height: int, paper: RGB) -> None:
        self.width, self.height = width, height
        self.pixels = np.full((2 * height, width, 3), paper, dtype=np.uint8)
        self.chars = np.zeros((height, width), dtype=np.int32)
        self.inks = np.zeros((height, width), dtype=np.int32)
        self.is_taken = np.zeros((height, width), dtype=bool)  # by text, or by something that text must not cover

    def cropped(self, box: Box) -> Self:
        part, (x, y, width, height) = type(self)(box.width, box.height, (0, 0, 0)), box
        part.pixels[:] = self.pixels[2 * y : 2 * (y + height), x : x + width]
        for layer in ("chars", "inks", "is_taken"):
            getattr(part, layer)[:] = getattr(self, layer)[y : y + height, x : x + width]
        return part

    def fill(self, x: int, y: int, width: int, height: int, colour: RGB) -> None:
        """In pixels. Whatever lies outside the picture is left out, here and in every other method."""
        self.pixels[_span(y, height), _span(x, width)] = colour

    def fill_box(self, box: Box, colour: RGB) -> None:
        self.fill(box.x, 2 * box.y, box.width, 2 * box.height, colour)

    def reserve(self, x: int, y: int, width: int, height: int) -> None:
        """Clear the text from these pixels, and keep more from being written there."""
        places = _span(y // 2, (y + height + 1) // 2 - y // 2), _span(x, width)
        self.chars[places], self.is_taken[places] = _NO_TEXT, True

    def erase_words(self, x: int, row: int, width: int) -> None:
        """Whole words, since what was left of a number would read as another."""
        if 0 <= row < self.height:
            is_blank = self.chars[row] == _NO_TEXT
            word = np.cumsum(is_blank | (self.chars[row] == ord(" ")))
            self.chars[row, np.isin(word, word[_span(x, width)][~is_blank[_span(x, width)]])] = _NO_TEXT

    def has_room(self, x: int, row: int, width: int) -> bool:
        return 0 <= row < self.height and not self.is_taken[row, _span(x, width)].any()

    def has_text(self, x: int, row: int) -> bool:
        return bool(self.chars[_span(row, 1), _span(x, 1)].any())

    def colour_at(self, x: int, y: int) -> RGB:
        red, green, blue = self.pixels[min(max(y, 0), 2 * self.height - 1), min(max(x, 0), self.width - 1)].tolist()
        return red, green, blue

    def write(
        self, x: int, row: int, text: str, ink: RGB | None = None, paper: RGB | None = None, bold: bool = False
    ) -> None:
        """Text stands on the upper pixel of each place. Without an `ink` it is black or white, whichever shows."""
        codes = [ord(char) if char else _SECOND_HALF for char in by_column(text)]
        start, codes = max(x, 0), codes[max(-x, 0) : max(self.width - x, 0)]
        if not codes or not 0 <= row < self.height:
            return
        place = row, slice(start, start + len(codes))
        if paper:
            self.fill(start, 2 * row, len(codes), 2, paper)
        red, green, blue = ink or ink_on(self.colour_at(start, 2 * row))
        self.chars[place], self.is_taken[place] = codes, True
        self.inks[place] = red << 16 | green << 8 | blue | (_BOLD if bold else 0)

    def scatter(self, x: Ints, rows: Ints, codes: Ints) -> None:
        """Many narrow characters at once, each in black or white."""
        is_on_light = brightness(self.pixels[2 * rows, x].T) > LIGHT
        self.chars[rows, x], self.inks[rows, x] = codes, np.where(is_on_light, 0, 0xFFFFFF)

    def lines(self) -> list[Line]:
        packed = self.pixels.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], dtype=np.int32)
        upper, lower, has_text = packed[::2], packed[1::2], self.chars != _NO_TEXT
        chars = np.where(has_text, self.chars, np.where(upper == lower, ord(" "), _UPPER_HALF))
        inks, papers = np.where(has_text, self.inks, upper), np.where(has_text, upper, lower)
        # A space takes the ink before it, so that the two can share a segment.
        last_inked = np.maximum.accumulate(np.where(chars != ord(" "), np.arange(self.width), 0), axis=1)
        rows = np.stack([chars, np.take_along_axis(inks, last_inked, axis=1), papers], axis=1).astype(np.int32)
        return [_line(row.tobytes()) for row in rows]


def _span(start: int, length: int) -> slice:
    return slice(max(start, 0), max(start + length, 0))


@lru_cache(maxsize=512)
def _line(row: bytes) -> Line:
    codes, inks, papers = np.frombuffer(row, dtype=np.int32).reshape(3, -1)
    chars = _whole_characters(codes.astype("<u4").tobytes().decode("utf-32-le"))
    starts = np.flatnonzero(np.diff(inks, prepend=-1) | np.diff(papers, prepend=-1))
    runs = zip(
        starts.tolist(), [*starts[1:].tolist(), None], inks[starts].tolist(), papers[starts].tolist(), strict=True
    )
    return [Segment("".join(chars[start:end]), _style(ink, paper)) for start, end, ink, paper in runs]


def _whole_characters(text: str) -> list[str] | str:
    """One item for each place. A wide character that has lost either half becomes a space."""
    if chr(_SECOND_HALF) not in text and cell_len(text) == len(text):
        return text
    items: list[str] = []
    for char, following in zip(text, f"{text[1:]} ", strict=True):
        if char == chr(_SECOND_HALF):
            items.append("" if items and cell_len(items[-1]) == 2 else " ")
        else:
            items.append(char if cell_len(char) == 1 or following == chr(_SECOND_HALF) else " ")
    return items


@lru_cache(maxsize=8192)
def _style(ink: int, paper: int) -> Style:
    return style(_unpacked(ink), _unpacked(paper), bool(ink & _BOLD))


def _unpacked(colour: int) -> RGB:
    return colour >> 16 & 255, colour >> 8 & 255, colour & 255
