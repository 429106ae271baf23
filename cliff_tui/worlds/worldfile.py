"""World files: a definition as TOML, and back."""

import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args

import numpy as np

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.words import listed, unknown_name
from cliff_tui.worlds.drawings import SPACERS
from cliff_tui.worlds.grid import GOAL, GROUND, MAX_WIND, STANDARD_SYMBOLS, TRAP, Grid, Tile, TileKind, standard_tiles
from cliff_tui.worlds.legend import MINUS_ONE_IS_A_DOOR, NO_LEGEND, Legend
from cliff_tui.worlds.maps import Spelling, read_map, spelt
from cliff_tui.worlds.matrices import read_matrix, read_rooms
from cliff_tui.worlds.moves import USUAL_MOVES, format_order, moves_named, parse_order
from cliff_tui.worlds.rooms import Rooms
from cliff_tui.worlds.world import MAX_REWARD, Definition

T = TypeVar("T")
_TYPE_NAMES = {str: "text in quotes", dict: "a [section]", list: "a list", int: "a whole number", bool: "true or false"}
_RULES = ("fall", "slip")
_GRID_KEYS = ("map", *_RULES, "wind", "gusts", "moves", "paid", "usual_order", "rewards", "tiles", "settings")
_ROOMS_KEYS = ("rooms", "names", "home", "minus_one_is_a_door", "settings")


def parse_world(name: str, text: str, legend: Legend = NO_LEGEND) -> Definition:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CliffError(f"this is not valid TOML: {error}") from error
    is_rooms = "rooms" in map(str.lower, document)
    document = _checked(document, _ROOMS_KEYS if is_rooms else _GRID_KEYS)
    settings = {rule: document[rule] for rule in _RULES if rule in document} | _get(document, "settings", {})
    definition = _rooms(name, document, legend) if is_rooms else _grid(name, document, legend)
    return replace(definition, settings=settings)


def is_same_world(one: Definition, other: Definition) -> bool:
    """Whatever their names, and whatever settings and order they suggest."""
    first, second = (_document(each) | {"usual_order": ""} for each in (one, other))
    return first == second


def _document(definition: Definition) -> dict[str, Any]:
    writers: dict[type, Callable[[Any], dict[str, Any]]] = {Grid: _grid_document, Rooms: _rooms_document}
    return writers[type(definition)](definition)


def format_world(definition: Definition) -> str:
    import tomli_w

    document = _document(definition) | {"settings": dict(definition.settings)}
    return tomli_w.dumps({key: value for key, value in document.items() if value or value == 0}, multiline_strings=True)


def _grid_document(grid: Grid) -> dict[str, Any]:
    return {
        "map": "\n".join(grid.rows) + "\n",
        "wind": list(grid.wind),
        "moves": [] if grid.moves == USUAL_MOVES else [move.name for move in grid.moves],
        "gusts": grid.gusts or "",
        "paid": "" if grid.paid == "entering" else grid.paid,
        "usual_order": grid.usual_order,
        "rewards": {key: grid.tiles[tile].reward for key, tile in (("step", GROUND), ("trap", TRAP), ("goal", GOAL))},
        "tiles": {symbol: tile._asdict() for symbol, tile in grid.tiles.items() if symbol not in STANDARD_SYMBOLS},
    }


def _rooms_document(rooms: Rooms) -> dict[str, Any]:
    rows = (" ".join("-" if np.isnan(value) else repr(value) for value in row) for row in rooms.rewards.tolist())
    document = {"rooms": "".join(f"[{row}]\n" for row in rows), "names": list(rooms.labels), "home": rooms.home}
    return document | ({"minus_one_is_a_door": True} if (rooms.rewards == -1).any() else {})


