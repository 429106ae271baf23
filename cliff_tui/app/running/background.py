"""Slow exact work, done in a thread so that frames do not wait for it."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from cliff_tui.worlds.world import World

T = TypeVar("T")
_QUICK_STATES, _LONGEST_REST = 100, 1.0


class Background(Generic[T]):
    """Holds the latest result of a job. The owner asks again each frame, and a job runs only if its key is new."""

    def __init__(self, rest: float = 0) -> None:
        """After a job it rests for `rest` times as long, so that one wanted constantly does not take a whole core."""
        self.is_busy = False  # the last answer given was not yet for the key asked about
        self._rest, self._rested_at = rest, 0.0
        self._latest: tuple[object, T | None] = None, None
        self._thread: threading.Thread | None = None
        self._failure: Exception | None = None

    def ask(self, key: object, job: Callable[[], T], world: World | None = None) -> T | None:
        """A job on a small `world` is quicker done at once than handed to a thread."""
        if self._failure:
            raise self._failure
        if not (self._thread and self._thread.is_alive()) and key != self._latest[0]:
            if world and world.n_states <= _QUICK_STATES:
                self._latest = key, job()
            elif time.monotonic() >= self._rested_at:
                self._thread = threading.Thread(target=self._work, args=(key, job), daemon=True)
                self._thread.start()
        answered, value = self._latest
        self.is_busy = answered != key
        return value

    def _work(self, key: object, job: Callable[[], T]) -> None:
        began = time.monotonic()
        try:
            self._latest = key, job()
        except Exception as error:  # handed to the owner's thread, where it can be seen
            self._failure = error
        self._rested_at = time.monotonic() + min(self._rest * (time.monotonic() - began), _LONGEST_REST)
