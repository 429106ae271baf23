"""Reading a file within the size limit, and writing one whole or not at all."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cliff_tui.errors import CliffError, errors_about

MAX_BYTES = 16 * 1024 * 1024
LIMIT = "the limit is 16 MB"


def user_path(text: str) -> Path:
    if "\0" in text:
        raise CliffError(f"{text}: a file name cannot hold a null character")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for a name such as "~notes")


def read_bytes(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise CliffError("this is a folder, not a file" if path.is_dir() else "this is not an ordinary file")
    if status.st_size > MAX_BYTES:
        raise CliffError(f"the file is {status.st_size / 2**20:,.1f} MB; {LIMIT}")
    data = path.read_bytes()
    if not data.strip():
        raise CliffError("the file is empty")
    return data


def as_text(data: bytes) -> str:
    if b"\0" in data:
        raise CliffError("this is neither a NumPy file nor UTF-8 text; if it is text, save it as UTF-8")
    return data.decode("utf-8-sig", errors="replace")


def check_writable(path: Path, replace: bool) -> None:
    """Refuse now what would otherwise fail after the work is done."""
    with errors_about(path):
        if path.exists() and not path.is_file():
            raise CliffError("this is a folder; give a file name" if path.is_dir() else "this is not an ordinary file")
        if path.exists() and not replace:
            raise CliffError("the file exists; add --force to replace it")
        if not path.parent.is_dir():
            raise CliffError(f"there is no folder {path.parent}")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


def write_whole(*files: tuple[Path, bytes]) -> None:
    """Put the files in place in the order given, and only once all of them are safely on disk."""
    with ExitStack() as stack:
        drafts = [(path, stack.enter_context(_draft(path, data))) for path, data in files]
        for path, draft in drafts:
            with errors_about(path):
                draft.replace(path.resolve())


@contextmanager
def _draft(path: Path, data: bytes) -> Iterator[Path]:
    with errors_about(path):
        target = path.resolve()
        replacing = target.exists()
    draft = target.with_name(f".cliff-tui-{os.urandom(6).hex()}.tmp")
    try:
        with errors_about(path):
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if replacing:
                shutil.copymode(target, draft)
        yield draft
    finally:
        if draft.exists():
            draft.unlink()
