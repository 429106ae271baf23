"""Finds a world by name or path, and tells what kind of file it is from its content."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import as_text, read_bytes, user_path
from cliff_tui.words import printable, unknown_name
from cliff_tui.worlds.grid import Grid, standard_tiles
from cliff_tui.worlds.maps import is_row_of_tiles, is_square, read_map, read_rooms
from cliff_tui.worlds.world import Definition
from cliff_tui.worlds.worldfile import parse_world

_FOLDER = Path(__file__).with_name("builtin")
_TOML_KEY = re.compile(r"""(?im)^[ \t]*(?:map[ \t]*=|rooms[ \t]*=[ \t]*["']|\[(?:rewards|settings|tiles\..*)\])""")


@cache
def builtin_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def builtin_definition(name: str) -> Definition:
    return parse_world(name, (_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def builtin_summary(name: str) -> str:
    """The comment that a built-in world's file opens with."""
    return (_FOLDER / f"{name}.toml").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


@lru_cache(maxsize=8)
def definition_from_text(name: str, text: str) -> Definition:
    """Cached, since a folder of saved tables repeats the same world in every description."""
    return parse_world(name, text)


def load_definition(name: str) -> Definition:
    if name.lower() in builtin_names():
        return builtin_definition(name.lower())
    path = user_path(name)
    with errors_about(name):
        is_missing_name = not path.exists() and path.name == name and not path.suffix
    if is_missing_name or not name:
        raise CliffError(unknown_name("world", name, [*builtin_names(), "a file's path"]))
    with errors_about(name):
        return _read_definition(path)


def _read_definition(path: Path) -> Definition:
    from cliff_tui.files.npy import NPY_MAGIC, read_npy
    from cliff_tui.files.numbers import read_numbers

    data, name = read_bytes(path), printable(path.stem)
    if data.startswith(NPY_MAGIC):
        numbers = Numbers(read_npy(data))
    else:
        text = as_text(data)
        if path.suffix.lower() == ".toml" or _TOML_KEY.search(text):
            return parse_world(name, text)
        if not _is_matrix(text):
            return Grid(name, read_map(text, standard_tiles()))
        numbers = read_numbers(text, is_square)
    return replace(read_rooms(name, numbers), settings=builtin_definition("rooms").settings)


def _is_matrix(text: str) -> bool:
    """More of its lines hold numbers than are made of tiles."""
    lines = text[:100_000].splitlines()
    with_numbers = sum(bool(re.search(r"\d", line)) for line in lines)
    return with_numbers > sum(is_row_of_tiles(line) for line in lines)
