"""Results to standard output, remarks and progress to standard error, on any console."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

import click

from cliff_tui.errors import about
from cliff_tui.words import to_ascii

_PROGRESS_DELAY = 0.4


def is_ascii(stream: TextIO | None = None) -> bool:
    """Whether to keep to ASCII, by request or because the console is not UTF-8."""
    context = click.get_current_context(silent=True)
    encoding = (stream or sys.stdout).encoding or "utf"
    return bool(context and context.meta.get("ascii")) or not encoding.lower().startswith("utf")


def plain(text: str) -> str:
    return to_ascii(text) if is_ascii() else text


def show(*lines: str) -> None:
    with about("standard output"):
        try:
            print(plain("\n".join(lines)), flush=True)
        except OSError as error:
            # Nothing more can be written, and Python would complain about that again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise


def show_json(value: Any) -> None:
    show(json.dumps(value, allow_nan=False))


def tell(remark: str) -> None:
    print(to_ascii(remark) if is_ascii(sys.stderr) else remark, file=sys.stderr, flush=True)


def columns(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Rows in aligned columns; those numbered in `right` are set flush right."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligned = [str.rjust if place in right else str.ljust for place in range(len(widths))]
    return ["  ".join(fit(c, w) for fit, c, w in zip(aligned, row, widths, strict=True)).rstrip() for row in cells]


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar with the time left, shown only on a terminal and only once the work proves long."""
    began = time.monotonic()
    bars: list[Any] = []

    def report(done: int) -> None:
        if not bars and time.monotonic() - began > _PROGRESS_DELAY and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress, TimeRemainingColumn

            parts = ["[{task.percentage:>3.0f}%]"] if is_ascii(sys.stderr) else Progress.get_default_columns()[1:3]
            bar = Progress(label, *parts, TimeRemainingColumn(), "left", console=Console(stderr=True), transient=True)
            bar.add_task(label, total=total, completed=done)
            bars.append(stack.enter_context(bar))
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield report
