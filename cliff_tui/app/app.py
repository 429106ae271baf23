"""The Textual application: it switches between the modes' screens, and has the actions that several of them share."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from cliff_tui import process
from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.app.modes import MODES, screen_class
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.app.typeahead import Typeahead
from cliff_tui.errors import INTERRUPTED, CliffError
from cliff_tui.words import listed


class CliffApp(ThemedApp):
    TITLE = "cliff-tui"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", f"quit({INTERRUPTED})", show=False, priority=True)]

    def __init__(self, session: Session, mode: str = "train") -> None:
        self.session, self.DEFAULT_MODE = session, mode  # type: ignore[misc]
        super().__init__(session.ascii, session.opens_dark, Path(__file__).with_name("style.tcss"))
        self.typeahead = Typeahead(self, super().on_event)
        for name in MODES if mode in MODES else [mode]:
            self.add_mode(name, lambda name=name: screen_class(name)(session))  # type: ignore[misc]

    async def on_event(self, event: events.Event) -> None:
        is_from_user = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        await (self.typeahead.add(event) if is_from_user else super().on_event(event))

    @property
    def is_taking_a_key(self) -> bool:
        return self.typeahead.is_busy or super().is_taking_a_key

    def on_ready(self) -> None:
        process.collect_new_objects_only()
        if self.DEFAULT_MODE == "debug":
            process.collect_rarely()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action, key in screen.usable_keys().items() if isinstance(screen, ModeScreen) else ():
            yield SystemCommand(self.plain(key.help), self.plain(key.shown), partial(self.run_action, action, screen))

    def stop_soon(self, status: int) -> None:
        """Safe in a signal handler: the terminal is restored on the way out."""
        asyncio.get_running_loop().call_soon_threadsafe(partial(self.exit, return_code=status))

    def action_command_palette(self) -> None:
        """Textual gives each palette the same id, which clashes with one that is still closing."""
        from textual.command import CommandPalette

        if isinstance(self.screen, ModeScreen):
            self.push_screen(CommandPalette())

    def action_show(self, mode: str) -> None:
        self.clear_notifications()
        self.switch_mode(mode)

    def action_world(self) -> None:
        from cliff_tui.app.dialogs.worlds import WorldPicker

        trainings = self.session.state(Trainings)
        self.push_screen(WorldPicker(trainings.choose_world, trainings.titles))

    def action_edit(self) -> None:
        from cliff_tui.app.editor.screen import EditorScreen

        self.push_screen(EditorScreen(self.session))

    async def action_quit(self, status: int = 0) -> None:
        from cliff_tui.app.dialogs.confirm import Confirm
        from cliff_tui.app.editor.editing import Edits
        from cliff_tui.app.editor.screen import save_world_dialog

        unsaved = self.session.state(Edits).unsaved
        if not unsaved or (isinstance(self.screen, Confirm) and self.screen.yes == "quit"):
            self.exit(return_code=status)
            return
        question = f"Your edits to {listed([editing.draft.name for editing in unsaved])} are not saved."

        def save() -> None:
            try:
                self.push_screen(save_world_dialog(unsaved[0]))
            except CliffError as error:
                self.say(str(error), is_error=True)

        self.push_screen(Confirm(question, "quit", lambda: self.exit(return_code=status), save))
