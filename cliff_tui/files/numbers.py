"""The one reader for a table of numbers in text, whether it was printed, pasted from code or saved from a sheet."""

import re
from collections.abc import Callable

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.nested import read_nested
from cliff_tui.files.sheet import read_sheet

# Far more than the largest world's table takes, and little enough to read at once.
MAX_CHARACTERS = 1_000_000


def read_numbers(text: str, fits: Callable[[tuple[int, ...]], bool]) -> Numbers:
    """Read the table. `fits` says which shapes make sense, for where a row or column may be either data or labels."""
    text = tidied(text)
    return read_nested(text) or read_sheet(text, fits)


def tidied(text: str) -> str:
    """With plain minus signs and line ends. Text that cannot be a table is refused."""
    text = text.replace("−", "-").replace("–", "-").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if len(text) > MAX_CHARACTERS:
        raise CliffError(f"the text has {len(text):,} characters; the limit for a table is {MAX_CHARACTERS:,}")
    if re.search(r"^(?:import \w+(?: as \w+)?|def \w+\(.*)$", text, re.MULTILINE) and text.count("=") > 3:
        raise CliffError("this is a program, not a table of numbers")
    return text
