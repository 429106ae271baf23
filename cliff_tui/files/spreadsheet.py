"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Mapping, Sequence

from cliff_tui.words import printable


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _as_text(value) for name, value in row.items()} for row in rows)
    # Excel reads UTF-8 only after a byte-order mark, which other programs may take for part of the first heading.
    return stream.getvalue().encode("ascii" if stream.getvalue().isascii() else "utf-8-sig")


def _as_text(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    return f"'{printable(value)}" if value.lstrip().startswith(tuple("=+-@")) else printable(value)
