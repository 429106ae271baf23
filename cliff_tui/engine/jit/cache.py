"""Where compiled code is kept, and which source it was compiled from."""

import atexit
import hashlib
import importlib.util
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

CACHE_VARIABLE = "CLIFF_TUI_CACHE"
_PACKAGE = Path(__file__).parents[2]


def compiled_modules() -> list[str]:
    """A new file in `algorithms` is found without being listed."""
    algorithms = sorted(f"algorithms.{path.stem}" for path in (_PACKAGE / "algorithms").glob("[!_]*.py"))
    return [
        f"cliff_tui.{name}" for name in ("worlds.sampling", *algorithms, "engine.state", "engine.loop", "engine.batch")
    ]


@cache
def cache_folder() -> Path:
    """The user's cache folder or, where that cannot be written, one that lasts as long as the process."""
    import platformdirs

    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("cliff-tui"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="cliff-tui-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def source_version() -> str:
    """Numba notices changes only in the file of the function compiled, so the folder is named after all of them."""
    digest = hashlib.sha256(f"{_PACKAGE} {sys.version}".encode())
    numba = importlib.util.find_spec("numba")
    for path in (Path(__file__).with_name("compiler.py"), Path(numba.origin if numba and numba.origin else __file__)):
        digest.update(str(path.stat().st_mtime_ns).encode())
    for name in compiled_modules():
        digest.update(_PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py").read_bytes())
    return digest.hexdigest()[:12]
