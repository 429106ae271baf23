"""Asks for a file's name, and asks again before replacing one."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.widget import Widget
from textual.widgets import Input, Static

from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.app.dialogs.confirm import Confirm
from cliff_tui.app.modes.editing import Editing
from cliff_tui.errors import CliffError, about
from cliff_tui.files.disk import check_writable, user_path
from cliff_tui.learning.agent import Agent
from cliff_tui.tables.store import check_can_save, save_table
from cliff_tui.words import printable

if TYPE_CHECKING:
    from cliff_tui.app.app import CliffApp


class SaveAs(Dialog):
    def __init__(self, heading: str, name: str, save: Callable[[Path], None]) -> None:
        super().__init__(heading, "enter: save · esc: cancel")
        self._name_offered, self._save = name, save

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain("File name, in the current folder unless you give a path:"))
        yield Input(self._name_offered, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            path = self._path(event.value.strip())
        except CliffError as error:
            self.complain(str(error))
            return
        if not path.exists():
            self.attempt(lambda: self._save(path))
        elif self.is_active:
            question = f"{printable(path)} exists."
            self.app.push_screen(Confirm(question, "replace it", lambda: self.attempt(lambda: self._save(path))))

    def _path(self, name: str) -> Path:
        if not name:
            raise CliffError("Type a name for the file.")
        suffix = Path(self._name_offered).suffix
        with about(name):
            is_complete = name.lower().endswith(suffix) or user_path(name).is_dir()
        path = user_path(name if is_complete else name + suffix)
        check_writable(path, replace=True)
        return path


def offer_to_save_table(app: "CliffApp", name: str, write: Callable[[Path], None]) -> None:
    def save(path: Path) -> None:
        check_can_save(path, replace=path.exists())
        write(path)
        app.say(f"Saved {printable(path)}")

    app.push_screen(SaveAs("Save the table", f"{_file_stem(name)}.npy", save))


def offer_to_save_agent(app: "CliffApp", agent: Agent) -> None:
    write = partial(save_table, setup=agent.setup, q=agent.q.copy(), epsilon=agent.epsilon)
    offer_to_save_table(app, f"{agent.world.plan.name} {agent.settings.algo}", write)


def offer_to_save_world(app: "CliffApp", editing: Editing) -> None:
    def save(path: Path) -> None:
        editing.save(path)
        app.say(f"Saved {printable(path)}")

    if editing.problem:
        app.say(f"Not saved, since it would not open: {editing.problem}.", is_error=True)
    else:
        app.push_screen(SaveAs("Save the world", f"{_file_stem(editing.training.setup.world.plan.name)}.toml", save))


def _file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-") or "world"
