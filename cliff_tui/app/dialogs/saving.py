"""Asks for a file's name, and asks again before replacing one."""

from collections.abc import Callable, Iterable
from pathlib import Path

from textual.widget import Widget
from textual.widgets import Input, Static

from cliff_tui.analysis.planning import action_values_of
from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.app.dialogs.confirm import Confirm
from cliff_tui.engine.run import Run
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import check_writable, user_path
from cliff_tui.tables.store import Saveable, check_can_save, save_table, saveable
from cliff_tui.words import file_stem, printable


class SaveAs(Dialog):
    def __init__(self, what: str, name: str, suffix: str, write: Callable[[Path], None]) -> None:
        super().__init__(f"Save the {what}", "enter: save · esc: cancel")
        self._stem, self._suffix, self._write = file_stem(name), suffix, write

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain("File name, in the current folder unless you give a path:"))
        yield Input(self._stem + self._suffix, compact=True)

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

    def _save(self, path: Path) -> str:
        self._write(path)
        return f"Saved {printable(path)}"

    def _path(self, name: str) -> Path:
        if not name:
            raise CliffError("Type a name for the file.")
        with errors_about(name):
            is_complete = name.lower().endswith(self._suffix) or user_path(name).is_dir()
        path = user_path(name if is_complete else name + self._suffix)
        check_writable(path, replace=True)
        return path


def save_table_dialog(name: str, table: Saveable, when_saved: Callable[[], None] = lambda: None) -> SaveAs:
    def write(path: Path) -> None:
        check_can_save(path, replace=path.exists())
        save_table(path, table)
        when_saved()

    return SaveAs("table", name, ".npy", write)


def save_run_dialog(run: Run) -> SaveAs:
    def note_saved() -> None:
        run.saved_at_step = run.steps

    return save_table_dialog(name_of(run), table_of(run), note_saved)


def name_of(run: Run) -> str:
    return f"{run.world.name} {run.settings.algo}"


def table_of(run: Run) -> Saveable:
    return saveable(run.current_setup, action_values_of(run))
