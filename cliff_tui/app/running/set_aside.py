"""Work that a restart would otherwise lose."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class SetAside(Generic[T]):
    """A queue in which each item comes round in turn, the latest first."""

    def __init__(self) -> None:
        self._items: deque[T] = deque()

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    @property
    def latest(self) -> T:
        return self._items[-1]

    def add(self, item: T) -> None:
        self._items.append(item)

    def swap(self, current: T | None, suits: Callable[[T], bool] = lambda item: True) -> T:
        """Give back the latest item that suits. The current one, if it is worth keeping, goes to the far end."""
        latest = next(filter(suits, reversed(self._items)))
        self._items.remove(latest)
        if current is not None:
            self._items.appendleft(current)
        return latest
