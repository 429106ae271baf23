"""Checks the script in a thread, a little ahead of what is shown."""

import queue
import threading

from cliff_tui.app.debug.reel import Reel
from cliff_tui.debugging.checker import Checker


class Feed:
    """While nothing is taken from it the checker waits, and so in the end does the script."""

    def __init__(self, checker: Checker) -> None:
        self._reels: queue.Queue[Reel] = queue.Queue(maxsize=1)
        self._failure: Exception | None = None
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, args=(checker,), daemon=True)
        self._thread.start()

    @property
    def is_spent(self) -> bool:
        return not self._thread.is_alive() and self._reels.empty() and not self._failure

    def take(self) -> Reel | None:
        if self._failure:
            raise self._failure
        return None if self._reels.empty() else self._reels.get()

    def close(self) -> None:
        self._is_closed = True
        self.take()

    def _work(self, checker: Checker) -> None:
        reel = None
        try:
            for judgement in checker.judgements():
                if self._is_closed:
                    return
                reel = Reel(judgement, checker.scenery, reel)
                self._reels.put(reel)
        except Exception as error:  # handed to the app's thread, where it can be seen
            self._failure = error
