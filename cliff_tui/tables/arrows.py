"""Moves written as arrows, letters or words, and policies drawn as maps of them."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.worlds.moves import DIRECTIONS, USUAL_MOVES, Move, format_order
from cliff_tui.worlds.world import World

_OTHER_SPELLINGS = {
    "up": "u north ^ ⬆ ⇧ ⇑ ▲ △ ∧ ⭡ 🡑 🔼 👆",
    "down": "d south v ⬇ ⇩ ⇓ ▼ ▽ ∨ ⭣ 🡓 🔽 👇",  # noqa: RUF001 (the sign for "or" is meant)
    "left": "l west < <- ⬅ ⇦ ⇐ ◀ ◄ ◁ ⭠ 🡐 ⟵ 👈",
    "right": "r east > -> ➡ ⇨ ⇒ ▶ ► ▷ ⭢ 🡒 ⟶ ➔ ⮕ 👉",
}
_MOVES = {
    spelling: move
    for name, move in DIRECTIONS.items()
    for spelling in (name, move.arrow, *_OTHER_SPELLINGS.get(name, "").split())
}
_EMOJI_STYLE = re.compile("[\ufe0e\ufe0f]")  # an invisible character that follows some arrows
_MARK = re.compile(r"(?i)\D{0,2}|0|-1|(\D)\1\1|start|goal|end|cliff|hole|trap|wall|terminal|none|nan|n/a")
_UNSPACED_ROW = re.compile(r"(?:[^\w\s]|[UDLRVSGHCXTFWOEudlrvox_]){2,}")
_RULE = re.compile(r"[\s|+:]*[-=─━═]{3}[-=+|:\s─-╿]*|\s*[─-╿]{3}[─-╿\s]*")
_ROW_NUMBER = re.compile(r"(?i)[\s|]*(?:(?:state|row) ?)?(\d{1,9})(?: ?[:,;|\t]| )")
_LIST = re.compile(r"\[([^\[\]]*)\](?:[\s,]*(?=\[)|([\s,]*\])?)")  # an innermost one, and what follows it
_QUOTED = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|\b(?:None|null|nan)\b""")


class _MapRow(NamedTuple):
    text: str
    number: int | None  # where the rows are numbered
    cells: list[str]


def move_named(text: str) -> Move | None:
    return _MOVES.get(_EMOJI_STYLE.sub("", text[:20]).strip().lower().replace("_", "-").replace(" ", "-"))


def completed(moves: Iterable[Move], worlds: Sequence[World]) -> list[Move]:
    """The moves, and after them the rest of their world's, since a table need not mention every one."""
    used = list(dict.fromkeys(moves))
    every = next((each for each in (USUAL_MOVES, *(world.moves for world in worlds)) if {*used} <= {*each}), ())
    return list(dict.fromkeys([*used, *every]))


def as_actions(cells: Sequence[Any], worlds: Sequence[World]) -> Numbers | None:
    """An action number for each cell and NaN where it shows no move, or None if these are not a policy's cells."""
    texts = [cell[:20] if isinstance(cell, str) else "" for cell in cells]
    moves = {text: _move_in(text) for text in set(texts)}
    if any(move is None and not _MARK.fullmatch(text.strip()) for text, move in moves.items()):
        return None
    # Among arrows a letter is a tile, and a ring is one too unless the agent can stay put.
    has_arrows = any(move and not text.strip().isalpha() for text, move in moves.items())
    can_stay = any(DIRECTIONS["stay"] in world.moves for world in worlds)
    for text in moves:
        if (has_arrows and text.strip() in ("U", "D", "L", "R")) or (text.strip() == "○" and not can_stay):
            moves[text] = None
    if not any(moves.values()):
        return None
    every = completed(filter(None, moves.values()), worlds)
    order = [move for move in DIRECTIONS.values() if move in every]
    actions = {text: order.index(move) if move else np.nan for text, move in moves.items()}
    drawn = {text: tuple(order.index(each) for each in _moves_in(text) if each in order) for text in moves}
    values = np.array([actions[text] for text in texts], dtype=float)
    return Numbers(values, order=format_order(order), drawn_moves=tuple(drawn[text] for text in texts))


def split_rows(rows: Sequence[Any]) -> list[list[str]] | None:
    """The cells of a map that is one string for each row."""
    cells = [_cells(row) if isinstance(row, str) and len(row) < 1000 else [] for row in rows]
    return cells if len({len(row) for row in cells}) == 1 and len(cells[0]) > 2 else None


