"""Text laid out in lines of styled segments. Widths are a terminal's columns, so wide characters keep rows in line."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import TypeAlias

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.text import Text

from cliff_tui.app.drawing.palette import RGB, Palette
from cliff_tui.words import aligned, to_ascii

Line: TypeAlias = list[Segment]
_CONSOLE = Console()  # Rich asks for one to wrap text, though nothing is written to it


class Pen:
    """Writes for a panel of one size. A *role*, such as "dim" or "bad", names a colour in the palette."""

    def __init__(self, palette: Palette, width: int, height: int, paper: RGB | None = None) -> None:
        self.palette, self.width, self.height = palette, max(width, 1), height
        self.paper = paper or palette.colours["background"]

    def resized(self, width: int, height: int) -> "Pen":
        return Pen(self.palette, width, height, self.paper)

    def plain(self, text: str) -> str:
        """In ASCII, if that was asked for."""
        return to_ascii(text) if self.palette.ascii else text

    def __call__(self, text: str, role: str = "text", background: RGB | None = None, bold: bool = False) -> Segment:
        return Segment(self.plain(text), self.palette.text(role, background or self.paper, bold))

    def paragraph(self, text: str, role: str = "text") -> list[Line]:
        return [[self(line, role)] for line in self.wrap(text, self.width)]

    def pairs(self, rows: Iterable[tuple[str, str]], strong: str = "") -> list[Line]:
        """Labels on the left and values on the right. The row labelled `strong` stands out."""
        lines = []
        for label, value in rows:
            label_role, value_role = ("strong", "strong") if label == strong else ("dim", "text")
            # The label is the one cut short, since part of a number would read as another number.
            label = aligned(self.plain(label), max(self.width - cell_len(value) - 1, 0))
            lines.append(
                [self(aligned(label, max(self.width - cell_len(value), 0)), label_role), self(value, value_role)]
            )
        return lines

    def labelled(self, rows: Sequence[tuple[str, str]]) -> list[Line]:
        """Values beside their labels or, in a narrow panel, below them."""
        margin = max(cell_len(label) for label, _ in rows) + 2
        lines = []
        for label, value in rows:
            if self.width < 60 and margin + cell_len(value) > self.width:
                lines += [[self(label, "dim")], *([self(f"  {part}")] for part in self.wrap(value, self.width - 2))]
                continue
            for index, part in enumerate(self.wrap(value, self.width - margin)):
                lines.append([self(aligned("" if index else label, margin), "dim"), self(part)])
        return lines

    def wrap(self, text: str, width: int) -> list[str]:
        return _wrapped(self.plain(text), max(width, 1))

    def spread(self, left: Line, right: Line) -> Line:
        """One line with a part at each end."""
        gap = self.width - Segment.get_line_length(left) - Segment.get_line_length(right)
        return [*left, self(" " * max(gap, 0)), *right]

    def beside(self, left: Sequence[Line], right: Sequence[Line], column: int) -> list[Line]:
        """Two blocks of lines, the second beginning at `column`."""
        pairs = zip_longest(left, right, fillvalue=Line())
        return [[*first, self(" " * (column - Segment.get_line_length(first))), *second] for first, second in pairs]

    def notice(self, text: str, role: str = "strong") -> list[Line]:
        """A message that has the whole panel to itself."""
        return [[]] * (self.height // 3) + self.centred(self.paragraph(text, role))

    def centred(self, lines: list[Line]) -> list[Line]:
        return [[self(" " * max((self.width - Segment.get_line_length(line)) // 2, 0)), *line] for line in lines]


@lru_cache(maxsize=256)
def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width and "\n" not in text:
        return [text.rstrip()]
    return [line.plain.rstrip() for line in Text(text).wrap(_CONSOLE, width)]


def by_column(text: str) -> list[str]:
    """One item for each column that the text takes, so a wide character is followed by an empty item."""
    if text.isascii():
        return list(text)
    return [item for char in text for item in (char, "")[: cell_len(char)]]
