"""Which of the containers that a script writes to may be its Q-table, and how long one run of it lasts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

from cliff_tui.debugging.recording import Recording, ScriptEpisode, ScriptTable

_Q_NAME = re.compile(r"(?:^|_)q(?![a-z])|^q[a-z]$|q_?(?:tab|val|func|mat|sa)|action_?val", re.IGNORECASE)
_OPENING_STEPS = 200


def short_names(table: ScriptTable) -> list[str]:
    """`Q` for `agent.Q`."""
    return [re.sub(r"^.*\.(?=\w+(\[.*)?$)", "", name) for name in table.names]


def is_named_like_q(table: ScriptTable) -> bool:
    return any(_Q_NAME.search(name.partition("[")[0]) for name in short_names(table))


def is_called(table: ScriptTable, name: str) -> bool:
    return name in table.names or name.removeprefix("self.") in short_names(table)


def tables_written_in(episode: ScriptEpisode) -> set[int]:
    return {write[1] for step in episode.steps for write in step.writes}


def candidates(recording: Recording, episodes: Sequence[ScriptEpisode], wanted: str | None) -> list[tuple[int, ...]]:
    """Of the tables in the first episode that writes to any, the likeliest first. Double Q's two take turns."""
    steps_by_table: dict[int, set[int]] = defaultdict(set)
    writing = [step for episode in episodes for step in episode.steps if step.writes][:_OPENING_STEPS]
    for step in writing:
        for write in step.writes:
            steps_by_table[write[1]].add(step.number)
    tables = {number: recording.tables[number] for number in steps_by_table if recording.tables[number].values}
    first = next((found for episode in episodes if (found := tables_written_in(episode) & tables.keys())), set())
    pairs: list[tuple[int, ...]] = [
        (one, other)
        for one, other in combinations(sorted(tables), 2)
        if {one, other} & first and tables[one].shape == tables[other].shape
        if is_named_like_q(tables[one]) == is_named_like_q(tables[other])
        if _take_turns(
            steps_by_table[one],
            steps_by_table[other],
            [step.episode for step in writing],
            [step.number for step in writing],
        )
    ]
    pairs.sort(key=lambda pair: not is_named_like_q(tables[pair[0]]))
    singles = [number for number in sorted(first) if is_named_like_q(tables[number])] or sorted(first)
    singles = [number for number in singles if not any(number in pair for pair in pairs)]
    if wanted is None:
        return [*pairs[:4], *((number,) for number in singles)]
    readings = [*pairs, *((number,) for number in sorted(first))]
    return [numbers for numbers in readings if any(is_called(tables[number], wanted) for number in numbers)]


def length_of_run(recording: Recording, episodes: Sequence[ScriptEpisode], numbers: tuple[int, ...]) -> int:
    """How many of the episodes come before another table takes over from these."""
    names = {name for number in numbers for name in short_names(recording.tables[number])}
    for count, episode in enumerate(episodes):
        written = tables_written_in(episode)
        others = [recording.tables[number] for number in written] if written.isdisjoint(numbers) else []
        if count and any(is_named_like_q(table) or names & {*short_names(table)} for table in others):
            return count
    return len(episodes)


def _take_turns(one: set[int], other: set[int], episodes: list[int], numbers: list[int]) -> bool:
    """Within an episode, and never in the same step."""
    turns = [
        (episode, number in one) for episode, number in zip(episodes, numbers, strict=True) if number in one | other
    ]
    changes = sum(first[0] == second[0] and first[1] != second[1] for first, second in pairwise(turns))
    return one.isdisjoint(other) and changes > 0
