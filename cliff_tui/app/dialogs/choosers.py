"""The picker for a table."""

from collections.abc import Callable

from cliff_tui.app.dialogs.picker import Item, Picker
from cliff_tui.files.folders import unsaved_folders
from cliff_tui.tables.sources import bundled_summaries
from cliff_tui.words import printable

_MOST_UNSAVED = 5
_TABLE_SUFFIXES = (".npy", ".npz", ".txt", ".csv", ".tsv", ".json", ".pkl", ".pickle", ".p", ".pt", ".pth")


def table_chooser(heading: str, pick: Callable[[str], object], *more: Item) -> Picker:
    bundled = [Item(name, summary, name) for name, summary in bundled_summaries().items()]
    unsaved = [
        Item(printable(path.stem), "unsaved when you last quit", str(path))
        for folder in unsaved_folders()[:1]
        for path in sorted(folder.glob("*.npy"))[:_MOST_UNSAVED]
    ]
    return Picker(heading, [*bundled, *more, *unsaved], _TABLE_SUFFIXES, pick)
