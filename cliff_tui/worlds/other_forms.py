"""Files that are given as worlds and are not read: what each is, and what to do instead."""

import re

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.worlds.legend import how_to_name, plain_symbol
from cliff_tui.worlds.matrices import is_square
from cliff_tui.worlds.moves import DIRECTIONS

_COPY_IT_OUT = "copy the rows of one map or reward matrix into a text file by themselves"
_CHECK_IT = "give it to cliff-tui check or watch, without --world"
_SAVE_IT_ALONE = f"save the map by itself, as text or with np.save. If it is a Q-table, {_CHECK_IT}"
_BY_FIRST_BYTES = {
    rb"PK\x03\x04.*(?:xl/workbook|opendocument\.spreadsheet)": "a spreadsheet's own file; save the sheet as CSV",
    rb"PK\x03\x04.{26}[^\0]{1,200}\.npy": f"an .npz archive; {_SAVE_IT_ALONE}",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF|\{\\rtf": f"a document or an archive; save a sheet as CSV, or {_COPY_IT_OUT}",
    rb"\x80[\x02-\x05]": f"a pickle; {_SAVE_IT_ALONE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; type the map as text, one character a cell",
    rb"MATLAB \d.* MAT-file": "a MATLAB file; save the matrix as CSV, with writematrix",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself; fetch that with git lfs pull",
}
_DICTIONARY = r"""\{\s*(?:"[^"\n]{0,80}"|'[^'\n]{0,80}'|\d+|\([\d, ]+\))\s*:"""
_YAML = r"""\A(?:(?:---|#.*)?\r?\n)*[\w-]+:.*\n(?:.*\n){0,20}?[ \t]*- [\w"'\[.#]{2}"""
_LIST_OF_MOVES = r"(?i)\A\W*(?:from|source|state)\W+(?:to|target|action|next\w*)\W+(?:reward|cost|weight|next|value)"
_BY_TEXT = {
    _DICTIONARY: f"JSON or a dictionary; {_COPY_IT_OUT}. If it is a Q-table, {_CHECK_IT}",
    _YAML: f"YAML; {_COPY_IT_OUT}",
    r"\A\s*<(?:\?xml|!DOCTYPE|html|table)": f"XML or a web page; {_COPY_IT_OUT}",
    _LIST_OF_MOVES: "a list with one row a move; write a reward matrix instead, with one row and one column a room",
}
_LINE_OF_CODE = re.compile(
    r"^[ \t]*(?:import [\w.]+(?: as \w+|, .*|;)?\s*$|from [\w.]+ import |def \w+\(|#include\b|for .* in .*:\s*$|print\("
    r"|[\w.]+ *= *[\w.]+\.make\()",
    re.MULTILINE,
)
_ENOUGH_TO_TELL = 100_000  # characters
_MOST_TILES = 10


def check_not_another_file(data: bytes) -> None:
    for pattern, message in _BY_FIRST_BYTES.items():
        if re.match(pattern, data, re.DOTALL):
            raise CliffError(f"this is {message}")


def check_not_another_text(text: str) -> None:
    for pattern, message in _BY_TEXT.items():
        if re.search(pattern, text[:_ENOUGH_TO_TELL]):
            raise CliffError(f"this is {message}")


def check_not_a_program(text: str) -> None:
    if _LINE_OF_CODE.search(text[:_ENOUGH_TO_TELL]):
        raise CliffError(f"this is a program, which is never run; {_COPY_IT_OUT}")


def check_not_a_q_table(numbers: Numbers) -> None:
    values = numbers.values
    has_moves = len({label.strip().lower() for label in numbers.column_labels} & set(DIRECTIONS)) > 2
    is_tall = values.ndim == 2 and len(values) > values.shape[1] and len(np.unique(values)) > _MOST_TILES
    if has_moves or values.ndim == 3 or (is_tall and not numbers.column_labels):
        raise CliffError(f"found shape {values.shape}, which looks like a Q-table and not a world; {_CHECK_IT}")


def what_are_these_numbers(numbers: Numbers) -> CliffError:
    """The refusal of rows of numbers that are not surely rooms."""
    values = numbers.values
    found, counts = np.unique(values, return_counts=True)
    symbols = [plain_symbol("" if np.isnan(value) else str(value)) for value in found[np.argsort(-counts)]]
    as_map = f"add {how_to_name(symbols)}; --start and --goal take a cell if no tile marks them"
    if not np.isin(found[~np.isnan(found)], range(_MOST_TILES)).all():
        what = "a grid with one reward a cell"
        as_map = f"a world file can give each tile its reward; or, for the cliff's rewards, {as_map}"
    else:
        what = "a map in digits"
    if is_square(values.shape):
        last = numbers.row_labels[-1] if numbers.row_labels else len(values) - 1
        return CliffError(
            f"is this {what}, or a reward matrix of {len(values)} rooms? "
            f"If it is rooms, name the goal, as in --goal {last}. If it is a map, {as_map}"
        )
    return CliffError(
        f"found {len(values)} rows of {values.shape[1]}, and a reward matrix must be square. "
        f"If this is {what}, {as_map}"
    )
