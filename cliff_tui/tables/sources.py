"""Finding a table's file, and the arrays in it, by content rather than extension."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import as_text, user_path
from cliff_tui.files.forms import refuse_other_forms
from cliff_tui.files.npy import NPY_MAGIC, ZIP_MAGIC, npy_contents
from cliff_tui.files.saved import Allowance
from cliff_tui.tables.double_q import mean_of, pair_among
from cliff_tui.tables.finder import Finder
from cliff_tui.tables.likeness import Likeness, Sighting
from cliff_tui.words import listed
from cliff_tui.worlds.world import World

_MOST_PICKLE_STEPS = 3_000_000
_MOST_TABLES = 1000
# Protocols 0 and 1 have no header. They begin with a class's name, a dictionary, a list, or a tuple's first item.
_PICKLE = re.compile(
    rb"\x80[\x02-\x05]|\({0,9}(?:[ci][\w.]+\r?\n[\w.]+\r?\n[(pq]|[dl]p\d\r?\n|[}\]]q[\0-\2])"
    rb"|\({1,9}(?:[FIL]-?[\d.e-]+L?\r?\n|[SV][^\n]{0,99}\np\d|[GJKMNUX].{0,99}q[\0-\2])",
    re.DOTALL,
)


class Found(NamedTuple):
    """Something in a file that may be a table."""

    read: Callable[[], list[Numbers]]  # may refuse; several if a dictionary could have several shapes, smallest first
    is_half: bool = False  # one of Double Q's two arrays
    is_sum: bool = False  # their mean, which has the same greedy policy as their sum
    name: str = ""  # where it lies, as in "run.q_table"
    beside: tuple["Found", ...] = ()  # what is read only when asked for by name, such as the policy of a Q-table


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


def tables_in_file(data: bytes, worlds: Sequence[World], is_world_given: bool) -> dict[str | None, Found]:
    """Each table under its name, or the only one under None."""
    finder, allowance = Finder(worlds, is_world_given), Allowance(_MOST_PICKLE_STEPS)
    if NPY_MAGIC.startswith(data[: len(NPY_MAGIC)]):
        return _tables(finder.search(_from_npy(data, allowance)))
    if data.startswith(ZIP_MAGIC):
        from cliff_tui.files.archives import read_archive

        pickle, members = read_archive(data)
        if pickle is None:
            return _arrays_of_npz(members, finder, allowance)
        return _tables(finder.search(_from_pickle(pickle, allowance, members)))
    refuse_other_forms(data)
    if _PICKLE.match(data):
        return _tables(finder.search(_from_pickle(data, allowance)))
    from cliff_tui.tables.texts import search_text

    return _tables(search_text(as_text(data), finder, worlds))


def tables_in_value(value: Any, worlds: Sequence[World], is_world_given: bool) -> dict[str | None, Found]:
    """The same for an array, lists, a dictionary or a DataFrame that a Python program holds."""
    return _tables(Finder(worlds, is_world_given).search(value))


def pick(found: dict[str | None, Found], name: str) -> Found:
    """The one that `FILE:NAME` means. The end of a dotted name is enough if no other ends so."""
    named = {each.name: each for table in found.values() for each in (table, *table.beside) if each.name}
    matches = [name] if name in named else [full for full in named if full.endswith(f".{name}")]
    if len(matches) != 1:
        raise CliffError(f"no such array; the file holds {listed(list(named), most=8) or 'one table, with no name'}")
    return named[matches[0]]


def _from_npy(data: bytes, allowance: Allowance) -> Any:
    contents = npy_contents(data)
    return _from_pickle(contents, allowance) if isinstance(contents, bytes) else contents


def _from_pickle(data: bytes, allowance: Allowance, storages: dict[str, bytes] | None = None) -> Any:
    from cliff_tui.files.pickles import read_pickle

    return read_pickle(data, allowance, storages)


def _arrays_of_npz(members: dict[str, bytes], finder: Finder, allowance: Allowance) -> dict[str | None, Found]:
    """Every array is listed, and one that is bad does not hide the rest."""
    found: dict[str | None, Found] = {}
    sightings = []
    for name, member in members.items():
        try:
            best = _likeliest(finder.search(_from_npy(member, allowance), (name,)))
        except CliffError as error:
            found[name] = _refused(name, error)
        else:
            sightings += best
            found |= {each.name: _found(each) for each in best}
    return _with_sum(found, _likeliest(sightings))


def _tables(sightings: list[Sighting]) -> dict[str | None, Found]:
    best = _likeliest(sightings)
    found = _with_sum({each.name: _found(each) for each in best}, best)
    first = best[0].name
    found[first] = found[first]._replace(beside=tuple(_found(each) for each in sightings if each.name not in found))
    return {None: found[first]} if len(found) == 1 else found


def _likeliest(sightings: list[Sighting]) -> list[Sighting]:
    """Of arrays that fit no world, the largest is the likeliest to be the table."""

    def rank(sighting: Sighting) -> tuple[Likeness, int]:
        return sighting.likeness, sighting.arrays[0].values.size if sighting.likeness == Likeness.OTHER_WORLD else 0

    highest = max(map(rank, sightings), default=None)
    best = [sighting for sighting in sightings if rank(sighting) == highest]
    if len(best) > _MOST_TABLES:
        raise CliffError(f"it holds more than {_MOST_TABLES:,} tables; save the one that you want by itself")
    return best


def _with_sum(found: dict[str | None, Found], tables: list[Sighting]) -> dict[str | None, Found]:
    if not (pair := pair_among(tables)) or not (means := mean_of(*pair)):
        return found
    name = f"{pair[0].name}+{pair[1].path[-1]}"
    halves: dict[str | None, Found] = {half.name: _found(half)._replace(is_half=True) for half in pair}
    return {**found, **halves, name: Found(lambda: means, is_sum=True, name=name)}


def _found(sighting: Sighting) -> Found:
    return Found(lambda: sighting.arrays, name=sighting.name)


def _refused(name: str, error: CliffError) -> Found:
    def read() -> list[Numbers]:
        raise error

    return Found(read, name=name)
