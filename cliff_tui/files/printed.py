"""Dictionaries in text: JSON, or as Python prints them. The text is parsed and never run."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterator
from typing import Any

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import not_a_number, parse_cell
from cliff_tui.files.saved import key_text

_MOST_BRACKETS = 500_000  # in JSON
_MOST_PARTS = 200_000  # words and signs in printed dictionaries; Python's parser takes a kilobyte for each
_START = re.compile(r"(?:[\[(]\s{0,20}){0,3}\{")
_BRACKET = re.compile(r"""'[^'\n]{0,200}'|"[^"\n]{0,200}"|#[^\n]*|[\[\](){}]""")
_NAME = re.compile(r"\s*(.*?)\s*(?:[=:]|->)")
_ENUM_MEMBER = re.compile(r"<\w+\.(\w+): [^<>\n]{1,40}>")
_FUNCTION = re.compile(r"<(?:function|class|built-in|bound) (?:[^<>\n]|<\w+>){1,200}>")
_TOO_DEEP = "the brackets nest deeper than any table's"


def read_json(text: str) -> dict[str, Any] | list[Any] | None:
    """None if the text is not a JSON object or list."""
    if not re.match(r"\s*[\[{]", text):
        return None
    if text.count("[") + text.count("{") > _MOST_BRACKETS:
        raise CliffError(f"it holds more than {_MOST_BRACKETS:,} lists and dictionaries; save the table by itself")
    try:
        return json.loads(text)
    except RecursionError as error:
        raise CliffError(_TOO_DEEP) from error
    except ValueError:
        return None


def read_printed(text: str) -> Any:
    """The dictionary. Several are gathered in another, each under the words before it, as in "Q1 = {...}"."""
    text = _FUNCTION.sub("None", _ENUM_MEMBER.sub(r"'\1'", text))
    if len(re.findall(r"\d+\.\d*|\w+|[^\w\s']", text)) > _MOST_PARTS:
        raise CliffError("the printed dictionary is too long to read; save it with pickle.dump or json.dump")
    found: dict[str, Any] = {}
    for before, source, line in _dictionaries(text):
        name = _NAME.match(" ".join(before.rpartition("\n")[2][:100].split()))
        found[name[1] if name and name[1] not in found else str(len(found))] = _parsed(source, line)
    return next(iter(found.values())) if len(found) == 1 else found


def _dictionaries(text: str) -> Iterator[tuple[str, str, int]]:
    """Each outermost dictionary or list of them: the text before it, its own text, and its first line."""
    end, line = 0, 1
    while start := _START.search(text, end):
        before, depth = text[end : start.start()], 0
        line += before.count("\n")
        for token in _BRACKET.finditer(text, start.start()):
            depth += (token[0] in "[({") - (token[0] in "])}")
            if depth == 0:
                break
            if depth > 50:
                raise CliffError(f"line {line}: {_TOO_DEEP}")
        else:
            raise CliffError(f"the dictionary that begins on line {line} is never closed; is the file cut short?")
        end = token.end()
        yield before, text[start.start() : end], line
        line += text.count("\n", start.start(), end)


def _parsed(source: str, line: int) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # of bad escapes in strings
            return _value(ast.parse(source, mode="eval").body, line)
    except CliffError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:  # the last is the parser's "too deep"
        line += (getattr(error, "lineno", None) or 1) - 1
        raise CliffError(f"line {line}: the dictionary is neither JSON nor as Python prints one") from error


def _value(node: ast.expr | None, first_line: int) -> Any:
    def value(inner: ast.expr | None) -> Any:
        return _value(inner, first_line)

    match node:
        case ast.Constant(value=constant):
            if constant is ...:
                raise not_a_number("...", first_line + node.lineno - 1)
            return constant
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            number = value(operand)
            if isinstance(number, int | float):
                return -number if isinstance(sign, ast.USub) else number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return tuple(map(value, items))
        case ast.Dict(keys=keys, values=values):
            return {key_text(value(key)): value(item) for key, item in zip(keys, values, strict=True)}
        case ast.Name(id=name) | ast.Attribute(attr=name):  # nan, np.inf, null, Action.UP
            return name if (number := parse_cell(name)) is None else number
        case ast.Call(func=ast.Name(id="defaultdict"), args=[_, items]):
            return value(items)
        case ast.Call(func=ast.Name(id="float"), args=[ast.Constant(value=str(number))]):
            return math.nan if parse_cell(number) is None else parse_cell(number)
        case ast.Call(args=[only]):  # array([...]), np.float64(...) and tensor(...)
            return value(only)
        case ast.Call(args=[], keywords=fields):  # a named tuple
            return tuple(value(field.value) for field in fields)
    return "?"  # such as a sum, which is not worked out
