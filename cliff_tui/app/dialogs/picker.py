"""Pick from a list that also browses folders, or type a path."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import is_for_people, user_path
from cliff_tui.words import aligned, printable, shortened

_MOST_FILES = 500


class Item(NamedTuple):
    label: str
    about: str
    value: str
    group: str = ""  # the heading that it is listed under


class Picker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"list('{move}')", priority=True)
        for key, move in (
            ("up", "cursor_up"),
            ("down", "cursor_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]

    def __init__(
        self, heading: str, offered: Sequence[Item], suffixes: Sequence[str], pick: Callable[[str], object]
    ) -> None:
        super().__init__(heading, "↑ ↓ or type · enter: open · esc: cancel")
        self._offered, self._suffixes, self._pick = offered, tuple(suffixes), pick
        self._folder = Path()
        self._items: list[Item | str] = []  # headings too

    def compose_box(self) -> Iterable[Widget]:
        yield Input(placeholder="type a name or a path, or choose below", compact=True)
        choices = OptionList()
        choices.can_focus = False
        yield choices

    def on_mount(self) -> None:
        self._browse(Path())

    async def action_list(self, move: str) -> None:
        self.query_one(Input).value = ""
        await self.query_one(OptionList).run_action(move)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed, index = event.value.strip(), self.query_one(OptionList).highlighted
        if typed:
            name = typed if self._folder == Path() else str(self._folder / os.path.expanduser(typed))  # noqa: PTH111
            begun = self._places_beginning(typed)
            is_short_for_one = len(begun) == 1 and not os.path.lexists(name)
            self._choose(self.value_at(begun[0]) if is_short_for_one else name)
        elif index is not None:
            self._choose(self.value_at(index))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value.strip() and (begun := self._places_beginning(event.value.strip())):
            self.query_one(OptionList).highlighted = begun[0]

    def _places_beginning(self, typed: str) -> list[int]:
        """Only among what is offered: a file is never guessed at."""
        offered = (
            (place, item) for place, item in enumerate(self._items) if isinstance(item, Item) and item in self._offered
        )
        return [place for place, item in offered if item.label.lower().startswith(typed.lower())]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self.value_at(event.option_index))

    def value_at(self, index: int) -> str:
        return next(item.value for item in (*self._items[index:], self._items[-1]) if isinstance(item, Item))

    def _choose(self, name: str) -> None:
        is_offered = any(name == item.value for item in self._offered)
        if not is_offered and os.path.isdir(os.path.expanduser(name)):  # noqa: PTH111, PTH112 (these never raise)
            self._browse(user_path(os.path.normpath(name)))
        else:
            self.attempt(lambda: self._pick(name))

    def _browse(self, folder: Path) -> None:
        try:
            with errors_about(folder), os.scandir(folder) as entries:
                found = sorted((entry.is_dir(), entry.name) for entry in entries if is_for_people(entry.name))
        except CliffError as error:
            self.complain(str(error))
            found = []
        else:
            self.complain("")
        files = [
            Item(printable(f"{name}/" if is_folder else name), "", os.path.join(folder, name))  # noqa: PTH118 (keeps the "./")
            for is_folder, name in found
            if is_folder or (name.lower().endswith(self._suffixes) and not name.endswith(".npy.json"))
        ]
        up = Item("../", f"up from {printable(folder)}" if folder != Path() else "", str(folder / ".."))
        offered = self._offered if folder == Path() else ()
        found_here = [
            item._replace(group="Files") if offered and offered[0].group else item
            for item in (*files[:_MOST_FILES], up)
        ]
        groups = groupby([*offered, *found_here], lambda item: item.group)
        self._folder, self._items = folder, [each for group, items in groups for each in (group, *items) if each]
        choices = self.query_one(OptionList).clear_options().add_options(map(self._option, self._items))
        choices.highlighted = int(isinstance(self._items[0], str))
        self.query_one(Input).value = ""

    def _option(self, item: Item | str) -> Option:
        if isinstance(item, str):
            return Option(self.plain(item), disabled=True)
        text = f"{' ' * bool(item.group)}{aligned(item.label, max(cell_len(item.label) + 1, 17))} {item.about}"
        return Option(self.plain(shortened(text.rstrip(), 72)))
