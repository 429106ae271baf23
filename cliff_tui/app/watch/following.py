"""Rereads a table whenever someone else's script saves it."""

from cliff_tui.app.running.background import Background
from cliff_tui.errors import CliffError
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.sources import locate
from cliff_tui.tables.store import description_path
from cliff_tui.tables.table import Table


class Follower:
    def __init__(self, name: str, opener: Opener) -> None:
        self.name = name
        self.saves = 0
        self.problem: str | None = None  # why the latest version of the file is not the one on screen
        self._opener = opener
        self._reading: Background[Table | CliffError] = Background()
        self._taken: object = None

    def poll(self) -> Table | None:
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
        if isinstance(result, CliffError):
            self.problem = str(result).removeprefix(f"{self.name}: ")
            return None
        self.problem, self.saves = None, self.saves + 1
        return result

    def _stamp(self) -> tuple[object, ...] | None:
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
