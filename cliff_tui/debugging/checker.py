"""Runs a script, and judges its updates a stretch at a time, until one differs or the script ends."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cliff_tui.debugging.candidates import candidates, is_named_like_q, length_of_run, tables_written_in
from cliff_tui.debugging.child import ScriptProcess
from cliff_tui.debugging.diagnosis import Diagnosis
from cliff_tui.debugging.explaining import Brief
from cliff_tui.debugging.judge import judge
from cliff_tui.debugging.judgement import Judgement, Method
from cliff_tui.debugging.pairing import Experience
from cliff_tui.debugging.recording import Recording, ScriptEpisode
from cliff_tui.debugging.scenery import Scenery, find_scenery
from cliff_tui.debugging.spoken_of import relative_spoken_of, rules_spoken_of
from cliff_tui.debugging.stretch import Stretch
from cliff_tui.worlds.world import Definition

LONGEST_EPISODE = 500_000
_SECONDS_BETWEEN_LOOKS, _ENOUGH_TO_ESTABLISH = 0.5, 100


class Request(NamedTuple):
    script: Path
    python: str
    arguments: tuple[str, ...] = ()
    algo: str | None = None
    alpha: float | None = None
    gamma: float | None = None
    world: Definition | None = None
    table: str | None = None
    patience: float | None = None  # seconds without a step, after which the script is stopped


class RunSoFar(NamedTuple):
    experience: Experience
    method: Method | None
    is_established: bool


class Checker:
    def __init__(self, request: Request, is_watched: bool = False) -> None:
        """While it is watched, what agrees is passed on early, so that nobody waits for a slow script."""
        self.request, self.recording, self._is_watched = request, Recording(), is_watched
        self.diagnosis = Diagnosis(self.recording)
        self.process = ScriptProcess(request.python, request.script, request.arguments)
        self.scenery: Scenery | None = None
        self.seconds_without_a_step = 0.0
        self.spoken_of: list[str] = []
        self._runs: dict[tuple[int, ...], RunSoFar] = {}  # by the numbers of their tables
        self._latest_method: Method | None = None
        self._brief = Brief(request.algo, request.alpha, request.gamma)
        self._environment: object = None
        self._n_sources, self._is_interrupted = 0, False

    def judgements(self) -> Iterator[Judgement]:
        """The script goes no faster than these are asked for, and has ended when they do."""
        recording, looked_at = self.recording, time.monotonic()
        try:
            while not recording.has_ended:
                self._listen()
                is_due = self._is_watched and time.monotonic() - looked_at > _SECONDS_BETWEEN_LOOKS
                while judgement := self._next_judgement(is_due):
                    yield judgement
                    if judgement.difference:
                        return
                looked_at = time.monotonic() if is_due else looked_at
        except Exception as error:  # scripts are endlessly various, and "unknown" is a better answer than a traceback
            self.diagnosis.lost_track_at = f"{type(error).__name__}: {error}"
            self._stop("not-followed")
        finally:
            self.process.stop()

    def _listen(self) -> None:
        recording, n_steps, began = self.recording, self.recording.n_steps, time.monotonic()
        batch = self.process.next_batch(0.1)
        recording.take(batch or [])
        waited = self.seconds_without_a_step + time.monotonic() - began
        self.seconds_without_a_step = waited if recording.n_steps == n_steps else 0
        if batch is None:
            recording.has_ended, self.diagnosis.exit_status = True, self.process.wait()
        elif self._is_interrupted:
            self._stop("interrupted")
        elif self.request.patience and self.seconds_without_a_step > self.request.patience:
            self._stop("stalled")
        elif self.diagnosis.longest_episode >= LONGEST_EPISODE:
            self._stop("endless-episode")

    def interrupt(self) -> None:
        """Safe in a signal handler."""
        self._is_interrupted = True

    def _stop(self, reason: str) -> None:
        self.recording.has_ended, self.diagnosis.stopped_for = True, reason
        self.process.stop()

    def _next_judgement(self, is_due: bool) -> Judgement | None:
        recording = self.recording
        episodes, is_full = recording.next_episodes()
        if not episodes or not (is_full or is_due):
            return None
        if len(recording.sources) != self._n_sources:
            self._n_sources = len(recording.sources)
            sources = [[self.request.script.name], *recording.sources.values()]
            self.spoken_of = rules_spoken_of(sources)
            self._brief = self._brief._replace(relative=relative_spoken_of(sources), spoken_of=self.spoken_of)
        judgement, rivals = self._best_judgement(episodes)
        stretch, method = judgement.stretch, judgement.method
        if not is_full and (judgement.difference or judgement.doubt or (method and not method.account.is_plain)):
            return None  # more steps may show it in another light
        is_new_run = bool(stretch.numbers) and stretch.numbers not in self._runs
        if stretch.numbers:
            self._remember(judgement)
        if self.scenery or stretch.environment != self._environment:  # one move that does not fit rules a world out
            self.scenery = find_scenery(stretch, self.request.world, self.scenery)
            self._environment = stretch.environment
        self.diagnosis.add(judgement, self.scenery, is_new_run, rivals, self._brief.relative)
        recording.drop(len(stretch.episodes))
        return judgement

    def _remember(self, judgement: Judgement) -> None:
        numbers = judgement.stretch.numbers
        run = self._run_of(numbers)
        method = judgement.method if judgement.method and (judgement.n_telling or not run.method) else run.method
        is_established = run.is_established or judgement.n_telling >= _ENOUGH_TO_ESTABLISH
        experience = judgement.pairing.experience if judgement.pairing else run.experience
        self._runs = {each: run for each, run in self._runs.items() if self.recording.tables.keys() >= {*each}}
        self._runs[numbers], self._latest_method = RunSoFar(experience, method, is_established), method

    def _run_of(self, numbers: tuple[int, ...]) -> RunSoFar:
        """A new table most likely follows the same rule as the last."""
        return self._runs.get(numbers) or RunSoFar(Experience(), self._latest_method, is_established=False)

    def _best_judgement(self, episodes: list[ScriptEpisode]) -> tuple[Judgement, list[str]]:
        """That of the table whose updates look most like learning, with the names of any others that might be it."""
        first_written = next(filter(None, map(tables_written_in, episodes)), set())
        known = [each for each, run in self._runs.items() if run.is_established and first_written.intersection(each)]
        found = known[-1:] or candidates(self.recording, episodes, self.request.table)
        judgements = []
        for numbers in found or [()]:
            experience, method, is_established = self._run_of(numbers)
            brief = self._brief._replace(earlier=method, is_established=is_established)
            within = episodes[: length_of_run(self.recording, episodes, numbers)]
            stretch = Stretch(self.recording, within, numbers, (state for state, _ in experience.outcomes))
            judgements.append(judge(stretch, brief, experience))
            if judgements[-1].n_telling and not judgements[-1].difference:
                break
        best = max(judgements, key=lambda each: (each.n_telling, each.difference is None and not each.doubt))
        others = [
            self.recording.tables[numbers[0]]
            for numbers in found
            if len(numbers) == 1 == len(best.stretch.numbers) and numbers != best.stretch.numbers
        ]
        return best, [table.names[0] for table in others if is_named_like_q(table)]
