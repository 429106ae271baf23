"""The pickers for a table and for a world."""

from collections.abc import Callable

from cliff_tui.app.dialogs.picker import Item, Picker
from cliff_tui.app.session import TRAINING_AGENT, Session
from cliff_tui.tables.sources import bundled_summaries
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import builtin_names, builtin_summary


def table_chooser(heading: str, pick: Callable[[str], None], with_agent: bool = False) -> Picker:
    offered = [Item(name, summary, name) for name, summary in bundled_summaries().items()]
    offered += [Item("your agent", "The table in Train, as it is now", TRAINING_AGENT)] * with_agent
    return Picker(heading, offered, (".npy", ".npz", ".txt", ".csv", ".tsv"), pick)


def world_chooser(session: Session | None, pick: Callable[[str], None]) -> Picker:
    """With a session, the worlds already opened in it are offered too."""
    opened = session.trainings if session else {}
    about = {name: builtin_summary(name) for name in builtin_names()}
    about |= {name: f"{training.setup.world.title}, as you left it" for name, training in opened.items()}
    offered = [Item(printable(name), summary, name) for name, summary in about.items()]
    return Picker("Choose a world", offered, (".toml", ".txt", ".csv", ".map"), pick)
