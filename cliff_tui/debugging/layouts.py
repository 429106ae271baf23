"""Where a script's table keeps the value of each state and action, and how long after a move it writes there."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from cliff_tui.debugging.recording import Keys, ScriptStep, ScriptTable

PathOf: TypeAlias = Callable[[Hashable, Hashable], Keys]
# The steps of some episodes, each with the paths that were written after it.
Sightings: TypeAlias = Sequence[Sequence[tuple[ScriptStep, Sequence[Keys]]]]

_Writing: TypeAlias = tuple[list[Keys], int, set[Keys]]  # where each move of an episode is due; a step; what it wrote

_LONGEST_LAG, _LONGEST_LEARNT_LAG, _LEAST_EVIDENCE, _SAMPLE = 128, 8, 20, 600


class Indexing(NamedTuple):
    path_of: PathOf
    lag: int = 0  # a move is updated so many steps later: n − 1 in n-step SARSA
    prefixes: tuple[Keys, ...] = ((),)  # two, where one container holds both of Double Q's tables


def find_indexing(
    table: ScriptTable, sight: Callable[[int | None], Sightings], n_states: int | None, n_actions: int
) -> Indexing | None:
    """The usual indexing that fits the writes, or else any that does. Failing both, the writes are misplaced.

    `sight` gives so many steps, or all.
    """
    sample, best = sight(_SAMPLE), None
    for path_of, prefixes in _usual_indexings(table, sample, n_states, n_actions):
        found = _with_best_lag(Indexing(path_of, 0, prefixes), sample)
        if found[0] > 0.9:
            return found[1]
        best = found if best is None or found[0] > best[0] else best
    return _learnt_indexing(sight(None)) or (best[1]._replace(lag=0) if best else None)


def parts_of(value: Hashable) -> Keys:
    return value if isinstance(value, tuple) else (value,)


def _usual_indexings(
    table: ScriptTable, sightings: Sightings, n_states: int | None, n_actions: int
) -> Iterator[tuple[PathOf, tuple[Keys, ...]]]:
    """Those that the table has the shape for."""
    steps = [step for episode in sightings for step, _ in episode]
    n_parts, shape = len(parts_of(steps[0].state)), table.shape or _shape_of(table)
    is_numbered = all(isinstance(step.state, int) and isinstance(step.action, int) for step in steps)
    for prefixes, sizes in ((((),), shape), (((0,), (1,)), shape[1:] if shape[:1] == (2,) else ())):
        could_be_states = n_states is None or table.shape is None or max(sizes, default=0) >= n_states or n_parts > 1
        if len(sizes) == n_parts + 1 and could_be_states and _has_these_states(table, steps, len(prefixes[0])):
            yield lambda state, action: (*parts_of(state), action), prefixes
            yield lambda state, action: (action, *parts_of(state)), prefixes
        if is_numbered and table.shape and len(sizes) == 3 and sizes[0] * sizes[1] == (n_states or sizes[0] * sizes[1]):
            yield _by_cell(sizes[1]), prefixes
        if is_numbered and n_states and sizes == (n_states * n_actions,):
            yield _flat(n_actions), prefixes


def _by_cell(columns: int) -> PathOf:
    return lambda state, action: (*divmod(state, columns), action) if isinstance(state, int) else ()


def _flat(n_actions: int) -> PathOf:
    return lambda state, action: (
        (state * n_actions + action,) if isinstance(state, int) and isinstance(action, int) else ()
    )


def _shape_of(table: ScriptTable) -> tuple[int, ...]:
    """How many different keys there are at each depth."""
    depth = Counter(map(len, table.entries)).most_common(1)[0][0] if table.entries else 0
    return tuple(len(set(keys)) for keys in zip(*(path for path in table.entries if len(path) == depth), strict=True))


def _has_these_states(table: ScriptTable, steps: Sequence[ScriptStep], skipped: int) -> bool:
    """False for a table of features, say, or of a continuous state cut into bins."""
    state, action = parts_of(steps[0].state), steps[0].action
    keys = {key for path in table.slots for key in path[skipped:]}
    return keys >= {*state} and (action in keys or isinstance(action, int))


def _with_best_lag(indexing: Indexing, sightings: Sightings) -> tuple[float, Indexing]:
    """With the share of the steps that write where it says."""
    n_skipped, writings = len(indexing.prefixes[0]), []
    for episode in sightings:
        due = [indexing.path_of(step.state, step.action) for step, _ in episode]
        writings += [(due, at, {path[n_skipped:] for path in paths}) for at, (_, paths) in enumerate(episode) if paths]

    def misses(lag: int, among: list[_Writing]) -> list[_Writing]:
        # The updates that wait when an episode ends are all made then.
        return [
            (due, at, written)
            for due, at, written in among
            if due[max(at - lag, 0)] not in written or (at < lag and at != len(due) - 1)
        ]

    best_lag, fewest = 0, misses(0, writings)
    for lag in range(1, _LONGEST_LAG):
        some = fewest[:: len(fewest) // _LEAST_EVIDENCE + 1]
        if 2 * len(misses(lag, some)) < len(some) and len(missed := misses(lag, writings)) < len(fewest):
            best_lag, fewest = lag, missed
    return 1 - len(fewest) / max(len(writings), 1), indexing._replace(lag=best_lag)


def _learnt_indexing(sightings: Sightings) -> Indexing | None:
    """Any way of naming states and actions will do, if it gives each one a name of its own and keeps to it."""
    # The last try is for a script that has moved its state on before the update, whose writes are then all misplaced.
    for lag, has_moved_on in [*((lag, False) for lag in range(_LONGEST_LEARNT_LAG)), (0, True)]:
        seen = [
            (episode[at - lag][0], paths[0])
            for episode in sightings
            for at, (_, paths) in enumerate(episode)
            if paths and at >= lag
        ]
        for is_action_first in (False, True) if len(seen) >= _LEAST_EVIDENCE else ():
            split = [(step, (path[1:], path[:1]) if is_action_first else (path[:-1], path[-1:])) for step, path in seen]
            states = _one_to_one([(step.next_state if has_moved_on else step.state, keys[0]) for step, keys in split])
            actions = _one_to_one([(step.action, keys[1]) for step, keys in split])
            if states and actions and len(states) < len(seen):
                return Indexing(_looking_up(states, actions, is_action_first), lag)
    return None


def _one_to_one(pairs: list[tuple[Hashable, Keys]]) -> dict[Hashable, Keys] | None:
    names = dict(pairs)
    return names if len(set(pairs)) == len(names) == len(set(names.values())) else None


def _looking_up(states: dict[Hashable, Keys], actions: dict[Hashable, Keys], is_action_first: bool) -> PathOf:
    def path_of(state: Hashable, action: Hashable) -> Keys:
        if state not in states or action not in actions:
            return ()
        return actions[action] + states[state] if is_action_first else states[state] + actions[action]

    return path_of
