"""Finds a world by name or path, and tells what kind of file it is from its content."""

import math
import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.cells import Numbers
from cliff_tui.files.disk import as_text, read_bytes, user_path
from cliff_tui.words import printable, unknown_name
from cliff_tui.worlds import other_forms
from cliff_tui.worlds.drawings import has_label, without_label
from cliff_tui.worlds.grid import CELL, GOAL, STANDARD_SYMBOLS, START, Grid
from cliff_tui.worlds.legend import MINUS_ONE_IS_A_DOOR, NO_LEGEND, Legend
from cliff_tui.worlds.maps import Spelling, is_lake, is_row_of_tiles, read_map, spelt
from cliff_tui.worlds.matrices import is_square, is_surely_rooms, read_matrix, read_rooms
from cliff_tui.worlds.world import Definition
from cliff_tui.worlds.worldfile import parse_world

_FOLDER = Path(__file__).with_name("builtin")
BUILTIN_GROUPS = {
    "Learning by trial and error": ("cliff", "windy", "windy-king", "windy-gusts", "maze"),
    "Planning and prediction": ("gridworld", "4x3", "bridge-grid", "discount-grid", "random-walk"),
    "Gymnasium's lakes": ("lake", "lake8"),
    "Rooms": ("rooms", "rooms-bonus"),
}
# A table with no description is sought in these, and only then in those whose moves give them away. The rest share
# their shapes with commoner worlds, so they must be named.
COMMON_WORLDS = ("cliff", "lake", "lake8", "maze", "rooms", "rooms-bonus", "windy")
WORLDS_WITH_OTHER_MOVES = ("windy-king", "windy-gusts", "random-walk")
_TOML_KEY = re.compile(r"""(?im)^[ \t]*(?:map[ \t]*=|rooms[ \t]*=[ \t]*["']|\[(?:rewards|settings|tiles\..*)\])""")
_DIGITS_RUN_TOGETHER = re.compile(r"""\d{3,}|(?:["']\d{3,}["'][, ]*)+""")
_TILE_AFTER_A_DIGIT = re.compile(r"[\d.][ ,;\t]?[SG](?!\w)|\d[.#]{2}")


class WorldHints(NamedTuple):
    """What the flags say about a file, which it may not say itself."""

    legend: Legend = NO_LEGEND
    start: str | None = None
    goal: str | None = None

    @property
    def say_map(self) -> bool:
        return bool(self.legend) and self.legend != MINUS_ONE_IS_A_DOOR

    @property
    def say_rooms(self) -> bool:
        return self.legend == MINUS_ONE_IS_A_DOOR or (self.goal is not None and not CELL.fullmatch(self.goal))


_NO_HINTS = WorldHints()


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


def lake_from_map(text: str) -> Definition:
    """A map of S, F, H and G, under its built-in name if it has one."""
    grid = _plain_map("lake", text, _NO_HINTS)
    known = (builtin_definition(name) for name in ("lake", "lake8"))
    return next((each for each in known if isinstance(each, Grid) and each.rows == grid.rows), grid)


def load_definition(name: str, hints: WorldHints = _NO_HINTS) -> Definition:
    if name.lower() in builtin_names():
        if hints.legend:
            raise CliffError(
                f"--tiles is for a file of your own, and {name} is built in; give --world FILE, or no --tiles"
            )
        return builtin_definition(name.lower())
    path = user_path(name)
    with errors_about(name):
        is_missing_name = not path.exists() and path.name == name and not path.suffix
    if is_missing_name or not name:
        raise CliffError(unknown_name("world", name, [*builtin_names(), "a file's path"]))
    with errors_about(name):
        definition = _read_definition(path, hints)
        return _with_start_and_goal(definition, hints) if isinstance(definition, Grid) else definition


def _read_definition(path: Path, hints: WorldHints) -> Definition:
    from cliff_tui.files.npy import NPY_MAGIC, read_npy

    data, name = read_bytes(path), printable(path.stem)
    if data.startswith(NPY_MAGIC):
        numbers = Numbers(read_npy(data))
        if hints.say_map and numbers.values.ndim == 2:
            as_csv = "\n".join(",".join(map(str, row)) for row in numbers.values.tolist()).replace("nan", "")
            return _plain_map(name, as_csv, hints)
        return _rooms(name, numbers, hints)
    other_forms.check_not_another_file(data)
    text = as_text(data)
    try:
        if path.suffix.lower() == ".toml" or _is_world_file(text):
            return parse_world(name, text, hints.legend)
        other_forms.check_not_another_text(text)
        if not hints.say_map and _is_matrix(text):
            return _rooms(name, read_matrix(text), hints)
    except CliffError:
        # A matrix can be read out of a few lines of code, so that these are a program matters only when it fails.
        other_forms.check_not_a_program(text)
        raise
    other_forms.check_not_a_program(text)
    return _plain_map(name, without_label(text), hints)


def _is_world_file(text: str) -> bool:
    """A list that happens to be called `map`, with no other key, is a plain map."""
    return bool(_TOML_KEY.search(text)) and not (text.count("=") == 1 and has_label(text))


def _is_matrix(text: str) -> bool:
    """Below any title, more of its lines hold numbers than are made of tiles."""
    lines = [re.sub(r"^.{0,80}[=:]", "", line) or line for line in text[:100_000].splitlines()]
    of_tiles = [place for place, line in enumerate(lines) if is_row_of_tiles(line)]
    with_numbers = [line for line in lines[min(of_tiles, default=0) :] if re.search(r"\d", line)]
    # Digits that are run together, or mixed with a map's own letters, are tiles.
    are_run_together = all(_DIGITS_RUN_TOGETHER.fullmatch(line.strip(" \t,[]")) for line in with_numbers)
    has_letters = any(_TILE_AFTER_A_DIGIT.search(line) for line in with_numbers[-1:])
    return len(with_numbers) > len(of_tiles) and not are_run_together and not has_letters


def _plain_map(name: str, text: str, hints: WorldHints) -> Grid:
    spelling = Spelling(STANDARD_SYMBOLS, hints.legend)
    cells = read_map(text, spelling)
    grid = Grid(name, spelt(cells, spelling))
    if not is_lake(cells, spelling):
        return grid
    # A lake as large as lake8 needs its longer episodes.
    is_large = math.prod(grid.shape) >= math.prod(builtin_definition("lake8").shape)
    lake = builtin_definition("lake8" if is_large else "lake")
    assert isinstance(lake, Grid)
    return replace(lake, name=name, rows=grid.rows)


def _rooms(name: str, numbers: Numbers, hints: WorldHints) -> Definition:
    other_forms.check_not_a_q_table(numbers)
    shape = numbers.values.shape
    if len(shape) == 2 and not (is_square(shape) and (hints.say_rooms or is_surely_rooms(numbers))):
        raise other_forms.what_are_these_numbers(numbers)
    rooms = read_rooms(name, numbers, minus_one_is_a_door=hints.legend == MINUS_ONE_IS_A_DOOR)
    return replace(rooms, settings=builtin_definition("rooms").settings)


def _with_start_and_goal(grid: Grid, hints: WorldHints) -> Grid:
    """The flags' cells are drawn on the map, so that whatever is saved from it needs no flags."""
    if hints.goal is not None and (hints.say_map or GOAL not in grid.symbols):
        grid = grid.with_only(GOAL, hints.goal)
    if hints.start is not None and START not in grid.symbols:
        grid = grid.with_only(START, hints.start)
    return grid
