"""Results to standard output."""

import errno
import os
import sys
from typing import Any

from cliff_tui.errors import CliffError, errors_about


def show(result: Any, as_json: bool = False) -> None:
    import json

    text = json.dumps(result.as_json(), allow_nan=False) if as_json else str(result)
    with errors_about("standard output"):
        if sys.stdout is None:
            raise CliffError("it is closed, so the result cannot be printed")
        try:
            print(text, flush=True)
        except OSError as error:
            # Nothing more can be written, and Python would complain about that again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe, on Unix and on Windows
                raise
