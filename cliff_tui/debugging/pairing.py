"""Pairs each write with the move that it is for, and notes what the table held just before it."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Container, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.debugging.probe.messages import MOST_IDLE_WRITES
from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.debugging.stretch import NO_SLOT, Pattern, Stretch
from cliff_tui.debugging.updates import ANY_ACTION, SKIPPED, Updates


@dataclass
class Experience:
    """What an agent has done before the stretch that is being checked."""

    visits: Counter[tuple[Hashable, Hashable]] = field(default_factory=Counter)
    outcomes: dict[tuple[Hashable, Hashable], ScriptStep | None] = field(default_factory=dict)  # None if they vary
    starts: set[Hashable] = field(default_factory=set)

    def copy(self) -> "Experience":
        return Experience(self.visits.copy(), self.outcomes.copy(), self.starts.copy())


class Stray(NamedTuple):
    """A change to an entry that no update was due for."""

    made_at: int
    site: int
    slot: int
    before: float
    got: float


class Pairing:
    def __init__(
        self,
        stretch: Stretch,
        pattern: Pattern,
        n: int,
        experience: Experience,
        ending_rewards: Container[float] = (),
        visits: str = "first",
    ) -> None:
        assert stretch.indexing is not None
        self.stretch, self.pattern, self.n, self.experience = stretch, pattern, n, experience.copy()
        self.strays: list[Stray] = []
        self.choices: list[
            tuple[int, int, list[float]]
        ] = []  # a state, the action taken, and the values that it was chosen by
        self._ending_rewards = ending_rewards
        self.visits = visits
        self._lag = stretch.indexing.lag
        self._moves, self._values = stretch.steps.copy(), stretch.first_values.copy()
        self._real: list[list[Any]] = []
        self._planned: list[list[Any]] = []
        self._state_visits: Counter[Hashable] = Counter()
        for (state, _), count in experience.visits.items():
            self._state_visits[state] += count
        self._sites = set(stretch.update_sites) - self._terminal_sites()
        for episode, span in zip(stretch.episodes, stretch.spans, strict=True):
            if not episode.is_continued:
                self.experience.starts.add(episode.steps[0].state)
            is_learning = any(site in self._sites for at in span for site, _, _ in stretch.writes[at])
            # What waited from before a break in an episode is not known.
            is_checked = is_learning and not (
                episode.is_continued and (self._lag or pattern in ("traces", "episode end"))
            )
            self._pair_episode(span, is_checked)
        tried = self.experience.outcomes
        self.is_tried = np.array([[(state, action) in tried for action in stretch.actions] for state in stretch.states])
        self.real, self.planned = self._as_updates(self._real), self._as_updates(self._planned)

    def _pair_episode(self, span: range, is_checked: bool) -> None:
        stretch, values, outcomes = self.stretch, self._values, self.experience.outcomes
        for at in span:
            step, (state, action) = stretch.steps[at], stretch.pairs[at]
            known = outcomes.setdefault((step.state, step.action), step)
            if known and (known.next_state != step.next_state or known.reward != step.reward):
                outcomes[step.state, step.action] = None
            if not is_checked:
                for _, slot, value in stretch.writes[at]:
                    values[slot] = value
                continue
            # SARSA chooses before the last update, which changed this very row if the last move stayed put.
            if at == span.start or stretch.pairs[at - 1][0] != state:
                rows = [[values[slot] for slot in table[state]] for table in stretch.slots]
                self.choices.append(
                    (state, action, rows[0] if len(rows) == 1 else [*map(sum, zip(*rows, strict=True))])
                )
            if self.pattern == "episode end":
                self._pair_returns(at, span)
                continue
            last_due = at if at == span[-1] else at - self._lag
            due = list(range(max(at - self._lag, span.start), last_due + 1))
            (self._pair_traces if self.pattern == "traces" else self._pair_step)(at, due, span)

    def _pair_step(self, at: int, due: list[int], span: range) -> None:
        stretch, values = self.stretch, self._values
        row, row_slot, made = None, NO_SLOT, set()
        for site, slot, value in stretch.writes[at]:
            table, state, action = stretch.places.get(slot, (0, -1, -1))
            move = next((move for move in due if stretch.pairs[move] == (state, action)), None)
            if site not in self._sites:
                made.add(slot)
            elif move is not None:
                due.remove(move)
                row, row_slot = self._add_real(at, site, table, move, span, value), slot
            elif self.pattern == "planning" and slot in stretch.places and self._add_planned(at, site, slot, value):
                pass
            elif row and slot == row_slot:  # one update in two statements
                row[_GOT] = value
            elif value != values[slot] and slot != NO_SLOT and not (math.isnan(values[slot]) and value == 0):
                self.strays.append(Stray(at, site, slot, values[slot], value))
            values[slot] = value
        if not due or (at == span[-1] and not stretch.steps[at].terminated):
            return  # nothing is lost if an episode that is cut short leaves its last updates unmade
        # A statement that ran and changed nothing is where the update was lost.
        idle_site = next((site for site, slot, _ in stretch.writes[at] if slot == NO_SLOT), SKIPPED)
        for move in due:
            state, action = stretch.pairs[move]
            if (slot := stretch.slots[0][state][action]) not in made:
                self._add_real(at, idle_site, 0, move, span, values[slot])

    def _pair_returns(self, at: int, span: range) -> None:
        """Monte Carlo's. `visits` says which moves are due, and a pair's in which order."""
        stretch, values = self.stretch, self._values
        due: dict[tuple[int, int], deque[int]] = defaultdict(deque)
        for move in (span if self.visits in ("first", "every, forwards") else reversed(span)) if at == span[-1] else ():
            if self.visits.startswith("every") or not due[stretch.pairs[move]]:
                due[stretch.pairs[move]].append(move)
        made = Counter(
            stretch.places.get(slot, (0,))[1:] for site, slot, _ in stretch.writes[at] if site in self._sites
        )
        # After many, the probe leaves out writes that change nothing, and it is then not known which those were.
        unsure = {
            pair for pair, moves in due.items() if 0 < made[pair] < len(moves) and made.total() > MOST_IDLE_WRITES
        }
        for site, slot, value in stretch.writes[at]:
            _, state, action = stretch.places.get(slot, (0, -1, -1))
            if site in self._sites and due[state, action] and (state, action) not in unsure:
                self._add_real(at, site, 0, due[state, action].popleft(), span, value)
            elif site in self._sites and value != values[slot] and slot != NO_SLOT and (state, action) not in unsure:
                self.strays.append(Stray(at, site, slot, values[slot], value))
            values[slot] = value
        for (state, action), moves in due.items():
            for move in moves:
                if (state, action) in unsure:
                    self.experience.visits[stretch.steps[move].state, stretch.steps[move].action] += 1
                else:
                    self._add_real(at, SKIPPED, 0, move, span, values[stretch.slots[0][state][action]])

    def _pair_traces(self, at: int, due: list[int], span: range) -> None:
        """The move's own entry, from the table as it was before any entry changed."""
        (state, action), values = self.stretch.pairs[at], self._values
        own, writes = self.stretch.slots[0][state][action], self.stretch.writes[at]
        updates = [write for write in writes if write[0] in self._sites]
        for site, slot, value in writes if len(updates) < len(writes) else ():
            if site not in self._sites and math.isnan(values[slot]):
                values[slot] = value
        site, _, got = next(
            (write for write in updates if write[1] == own), (updates[0][0] if updates else SKIPPED, own, values[own])
        )
        if updates or at != span[-1] or self.stretch.steps[at].terminated:
            self._add_real(at, site, 0, at, span, got)
        for _, slot, value in writes:
            values[slot] = value

    def _add_real(self, at: int, site: int, table: int, move: int, span: range, got: float) -> list[Any]:
        stretch, step = self.stretch, self.stretch.steps[move]
        last = min(move + self.n, span.stop) - 1
        is_last = last == span[-1]
        # `record` cannot show where a step limit ended an episode, if the next begins in the same state.
        may_be_last = is_last or (stretch.is_recorded and stretch.steps[last].next_state in self.experience.starts)
        next_action = ANY_ACTION if may_be_last else stretch.pairs[last + 1][1]
        self.experience.visits[step.state, step.action] += 1
        self._state_visits[step.state] += 1
        self._real.append(self._row(at, site, table, move, last, next_action, is_last, got))
        return self._real[-1]

    def _add_planned(self, at: int, site: int, slot: int, got: float) -> bool:
        """False if the move was never made. One with several outcomes is let pass, since any may be remembered."""
        table, state, action = self.stretch.places[slot]
        pair = self.stretch.states[state], self.stretch.actions[action]
        if remembered := self.experience.outcomes.get(pair):
            self._moves.append(remembered)
            move = len(self._moves) - 1
            self._planned.append(self._row(at, site, table, move, move, ANY_ACTION, False, got))
        return pair in self.experience.outcomes

    def _row(
        self, at: int, site: int, table: int, move: int, last: int, next_action: int, is_last: bool, got: float
    ) -> list[Any]:
        stretch, values, step, last_step = self.stretch, self._values, self._moves[move], self._moves[last]
        state, action = stretch.state_numbers[step.state], stretch.action_numbers[step.action]
        next_state, own, other = (
            stretch.state_numbers[last_step.next_state],
            stretch.slots[table],
            stretch.slots[table - 1],
        )
        terminated = last_step.terminated or last_step.reward in self._ending_rewards
        return [
            *(at, site, table, state, action, move, last - move + 1, next_action),
            *(terminated, is_last and not terminated),
            *(self.experience.visits[step.state, step.action], self._state_visits[step.state]),
            *(values[own[state][action]], got, next_state),
            *[values[slot] for slot in (*own[state], *own[next_state], *other[next_state])],
        ]

    def _as_updates(self, rows: list[list[Any]]) -> Updates:
        stretch, n_actions = self.stretch, len(self.stretch.actions)
        columns = np.array(rows, dtype=float).reshape(len(rows), _GOT + 2 + 3 * n_actions)
        arrays: list[Any] = [*columns[:, : _GOT - 1].astype(np.int64).T, *columns[:, _GOT - 1 : _GOT + 1].T]
        arrays[8:10] = (each.astype(bool) for each in arrays[8:10])
        arrays += [*np.split(columns[:, _GOT + 2 :], 3, axis=1), self.is_tried[columns[:, _GOT + 1].astype(int)]]
        rows.clear()
        return Updates(self._moves, stretch.parameters, *arrays)

    def _terminal_sites(self) -> set[int]:
        """Those that only give a terminal state its value, as `Q[next_state] = 0` does."""
        stretch, sites = self.stretch, set(self.stretch.update_sites)
        for step, writes in zip(stretch.steps, stretch.writes, strict=True):
            terminal = stretch.state_numbers[step.next_state] if step.terminated else -1
            sites -= {site for site, slot, _ in writes[:8] if stretch.places.get(slot, (0, terminal))[1] != terminal}
            sites -= set() if step.terminated else {site for site, _, _ in writes}
            if not sites:
                break
        return sites if sites != set(stretch.update_sites) else set()


_GOT = 13  # its place in a row
