"""The picker for a world: the built-in ones in groups, each with a preview, and then any file."""

from collections.abc import Callable, Iterable, Mapping

from textual.widget import Widget
from textual.widgets import OptionList, Static

from cliff_tui.app.dialogs.picker import Item, Picker
from cliff_tui.reports.settings import rule_phrases
from cliff_tui.reports.text import render
from cliff_tui.reports.worlds import text_for
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import set_up
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import BUILTIN_GROUPS, builtin_names, builtin_summary


class WorldPicker(Picker):
    def __init__(self, pick: Callable[[str], object], opened: Mapping[str, str]) -> None:
        """`opened` has the title of each world that has been opened already, by its name."""
        groups = {**BUILTIN_GROUPS, "Your own": tuple(name for name in opened if name not in builtin_names())}
        offered = [
            Item(
                printable(name),
                f"{opened[name]}, as you left it" if name in opened else builtin_summary(name),
                name,
                group,
            )
            for group, names in groups.items()
            for name in names
        ]
        super().__init__("Choose a world", offered, (".toml", ".txt", ".csv", ".map"), pick)

    def compose_box(self) -> Iterable[Widget]:
        yield from super().compose_box()
        yield Static(id="preview")

    def complain(self, message: str) -> None:
        """The message takes the preview's place, so that a small screen still shows what is being typed."""
        self.query_one("#preview").display = not message
        super().complain(message)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name, preview = self.value_at(event.option_index), ""
        if name in builtin_names():
            setup = set_up(Overrides(world=name))
            preview = render([" · ".join(rule_phrases(setup)), *text_for(setup.world).map()], ascii=False)
        self.query_one("#preview", Static).update(self.plain(preview))
