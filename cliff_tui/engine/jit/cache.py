"""Which source cached code was compiled from, and whether it is still as it was written."""

import hashlib
import importlib.util
import os
import sys
from functools import cache
from pathlib import Path

_SEAL = "sha256"
_PACKAGE = Path(__file__).parents[2]


def compiled_modules() -> list[str]:
    """A new file in `algorithms` is found without being listed."""
    algorithms = sorted(f"algorithms.{path.stem}" for path in (_PACKAGE / "algorithms").glob("[!_]*.py"))
    return [
        f"cliff_tui.{name}" for name in ("worlds.sampling", *algorithms, "engine.state", "engine.loop", "engine.batch")
    ]


def is_intact(folder: Path) -> bool:
    """Numba runs cached machine code unchecked, so a damaged file would crash the process."""
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder)
    except OSError:
        return False


def is_sealed(folder: Path) -> bool:
    return os.path.exists(folder / _SEAL)  # noqa: PTH110 (never raises)


def seal(folder: Path) -> None:
    if any(folder.glob("*/*.nbc")):
        (folder / _SEAL).write_bytes(_checksum(folder))


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*/*.nb[ci]")))).digest()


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
