"""Shares a long list of tasks with helper processes, since Python's threads cannot use a second core."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from cliff_tui import process

if TYPE_CHECKING:
    from concurrent.futures import Future

Task = TypeVar("Task")
Result = TypeVar("Result")

_SECONDS_A_HELPER = 0.7  # of work left; with less, a helper would hardly have started
_TASKS_TO_TIME, _TASKS_A_SHARE = 4, 3
_MOST_HELPERS = 61  # Python refuses a larger pool on Windows

_helpers_work: list[Callable[[Any], Any]] = []  # in a helper, the one function that it was sent


def shared_out(work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int) -> Iterator[Result]:
    """Like `map`. Helpers start only once the tasks prove slow enough, and `work` is then pickled for them."""
    yield from map(work, tasks[:1])  # the first is slow for reasons that do not last
    began = time.monotonic()
    for done, task in enumerate(tasks[1:], 1):
        yield work(task)
        seconds_left = (time.monotonic() - began) / done * (len(tasks) - done - 1)
        n_helpers = min(jobs - 1, int(seconds_left / _SECONDS_A_HELPER), _MOST_HELPERS)
        if done >= _TASKS_TO_TIME and n_helpers:
            yield from _with_helpers(work, tasks[done + 1 :], n_helpers)
            return


def _with_helpers(work: Callable[[Task], Result], tasks: Sequence[Task], n_helpers: int) -> Iterator[Result]:
    """They begin at the far end, and this process does each share that they have not reached, or have failed at."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    shares = [tasks[first : first + _TASKS_A_SHARE] for first in range(0, len(tasks), _TASKS_A_SHARE)]
    offers: dict[int, Future[list[Result]]] = {}
    pool = None
    try:
        # Some machines allow no more processes, or have no semaphores.
        with suppress(OSError, RuntimeError), process.children_ignoring_interrupts():
            pool = ProcessPoolExecutor(n_helpers, multiprocessing.get_context("spawn"), _begin_helping, (work,))
            for index in reversed(range(len(shares))):
                offers[index] = pool.submit(_help_with, shares[index])
        for index, share in enumerate(shares):
            offer = offers.get(index)
            yield from offer.result() if offer and not offer.cancel() and not offer.exception() else map(work, share)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _begin_helping(work: Callable[[Any], Any]) -> None:
    process.tune_for_helping()
    _helpers_work.append(work)


def _help_with(share: Sequence[Any]) -> list[Any]:
    return list(map(_helpers_work[0], share))
