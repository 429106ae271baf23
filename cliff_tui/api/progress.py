"""Notes and progress bars on standard error. They are shown only to a caller that asks, as the commands do."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from cliff_tui import process
from cliff_tui.reports.text import needs_ascii, render
from cliff_tui.words import printable

if TYPE_CHECKING:
    from cliff_tui.engine.jit.kernel import Kernel

_SECONDS_BEFORE_BAR = 0.4


class Reporter:
    def __init__(self, is_shown: bool, ascii: bool) -> None:
        self._is_shown, self._ascii = is_shown, ascii or needs_ascii(sys.stderr)
        self._has_said_compiling = self._has_said_interpreted = False

    def say(self, message: str) -> None:
        if self._is_shown:
            print(render([message], self._ascii), file=sys.stderr, flush=True)

    def note(self, notices: Iterable[str]) -> None:
        for notice in notices:
            self.say(f"Note: {notice}")

    def load(self, kernel: "Kernel") -> None:
        from cliff_tui.engine.jit.kernel import can_compile, why_interpreted

        if kernel.is_loaded or self._has_said_interpreted:
            return
        if not kernel.is_cached and can_compile() and not self._has_said_compiling:
            self._has_said_compiling = True
            self.say("Compiling the fast loop. This takes a few seconds, once for each algorithm.")
        kernel.load()
        if not kernel.is_loaded:
            self._has_said_interpreted = True
            obstacle = printable(why_interpreted())
            self.note([f"{obstacle}, so this runs interpreted. That is much slower, and gives the same results."])

    def load_all(self, kernels: Sequence["Kernel"], jobs: int, meanwhile: Callable[[], object]) -> None:
        """Those that must be compiled are dealt out among the cores. This process takes the smallest share."""
        from cliff_tui.engine.jit.kernel import start_compiling

        missing = [kernel for kernel in kernels if not kernel.is_loaded and not kernel.is_cached]
        *theirs, own = [missing[first::jobs] for first in range(min(jobs, len(missing)))] or [[]]
        children = []
        with suppress(OSError):  # whatever no child compiles is compiled below
            children = [start_compiling(share) for share in theirs]
        for kernel in own:
            self.load(kernel)
        meanwhile()
        for child in children:
            child.wait()
        for kernel in kernels:
            self.load(kernel)

    @contextmanager
    def bar(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """A bar with the time left, shown only on a terminal and only once the work proves long."""
        began = time.monotonic()
        bar: Any = None

        def report(done: int) -> None:
            nonlocal bar
            if bar:
                bar.update(bar.task_ids[0], completed=done)
            elif self._is_shown and time.monotonic() - began > _SECONDS_BEFORE_BAR and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress, TimeRemainingColumn

                parts = ["[{task.percentage:>3.0f}%]"] if self._ascii else Progress.get_default_columns()[1:3]
                bar = Progress(
                    label, *parts, TimeRemainingColumn(), "left", console=Console(stderr=True), transient=True
                )
                bar.add_task(label, total=total, completed=done)
                stack.enter_context(bar)

        with process.keeping_random_state(), ExitStack() as stack:
            yield report
