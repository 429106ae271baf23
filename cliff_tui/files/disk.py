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
# Unicode, and what Excel and Notepad save in each part of the world. Offered every encoding that it knows, chardet
# takes some short ASCII for HZ or UTF-7, and a few accents for a DOS code page.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp932", "cp949", "gb18030", "big5"),
)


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
    import chardet

    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise CliffError("this is binary data, neither a NumPy file nor text; save it with np.save, or as plain text")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise CliffError(f"byte {error.start:,} is not {encoding} text; save the file again as UTF-8") from error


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
