"""For --ascii: whatever is still not ASCII, such as a border, is swapped on its way to the screen."""

import re

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LOOKALIKES = {
    char: plain
    for chars, plain in {
        "─━═▔▁▀▄╴╶╸╺": "-",
        "│┃║▊▎▏▕▌▐": "|",
        "╭╮╰╯┌┐└┘┏┓┗┛": "+",
        "█▇▆▅▃▂": "#",
        "…·•": ".",
        "🔎▶►→": ">",
    }.items()
    for char in chars
}
_FOREIGN = re.compile(r"[^\x00-\x7f]")


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else each._replace(text=_FOREIGN.sub(_swap, each.text)) for each in segments
        ]


def _swap(match: re.Match[str]) -> str:
    return _LOOKALIKES.get(match[0], "?") * cell_len(match[0])
