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
from cliff_tui.debugging.judgement import Judgement
from cliff_tui.debugging.pairing import Experience
from cliff_tui.debugging.recording import Recording, ScriptEpisode
from cliff_tui.debugging.scenery import Scenery, find_scenery
from cliff_tui.debugging.spoken_of import relative_spoken_of, rules_spoken_of
from cliff_tui.debugging.stretch import Stretch
from cliff_tui.worlds.world import Definition

LONGEST_EPISODE = 500_000
_SECONDS_BETWEEN_LOOKS = 0.5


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


class Checker:
    def __init__(self, request: Request, is_watched: bool = False) -> None:
        """While it is watched, what agrees is passed on early, so that nobody waits for a slow script."""
        self.request, self.recording, self._is_watched = request, Recording(), is_watched
        self.diagnosis = Diagnosis(self.recording)
        self.process = ScriptProcess(request.python, request.script, request.arguments)
        self.scenery: Scenery | None = None
        self.seconds_without_a_step = 0.0
        self.spoken_of: list[str] = []
        self._numbers: tuple[int, ...] = ()  # of the tables of the run in hand
        self._brief = Brief(request.algo, request.alpha, request.gamma)
        self._experience = Experience()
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
        is_new_run = bool(stretch.numbers) and stretch.numbers != self._numbers
        if is_new_run:
            self._numbers, self._brief = stretch.numbers, self._brief._replace(is_established=False)
        if judgement.pairing:
            self._experience = judgement.pairing.experience
        if method and (judgement.n_telling or not self._brief.earlier):
            is_shown = judgement.n_telling >= 100 or self._brief.is_established
            self._brief = self._brief._replace(earlier=method, is_established=is_shown)
        if self.scenery or stretch.environment != self._environment:  # one move that does not fit rules a world out
            self.scenery, self._environment = (
                find_scenery(stretch, self.request.world, self.scenery),
                stretch.environment,
            )
        self.diagnosis.add(judgement, self.scenery, is_new_run, rivals, self._brief.relative)
        recording.drop(len(stretch.episodes))
        return judgement

    def _best_judgement(self, episodes: list[ScriptEpisode]) -> tuple[Judgement, list[str]]:
        """That of the table whose updates look most like learning, with the names of any others that might be it."""
        first_written = next(filter(None, map(tables_written_in, episodes)), set())
        goes_on = self._brief.is_established and not first_written.isdisjoint(self._numbers)
        found = [self._numbers] if goes_on else candidates(self.recording, episodes, self.request.table)
        judgements = []
        for numbers in found or [()]:
            is_same_run = numbers == self._numbers
            brief = self._brief if is_same_run else self._brief._replace(is_established=False)
            experience = self._experience if is_same_run else Experience()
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
