"""World files: a plan as TOML, and back."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args

import numpy as np

from cliff_tui.errors import CliffError, about
from cliff_tui.files.numbers import read_numbers
from cliff_tui.words import listed, unknown
from cliff_tui.worlds.drawn import SPACERS, is_square, read_map, read_rooms
from cliff_tui.worlds.plans import GOAL, GROUND, MAX_REWARD, TRAP, Grid, Kind, Plan, Rooms, Tile, standard_tiles

T = TypeVar("T")
_TYPE_NAMES = {str: "text in quotes", dict: "a [section]", list: "a list", int: "a whole number"}
_RULES = ("fall", "slip")


def parse_world(name: str, text: str) -> Plan:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CliffError(f"this is not valid TOML: {error}") from error
    is_rooms = "rooms" in map(str.lower, document)
    keys = ("rooms", "names", "home") if is_rooms else ("map", *_RULES, "wind", "usual_order", "rewards", "tiles")
    document = _checked(document, (*keys, "settings"))
    settings = {rule: document[rule] for rule in _RULES if rule in document} | _get(document, "settings", {})
    return replace(_rooms(name, document) if is_rooms else _grid(name, document), settings=settings)


def format_world(plan: Plan) -> str:
    import tomli_w

    document: dict[str, Any]
    if isinstance(plan, Rooms):
        rows = (" ".join("-" if np.isnan(value) else repr(value) for value in row) for row in plan.rewards.tolist())
        document = {"rooms": "".join(f"[{row}]\n" for row in rows), "names": list(plan.labels), "home": plan.home}
    else:
        rewards = {key: plan.tiles[symbol].reward for key, symbol in (("step", GROUND), ("trap", TRAP), ("goal", GOAL))}
        tiles = {symbol: tile._asdict() for symbol, tile in plan.tiles.items() if symbol not in standard_tiles()}
        document = {"map": "\n".join(plan.rows) + "\n", "wind": list(plan.wind), "usual_order": plan.usual_order}
        document |= {"rewards": rewards, "tiles": tiles}
    document["settings"] = dict(plan.settings)
    return tomli_w.dumps({key: value for key, value in document.items() if value or value == 0}, multiline_strings=True)


def _grid(name: str, document: dict[str, Any]) -> Grid:
    if "map" not in document:
        raise CliffError("the file needs a 'map' or a 'rooms' key")
    with about("rewards"):
        rewards = _checked(_get(document, "rewards", {}), ("step", "trap", "goal"))
        rewards = {key: _reward(key, value) for key, value in rewards.items()}
    tiles = standard_tiles(**{"goal": rewards.get("step", -1.0)} | rewards)
    own: dict[str, Any] = _get(document, "tiles", {})
    for symbol in own:
        with about(f"tile '{symbol}'"):
            tiles[symbol] = _tile(symbol, _get(own, symbol, {}), tiles)
    with about("map"):
        drawing = document["map"]
        rows = read_map("\n".join(map(str, drawing)) if isinstance(drawing, list) else _get(document, "map", ""), tiles)
    wind: tuple[int, ...] = tuple(_get(document, "wind", []))
    if wind and (len(wind) != len(rows[0]) or any(type(push) is not int or abs(push) > 99 for push in wind)):
        raise CliffError(f"wind must list {len(rows[0])} whole numbers from -99 to 99, one a column")
    order = _get(document, "usual_order", "").upper()
    if order and sorted(order) != sorted("UDLR"):
        raise CliffError("usual_order must hold U, D, L and R once each, as in URDL")
    return Grid(name, rows, tiles, wind, usual_order=order)


def _tile(symbol: str, entry: dict[str, Any], tiles: Mapping[str, Tile]) -> Tile:
    if len(symbol) != 1 or not "!" <= symbol <= "~" or symbol in SPACERS or symbol in tiles:
        raise CliffError(f"a tile's symbol is one ASCII character other than {' '.join([*tiles, *SPACERS[3:]])}")
    entry = _checked(entry, Tile._fields)
    kind: Any = _get(entry, "kind", "ground").lower()
    if kind not in get_args(Kind):
        raise CliffError(f"kind must be {listed(get_args(Kind), 'or')}; got '{kind}'")
    like = next(tile for tile in tiles.values() if tile.kind == kind)
    name = _get(entry, "name", symbol)
    if not name.isprintable() or not 0 < len(name) <= 20:
        raise CliffError("a tile's name is 1 to 20 printable characters")
    return Tile(name, kind, _reward("reward", entry.get("reward", like.reward)))


def _rooms(name: str, document: dict[str, Any]) -> Rooms:
    with about("rooms"):
        numbers = read_numbers(str(document["rooms"]), is_square)
    names = tuple(map(str, _get(document, "names", [])))
    rooms = read_rooms(name, numbers._replace(row_labels=names or numbers.row_labels))
    if "home" in document and not 0 <= _get(document, "home", 0) < len(rooms.labels):
        raise CliffError(f"home must be a room from 0 to {len(rooms.labels) - 1}")
    return replace(rooms, home=document.get("home"))


def _checked(table: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    table = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key in table:
        if key not in known:
            raise CliffError(unknown("key", key, known))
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
