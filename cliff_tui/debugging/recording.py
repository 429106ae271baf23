"""The probe's messages, gathered into episodes of steps, each step with the writes that followed it."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from cliff_tui.debugging.child import Message
from cliff_tui.debugging.probe import messages

Keys: TypeAlias = tuple[Hashable, ...]
NamedNumbers: TypeAlias = list[tuple[str, str, float]]  # role, variable and value, as in ("alpha", "lr", 0.1)

# So many are checked together. They are enough to tell a rule from a mistake, and they bound the memory that is used.
FULL_STEPS, _FULL_WRITES = 4000, 200_000
_LONGEST_PIECE = 20_000


@dataclass(slots=True)
class ScriptStep:
    state: Hashable
    action: Hashable
    reward: float
    next_state: Hashable
    terminated: bool
    truncated: bool
    number: int
    episode: int
    parameters: dict[int, NamedNumbers]  # by table
    writes: list[Message]


@dataclass(slots=True)
class ScriptEpisode:
    """A whole episode or, if it is very long or takes turns with another, a piece of one."""

    is_continued: bool
    environment: dict[str, Any]
    writes_before: int
    steps: list[ScriptStep] = field(default_factory=list)


@dataclass(eq=False)
class ScriptTable:
    names: list[str]
    shape: tuple[int, ...] | None
    values: list[float]  # by slot, as they were before the episodes that are waiting. NaN is an entry not yet made
    number_type: str = "float64"
    entries: list[Keys] = field(default_factory=list)  # the path of each slot, unless it is an array
    other_numbers: dict[str, float] = field(default_factory=dict)
    has_shared_rows: bool = False
    retired_at: int | None = None

    @cached_property
    def slots(self) -> dict[Keys, int]:
        self.entries += product(*map(range, self.shape)) if self.shape else []
        return {path: slot for slot, path in enumerate(self.entries)}

    def add(self, paths: list[Keys], values: list[float]) -> None:
        for path in map(_with_numbers_read, paths):
            self.slots[path] = len(self.entries)
            self.entries.append(path)
        self.values += values


class ScriptLine(NamedTuple):
    file: str
    number: int
    text: str


class Failure(NamedTuple):
    exception: str
    message: str
    line: ScriptLine | None


class Recording:
    def __init__(self) -> None:
        self.episodes: list[ScriptEpisode] = []  # those that wait to be checked
        self.tables: dict[int, ScriptTable] = {}
        self.sources: dict[str, list[str]] = {}
        self.environments: dict[int, dict[str, Any]] = {}
        self.n_steps = self.n_episodes = self.n_resets = 0
        self.is_recorded = False  # the steps come from `cliff_tui.record`
        self.has_ended = self.drew_a_plot = False
        self.failure: Failure | None = None
        self.position: ScriptLine | None = None
        self._sites: dict[int, tuple[str, int]] = {}
        self._parameters: dict[int, NamedNumbers] = {}
        self._was_reset: set[int] = set()
        self._threads: set[int] = set()  # those that have an environment
        self._last_environment: int | None = None
        self._last_step: ScriptStep | None = None
        self._writes: list[Message] = []  # where the next write goes
        self._n_writes = 0

    @property
    def is_threaded(self) -> bool:
        return len(self._threads) > 1

    def next_episodes(self) -> tuple[list[ScriptEpisode], bool]:
        """The first of those that have ended, and whether they are as many as will be checked together."""
        for count, following in enumerate(self.episodes[1:], 1):
            first = self.episodes[0]
            n_steps = following.steps[0].number - first.steps[0].number
            if n_steps >= FULL_STEPS or following.writes_before - first.writes_before >= _FULL_WRITES:
                return self.episodes[:count], True
        # The last step may yet get its writes, unless it has had more than any update needs.
        is_over = self.has_ended or len(self._writes) > _FULL_WRITES
        return self.episodes[:] if is_over else self.episodes[:-1], is_over

    def line_of(self, site: int) -> ScriptLine | None:
        return self.line_at(*self._sites[site]) if site in self._sites else None

    def code_before(self, site: int) -> str:
        """A statement, with the few lines above it."""
        file, number = self._sites.get(site, ("", 0))
        return "\n".join(self.sources.get(file, [])[max(number - 8, 0) : number + 2])

    def line_at(self, file: str, number: int | None) -> ScriptLine | None:
        lines = self.sources.get(file, [])
        return ScriptLine(file, number, "".join(lines[number - 1 : number])) if number else None

    def take(self, batch: list[Message]) -> None:
        for message in batch:
            kind = message[0]
            if kind == messages.WRITE:
                self._writes.append(message)
                self._n_writes += 1
            elif kind == messages.STEP:
                self._add_step(message)
            elif kind == messages.WRITES:
                slots, values = memoryview(message[3]).cast("q"), memoryview(message[4]).cast("d")
                self._writes.append((*message[:3], slots, values))
                self._n_writes += len(slots)
            elif kind == messages.RECORD:
                self._add_record(message)
            else:
                self._note(message)
        if not self.episodes and len(self._writes) > 1:  # with no step to belong to, they are setting the table up
            self._apply(self._writes[:-1])
            del self._writes[:-1]

    def drop(self, n_episodes: int) -> None:
        """The first episodes have been checked."""
        for episode in self.episodes[:n_episodes]:
            for step in episode.steps:
                self._apply(step.writes)
                if step.writes is self._writes:
                    self._writes = []
                step.writes = []
        del self.episodes[:n_episodes]
        first = self.episodes[0].steps[0].number if self.episodes else self.n_steps + 1
        for number in [number for number, table in self.tables.items() if (table.retired_at or math.inf) < first]:
            del self.tables[number]

    def _apply(self, writes: list[Message]) -> None:
        for kind, number, _, slots, values in writes:
            if (table := self.tables.get(number)) and kind == messages.WRITE:
                table.values[slots] = values
            elif table:
                for slot, value in zip(slots, values, strict=True):
                    table.values[slot] = value

    def _add_step(self, message: Message) -> None:
        environment = message[1]
        if not self.episodes:
            self._apply(self._writes)
        self._writes = []
        is_new = environment in self._was_reset or not self.n_steps
        self._was_reset.discard(environment)
        self._append(message, is_new, self._writes)

    def _add_record(self, message: Message) -> None:
        if not self.is_recorded:  # any step of an environment so far is the one that is now being recorded
            self.is_recorded, self._writes = True, list(self._writes)
            for step in (step for episode in self.episodes for step in episode.steps):
                step.writes = step.writes if step is not self._last_step else []
            self.drop(len(self.episodes))
            self.n_steps = self.n_episodes = 0
            self._last_step = None
        last = self._last_step
        self._append(message, last is None or last.terminated or last.next_state != message[2], self._writes)
        self._writes = []

    def _append(self, message: Message, is_new: bool, writes: list[Message]) -> None:
        _, environment, state, action, reward, next_state, terminated, truncated = message
        self.n_steps += 1
        self.n_episodes += is_new
        is_same = environment == self._last_environment and self.episodes
        is_too_long = is_same and (
            len(self.episodes[-1].steps) >= _LONGEST_PIECE
            or self._n_writes - self.episodes[-1].writes_before > 5 * _FULL_WRITES
        )
        if is_new or not is_same or is_too_long:
            self.episodes.append(ScriptEpisode(not is_new, self.environments.get(environment, {}), self._n_writes))
            self._last_environment = environment
        move = state, action, reward, next_state, terminated, truncated
        self._last_step = ScriptStep(*move, self.n_steps, self.n_episodes, self._parameters, writes)
        self.episodes[-1].steps.append(self._last_step)

    def _note(self, message: Message) -> None:
        match message:
            case messages.PARAMETERS, number, parameters:
                self._parameters = self._parameters | {number: parameters}
                if self._last_step and not self.is_recorded:
                    self._last_step.parameters = self._parameters
            case messages.RESET, environment:
                self._was_reset.add(environment)
                self.n_resets += 1
            case messages.ENTRIES, number, paths, values:
                self.tables[number].add(paths, values)
            case messages.TABLE, number, names, shape, values:
                self.tables[number] = ScriptTable(names, shape, values)
            case messages.NUMBER_TYPE, number, name:
                self.tables[number].number_type = name.removeprefix("torch.")
            case messages.OTHER_NUMBERS, number, numbers:
                self.tables[number].other_numbers = numbers
            case messages.SHARED_ROWS, number:
                self.tables[number].has_shared_rows = True
            case messages.RETIRED, number:
                self.tables[number].retired_at = self.n_steps + 1
                self._parameters = {other: each for other, each in self._parameters.items() if other != number}
                if not self.episodes:
                    del self.tables[number]
            case messages.ENVIRONMENT, number, environment, thread:
                self._threads.add(thread)
                self.environments[number] = environment
                if len(self.environments) > 100:  # some scripts make one for each episode
                    del self.environments[next(iter(self.environments))]
            case messages.SOURCE, file, text:
                self.sources[file] = text.split("\n")
            case messages.SITE, site, file, line:
                self._sites[site] = file, line
            case messages.WAITING, file, line:
                self.position = self.line_at(file, line)
            case messages.FAILED, exception, text, file, line:
                self.failure = Failure(exception, text, self.line_at(file, line))
            case messages.ENDED, drew_a_plot:
                self.drew_a_plot = drew_a_plot


def _with_numbers_read(path: Keys) -> Keys:
    """A key such as "(2, 5)" stands for its numbers."""
    parts: list[Hashable] = []
    for key in path:
        numbers = re.findall(r"-?\d+", text) if (text := _numbers_only(key)) else []
        parts += map(int, numbers) if numbers else [key]
    return tuple(parts)


def _numbers_only(key: Hashable) -> str:
    text = re.sub(r"np\.int\d+", "", key) if isinstance(key, str) else ""
    return "" if re.search(r"[^\W\d_]|\.", text) else text
