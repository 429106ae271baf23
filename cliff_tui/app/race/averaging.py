"""The mean of many runs, to lay behind a contestant's live curve."""

import os
import threading
from collections import OrderedDict
from typing import NamedTuple

from cliff_tui.app.running.background import Background
from cliff_tui.app.running.learning import loading_note
from cliff_tui.arrays import Floats
from cliff_tui.engine.experiment import run_experiment
from cliff_tui.engine.jit.kernel import Kernel, why_interpreted
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup

RUNS = 1000
MOST_EPISODES = 2000  # further than this, the wait grows and the curves have long been level
_REMEMBERED = 16


class Band(NamedTuple):
    stride: int
    mean: Floats
    spread: Floats  # two standard deviations of one run's curve


class _OutdatedError(Exception):
    """The user changed something, so the runs in hand are no longer wanted."""


class Averaging:
    def __init__(self) -> None:
        self.is_busy = False  # some bands are still missing
        self.progress = 0.0
        self._background: Background[None] = Background()
        self._done: OrderedDict[tuple[Setup, int], Band | None] = OrderedDict()
        self._wanted: list[tuple[Setup, int]] = []
        self._attempt = 0

    @property
    def status(self) -> str:
        kernels = [Kernel.for_setup("repeat", setup) for setup, _ in self._wanted]
        return f"averaging {RUNS:,} runs" + (loading_note(kernels) or f", {self.progress:.0%}")

    def stop(self) -> None:
        self._wanted, self.is_busy = [], False

    @property
    def bands(self) -> list[Band | None]:
        """By contestant; None until it is ready."""
        return [self._done.get(job) for job in self._wanted]

    def update(self, setups: list[Setup], episodes: int, stride: int, table: Floats | None) -> None:
        """Start on any of these that is not done yet."""
        length = Overrides(episodes=min(episodes, MOST_EPISODES))
        self._wanted = [(setup.changed(length), min(stride, 32)) for setup in setups]
        missing = [job for job in self._wanted if job not in self._done and not why_interpreted()]
        self.is_busy = bool(missing)
        kernels = [Kernel.for_setup("repeat", setup) for setup, _ in missing]
        for kernel in kernels:
            kernel.load_in_background()
        if missing and all(kernel.is_loaded for kernel in kernels):
            self._background.ask((self._attempt, *missing), lambda: self._average(missing, table))

    def _average(self, jobs: list[tuple[Setup, int]], table: Floats | None) -> None:
        for job in jobs:
            setup, stride = job

            def report(episodes: int, job: tuple[Setup, int] = job) -> None:
                self.progress = episodes / (RUNS * job[0].settings.episodes)
                if job not in self._wanted or not threading.main_thread().is_alive():
                    raise _OutdatedError

            try:
                (average,) = run_experiment([setup], RUNS, os.cpu_count() or 1, report, stride, table)
                self._done[job] = Band(stride, average.score.curve, 2 * average.score.spread)
            except CliffError:  # its values overflow, which the live run will report when it gets there
                self._done[job] = None
            except _OutdatedError:
                break
            if len(self._done) > _REMEMBERED:
                self._done.popitem(last=False)
        self._attempt += 1
