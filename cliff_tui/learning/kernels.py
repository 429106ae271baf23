"""When the loop is worth compiling, and getting it compiled without making anyone wait.

Interpreted and compiled code give identical results, so callers may switch between them at any step.
"""

import atexit
import gc
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from cliff_tui.learning.arrays import lay_out
from cliff_tui.learning.batch import new_batch
from cliff_tui.learning.setup import Setup, set_up

CACHE_VARIABLE = "CLIFF_TUI_CACHE"
# Rough costs in seconds, only ever compared with each other.
INTERPRETED_UPDATE, IMPORT_COST, COMPILE_COST = 2.5e-6, 0.7, 2.5

_loaded: dict["Kernel", Callable[..., Any]] = {}
_requests: dict["Kernel", threading.Thread] = {}
_lock = threading.Lock()
_one_child = threading.Lock()  # several compilers at once would leave the app no core


class Kernel(NamedTuple):
    """One compiled form of the loop: for a job, an algorithm and a kind of world."""

    job: Literal["advance", "repeat"]
    algo: str
    width: int  # 0 leaves it to run time, so that one form serves every reward matrix
    branches: int

    @classmethod
    def for_setup(cls, job: Literal["advance", "repeat"], setup: Setup) -> "Kernel":
        world = setup.world
        return cls(job, setup.settings.algo, world.width if world.is_grid else 0, world.chance.shape[2])

    @property
    def function(self) -> Callable[..., Any] | None:
        """The compiled code, if it is loaded."""
        return _loaded.get(self)

    @property
    def is_cached(self) -> bool:
        return any(self._folder.glob("*/*.nbc"))

    @property
    def is_pending(self) -> bool:
        return self in _requests and _requests[self].is_alive()

    @property
    def load_cost(self) -> float:
        return (0 if _loaded else IMPORT_COST) + (0 if self.is_cached else COMPILE_COST)

    @property
    def _folder(self) -> Path:
        return _cache_folder() / _source_version() / "-".join(map(str, self))

    def load(self) -> None:
        """Load the code, compiling it if it is not cached."""
        if self in _loaded:
            return
        with _lock, _sparing_the_collector():
            try:
                _loaded[self] = self._compile(self._folder)
            except Exception:  # a damaged or full cache fails in many ways, and a fresh one settles them all
                shutil.rmtree(self._folder, ignore_errors=True)
                _loaded[self] = self._compile(None)

    def request(self) -> None:
        """Load it in the background. Compiling holds the interpreter's lock, so a child process fills the cache."""
        if self not in _loaded and self not in _requests:
            _requests[self] = threading.Thread(target=self._fetch, daemon=True)
            _requests[self].start()

    def _compile(self, folder: Path | None) -> Callable[..., Any]:
        from cliff_tui.learning.compiled import compile_loop

        sample = set_up({"algo": self.algo})
        function = compile_loop(sample.settings.algorithm, self.job, self.width, self.branches, folder)
        # A call that does nothing gives Numba the argument types.
        arrays = lay_out(sample)
        idle = (np.zeros(1), 0, 0, 0) if self.job == "advance" else (new_batch(arrays.block, 0, 0, 0, 1, 1),)
        function(arrays.run, *idle)
        return function

    def _fetch(self) -> None:
        if not self.is_cached:
            with _one_child:
                self._compile_in_child()
        self.load()

    def _compile_in_child(self) -> None:
        import subprocess

        script = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import Kernel; {self!r}.load()"
        quiet, environment = subprocess.DEVNULL, os.environ | {CACHE_VARIABLE: str(_cache_folder())}
        child = subprocess.Popen(
            [sys.executable, "-c", script], stdin=quiet, stdout=quiet, stderr=quiet, env=environment
        )
        atexit.register(child.kill)
        child.wait()


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """Numba makes a great many lasting objects, and each scan of them would stall the app for a tenth of a second."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@cache
def _cache_folder() -> Path:
    """The user's cache folder or, where that cannot be written, one that lasts as long as the process."""
    import platformdirs

    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("cliff-tui"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="cliff-tui-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def _source_version() -> str:
    """Numba notices changes only in the file of the function compiled, so the folder is named after all of them."""
    import importlib.util

    here = Path(__file__).parent
    digest = hashlib.sha256(f"{here} {sys.version}".encode())
    numba = importlib.util.find_spec("numba")
    for path in (here / "compiled.py", Path(numba.origin if numba and numba.origin else __file__)):
        digest.update(str(path.stat().st_mtime_ns).encode())
    for name in ("run", "rules", "loop", "algorithms"):
        digest.update((here / f"{name}.py").read_bytes())
    return digest.hexdigest()[:12]


def interpreted_seconds(setup: Setup) -> float:
    """About how long a run takes in the interpreter, if every episode goes straight to the goal."""
    world, settings = setup
    steps = min(float(world.steps_to_goal[world.starts].mean()), settings.max_steps)
    return settings.episodes * steps * settings.algorithm.cost(settings) * INTERPRETED_UPDATE
