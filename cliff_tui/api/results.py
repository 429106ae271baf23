"""What all results share: they print as their command does, and show the same way in a notebook."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, overload

from cliff_tui.arrays import Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.files.disk import check_writable, user_path
from cliff_tui.reports.text import Block, needs_ascii, render
from cliff_tui.settings.setup import Setup

if TYPE_CHECKING:
    from cliff_tui.tables.store import Saveable

PathLike: TypeAlias = str | os.PathLike[str]
Item = TypeVar("Item")


class Printable(ABC):
    _ascii = False

    @abstractmethod
    def _blocks(self) -> Iterable[Block]: ...

    @abstractmethod
    def _summary(self) -> str: ...

    @property
    def _uses_ascii(self) -> bool:
        return self._ascii or needs_ascii()

    def __str__(self) -> str:
        return render(self._blocks(), self._uses_ascii)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {render([self._summary()], self._uses_ascii)}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython shows the whole report for a result by itself, and one line for a result inside a list."""
        printer.text(repr(self) if len(printer.stack) > 1 else str(self))


class PrintableList(Printable, Sequence[Item]):
    _items: list[Item]

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)


class TableResult(Printable):
    """A result that holds a Q-table. It serves wherever a table is asked for, and brings its world and settings."""

    def __init__(self, setup: Setup, q: Floats, policy: Ints | None) -> None:
        self._setup, self._q, self._policy, self._ascii = setup, q, policy, setup.settings.ascii
        self._saved_as: str | None = None

    @cached_property
    def _saveable(self) -> "Saveable":
        from cliff_tui.tables.store import saveable

        return saveable(self._setup, self._q, self._policy)

    @property
    def q(self) -> Floats:
        """The table as it is saved: (rows, columns, actions) unless `flat`, or (rooms, rooms)."""
        return self._saveable.array

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write `q` as a .npy file, with its description beside it. An existing file is replaced only with `force`."""
        check_can_write_table(path, force)
        self._save_where_checked(path, force)

    def _save_where_checked(self, path: PathLike, force: bool) -> None:
        from cliff_tui.tables.store import save_result

        save_result(user_path(path_text(path)), self._saveable, force)
        self._saved_as = path_text(path)


def check_can_write_table(path: PathLike | None, force: bool) -> None:
    if path is not None:
        from cliff_tui.tables.store import check_can_save

        check_can_save(user_path(path_text(path)), force)


def writable_path(name: PathLike | None, force: bool) -> Path | None:
    if name is None:
        return None
    path = user_path(path_text(name))
    check_writable(path, force)
    return path


def path_text(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise CliffError(f"expected a name or a path; got {type(path).__name__} '{str(path)[:40]}'")
    return os.fsdecode(path)
