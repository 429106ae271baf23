"""Saves what quitting or a crash would otherwise lose."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from cliff_tui.app.dialogs.saving import name_of, table_of
from cliff_tui.app.editor.editing import Edits
from cliff_tui.app.race.racing import Racing
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.engine.run import Run
from cliff_tui.files.folders import new_rescue_folder, new_unsaved_folder
from cliff_tui.tables.store import save_table
from cliff_tui.words import counted, file_stem, printable

Work = tuple[str, Callable[[Path], None]]  # a file's name, and what writes it


def keep_after_quitting(session: Session) -> list[str]:
    """Edits are left out, since the user has been asked about those."""
    paths, failures = _save(_unsaved_tables(session), new_unsaved_folder)
    if not paths:
        return failures
    return [f"Kept {counted(len(paths), 'unsaved table')} in {printable(paths[0].parent)}", *failures]


def keep_after_crash(session: Session) -> list[str]:
    edits = session.state(Edits).unsaved if session.has(Edits) else []
    worlds: list[Work] = [(f"{file_stem(editing.draft.name)}.toml", editing.write) for editing in edits]
    paths, failures = _save([*worlds, *_unsaved_tables(session)], new_rescue_folder)
    return [*(f"Your work is saved in {printable(path)}" for path in paths), *failures]


def _unsaved_tables(session: Session) -> list[Work]:
    trained = session.state(Trainings).all_runs if session.has(Trainings) else []
    raced = session.state(Racing).all_runs if session.has(Racing) else []
    return [(_file_name(run, run in raced), partial(_save_run, run)) for run in (*trained, *raced) if run.is_unsaved]


def _file_name(run: Run, is_from_race: bool) -> str:
    age = f"-{run.episodes}-episodes" if run.episodes else ""
    return f"{'race-' if is_from_race else ''}{file_stem(name_of(run))}{age}.npy"


def _save_run(run: Run, path: Path) -> None:
    save_table(path, table_of(run))


def _save(work: Sequence[Work], new_folder: Callable[[], Path]) -> tuple[list[Path], list[str]]:
    """Gives the files that were written, and a sentence about each that was not."""
    paths, failures, folder = [], [], None
    for number, (name, write) in enumerate(work, 1):
        try:
            folder = folder or new_folder()
            write(folder / f"{number}-{name}")
            paths.append(folder / f"{number}-{name}")
        except Exception as error:  # whatever crashed the app may have spoilt this one, but not the rest
            failures.append(f"{name} could not be kept: {printable(error)}")
    return paths, failures
