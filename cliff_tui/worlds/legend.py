"""`--tiles`: what the symbols of somebody's map mean."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import parse_cell
from cliff_tui.words import listed, unknown_name
from cliff_tui.worlds.grid import GOAL, GROUND, START, TRAP, WALL

Legend: TypeAlias = Mapping[str, str]  # the kind of each symbol
NO_LEGEND: Legend = {}

STANDARD_SYMBOL = {"ground": GROUND, "wall": WALL, "trap": TRAP, "start": START, "goal": GOAL}
BLANK = "blank"  # the name of a space or an empty cell, which a flag cannot easily hold
# The one legend that is for a reward matrix, where -1 usually means that there is no door.
MINUS_ONE_IS_A_DOOR = {"-1": "door"}

_SYNONYMS = {
    **dict.fromkeys(("free", "empty", "floor", "open", "path", "frozen", "ice", "safe"), "ground"),
    **dict.fromkeys(("obstacle", "block", "blocked"), "wall"),
    **dict.fromkeys(("hole", "cliff", "pit", "lava"), "trap"),
    **dict.fromkeys(("finish", "end", "exit", "target"), "goal"),
}
_ENTRY = re.compile(r"(.+?)[=:]\s*([A-Za-z]+)\s*(?:[,; ]|$)")


def parse_legend(text: str) -> Legend:
    """From text such as "0=ground,1=wall"."""
    legend: dict[str, str] = {}
    rest = text
    while rest.strip() or not legend:
        entry = _ENTRY.match(rest)
        if not entry or re.search(r".[=,].", entry[1]):
            raise CliffError(f"must be a list of SYMBOL=KIND, as in 0=ground,1=wall; got '{text[:40]}'")
        symbol, kind = plain_symbol(entry[1]), _SYNONYMS.get(entry[2].lower(), entry[2].lower())
        if kind not in STANDARD_SYMBOL and {symbol: kind} != MINUS_ONE_IS_A_DOOR:
            raise CliffError(unknown_name("kind", kind, STANDARD_SYMBOL))
        if legend.setdefault(symbol, kind) != kind:
            raise CliffError(f"'{symbol}' cannot be both {legend[symbol]} and {kind}")
        rest = rest[entry.end() :]
    if "door" in legend.values() and len(legend) > 1:
        raise CliffError("-1=door is for a reward matrix, which has no other tiles")
    return legend


def format_legend(legend: Legend) -> str:
    return ",".join(f"{symbol}={kind}" for symbol, kind in legend.items())


def plain_symbol(typed: str) -> str:
    """One spelling for each symbol, so that 1, 1.0 and 1.000e+00 are the same tile."""
    symbol = plain_text(typed).strip().replace("−", "-")
    value = parse_cell(symbol)
    if value is not None and math.isfinite(value) and not symbol.lower().endswith("f"):
        return f"{value + 0.0:.6g}"
    return symbol or BLANK


def plain_text(text: str) -> str:
    """An accent or an emoji can be typed in two ways that look the same."""
    return unicodedata.normalize("NFC", text).replace("\ufe0f", "")


def how_to_name(symbols: Sequence[str]) -> str:
    """The advice for symbols whose meaning is not known."""
    example = ",".join(f"{symbol[:20]}=KIND" for symbol in symbols[:6]) + (",…" if len(symbols) > 6 else "")
    quoted = example if re.fullmatch(r"[\w=,.…-]+", example) else f'"{example}"'
    return f"--tiles {quoted}, where KIND is {listed(list(STANDARD_SYMBOL), 'or')}"