def maps_in(text: str) -> dict[str, list[list[str]]]:
    """The cells of each map in the text, under its title or else its number."""
    lines = [line for line in _LIST.sub(_list_as_lines, text).split("\n") if not _RULE.fullmatch(line[:300])]
    rows = [_row(line) for line in lines if line.strip()]  # only words part two maps; an empty line may be a slip
    maps: dict[str, list[list[str]]] = {}
    title = ""
    for is_map, group in groupby(rows, key=lambda row: bool(row.cells)):
        if not is_map:
            title = list(group)[-1].text.strip(" :=-#*[")[:40]
        elif cells := _map(list(group)):
            maps[title if title and title not in maps else str(len(maps))] = cells
    return maps


def _list_as_lines(match: re.Match[str]) -> str:
    """A list of strings becomes a line with bars between its cells, or a line for each if they are whole rows."""
    items = [single or double for single, double in _QUOTED.findall(match[1])]
    if not any(items):
        return match[0]
    return "".join(f"\n|{'|'.join(row)}|" for row in split_rows(items) or [items]) + ("\n" if match[2] else "")


def _row(line: str) -> _MapRow:
    """It has no cells if it is not a row of a map."""
    number = _ROW_NUMBER.match(line[:100])
    cells = _cells(line[number.end() if number else 0 :])
    is_row = all(_MARK.fullmatch(cell) or _move_in(cell) for cell in set(cells))
    moves = [cell for cell in set(cells) if move_named(cell)]
    is_legend = any(len(cell) == 1 for cell in moves) and any(cell.lower() in DIRECTIONS for cell in moves)
    is_numbers = any(cells) and all(re.fullmatch(r"0|-1|", cell) for cell in cells)
    return _MapRow(
        line.strip(), int(number[1]) if number else None, cells if is_row and not is_numbers and not is_legend else []
    )


def _cells(line: str) -> list[str]:
    line = re.sub(r"[\[\]'\"]", " ", re.sub("[│┃║]", "|", _EMOJI_STYLE.sub("", line))).strip(" ")
    for separator in "|\t;,":
        if separator in line.strip("|"):
            cells = (line.removeprefix("|").removesuffix("|") if separator == "|" else line).split(separator)
            if not any(" " in cell.strip() for cell in cells):
                return [cell.strip() for cell in cells]
    cells = re.sub("[|;,]", " ", line).split()
    is_unspaced = len(cells) == 1 and not move_named(cells[0]) and _UNSPACED_ROW.fullmatch(cells[0])
    return list(cells[0]) if is_unspaced else cells


def _move_in(cell: str) -> Move | None:
    """Where moves tie and several are drawn, the first."""
    return next(iter(_moves_in(cell)), None)


def _moves_in(cell: str) -> list[Move]:
    """The start may have its letter before its arrows."""
    if move := move_named(cell):
        return [move]
    moves = [move_named(arrow) for arrow in cell.strip().removeprefix("S").strip("()*")]
    return list(filter(None, moves)) if len(moves) <= 4 and all(moves) else []


def _map(block: list[_MapRow]) -> list[list[str]] | None:
    moves = {cell: _move_in(cell) for cell in {cell for row in block for cell in row.cells}}
    moving = [place for place, row in enumerate(block) if any(moves[cell] for cell in row.cells)]
    first = [cell for place in moving[:1] for cell in block[place].cells if moves[cell]]
    if len(moving) < 2 and len(first) == len(set(first)):
        return None  # one row that names each move once is a heading or a legend
    width = len(block[moving[0]].cells)

    def is_like_the_rest(row: _MapRow) -> bool:
        return len(row.cells) == width and any(row.cells)

    rows = [row for place, row in enumerate(block) if moving[0] <= place <= moving[-1] or is_like_the_rest(row)]
    for count, row in enumerate(rows):
        if len(row.cells) != width:
            raise CliffError(
                f"a row of the map, '{row.text[:40]}', has {len(row.cells)} cells where the first has "
                f"{width}; give every cell an arrow or a mark such as '.'"
            )
        if row.number is not None and row.number != (rows[0].number or 0) + count:
            raise CliffError(f"the row numbered {row.number} is out of turn; list every row of the policy in order")
    if all(row.cells[-1] == "" for row in rows):  # each cell was followed by its separator
        return [row.cells[:-1] for row in rows]
    return [row.cells for row in rows]