def _grid(name: str, document: dict[str, Any], legend: Legend) -> Grid:
    if "map" not in document:
        raise CliffError("the file needs a 'map' or a 'rooms' key")
    with errors_about("rewards"):
        rewards = _checked(_get(document, "rewards", {}), ("step", "trap", "goal"))
        rewards = {key: _reward(key, value) for key, value in rewards.items()}
    tiles = standard_tiles(**{"goal": rewards.get("step", -1.0)} | rewards)
    own: dict[str, Any] = _get(document, "tiles", {})
    for symbol in own:
        with errors_about(f"tile '{symbol}'"):
            tiles[symbol] = _tile(symbol, _get(own, symbol, {}), tiles)
    with errors_about("map"):
        drawing = document["map"]
        text = "\n".join(map(str, drawing)) if isinstance(drawing, list) else _get(document, "map", "")
        spelling = Spelling(tiles, legend)
        rows = spelt(read_map(text, spelling), spelling)
    wind: tuple[int, ...] = tuple(_get(document, "wind", []))
    if wind and (len(wind) != len(rows[0]) or any(type(push) is not int or abs(push) > MAX_WIND for push in wind)):
        raise CliffError(f"wind must list {len(rows[0])} whole numbers from -99 to 99, one a column")
    names, order = _get(document, "moves", [move.name for move in USUAL_MOVES]), _get(document, "usual_order", "")
    with errors_about("moves"):
        moves = moves_named(names)
        if len(moves) < 2:
            raise CliffError("list at least two, so that there is a choice to learn")
    with errors_about("usual_order"):
        order = order and format_order(parse_order(order))
    gusts, paid = _get(document, "gusts", False), _get(document, "paid", "entering").strip().lower()
    if paid not in ("entering", "leaving"):
        raise CliffError(f"paid must be entering or leaving; got '{paid[:40]}'")
    return Grid(name, rows, tiles, wind, moves, usual_order=order, gusts=gusts, paid=paid)


def _tile(symbol: str, entry: dict[str, Any], tiles: Mapping[str, Tile]) -> Tile:
    if len(symbol) != 1 or not "!" <= symbol <= "~" or symbol in SPACERS or symbol in tiles:
        raise CliffError(f"a tile's symbol is one ASCII character other than {' '.join([*tiles, *SPACERS[3:]])}")
    entry = _checked(entry, Tile._fields)
    kind: Any = _get(entry, "kind", "ground").lower()
    if kind not in get_args(TileKind):
        raise CliffError(f"kind must be {listed(get_args(TileKind), 'or')}; got '{kind}'")
    like = next(tile for tile in tiles.values() if tile.kind == kind)
    name = _get(entry, "name", symbol)
    if not name.isprintable() or not 0 < len(name) <= 20:
        raise CliffError("a tile's name is 1 to 20 printable characters")
    return Tile(name, kind, _reward("reward", entry.get("reward", like.reward)))


def _rooms(name: str, document: dict[str, Any], legend: Legend) -> Rooms:
    if legend and legend != MINUS_ONE_IS_A_DOOR:
        raise CliffError("--tiles names the tiles of a map, and this world file holds rooms")
    with errors_about("rooms"):
        numbers = read_matrix(str(document["rooms"]))
    names = tuple(map(str, _get(document, "names", [])))
    is_door = _get(document, "minus_one_is_a_door", False) or bool(legend)
    rooms = read_rooms(name, numbers._replace(row_labels=names or numbers.row_labels), is_door)
    if "home" in document and not 0 <= _get(document, "home", 0) < len(rooms.labels):
        raise CliffError(f"home must be a room from 0 to {len(rooms.labels) - 1}")
    return replace(rooms, home=document.get("home"))


def _checked(table: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    table = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key in table:
        if key not in known:
            raise CliffError(unknown_name("key", key, known))
    return table


def _get(table: dict[str, Any], key: str, default: T) -> T:
    value = table.get(key, default)
    if not isinstance(value, type(default)):
        raise CliffError(f"'{key}' must be {_TYPE_NAMES[type(default)]}")
    return value


def _reward(key: str, value: Any) -> float:
    if type(value) not in (int, float) or not abs(value) <= MAX_REWARD:
        raise CliffError(f"'{key}' must be a number within ±1e9; got {str(value)[:20]}")
    return float(value)
