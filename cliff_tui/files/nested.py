"""Numbers in brackets: a C array, a Python list, or an array as NumPy prints it."""

import re
from dataclasses import dataclass, field

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers, not_a_number, parse_cell

_IGNORED = re.compile(r"(?://|#)[^\n]*|\[\d+ rows x.*|/\*[^*]*\*/|\b(?:dtype|shape) ?= ?(?:\([\d, ]*\)|[\w.'\"]+)")
_NESTED_START = re.compile(r"[\[{]\s*[\[{(]|\(\s*\(|\[(?=\s*(?:np\.)?array\()")
_FLAT_START = re.compile(r"(?:^|[=(:])[ \t]*(?=[\[{]\s*[-+.\dn])", re.MULTILINE)
_DICTIONARY = re.compile(
    r"""\{\s*(?:"[^"\n]{0,80}"|'[^'\n]{0,80}'|[\w.]{1,40}|<.{1,60}>|[\w.]{0,20}\(.{0,120}\))\s*:"""
)
_ROW_LABEL = re.compile(r"^([^\[{:\n]{1,40}):[ \t]*\[", re.MULTILINE)
_TOKEN = re.compile(r"[\[\]{}()\n;]|[^\s,;\[\]{}()'\"]+\(?")
_DEEPEST = 8


@dataclass
class _Group:
    line: int
    is_call: bool = False  # array(...) and np.float64(...) wrap their contents without adding a level
    items: "list[float | _Group]" = field(default_factory=list)


def has_dictionary(text: str) -> bool:
    return bool(_DICTIONARY.search(text))


def read_nested(text: str) -> Numbers | None:
    """The table, or None if the text is not written in brackets."""
    if has_dictionary(text):
        raise CliffError("this is a JSON object or a dictionary; expected only the rows of numbers")
    code = _IGNORED.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    if match := _NESTED_START.search(code):
        start = match.start()
    elif match := _FLAT_START.search(code):
        start = match.end()
    else:
        return None
    top = _parse(code[start:], first_line=code.count("\n", 0, start) + 1)
    table = top.items[0] if len(top.items) == 1 else top
    values, labels = np.array(_rectangular(table), dtype=np.float64), tuple(_ROW_LABEL.findall(code))
    return Numbers(values, text[:start], labels if values.ndim == 2 and len(labels) == len(values) else ())


def _parse(code: str, first_line: int) -> _Group:
    line = first_line
    stack = [_Group(line)]
    for token in _TOKEN.findall(code):
        outside = len(stack) == 1
        if token == "\n":
            line += 1
        elif token[-1] in "[{(":
            stack.append(_Group(line, is_call=len(token) > 1))
            if len(stack) > _DEEPEST:
                raise CliffError(f"line {line}: the brackets nest deeper than any table's")
        elif outside:
            continue
        elif token in "]})":
            group = stack.pop()
            # Round brackets between rows are their labels, as in "(0, 1): [...]".
            if not (token == ")" and len(stack) == 1 and stack[0].items and not group.is_call):
                stack[-1].items += group.items if group.is_call else [group]
        elif token == ";":
            raise CliffError(f"line {line}: found ';' inside brackets; give each row its own brackets")
        elif (value := parse_cell(token)) is None:
            raise not_a_number(token, line)
        else:
            stack[-1].items.append(value)
    if len(stack) > 1:
        raise CliffError(f"the bracket opened on line {stack[-1].line} is never closed; is the file cut short?")
    return stack[0]


def _rectangular(item: float | _Group) -> object:
    if not isinstance(item, _Group):
        return item
    if not item.items:
        raise CliffError(f"line {item.line}: the brackets are empty")
    parts = [np.asarray(_rectangular(part)) for part in item.items]
    for part, source in zip(parts, item.items, strict=True):
        if part.shape != parts[0].shape:
            line = source.line if isinstance(source, _Group) else item.line
            raise CliffError(f"line {line}: this row has {part.size} numbers where the first has {parts[0].size}")
    return np.stack(parts)
