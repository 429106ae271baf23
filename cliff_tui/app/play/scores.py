"""The stars and best scores that are kept between games, in one JSON file in the user's data folder."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from cliff_tui.app.play.levels import LEVELS, MOST_STARS, Level, Result
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import MAX_BYTES, write_whole
from cliff_tui.files.folders import data_folder

FORMAT = 1
_LOCK_SECONDS = 1.0


def scores_path() -> Path:
    return data_folder() / "scores.json"


class Scores:
    """Nothing that goes wrong with the file stops play. It becomes the `notice`, and results are kept in memory."""

    def __init__(self) -> None:
        self.path, self.notice = scores_path(), ""
        self._saved: dict[str, Result] = {}
        self._unsaved: dict[str, Result] = {}
        self._last_problem = ""
        self.refresh()

    @property
    def is_saving(self) -> bool:
        return not self._unsaved

    def best(self, level: Level) -> Result | None:
        return _merged(self._saved, self._unsaved).get(level.name)

    def add(self, level: Level, result: Result) -> None:
        """The file is read again under a lock, so that what another game has saved meanwhile is kept."""
        self._unsaved = _merged(self._unsaved, {level.name: result})
        with self._surviving_problems(), self._lock():
            self._saved = self._read_or_set_aside()
            self._write(_merged(self._saved, self._unsaved))

    def refresh(self) -> None:
        """Reading needs no lock, since the file is only ever replaced whole."""
        with self._surviving_problems():
            try:
                self._saved = self._read()
            except _Damaged:
                with self._lock():
                    self._saved = self._read_or_set_aside()

    def clear(self) -> None:
        self._unsaved = {}
        with errors_about(f"The scores in {self.path} could not be cleared"), self._lock():
            self._read_or_set_aside()
            self._write({})

    def _write(self, results: dict[str, Result]) -> None:
        levels = {name: result._asdict() for name, result in results.items()}
        write_whole((self.path, f"{json.dumps({'format': FORMAT, 'levels': levels}, indent=2)}\n".encode()))
        self._saved, self._unsaved = results, {}

    def _read(self) -> dict[str, Result]:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES)
        except FileNotFoundError:
            return {}
        try:
            document = json.loads(data)
            is_newer = document["format"] > FORMAT
            results = {} if is_newer else {name: _checked(**each) for name, each in document["levels"].items()}
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise _Damaged from error
        if is_newer:
            raise CliffError("a newer cliff-tui wrote it")
        return results

    def _read_or_set_aside(self) -> dict[str, Result]:
        try:
            return self._read()
        except _Damaged:
            names = (self.path.with_name(f"scores-damaged-{number}.json") for number in count(1))
            aside = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            self.notice = str(CliffError(f"Your scores were damaged, so they start afresh. The old file is {aside}"))
            return {}

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                yield
        except filelock.Timeout:
            raise CliffError("another game has it locked") from None

    @contextmanager
    def _surviving_problems(self) -> Iterator[None]:
        try:
            with errors_about(f"New scores last only until you quit, as they cannot be kept in {self.path}"):
                yield
        except CliffError as error:
            if str(error) != self._last_problem:
                self.notice = self._last_problem = str(error)


class _Damaged(Exception):
    pass


def _checked(stars: Any, score: Any) -> Result:
    if type(stars) is not int or not 0 <= stars <= MOST_STARS or not math.isfinite(score):
        raise ValueError
    return Result(stars, score)


def _merged(old: dict[str, Result], new: dict[str, Result]) -> dict[str, Result]:
    """The most stars and the best score, which may be from different rounds. A level that is not ours is kept."""
    merged = old | new
    for name in old.keys() & new.keys():
        is_better = LEVELS[name].beats(new[name].score, old[name].score)
        merged[name] = Result(max(old[name].stars, new[name].stars), (new if is_better else old)[name].score)
    return merged
