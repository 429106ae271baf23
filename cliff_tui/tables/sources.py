"""Finding a table's file, and the arrays in it, by content rather than extension."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import as_text, user_path
from cliff_tui.files.npy import FROM_DICTIONARY, NPY_MAGIC, ZIP_MAGIC, read_npy, split_npz
from cliff_tui.files.numbers import read_numbers

_PICKLE = re.compile(rb"\x80[\x02-\x05]|c(?:numpy|copy_reg|collections)[\w.]*\n|\([dl]p0\n")


def _bundled_folder() -> Path:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; a checkout has it alongside.
    return package / "saved_tables" if (package / "saved_tables").is_dir() else package.parent / "saved_tables"


def bundled_tables() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_bundled_folder().glob("*.npy"))}


def bundled_summaries() -> dict[str, str]:
    """What each bundled table shows, from the list that also says how it is made."""
    listing = tomllib.loads((_bundled_folder() / "tables.toml").read_text(encoding="utf-8"))
    return {name: entry["shows"] for name, entry in listing.items()}


def locate(name: str, bundled: bool = True) -> tuple[Path, str | None]:
    """The file that a name means and, for `FILE:NAME`, the array wanted from it. A real file beats a bundled one."""
    path = user_path(name)
    if path.exists():
        return path, None
    file, _, member = name.rpartition(":")
    if file and user_path(file).is_file():
        return user_path(file), member
    return (bundled_tables().get(name.lower(), path) if bundled else path), None


def arrays_in(data: bytes, fits: Callable[[tuple[int, ...]], bool]) -> dict[str | None, Callable[[], Numbers]]:
    """A reader for each array, so that one bad array in an archive does not hide the rest."""
    if data.startswith(ZIP_MAGIC):
        return {name: partial(_from_npy, member) for name, member in split_npz(data).items()}
    if NPY_MAGIC.startswith(data[: len(NPY_MAGIC)]):
        return {None: partial(_from_npy, data)}
    if _PICKLE.match(data):
        raise CliffError(
            "this is a pickle, which is never loaded because it can run code. If you trust it, re-save it: "
            f"Q = pickle.load(open(FILE, 'rb')); np.save('q.npy', Q); {FROM_DICTIONARY}"
        )
    return {None: partial(_from_text, as_text(data), fits)}


def _from_text(text: str, fits: Callable[[tuple[int, ...]], bool]) -> Numbers:
    """Rows that are labelled with their states are put in that order, since sorting them as text jumbles them."""
    numbers = read_numbers(text, fits)
    states = [tuple(map(int, re.findall(r"[0-9]{1,9}", label))) for label in numbers.row_labels]
    if not states or not all(states) or len(set(states)) < len(states) or len(states) == len(numbers.values[0]):
        return numbers
    return numbers._replace(values=numbers.values[sorted(range(len(states)), key=states.__getitem__)])


def _from_npy(data: bytes) -> Numbers:
    return Numbers(read_npy(data))
