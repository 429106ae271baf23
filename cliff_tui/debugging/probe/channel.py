"""The pipe to `debug`. A full pipe holds the script back, so neither process piles up messages."""

from __future__ import annotations

import os
import pickle
import sys
import threading
import time
from typing import Any

from . import messages

_BATCH, _SECONDS_BETWEEN_BATCHES = 1000, 0.1


class Channel:
    def __init__(self, own_files: set[str]) -> None:
        """It takes over standard output. What the script prints goes to standard error instead."""
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._waiting: list[tuple[Any, ...]] = []
        self.send = self._waiting.append
        self._own_files, self._lock, self._process = own_files, threading.Lock(), os.getpid()
        threading.Thread(target=self._keep_in_touch, args=(threading.get_ident(),), daemon=True).start()

    def flush_if_full(self) -> None:
        if len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        if os.getpid() != self._process:  # a forked worker's messages would be mixed up with ours
            self._waiting.clear()
            return
        with self._lock:
            batch = self._waiting[:]
            del self._waiting[: len(batch)]
            data = pickle.dumps(batch, protocol=4)
            try:
                self._pipe.write(len(data).to_bytes(messages.LENGTH_BYTES, "big") + data)
                self._pipe.flush()
            except OSError:  # `debug` has gone, and the script must not outlive it
                os._exit(1)

    def _keep_in_touch(self, main_thread: int) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_BATCHES)
            frame = sys._current_frames().get(main_thread)
            while frame and frame.f_code.co_filename not in self._own_files:
                frame = frame.f_back
            if frame:
                self.send((messages.WAITING, frame.f_code.co_filename, frame.f_lineno))
            del frame
            self.flush()
