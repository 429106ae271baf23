"""The user's own folders for what cliff-tui keeps."""

import atexit
import os
import shutil
import tempfile
import time
from functools import cache
from pathlib import Path

CACHE_VARIABLE, DATA_VARIABLE = "CLIFF_TUI_CACHE", "CLIFF_TUI_DATA"
DRAFTS = ".cliff-tui-*.tmp"
_KEPT_QUITS = 50


def data_folder() -> Path:
    import platformdirs

    return Path(os.path.expanduser(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir("cliff-tui")))  # noqa: PTH111


def new_rescue_folder() -> Path:
    return _new_dated_folder(data_folder() / "rescued")


def unsaved_folders() -> list[Path]:
    """One for each time that the app was left with unsaved tables, the latest first."""
    return sorted(data_folder().glob("unsaved/????-??-??-??h??m??s-*"), reverse=True)


def new_unsaved_folder() -> Path:
    for old in unsaved_folders()[_KEPT_QUITS - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    return _new_dated_folder(data_folder() / "unsaved")


def _new_dated_folder(parent: Path) -> Path:
    folder = parent / f"{time.strftime('%Y-%m-%d-%Hh%Mm%Ss')}-{os.urandom(2).hex()}"
    folder.mkdir(parents=True)
    return folder


@cache
def cache_folder() -> Path:
    """The user's cache folder or, where that cannot be written, one that lasts as long as the process."""
    import platformdirs

    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("cliff-tui"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try_writing_in(folder)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="cliff-tui-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def new_draft_in(folder: Path) -> Path:
    return folder / DRAFTS.replace("*", os.urandom(6).hex())


def try_writing_in(folder: Path) -> None:
    """Not with `tempfile`, which on Windows tries a read-only folder again almost for ever."""
    draft = new_draft_in(folder)
    draft.touch(exist_ok=False)
    draft.unlink()
