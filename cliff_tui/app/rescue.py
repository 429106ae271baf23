"""Saves what a crash would otherwise lose."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from cliff_tui.app.dialogs.saving import name_of, table_of
from cliff_tui.app.editor.editing import Edits
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.engine.run import Run
from cliff_tui.files.folders import data_folder
from cliff_tui.tables.store import save_table
from cliff_tui.words import file_stem, printable


def rescue(session: Session) -> list[str]:
    """Gives a sentence about each table and edited world."""
    sentences, folder = [], None
    for number, (name, save) in enumerate(_work_in(session), 1):
        try:
            folder = folder or _new_folder()
            save(folder / f"{number}-{name}")
            sentences.append(f"Your work is saved in {printable(folder / f'{number}-{name}')}")
        except Exception as error:  # whatever crashed the app may have spoilt this one, but not the rest
            sentences.append(f"{name} could not be saved: {printable(error)}")
    return sentences


def _work_in(session: Session) -> Iterator[tuple[str, Callable[[Path], None]]]:
    for editing in session.state(Edits).unsaved if session.has(Edits) else ():
        yield f"{file_stem(editing.draft.name)}.toml", editing.write
    for run in session.state(Trainings).runs if session.has(Trainings) else ():
        if not run.is_blank:
            yield f"{file_stem(name_of(run))}.npy", partial(_save_run, run)


def _save_run(run: Run, path: Path) -> None:
    save_table(path, table_of(run))


def _new_folder() -> Path:
    folder = data_folder() / f"rescued-{time.strftime('%Y-%m-%d')}-{os.urandom(3).hex()}"
    folder.mkdir(parents=True)
    return folder
