from collections.abc import Iterator
from contextlib import contextmanager

from cliff_tui.words import printable

INTERRUPTED = 130  # the exit status after Ctrl-C


class CliffError(ValueError):
    """Something the user can put right. The message is one line that names the cause, and is safe to show."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


@contextmanager
def errors_about(subject: object) -> Iterator[None]:
    """Turn the system's errors in the block into CliffError, and begin each message with `subject` if there is one."""
    prefix = "" if subject is None else f"{subject}: "
    try:
        yield
    except CliffError as error:
        raise CliffError(f"{prefix}{error}") from error
    except OSError as error:
        raise CliffError(f"{prefix}{(error.strerror or str(error)).lower()}") from error
