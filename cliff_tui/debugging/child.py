"""The process that runs the script: choosing its Python, hearing from it, and ending it."""

import ast
import contextlib
import io
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NoReturn, TypeAlias

from cliff_tui.debugging.probe.messages import LENGTH_BYTES
from cliff_tui.debugging.probe.rewriting import imported_packages
from cliff_tui.errors import CliffError, errors_about

Message: TypeAlias = tuple[Any, ...]
KEPT_LINES, _LONGEST_LINE = 200, 500
_BATCHES_AHEAD = 32  # the script goes on while a stretch is judged
_START = Path(__file__).with_name("probe") / "start.py"
_HAS_PACKAGES = "import sys, importlib.util as u; sys.exit(sum(u.find_spec(name) is None for name in sys.argv[1:]))"
# Windows that would stop the script until they were closed are not opened.
_ENVIRONMENT = {"MPLBACKEND": "Agg", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
_ENVIRONMENT |= {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"}


def python_for(script: Path, source: bytes, named: str | None) -> str:
    """What `python` means in the user's shell, unless it lacks packages that the script needs and ours has them."""
    if named is not None:
        if (found := shutil.which(os.path.expanduser(named))) is None:  # noqa: PTH111 (it may be a bare name)
            raise CliffError(f"--python {named}: there is no such program. Give the path of a python, not its folder")
        return found
    usual = shutil.which("python") or shutil.which("python3") or sys.executable
    if Path(usual).parent == Path(sys.executable).parent:
        return usual
    try:
        packages = sorted(imported_packages(ast.parse(source)) - {"cliff_tui"})
    except (SyntaxError, ValueError):  # the script's own Python will say what is wrong
        return usual

    def n_missing(python: str) -> int:
        command = [python, "-c", _HAS_PACKAGES, *packages]
        return subprocess.run(command, cwd=script.parent, stdin=subprocess.DEVNULL, capture_output=True).returncode

    missing = n_missing(usual)
    return sys.executable if missing and n_missing(sys.executable) < missing else usual


class ScriptProcess:
    def __init__(self, python: str, script: Path, arguments: Sequence[str]) -> None:
        # A terminal's keys are the app's, and the script's prompts would not be seen. Piped input is passed on.
        is_piped = not os.isatty(0)
        with errors_about(python):
            self._process = subprocess.Popen(
                [python, str(_START), str(script), *arguments],
                stdin=None if is_piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pipesize=1 << 20,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,  # so that it cannot reach the terminal, and all that it starts ends with it
            )
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self.n_lines = 0
        self._batches: queue.Queue[bytes] = queue.Queue(maxsize=_BATCHES_AHEAD)
        self._is_stopped = False
        self._listener = threading.Thread(target=self._read_output, args=(self._process.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._read_messages, args=(self._process.stdout,), daemon=True).start()

    @property
    def output(self) -> list[str]:
        """The last lines that the script printed, as they came."""
        return list(self._lines.copy())

    def next_batch(self, seconds: float) -> list[Message] | None:
        """Empty if nothing comes in that time, and None once nothing more will."""
        try:
            data = b"" if self._is_stopped else self._batches.get(timeout=seconds)
        except queue.Empty:
            return []
        return _PlainUnpickler(io.BytesIO(data)).load() if data else None

    def wait(self) -> int:
        """The exit status, once the script has said its last."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=2)
        status = self._process.returncode
        self.stop()
        return status or 0

    def stop(self) -> None:
        if not self._is_stopped:
            self._is_stopped = True
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL) if hasattr(os, "killpg") else self._process.kill()
            self._process.wait()
            self._listener.join(timeout=1)

    def _read_messages(self, pipe: IO[bytes]) -> None:
        with pipe:
            while length := int.from_bytes(pipe.read(LENGTH_BYTES)):
                if len(data := pipe.read(length)) == length:
                    self._pass_on(data)
        self._pass_on(b"")

    def _pass_on(self, batch: bytes) -> None:
        while not self._is_stopped:
            with contextlib.suppress(queue.Full):
                self._batches.put(batch, timeout=0.2)
                return

    def _read_output(self, pipe: IO[bytes]) -> None:
        with io.TextIOWrapper(pipe, "utf-8", "replace", newline="") as text:
            was_progress_bar = False
            while line := text.readline(_LONGEST_LINE):
                if was_progress_bar and self._lines:
                    self._lines.pop()
                    self.n_lines -= 1
                self._lines.append(line.rstrip("\r\n"))
                self.n_lines += 1
                was_progress_bar = line.endswith("\r")


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError("the probe sends only built-in values")
