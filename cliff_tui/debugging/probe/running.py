"""Runs the script as `python script.py` would, with the watchers in place."""

from __future__ import annotations

import ast
import builtins
import importlib.util
import sys
import traceback
import warnings
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from . import messages, rewriting
from .channel import Channel
from .environments import StepWatcher
from .imports import ImportWatcher
from .variables import Variables
from .writes import WriteWatcher


class Probe:
    def __init__(self) -> None:
        self._own_files: set[str] = set()
        self._channel = Channel(self._own_files)
        self._writes = WriteWatcher(self._channel, Variables(self._own_files))
        self._steps = StepWatcher(self._channel, self._writes)
        self._sites = count()

    def run(self, script: Path, arguments: list[str]) -> int:
        """Gives the exit status."""
        folder, file = script.resolve().parent, str(script.absolute())
        sys.argv, sys.path[0] = [str(script), *arguments], str(folder)
        self._install(folder)
        main = sys.modules["__main__"] = ModuleType("__main__")
        main.__file__ = file
        try:
            exec(self._compile(file), vars(main))
        except SystemExit:
            raise
        except BaseException as error:
            self._report(error)
            return 1
        finally:
            self._writes.between_steps(has_stepped=False)
            self._channel.send((messages.ENDED, "matplotlib.pyplot" in sys.modules))
            self._channel.flush()
        return 0

    def _install(self, folder: Path) -> None:
        hooks = {rewriting.TARGET: self._writes.target, rewriting.BEFORE: self._writes.before}
        vars(builtins).update(hooks, **{rewriting.AFTER: self._writes.after})
        warnings.filterwarnings("ignore", ".*non-(interactive|GUI)")  # Matplotlib's, for a plot that is not shown

        def watch_environments(core: ModuleType) -> None:
            self._steps.watch_subclasses(core.Env)

        after_import: dict[str, Any] = {"gymnasium.core": watch_environments, "gym.core": watch_environments}
        if sys.version_info < (3, 11) or importlib.util.find_spec("cliff_tui") is None:
            sys.modules["cliff_tui"] = ModuleType("cliff_tui")
        package = vars(builtins)["cliff_tui"] = importlib.import_module("cliff_tui")
        vars(package)["record"] = self._steps.record
        sys.meta_path.insert(0, ImportWatcher(folder, self._compile, after_import))

    def _compile(self, file: str) -> CodeType:
        source = Path(file).read_bytes()
        self._own_files.add(file)
        code = rewriting.compile_watched(source, file, self._new_site)
        self._channel.send((messages.SOURCE, file, importlib.util.decode_source(source)))
        return code

    def _new_site(self, file: str, line: int) -> int:
        site = next(self._sites)
        self._channel.send((messages.SITE, site, file, line))
        return site

    def _report(self, error: BaseException) -> None:
        """Print the traceback without the probe's own part in it."""
        shown = traceback.TracebackException.from_exception(error)
        is_unparsed = isinstance(error, SyntaxError) and error.filename in self._own_files
        ours = (str(Path(__file__).parent), "<frozen importlib", *([str(ast.__file__)] * is_unparsed))
        shown.stack[:] = [frame for frame in shown.stack if not frame.filename.startswith(ours)]
        sys.stderr.write("".join(shown.format()))
        places = [(frame.filename, frame.lineno) for frame in shown.stack if frame.filename in self._own_files]
        if isinstance(error, SyntaxError) and is_unparsed:
            places.append((str(error.filename), error.lineno))
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        self._channel.send((messages.FAILED, type(error).__name__, message[:500], *(places or [("", 0)])[-1]))
