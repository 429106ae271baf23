"""Panels' text laid out in lines of styled segments."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from rich.cells import cell_len
from rich.segment import Segment

from cliff_tui.app.draw.palette import RGB, Palette
from cliff_tui.words import to_ascii

Line: TypeAlias = list[Segment]


class Pen:
    def __init__(self, palette: Palette, width: int, height: int) -> None:
        self.palette, self.width, self.height = palette, max(width, 1), height

    def spelt(self, text: str) -> str:
        return to_ascii(text) if self.palette.ascii else text

    def __call__(self, text: str, role: str = "text", paper: RGB | None = None) -> Segment:
        return Segment(self.spelt(text), self.palette.text(role, paper))

    def prose(self, paragraphs: Iterable[tuple[str, str]]) -> list[Line]:
        """Each paragraph is text and a role."""
        return [[self(line, role)] for text, role in paragraphs for line in self.wrap(text, self.width)]

    def pairs(self, rows: Iterable[tuple[str, str]], strong: str = "") -> list[Line]:
        """Labels on the left and values on the right. The row labelled `strong` stands out."""
        lines = []
        for label, value in rows:
            is_strong = label == strong
            # The label gives way, since a number cut short would read as another.
            label = self.spelt(label)[: max(self.width - cell_len(value) - 1, 0)]
            gap = " " * max(self.width - cell_len(label + value), 0)
            lines.append([self(label + gap, "strong" if is_strong else "dim"), self(value, "strong" * is_strong)])
        return lines

    def labelled(self, rows: Sequence[tuple[str, str]]) -> list[Line]:
        """Values beside their labels or, in a narrow panel, below them."""
        margin = max(len(label) for label, _ in rows) + 2
        lines = []
        for label, value in rows:
            if self.width < 60 and margin + len(value) > self.width:
                lines += [[self(label, "dim")], *([self(f"  {part}")] for part in self.wrap(value, self.width - 2))]
                continue
            for place, part in enumerate(self.wrap(value, self.width - margin)):
                lines.append([self((label if place == 0 else "").ljust(margin), "dim"), self(part)])
        return lines

    def wrap(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(self.spelt(text), max(width, 1), break_on_hyphens=False) or [""]

    def notice(self, text: str) -> list[Line]:
        """A message that has the whole panel to itself."""
        return [[]] * (self.height // 3) + self.centred(self.prose([(text, "strong")]))

    def centred(self, lines: list[Line]) -> list[Line]:
        return [[self(" " * max((self.width - Segment.get_line_length(line)) // 2, 0)), *line] for line in lines]


def shortened(text: str, width: int) -> str:
    """The end of a long name says more than its beginning."""
    while cell_len(text) > max(width, 2):
        text = "…" + text[max(2, len(text) - width + 1) :]
    return text
