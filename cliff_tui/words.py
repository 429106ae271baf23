"""Numbers and names as people read them, shared by the app and the command line."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rich.cells import cell_len, set_cell_size

_ASCII = str.maketrans(
    {"α": "alpha", "γ": "gamma", "ε": "eps", "λ": "lambda", "δ": "delta", "×": "x", "·": "*", "′": "'", "±": "+/-"}
    | {"↑": "^", "↓": "v", "←": "<", "→": ">", "…": "...", "≥": ">=", "−": "-", "–": "-", "Σ": "sum "}
    | {"★": "*", "☆": "-", "●": "O"}
    | {"↖": "7", "↗": "9", "↙": "1", "↘": "3", "○": "o"}  # the diagonals as on a numeric keypad
)


def to_ascii(text: str) -> str:
    """The same text with the product's own symbols written in ASCII."""
    return text.replace(" · ", " | ").translate(_ASCII)


def printable(text: object) -> str:
    """Someone else's text, such as a file name, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in str(text))


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:60] or "world"


def aligned(text: str, width: int, side: Literal["left", "right", "centre"] = "left") -> str:
    """Padded or cut to `width` columns of a terminal, where a character such as 泥 takes two."""
    spare = max(width - cell_len(text), 0)
    before = {"left": 0, "centre": (spare + 1) // 2, "right": spare}[side]
    return set_cell_size(" " * before + text, width)


def shortened(text: str, width: int) -> str:
    """Keeps the end of a long name, which says more than its beginning."""
    while cell_len(text) > max(width, 2):
        text = "…" + text[max(2, len(text) - width + 1) :]
    return text


def number(value: float, places: int = 2) -> str:
    """At most `places` decimals and no trailing zeros: -13, -50.8, 0.51."""
    if not math.isfinite(value) or abs(value) >= 1e9 or 0 < abs(value) < 10**-places / 2:
        return f"{value:.2g}"
    text = f"{value + 0.0:.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def figures(value: float, most: int = 3) -> str:
    """To so many significant figures, with no exponent unless it is huge or tiny: -13, 0.0681, 1230."""
    return f"{float(f'{value:.{most}g}') + 0.0:g}"


def rounded(value: float | None) -> str:
    """A return, to about three figures, or a dash if there is none yet."""
    if value is None:
        return "-"
    return number(value, 2 if abs(value) < 10 else 1 if abs(value) < 1000 else 0)


def fitted(value: float, width: int, places: int = 2) -> str:
    """The value with as many of `places` decimals as fit in `width` columns."""
    for decimals in range(places if value else 0, -1, -1):
        text = f"{round(value, decimals) + 0.0:.{decimals}f}"
        if len(text) <= width:
            return text
        if len(text) == width + 1 and text.lstrip("-").startswith("0."):
            return text.replace("0.", ".", 1)
    text = f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    return text if len(text) <= width else "*" * width


def percent(share: float) -> str:
    return f"{number(round(100 * share, 1), 1)}%"


def one_in(share: float, noun: str) -> str:
    """As the subject of a sentence: "1 move in 10", "every move", or "about 1 move in 3"."""
    if share > 0.6:
        return f"{'every' if share == 1 else 'nearly every' if share > 0.85 else 'the typical'} {noun}"
    count = round(1 / share)
    return f"{'' if abs(count * share - 1) < 1e-6 else 'about '}1 {noun} in {count:,}"


def counted(count: float, noun: str) -> str:
    shown = f"{count:,}" if isinstance(count, int) else number(count, 1)
    return f"{shown} {noun}" if count == 1 else f"{shown} {noun}s"


def listed(items: Sequence[str], joiner: str = "and", most: int = 100) -> str:
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most} more"
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Says that a name is not one of the known ones, and offers the nearest or else all of them."""
    import difflib

    names = list(known)
    near = difflib.get_close_matches(name, names, n=1)
    return f"unknown {kind} '{name[:40]}'; " + (f"did you mean '{near[0]}'?" if near else f"use {listed(names, 'or')}")
