"""All that has been found out about a script so far."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import numpy as np

from cliff_tui.analysis.route import route_without_slips
from cliff_tui.arrays import Floats
from cliff_tui.debugging.behaviour import Behaviour, Remark
from cliff_tui.debugging.candidates import is_named_like_q
from cliff_tui.debugging.judgement import Difference, Judgement, Method
from cliff_tui.debugging.recording import Recording
from cliff_tui.debugging.scenery import Scenery
from cliff_tui.debugging.stretch import Stretch

_MOST_METHODS, _MANY_RUNS = 8, 10


class Diagnosis:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.behaviour = recording, Behaviour()
        self.latest: Judgement | None = None  # of those with a table
        self.scenery: Scenery | None = None
        self.methods: list[Method] = []  # one for each run, leaving out repeats
        self.n_checked = self.n_telling = self.n_runs = self.longest_episode = 0
        self.exit_status, self.stopped_for, self.lost_track_at = 0, "", ""
        self.table_names: list[str] = []
        self._doubts: Counter[str] = Counter()  # the steps that each has kept from being judged
        self._relative, self._rivals = "", list[str]()
        self._episode_length = 0
        self._has_run_a_method = False

    @property
    def difference(self) -> Difference | None:
        return self.latest.difference if self.latest else None

    @property
    def method(self) -> Method | None:
        if self.latest and self.difference:
            return self.latest.method
        return self.methods[0] if self.methods else None

    @property
    def verdict(self) -> Literal["agrees", "differs", "unknown"]:
        if self.difference:
            return "differs"
        return "agrees" if self.n_telling and not (self._doubts or self.lost_track_at) else "unknown"

    @property
    def has_script_failed(self) -> bool:
        """A difference comes first, since the script is stopped there, and it may be why the script failed."""
        return not self.difference and bool(self.recording.failure or self.exit_status or self.stopped_for == "stalled")

    def add(
        self, judgement: Judgement, scenery: Scenery | None, is_new_run: bool, rivals: list[str], relative: str
    ) -> None:
        stretch, method = judgement.stretch, judgement.method
        self.behaviour.watch(judgement)
        self.n_checked += judgement.n_checked
        self.n_telling += judgement.n_telling
        self.n_runs += is_new_run
        self._relative, self._rivals = relative, rivals or self._rivals
        for episode in stretch.episodes:
            self._episode_length = len(episode.steps) + (self._episode_length if episode.is_continued else 0)
            self.longest_episode = max(self.longest_episode, self._episode_length)
        if judgement.doubt:
            self._doubts[judgement.doubt] += len(stretch.steps)
        self._has_run_a_method &= not stretch.numbers or (
            self.latest is not None and self.latest.stretch.numbers == stretch.numbers
        )
        if stretch.numbers:
            self.latest, self.scenery = judgement, scenery
            self.table_names = [table.names[0] for table in stretch.tables if table.names]
        elif self.latest is None:
            self.scenery = scenery
        if method and judgement.n_telling:
            self._keep(method)

    def remarks(self) -> list[Remark]:
        """Faults first."""
        found = list(self._about_the_run())
        if not self.difference:
            found += self._about_the_table()
            found += self.behaviour.remarks(self.methods[-1] if self.methods else None, self._route_arrives())
        method = self.method
        if method and method.account.reshaping:
            found.append(Remark("reshaped-rewards", facts={"reshaping": method.account.reshaping}))
        return sorted(found, key=lambda remark: not remark.is_fault)

    def _keep(self, method: Method) -> None:
        if self._has_run_a_method:
            earlier = self.methods.pop()
            reshaping = method.account.reshaping or earlier.account.reshaping
            method = method._replace(
                account=method.account._replace(reshaping=reshaping), first_alpha=earlier.first_alpha
            )
        is_repeat = _settings_of(method) in map(_settings_of, self.methods)
        self._has_run_a_method = not is_repeat and len(self.methods) < _MOST_METHODS
        self.methods += [method] if self._has_run_a_method else []

    def _about_the_run(self) -> Iterator[Remark]:
        recording, behaviour = self.recording, self.behaviour
        if self.difference:
            return
        if recording.failure:
            yield Remark(
                "reads-input" if recording.failure.exception == "EOFError" else "script-failed",
                True,
                {"failure": recording.failure},
            )
        elif self.exit_status:
            yield Remark("script-exited", True, {"status": self.exit_status})
        if self.stopped_for:
            is_fault = self.stopped_for == "stalled" or (
                self.stopped_for == "endless-episode" and not recording.is_recorded
            )
            yield Remark(
                self.stopped_for,
                is_fault,
                {"line": recording.position, "steps": self.longest_episode, "error": self.lost_track_at},
            )
        if not recording.n_steps and not self.has_script_failed:
            yield Remark("no-steps" if recording.n_resets else "no-environment")
        if recording.n_resets > 10 * behaviour.n_episodes > 0 and recording.n_resets > 20:
            yield Remark("empty-episodes", True, {"resets": recording.n_resets, "episodes": behaviour.n_episodes})
        if recording.drew_a_plot:
            yield Remark("plots-not-shown")

    def _about_the_table(self) -> Iterator[Remark]:
        behaviour, latest = self.behaviour, self.latest
        for doubt, n_steps in self._doubts.most_common():
            yield Remark(
                doubt, facts={"steps": n_steps, "relative": self._relative, "table": " and ".join(self.table_names)}
            )
        is_long = behaviour.n_episodes >= 20 and behaviour.has_seen_reward
        if self.n_runs >= _MANY_RUNS and self.n_runs >= 0.6 * behaviour.n_episodes:
            yield Remark("table-reset", True, {"runs": self.n_runs, "table": " and ".join(self.table_names)})
        elif behaviour.n_steps and not behaviour.has_changed_table and not self._doubts:
            blank = [
                table.names[0]
                for table in self.recording.tables.values()
                if is_named_like_q(table) and len(set(table.values)) <= 1
            ]
            if blank and behaviour.has_seen_reward:
                yield Remark("table-never-changes", is_long, {"table": blank[0]})
            elif latest is None:
                yield Remark("no-table")
            elif behaviour.has_seen_reward:
                yield Remark(
                    "table-never-changes", is_long and self.n_checked > 0, {"table": " and ".join(self.table_names)}
                )
        if self._rivals:
            yield Remark("several-tables", facts={"table": " and ".join(self.table_names), "others": self._rivals})
        if len(self.methods) > 1:
            yield Remark("several-runs", facts={"runs": self.n_runs, "methods": self.methods})

    def _route_arrives(self) -> bool | None:
        scenery, latest = self.scenery, self.latest
        if not scenery or not latest or not latest.pairing or scenery.setup.world.is_stochastic:
            return None
        q = table_in_world(latest.stretch, scenery, values_after(latest.stretch, len(latest.stretch.steps)))
        return route_without_slips(scenery.setup.world, q.argmax(axis=1), scenery.setup.world.origin).outcome == "goal"


def values_after(stretch: Stretch, n_steps: int) -> list[float]:
    values = stretch.first_values.copy()
    for writes in stretch.writes[:n_steps]:
        for _, slot, value in writes:
            values[slot] = value
    return values


def table_in_world(stretch: Stretch, scenery: Scenery, values: list[float]) -> Floats:
    """The script's table by the world's states and actions. For Double Q it is the mean of the two."""
    world, table = scenery.setup.world, np.nan_to_num(np.array(values)[stretch.slots]).clip(-1e30, 1e30).mean(axis=0)
    places = [(row, state) for row, state in enumerate(map(scenery.state, stretch.states)) if state is not None]
    columns = [
        (column, scenery.actions[action]) for column, action in enumerate(stretch.actions) if action in scenery.actions
    ]
    (rows, states), (own_columns, actions) = zip(*places, strict=True), zip(*columns, strict=True)
    q = np.zeros((world.n_states, world.n_actions))
    q[np.ix_(states, actions)] = table[np.ix_(rows, own_columns)]
    return world.clean_table(q)


def _settings_of(method: Method) -> tuple[object, ...]:
    return method.algo, method.account.alpha, method.account.gamma, method.n, method.lambda_
