"""Lays reports out as lines of text, in Unicode or in ASCII."""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TextIO, TypeAlias

from rich.cells import cell_len

from cliff_tui.words import aligned, to_ascii

Row: TypeAlias = tuple[str, str]  # a label and its value


class Columns(NamedTuple):
    rows: Sequence[Sequence[str]]
    right: Sequence[int] = ()  # the columns that are set flush right


class Paragraph(NamedTuple):
    label: str
    text: str


Block: TypeAlias = str | Columns | Paragraph


def needs_ascii(stream: TextIO | None = None) -> bool:
    """Whether the console is not UTF-8."""
    return not (getattr(stream or sys.stdout, "encoding", None) or "utf").lower().startswith("utf")


def render(blocks: Iterable[Block], ascii: bool, width: int = 79) -> str:
    # A symbol may become several letters, so that happens before anything is measured.
    convert = to_ascii if ascii else str
    lines = []
    for block in blocks:
        if isinstance(block, Columns):
            lines += _aligned_rows([[convert(cell) for cell in row] for row in block.rows], block.right)
        elif isinstance(block, Paragraph):
            indent = " " * len(block.label)
            lines += textwrap.wrap(convert(block.text), width, initial_indent=block.label, subsequent_indent=indent)
        else:
            lines.append(convert(block))
    return "\n".join(lines)


def _aligned_rows(rows: list[list[str]], right: Sequence[int]) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(aligned(cell, widths[n], "right" if n in right else "left") for n, cell in enumerate(row)).rstrip()
        for row in rows
    ]
