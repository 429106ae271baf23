"""Checks the script in a thread, a little ahead of what is shown."""

import queue
import threading
from typing import NamedTuple

from cliff_tui.debugging.checker import Checker
from cliff_tui.debugging.judgement import Judgement
from cliff_tui.debugging.scenery import Scenery


class Delivery(NamedTuple):
    judgement: Judgement
    scenery: Scenery | None


class Feed:
    """While nothing is taken from it the checker waits, and so in the end does the script."""

    def __init__(self, checker: Checker) -> None:
        self._deliveries: queue.Queue[Delivery] = queue.Queue(maxsize=1)
        self._failure: Exception | None = None
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, args=(checker,), daemon=True)
        self._thread.start()

    @property
    def is_spent(self) -> bool:
        return not self._thread.is_alive() and self._deliveries.empty() and not self._failure

    def take(self) -> Delivery | None:
        if self._failure:
            raise self._failure
        return None if self._deliveries.empty() else self._deliveries.get()

    def close(self) -> None:
        self._is_closed = True
        self.take()

    def _work(self, checker: Checker) -> None:
        try:
            for judgement in checker.judgements():
                if self._is_closed:
                    return
                self._deliveries.put(Delivery(judgement, checker.scenery))
        except Exception as error:  # handed to the app's thread, where it can be seen
            self._failure = error
