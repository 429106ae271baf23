"""Maps as people type and paste them."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.drawings import SPACERS, DrawnRow, check_no_gaps, drawn_rows
from cliff_tui.worlds.grid import GOAL, GROUND, MAX_CELLS, STANDARD_SYMBOLS, START, TRAP
from cliff_tui.worlds.legend import BLANK, STANDARD_SYMBOL, Legend, how_to_name

LAKE_LETTERS = {"S": START, "F": GROUND, "H": TRAP, "G": GOAL}
# np.savetxt spends 25 characters on a cell, so this is room for the largest map with some to spare.
_MAX_CHARACTERS = 100 * MAX_CELLS
_WITHOUT_SPACERS = str.maketrans("", "", SPACERS + "()")


class Spelling(dict[str, str]):
    """Each way to type a tile, and the symbol that the grid knows it by."""

    def __init__(self, symbols: Collection[str], legend: Legend) -> None:
        if "door" in legend.values():
            raise CliffError("-1=door is for a reward matrix, and this is a map")
        named = {typed: STANDARD_SYMBOL[kind] for typed, kind in legend.items()}
        for meanings in (LAKE_LETTERS, {symbol: symbol for symbol in symbols}):
            self.update({typed.swapcase(): symbol for typed, symbol in meanings.items()} | meanings)
        # The other case follows the legend too, unless it is a tile in its own right, as S is beside s=wall.
        for typed, symbol in named.items():
            for other in {typed.upper(), typed.lower(), typed.capitalize()} - {START, GOAL}:
                self[other] = symbol
        self.update(named)


def read_map(text: str, spelling: Spelling) -> list[list[str]]:
    """The cells of a map as they were typed, each of them a known tile."""
    if len(text) > _MAX_CHARACTERS:
        raise CliffError(f"the text has {len(text):,} characters; the limit for a map is {MAX_CELLS:,} cells")
    rows = drawn_rows(text, spelling)
    if not rows:
        raise CliffError(f"found no map; draw one with the tiles {' '.join(STANDARD_SYMBOLS)}")
    rows = _without_numbering(_without_titles(rows, spelling))
    _check_tiles_are_known(rows, spelling)
    if BLANK not in spelling:
        check_no_gaps(rows)
    _check_is_rectangle(rows)
    if (size := len(rows) * len(rows[0].cells)) > MAX_CELLS:
        raise CliffError(f"the map has {size:,} cells; the limit is {MAX_CELLS:,}")
    return [row.cells for row in rows]


def spelt(cells: list[list[str]], spelling: Spelling) -> tuple[str, ...]:
    return tuple("".join(spelling[cell] for cell in row) for row in cells)


def is_lake(cells: list[list[str]], spelling: Spelling) -> bool:
    """Whether the map is in FrozenLake's letters, with their usual meanings. S and G alone could be any world's."""
    typed = {cell for row in cells for cell in row}
    is_usual = all(LAKE_LETTERS.get(cell.upper()) == spelling[cell] for cell in typed)
    return is_usual and any(spelling[cell] in (GROUND, TRAP) for cell in typed)


def is_row_of_tiles(line: str) -> bool:
    symbols = line.translate(_WITHOUT_SPACERS).upper()
    return len(symbols) > 1 and set(symbols) <= {*STANDARD_SYMBOLS, *LAKE_LETTERS}


def _without_titles(rows: list[DrawnRow], known: Collection[str]) -> list[DrawnRow]:
    """Words that are laid out just as the rows are may be a row, unless a plain title comes after them."""
    sound = [row for row in rows if all(cell in known for cell in row.cells)] or rows[-1:]
    layouts = {(len(row.cells), row.groups) for row in sound}
    wordy = list(takewhile(lambda row: _reads_as_words(row, known), rows))
    while wordy and (len(wordy[-1].cells), wordy[-1].groups) in layouts:
        wordy.pop()
    return rows[len(wordy) :]


def _reads_as_words(row: DrawnRow, known: Collection[str]) -> bool:
    """A title has a word in it, and much that is no tile. It has no ground or wall joined on, as WATER.. has."""
    text = row.text.strip(SPACERS).strip("#/ ").removesuffix("...")
    if all(cell in known for cell in row.cells) or re.search(r"[.#]{2}", text):
        return False
    groups = re.findall(f"[^{re.escape(SPACERS)}]+", text)
    if 2 * sum(group in known for group in groups) > len(groups):
        return False
    strange = [char for char in text if char not in known and char not in SPACERS]
    has_word = any(_is_word(word) for word in re.findall(r"[^\W_]+", text))
    return has_word and len(set(strange)) >= 2 and 4 * len(strange) >= len(text.translate(_WITHOUT_SPACERS))


def _is_word(letters: str) -> bool:
    """Bridge, Q1, 4x4 and 迷宫 are words; WWMM, xoxo and WWWAAT are not."""
    if re.fullmatch(r"[A-Za-z]+\d+|\d+x\d+", letters):
        return True
    if not letters.isalpha() or re.search(r"(.)\1\1", letters):
        return False
    kinds = set(letters.lower())
    return len(kinds) >= 3 and bool(kinds & set("aeiouy")) if letters.isascii() else len(kinds) >= 2


def _without_numbering(rows: list[DrawnRow]) -> list[DrawnRow]:
    """Without the numbers that pandas prints along the top and down the side."""
    if len(rows) < 2:
        return rows
    top, *others = rows
    has_top = top.cells == [str(column) for column in range(len(others[0].cells) - 1)]
    has_side = all(row.cells[0] == str(place) for place, row in enumerate(others))
    return [row._replace(cells=row.cells[1:]) for row in others] if has_top and has_side else rows


def _check_tiles_are_known(rows: list[DrawnRow], spelling: Spelling) -> None:
    if not rows:
        raise CliffError(f"found words but no map; draw one with the tiles {' '.join(STANDARD_SYMBOLS)}")
    unknown = [
        (cell, place, column)
        for place, row in enumerate(rows)
        for column, cell in enumerate(row.cells)
        if cell not in spelling
    ]
    if not unknown:
        return
    cell, place, column = unknown[0]
    usable = listed(list(dict.fromkeys([*spelling.values(), "F", "H"])), "or")
    advice = how_to_name(list(dict.fromkeys(cell for cell, _, _ in unknown)))
    message = (
        f"line {rows[place].line}: unknown tile '{cell[:20]}' at ({place},{column}); use {usable}, or add {advice}"
    )
    if place == 0 and _reads_as_words(rows[0], spelling):
        message += ". The line is as wide as the map, so it may be a row; if it is a title, delete it"
    raise CliffError(message)


def _check_is_rectangle(rows: list[DrawnRow]) -> None:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    advice = f"if a space is a cell, say what it is, as in --tiles {BLANK}=ground"
    has_gaps = _has_spaces_for_cells(rows)
    for place, row in enumerate(rows):
        if len(row.cells) != width:
            problem = f"line {row.line}: row {place} has {len(row.cells)} tiles where the others have {width}"
            raise CliffError(f"{problem}; {advice}" if has_gaps else problem)
    if has_gaps:
        raise CliffError(f"the rows have spaces in different places; delete them or, {advice}")


def _has_spaces_for_cells(rows: list[DrawnRow]) -> bool:
    """Whether unread spaces lie in different places among the tiles, and keep the lines the same length."""
    is_one_tile_a_character = all("".join(row.cells) == row.text.replace(" ", "") for row in rows)
    is_even = len({len(row.text) for row in rows}) == 1
    patterns = {re.sub(r"[^ ]", "x", row.text) for row in rows}
    is_mixed = any(row.groups > 1 for row in rows) and any(row.groups < len(row.cells) for row in rows)
    return is_one_tile_a_character and is_even and is_mixed and len(patterns) > 1
