"""The pickers for a table and for a world."""

from collections.abc import Callable, Mapping

from cliff_tui.app.dialogs.picker import Item, Picker
from cliff_tui.tables.sources import bundled_summaries
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import builtin_names, builtin_summary

_TABLE_SUFFIXES = (".npy", ".npz", ".txt", ".csv", ".tsv", ".json", ".pkl", ".pickle", ".p", ".pt", ".pth")


def table_chooser(heading: str, pick: Callable[[str], object], *more: Item) -> Picker:
    bundled = [Item(name, summary, name) for name, summary in bundled_summaries().items()]
    return Picker(heading, [*bundled, *more], _TABLE_SUFFIXES, pick)


def world_chooser(pick: Callable[[str], object], opened: Mapping[str, str]) -> Picker:
    """`opened` has the title of each world that has been opened already, by its name."""
    summaries = {name: builtin_summary(name) for name in builtin_names()}
    summaries |= {name: f"{title}, as you left it" for name, title in opened.items()}
    offered = [Item(printable(name), summary, name) for name, summary in summaries.items()]
    return Picker("Choose a world", offered, (".toml", ".txt", ".csv", ".map"), pick)
