"""Reading a file within the size limit, and writing one whole or not at all."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.folders import DRAFTS, cache_folder, new_draft_in, try_writing_in
from cliff_tui.words import listed

MAX_BYTES = 16 * 1024 * 1024
LIMIT = "the limit is 16 MB"
_LOCK_SECONDS, _ABANDONED_SECONDS = 5, 60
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


def is_for_people(name: str) -> bool:
    """False for hidden files, and for the folders that Python and macOS make by themselves."""
    return not name.startswith(".") and name not in ("__pycache__", "__MACOSX")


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
        if _exists(path) and not path.is_file():
            raise CliffError("this is a folder; give a file name" if path.is_dir() else "this is not an ordinary file")
        if path.exists() and not replace:
            raise CliffError("the file exists; add --force to replace it")
        if not path.parent.is_dir():
            raise CliffError(f"there is no folder {path.parent}")
        try_writing_in(Path(os.path.realpath(path)).parent)


def write_whole(*files: tuple[Path, bytes]) -> None:
    """Put the files in place in the order given, and only once all of them are safely on disk."""
    with ExitStack() as stack:
        drafts = [(path, stack.enter_context(_draft(path, data))) for path, data in files]
        for path, draft in drafts:
            with errors_about(path):
                draft.replace(os.path.realpath(path))


def write_results(files: Sequence[tuple[Path, bytes]], replace: bool) -> None:
    """Write the outcome of a command whose paths were checked when it began."""
    paths = [path for path, _ in files]
    with saving_beside_newcomers(paths, replace) as places:
        write_whole(*((place, data) for place, (_, data) in zip(places, files, strict=True)))


@contextmanager
def saving_beside_newcomers(
    paths: Sequence[Path], replace: bool, is_taken: Callable[[Path], bool] = os.path.exists
) -> Iterator[list[Path]]:
    """Where to write. A file that appeared during the work is kept, and so is the work; the error says where."""
    with one_save_at_a_time() if paths else ExitStack():
        places = [path if replace or not is_taken(path) else _free_name(path, is_taken) for path in paths]
        yield places
    if moved := [(str(path), str(place)) for path, place in zip(paths, places, strict=True) if place != path]:
        asked, used = map(listed, zip(*moved, strict=True))
        raise CliffError(f"{asked} appeared while this ran, so the result is in {used} instead")


def _free_name(path: Path, is_taken: Callable[[Path], bool]) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not is_taken(name))


@contextmanager
def one_save_at_a_time() -> Iterator[None]:
    """Among this user's processes. If the lock cannot be had, saving without it is better than not saving."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(cache_folder() / "saving.lock", _LOCK_SECONDS, is_singleton=True))
        yield


@contextmanager
def _draft(path: Path, data: bytes) -> Iterator[Path]:
    with errors_about(path):
        target, replacing = Path(os.path.realpath(path)), _exists(path)
    _remove_abandoned_drafts(target.parent)
    draft = new_draft_in(target.parent)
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


def _remove_abandoned_drafts(folder: Path) -> None:
    """A save that is killed leaves its draft behind."""
    with suppress(OSError):
        for draft in folder.glob(DRAFTS):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def _exists(path: Path) -> bool:
    """Unlike `Path.exists`, it raises for a loop of links and for a name that is too long."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
