from collections.abc import Iterator
from contextlib import contextmanager

from cliff_tui.words import printable


class CliffError(Exception):
    """Something the user can put right. The message is one line that names the cause, and is safe to show."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Name the file or setting that any error in the block is about, or with None just word the system's errors."""
    prefix = "" if subject is None else f"{subject}: "
    try:
        yield
    except CliffError as error:
        raise CliffError(f"{prefix}{error}") from error
    except OSError as error:
        raise CliffError(f"{prefix}{(error.strerror or str(error)).lower()}") from error
