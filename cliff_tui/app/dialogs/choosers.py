"""The picker for a table."""

from collections.abc import Callable

from cliff_tui.app.dialogs.picker import Item, Picker
from cliff_tui.tables.sources import bundled_summaries

_TABLE_SUFFIXES = (".npy", ".npz", ".txt", ".csv", ".tsv", ".json", ".pkl", ".pickle", ".p", ".pt", ".pth")


def table_chooser(heading: str, pick: Callable[[str], object], *more: Item) -> Picker:
    bundled = [Item(name, summary, name) for name, summary in bundled_summaries().items()]
    return Picker(heading, [*bundled, *more], _TABLE_SUFFIXES, pick)
