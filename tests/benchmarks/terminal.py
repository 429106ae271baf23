"""Runs a program on a pseudo-terminal and reads what it paints. Unix only, unlike the product."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$]*[A-Za-z]")


class Terminal:
    def __init__(self, command, size=(120, 36), cwd=None):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.began = time.perf_counter()
        self._child = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=cwd)
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._child.kill()
        self._child.wait()
        os.close(self._ours)

    def press(self, keys):
        os.write(self._ours, keys.encode())

    def read(self, seconds, until=None):
        """What is painted within `seconds`, or up to when the pattern `until` appears."""
        painted, deadline = [b""], time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                painted.append(os.read(self._ours, 1 << 16))
                if until and re.search(until.encode(), b"".join(painted)):
                    break
        else:
            assert until is None, f"{until!r} never appeared"
        return _ESCAPES.sub(b"", b"".join(painted)).decode(errors="replace")

    def time_until(self, pattern, seconds=60):
        began = time.perf_counter()
        self.read(seconds, pattern)
        return time.perf_counter() - began

    @property
    def process(self):
        import psutil  # from the dev extra, which the tests do without

        return psutil.Process(self._child.pid)

    @property
    def megabytes(self):
        return self.process.memory_info().rss / 1e6
