"""When the loop is worth compiling, and getting it compiled without making anyone wait.

Interpreted and compiled code give identical results, so a run may switch between them at any step.
"""

import atexit
import math
import os
import shutil
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cliff_tui import process
from cliff_tui.algorithms.buffers import floats, ints
from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.engine import batch, loop
from cliff_tui.engine.jit.cache import is_intact, is_sealed, seal, source_version
from cliff_tui.engine.state import new_simulation
from cliff_tui.files.folders import CACHE_VARIABLE, cache_folder
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup, set_up
from cliff_tui.settings.value_types import AVERAGING

if TYPE_CHECKING:
    import subprocess

# Rough costs in seconds, only ever compared with each other.
_INTERPRETED_UPDATE, _IMPORT_SECONDS, _COMPILE_SECONDS = 2.5e-6, 0.5, 1.7

_loaded: dict["Kernel", Callable[..., Any]] = {}
_requests: dict["Kernel", threading.Thread] = {}
_obstacles: list[str] = []  # why nothing can be compiled, once that has been found
_lock = threading.Lock()
_one_child = threading.Lock()  # several compilers at once would leave the app no core


class Kernel(NamedTuple):
    """One form of the loop: for a job, an algorithm and a size of world."""

    job: Literal["advance", "repeat"]
    algo: str
    n_actions: int  # 0 leaves it to run time, so that one form serves every reward matrix
    n_outcomes: int
    has_fixed_alpha: int

    @classmethod
    def for_setup(cls, job: Literal["advance", "repeat"], setup: Setup) -> "Kernel":
        world, algo = setup.learnt_world, setup.settings.algorithm.control_form or setup.settings.algo
        has_fixed_alpha = int(setup.settings.alpha != AVERAGING)
        if setup.settings.policy:  # one form serves every policy and world
            return cls(job, algo, 1, 0, has_fixed_alpha)
        return cls(job, algo, world.n_actions if world.has_directions else 0, world.n_outcomes, has_fixed_alpha)

    def call(self, *arguments: Any) -> Any:
        """Run `loop.advance` or `batch.repeat`, compiled if that is loaded."""
        if self.is_loaded:
            return _loaded[self](*arguments)
        algorithm = ALGORITHMS[self.algo]
        interpreted: Callable[..., Any] = loop.advance if self.job == "advance" else batch.repeat
        return interpreted(algorithm.learn, algorithm.end_episode, *arguments)

    @property
    def is_loaded(self) -> bool:
        return self in _loaded

    @property
    def is_cached(self) -> bool:
        return is_intact(self._folder)

    @property
    def seems_cached(self) -> bool:
        """It does not read the code, so it can be asked in every frame."""
        return is_sealed(self._folder)

    @property
    def is_loading(self) -> bool:
        return self in _requests and _requests[self].is_alive()

    @property
    def _folder(self) -> Path:
        return cache_folder() / source_version() / "-".join(map(str, self))

    def load(self) -> None:
        """Load the code, compiling it if it is not cached. Without Numba it stays interpreted."""
        if self.is_loaded:
            return
        with _lock:
            process.collect_rarely()
            if can_compile():
                _loaded[self] = self._compile_with_cache()
            process.collect_new_objects_only()

    def _compile_with_cache(self) -> Callable[..., Any]:
        if not is_intact(self._folder):
            shutil.rmtree(self._folder, ignore_errors=True)
        try:
            compiled = self._compile(self._folder)
            if not is_intact(self._folder):
                seal(self._folder)
        except Exception:  # a full or vanishing cache fails in many ways, and doing without mends them all
            shutil.rmtree(self._folder, ignore_errors=True)
            return self._compile(None)
        return compiled

    def load_in_background(self) -> None:
        if not self.is_loaded and self not in _requests:
            _requests[self] = threading.Thread(target=self._fill_cache_and_load, daemon=True)
            _requests[self].start()

    def _compile(self, folder: Path | None) -> Callable[..., Any]:
        from cliff_tui.engine.jit.compiler import compile_loop

        simulation, block = new_simulation(set_up(Overrides(algo=self.algo)), episode_room=1)
        others = (floats(1), 0, 0, 0) if self.job == "advance" else (batch.new_batch(block, 0, 0, 1, 1, 1, ints(1)),)
        sample = (simulation, *others)
        return compile_loop(
            ALGORITHMS[self.algo], self.job, self.n_actions, self.n_outcomes, self.has_fixed_alpha, sample, folder
        )

    def _fill_cache_and_load(self) -> None:
        """Compiling holds the interpreter's lock, so a child process does it."""
        if not self.is_cached:
            with _one_child:
                start_compiling([self]).wait()
        self.load()


def start_compiling(kernels: Sequence[Kernel]) -> "subprocess.Popen[bytes]":
    """In a child process, which leaves them in the cache."""
    import subprocess

    calls = "; ".join(["process.tune_for_commands()", *(f"{kernel!r}.load()" for kernel in kernels)])
    script = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import Kernel, process; {calls}"
    quiet, environment = subprocess.DEVNULL, os.environ | {CACHE_VARIABLE: str(cache_folder())}
    child = subprocess.Popen([sys.executable, "-c", script], stdin=quiet, stdout=quiet, stderr=quiet, env=environment)
    atexit.register(child.kill)
    return child


def why_interpreted() -> str | None:
    """Known only after an attempt to load."""
    return _obstacles[0] if _obstacles else None


def can_compile() -> bool:
    """It takes a slow import to find out."""
    if _obstacles:
        return False
    process.collect_rarely()
    try:
        import numba
    except (ImportError, OSError) as error:
        is_missing = getattr(error, "name", "") == "numba"
        _obstacles.append("Numba is not installed" if is_missing else f"Numba cannot be loaded ({error})")
    else:
        _obstacles.extend(["NUMBA_DISABLE_JIT is set"] if numba.config.DISABLE_JIT else [])
    return not _obstacles


def least_interpreted_seconds(setup: Setup) -> float:
    """About how long a run takes in the interpreter, if every episode goes straight to the goal."""
    world, settings = setup
    steps = min(float(world.steps_to_goal[world.starts].mean()), settings.max_steps)
    return settings.episodes * steps * settings.updates_per_step * _INTERPRETED_UPDATE


def seconds_to_load(kernels: Sequence[Kernel], jobs: int = 1) -> float:
    n_missing = sum(not (kernel.is_loaded or kernel.seems_cached) for kernel in kernels)
    return (0 if _loaded else _IMPORT_SECONDS) + math.ceil(n_missing / jobs) * _COMPILE_SECONDS


def is_worth_compiling(load_seconds: float, expected: float, spent: float = 0, fraction_done: float = 0) -> bool:
    """Compile for a job that is sure to take longer than loading does, or that is turning out so."""
    is_far_from_done = spent * (1 - fraction_done) > load_seconds * fraction_done
    return expected > load_seconds or (spent > load_seconds / 3 and is_far_from_done)
