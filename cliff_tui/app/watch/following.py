"""Rereads a table whenever someone else's script saves it."""

import time

from cliff_tui.app.running.background import Background
from cliff_tui.errors import CliffError
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.sources import locate
from cliff_tui.tables.store import description_path
from cliff_tui.tables.table import Table
from cliff_tui.tables.unknown import UnknownWorldError

_LEAST_PATIENCE = 15.0  # seconds without a save, after which training is taken to have ended


class Follower:
    def __init__(self, name: str, opener: Opener) -> None:
        self.name = name
        self.saves = 0
        self.problem: str | None = None  # why the latest version of the file is not the one on screen
        self._opener = opener
        self._reading: Background[Table | CliffError] = Background()
        self._taken: object = None
        self._saved_at, self._longest_gap = 0.0, 0.0

    @property
    def is_training(self) -> bool:
        """Whether the script still seems to be saving."""
        return time.time() - self._saved_at < max(_LEAST_PATIENCE, 3 * self._longest_gap)

    def poll(self) -> Table | UnknownWorldError | None:
        """The table, if there is a new one that can be read."""
        stamp = self._stamp()
        if stamp is None:
            self.problem = "waiting for the file"
            self._taken = None
            return None
        result = self._reading.ask(stamp, self._open)
        if result is None or result is self._taken:
            return None
        self._taken = result
        if not isinstance(result, Table | UnknownWorldError):
            self.problem = str(result).removeprefix(f"{self.name}: ")
            return None
        saved_at = stamp[0] / 1e9
        # The first version that is seen may be left from an earlier run.
        self._longest_gap = max(self._longest_gap, saved_at - self._saved_at) if self.saves > 1 else 0.0
        self.problem, self.saves, self._saved_at = None, self.saves + 1, saved_at
        return result

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            path, _ = locate(self.name, bundled=False)
            status = path.stat()
            return status.st_mtime_ns, status.st_size, status.st_ino, description_path(path).exists()
        except (OSError, CliffError):
            return None

    def _open(self) -> Table | CliffError:
        try:
            return self._opener.open(self.name)
        except CliffError as error:
            return error
