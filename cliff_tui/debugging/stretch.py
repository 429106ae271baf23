"""Some episodes, read as the work of one table, or of Double Q's two."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Literal, TypeAlias

import numpy as np

from cliff_tui.debugging.layouts import Indexing, Sightings, find_indexing
from cliff_tui.debugging.probe import messages
from cliff_tui.debugging.recording import Keys, NamedNumbers, Recording, ScriptEpisode

Write: TypeAlias = tuple[int, int, float]  # site, slot and value
Pattern: TypeAlias = Literal["one entry", "planning", "traces", "episode end", "unknown"]
NO_SLOT = -1  # the last of the values, which is NaN
_NONE: NamedNumbers = []
_SITE = itemgetter(0)
_BURST, _MOST_ACTIONS = 32, 64


class Stretch:
    """States and actions are numbered here as they come. The tables' slots are laid end to end."""

    def __init__(
        self,
        recording: Recording,
        episodes: Sequence[ScriptEpisode],
        numbers: tuple[int, ...],
        earlier_states: Iterable[Hashable],
    ) -> None:
        self.episodes, self.numbers, self.is_recorded = episodes, numbers, recording.is_recorded
        self.is_threaded, self._code_before = recording.is_threaded, recording.code_before
        self.tables = [recording.tables[number] for number in numbers]
        self.steps = [step for episode in episodes for step in episode.steps]
        self.ends = np.cumsum([len(episode.steps) for episode in episodes]).tolist()  # just past each one's last step
        self.environment = episodes[0].environment if episodes else {}
        self.first_values = [*(value for table in self.tables for value in table.values), math.nan]
        self._offsets = [0, *np.cumsum([len(table.values) for table in self.tables]).tolist()]
        self.writes: list[list[Write]] = []  # by step
        self.parameters: list[NamedNumbers] = []
        self._bulk_sites: set[int] = set()
        self._gather_writes()
        self.actions = self._all_actions()
        numbered = range(min(self.environment.get("n_states") or 0, 5000))
        seen = (state for step in self.steps for state in (step.state, step.next_state))
        self.states: list[Hashable] = list(dict.fromkeys([*numbered, *earlier_states, *seen]))
        self.state_numbers = {state: number for number, state in enumerate(self.states)}
        self.action_numbers = {action: number for number, action in enumerate(self.actions)}

    @property
    def spans(self) -> list[range]:
        """The steps of each episode."""
        return [range(start, end) for start, end in zip([0, *self.ends], self.ends, strict=False)]

    @cached_property
    def changes(self) -> list[list[tuple[int, int, float, float]]]:
        """By step: the site, slot, old value and new value of each write."""
        values, changes = self.first_values.copy(), []
        for writes in self.writes:
            of_step = []
            for site, slot, value in writes:
                of_step.append((site, slot, values[slot], value))
                values[slot] = value
            changes.append(of_step)
        return changes

    @cached_property
    def update_sites(self) -> Counter[int]:
        """How many steps each writes after. Left out are those that only make entries, or only fill the table."""
        sites: Counter[int] = Counter()
        overwriting, gentle = set(), set()
        for changes in self.changes:
            of_step = Counter(map(_SITE, changes)) if len(changes) > 1 else {change[0]: 1 for change in changes}
            for site, count in of_step.items():
                sites[site] += 1
                if count < _BURST and (count == 1 or site not in self._bulk_sites):
                    gentle.add(site)
                if site not in overwriting and any(c[0] == site and (c[2] == c[2] or c[1] == NO_SLOT) for c in changes):
                    overwriting.add(site)
        busiest = max(sites.values(), default=0)
        is_update = {site: site in overwriting and (site in gentle or 3 * n > busiest) for site, n in sites.items()}
        return Counter({site: count for site, count in sites.items() if is_update[site]})

    @cached_property
    def indexing(self) -> Indexing | None:
        return find_indexing(self.tables[0], self._sightings, self.environment.get("n_states"), len(self.actions))

    @cached_property
    def slots(self) -> list[list[list[int]]]:
        """By table, state and action."""
        assert self.indexing is not None
        path_of, prefixes = self.indexing.path_of, self.indexing.prefixes
        paths: list[list[Keys]] = [[path_of(state, action) for action in self.actions] for state in self.states]
        return [
            [
                [table.slots[key] + offset if (key := prefix + path) in table.slots else NO_SLOT for path in row]
                for row in paths
            ]
            for table, offset in zip(self.tables, self._offsets, strict=False)
            for prefix in prefixes
        ]

    @cached_property
    def places(self) -> dict[int, tuple[int, int, int]]:
        """By slot: its table, state and action."""
        return {
            slot: (table, state, action)
            for table, rows in enumerate(self.slots)
            for state, row in enumerate(rows)
            for action, slot in enumerate(row)
            if slot != NO_SLOT
        }

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """By step: its state and action."""
        return [(self.state_numbers[step.state], self.action_numbers[step.action]) for step in self.steps]

    @cached_property
    def numbers_in_the_update(self) -> list[float]:
        """What the variables near the update hold, but for those that are named like α, γ, ε or λ."""
        words = {word for site in self.update_sites for word in re.findall(r"\w+", self._code_before(site))}
        return [value for table in self.tables for name, value in table.other_numbers.items() if name in words]

    @cached_property
    def ending_rewards(self) -> frozenset[float]:
        """Those after which the script always ends the episode itself, as some do after a fall."""
        last_steps = {end - 1 for end in self.ends}
        ends = {
            step.reward
            for step in map(self.steps.__getitem__, last_steps)
            if not step.terminated and not step.truncated
        }
        return frozenset(
            ends - {step.reward for at, step in enumerate(self.steps) if at not in last_steps and self.writes[at]}
        )

    def pattern(self, tried_before: set[tuple[Hashable, Hashable]]) -> Pattern:
        """How the updates of a step are spread, which tells the families of rules apart."""
        sites, last_steps = self.update_sites, {end - 1 for end in self.ends}
        slots = [{c[1] for c in changes if c[0] in sites} for changes in self.changes]
        within = [each for at, each in enumerate(slots) if each and at not in last_steps]
        if not within and any(len(slots[at]) > 1 for at in last_steps):
            return "episode end"
        n_spread = sum(len(each) > len(self.slots) for each in within)
        if n_spread <= len(within) / 50 and self._bulk_sites.isdisjoint(sites):
            # Only a rule that waits has updates left over when an episode ends.
            is_replayed = sum(len(slots[at]) > 2 for at in last_steps) > len(last_steps) / 2
            return "unknown" if is_replayed and self.indexing and not self.indexing.lag else "one entry"
        tried = {(self.state_numbers.get(state), self.action_numbers.get(action)) for state, action in tried_before}
        has_repeats = False
        for pair, changes in zip(self.pairs, self.changes, strict=True):
            tried.add(pair)
            changed = [slot for site, slot, old, new in changes if site in sites and new != old and old == old]
            if any(self.places[slot][1:] not in tried for slot in changed if slot in self.places):
                return "one entry"  # and the others are mistakes, since no rule writes to a move that was never made
            has_repeats = has_repeats or len(set(changed)) < len(changed)
        if max(map(len, within), default=0) <= 1:
            return "one entry"
        if has_repeats:
            return "unknown" if self._bulk_sites & set(sites) else "planning"
        return "traces" if len(self.slots) == 1 and self.indexing and not self.indexing.lag else "unknown"

    def _sightings(self, enough: int | None) -> Sightings:
        """Whole episodes, until so many steps have written something."""
        paths = [path for table in self.tables if table.slots for path in table.entries]
        episodes, n_writing = [], 0
        for span in self.spans:
            episodes.append([(self.steps[at], [paths[slot] for slot in self._telling_slots(at)]) for at in span])
            n_writing += sum(bool(written) for _, written in episodes[-1])
            if enough and n_writing >= enough:
                break
        return episodes

    def _telling_slots(self, at: int) -> list[int]:
        """Those written after a step. Of many, only the ones that changed say anything."""
        changes = [change for change in self.changes[at] if change[0] in self.update_sites and change[1] != NO_SLOT]
        is_sweep = len(changes) >= _BURST and len({change[0] for change in changes}) == 1
        return [slot for _, slot, old, new in changes if new != old or not is_sweep]

    def _gather_writes(self) -> None:
        offsets = defaultdict(lambda: -1, zip(self.numbers, self._offsets, strict=False))
        for step in self.steps:
            writes: list[Write] = []
            writer = self.numbers[0] if self.numbers else -1
            for kind, number, site, slots, values in step.writes:
                if (offset := offsets[number]) < 0:
                    continue
                writer = number
                if kind == messages.WRITE:
                    writes.append((site, slots + offset, values))
                    continue
                writes += [(site, slot + offset, value) for slot, value in zip(slots, values, strict=True)]
                writes += [] if slots else [(site, NO_SLOT, math.nan)]  # it ran, and changed nothing
                if len(slots) > 1:
                    self._bulk_sites.add(site)
            self.writes.append(writes)
            self.parameters.append(step.parameters.get(writer, _NONE))

    def _all_actions(self) -> list[Hashable]:
        """An environment says how many it has. Otherwise the table's last keys do, if they are the actions taken."""
        taken = dict.fromkeys(step.action for step in self.steps)
        last_keys = {path[-1]: None for table in self.tables for path in table.slots if path}
        known = dict.fromkeys(range(self.environment.get("n_actions") or 0))
        if not known and last_keys.keys() >= taken.keys() and len(last_keys) <= _MOST_ACTIONS:
            known = last_keys  # type: ignore[assignment]
        actions = list(known | taken)
        return sorted(actions) if all(isinstance(action, int) for action in actions) else actions  # type: ignore[type-var]
