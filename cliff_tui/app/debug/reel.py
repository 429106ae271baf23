"""One stretch of a script's steps, with what they add up to at any point in it."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Ints
from cliff_tui.debugging.judgement import Judgement
from cliff_tui.debugging.scenery import Scenery
from cliff_tui.engine.history import History
from cliff_tui.engine.run import Ending

_WRITES_LIKE_A_STEP, _KEPT_ENDINGS = 10, 60


class Totals(NamedTuple):
    """What the steps up to some point add up to. Test episodes stay out of the curve."""

    returns: History = History()
    lengths: History = History()
    endings: tuple[Ending, ...] = ()
    episode_return: float = 0.0
    episode_step: int = 0
    has_fallen: bool = False
    n_checked: int = 0


class Reel:
    """It ends at any difference."""

    def __init__(self, judgement: Judgement, scenery: Scenery | None, earlier: "Reel | None") -> None:
        self.judgement, self.scenery = judgement, scenery
        before = earlier.totals(earlier.n_steps) if earlier else Totals()
        earlier_visits = earlier.visits(earlier.n_steps) if earlier else None
        self.stretch, self.before = self.judgement.stretch, before
        difference = self.judgement.difference
        self.n_steps: int = difference.at + 1 if difference else len(self.stretch.steps)
        self.weight = self.n_steps + sum(map(len, self.stretch.writes)) // _WRITES_LIKE_A_STEP
        self._rewards = np.cumsum([0.0, *(step.reward for step in self.stretch.steps)])
        states, falls = self._in_world()
        self._states, self._falls = np.array(states), np.cumsum([0, *falls])
        n_states = self.scenery.setup.world.n_states if self.scenery else 1
        is_same_world = earlier_visits is not None and len(earlier_visits) == n_states
        self._visits = earlier_visits if earlier_visits is not None and is_same_world else np.zeros(n_states, dtype=int)
        # By episode: the totals once it has ended, and those that it began with.
        self._ended: list[tuple[float, int, Ending] | None] = []
        self._began: list[tuple[float, int, bool]] = []
        carried = before.episode_return, before.episode_step, before.has_fallen
        for episode, span in zip(self.stretch.episodes, self.stretch.spans, strict=True):
            self._began.append(carried if episode.is_continued else (0.0, 0, False))
            carried = total, length, fell = self._so_far(len(self._began) - 1, span.stop)
            is_counted = self.is_learning(span) or not self.stretch.numbers
            arrived = episode.steps[-1].terminated and self._falls[span.stop] == self._falls[span.stop - 1]
            self._ended.append((total, length, Ending(fell, arrived)) if is_counted else None)

    def span_of(self, n_done: int) -> range:
        """The episode that the last of so many steps is in."""
        index = bisect_right(self.stretch.ends, max(n_done - 1, 0))
        return range(self.stretch.ends[index - 1] if index else 0, self.stretch.ends[index])

    def is_learning(self, span: range) -> bool:
        return any(self.stretch.writes[at] for at in span)

    def visits(self, n_done: int) -> Ints:
        return self._visits + np.bincount(self._states[:n_done], minlength=len(self._visits))

    def totals(self, n_done: int) -> Totals:
        before, comparison = self.before, self.judgement.comparison
        ended = [each for each in self._ended[: bisect_right(self.stretch.ends, n_done)] if each]
        n_checked = int(comparison.updates.made_at.searchsorted(n_done)) if comparison else 0
        return Totals(
            before.returns.extended(np.array([total for total, _, _ in ended])),
            before.lengths.extended(np.array([float(length) for _, length, _ in ended])),
            (*before.endings, *(ending for _, _, ending in ended))[-_KEPT_ENDINGS:],
            *self._so_far(bisect_right(self.stretch.ends, max(n_done - 1, 0)), n_done),
            before.n_checked + (self.judgement.n_checked if n_done == self.n_steps else n_checked),
        )

    def _so_far(self, episode: int, n_done: int) -> tuple[float, int, bool]:
        (total, length, fell), start = self._began[episode], self.stretch.ends[episode - 1] if episode else 0
        total += float(self._rewards[n_done] - self._rewards[start])
        return round(total, 9), length + n_done - start, fell or bool(self._falls[n_done] > self._falls[start])

    def _in_world(self) -> tuple[list[int], list[bool]]:
        """By step: the world's state that it began in, and whether it fell."""
        known: dict[object, tuple[int, bool]] = {}
        for step in self.stretch.steps:
            if (move := (step.state, step.action, step.next_state, step.reward)) not in known:
                transition = self.scenery.transition(step) if self.scenery else None
                known[move] = (transition.state, transition.fell) if transition else (0, False)
        found = [known[step.state, step.action, step.next_state, step.reward] for step in self.stretch.steps]
        return [state for state, _ in found], [fell for _, fell in found]
