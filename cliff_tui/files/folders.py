"""The user's own folders for what cliff-tui keeps."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

CACHE_VARIABLE, DATA_VARIABLE = "CLIFF_TUI_CACHE", "CLIFF_TUI_DATA"
DRAFTS = ".cliff-tui-*.tmp"


def data_folder() -> Path:
    import platformdirs

    return Path(os.path.expanduser(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir("cliff-tui")))  # noqa: PTH111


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
