"""A place among the script's steps, which can go forward and, for some way, back."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from cliff_tui.app.debug.feed import Delivery
from cliff_tui.arrays import Ints
from cliff_tui.debugging.diagnosis import values_after
from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.engine.history import History
from cliff_tui.engine.run import Ending

_KEPT_STEPS, _WRITES_LIKE_A_STEP, _KEPT_ENDINGS = 20_000, 10, 60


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
    """One stretch of steps, up to any difference."""

    def __init__(self, delivery: Delivery, before: Totals, earlier_visits: Ints | None) -> None:
        self.judgement, self.scenery = delivery
        self.stretch, self.before = self.judgement.stretch, before
        difference = self.judgement.difference
        self.n_steps = difference.at + 1 if difference else len(self.stretch.steps)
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


class Playback:
    def __init__(self, first: Delivery) -> None:
        self._reels = [Reel(first, Totals(), None)]
        self._index = self.n_done = 0
        self.values = self.reel.stretch.first_values.copy()  # of the script's table, by slot

    @property
    def reel(self) -> Reel:
        return self._reels[self._index]

    @property
    def last_step(self) -> ScriptStep | None:
        return self.reel.stretch.steps[self.n_done - 1] if self.n_done else None

    @property
    def is_at_end(self) -> bool:
        """Of the steps that it has been given."""
        return self.reel is self._reels[-1] and self.n_done == self.reel.n_steps

    def add(self, delivery: Delivery) -> None:
        last = self._reels[-1]
        self._reels.append(Reel(delivery, last.totals(last.n_steps), last.visits(last.n_steps)))
        while self._index and sum(reel.weight for reel in self._reels[1 : self._index + 1]) >= _KEPT_STEPS:
            del self._reels[0]
            self._index -= 1

    def forward(self, most: int) -> int:
        """Gives the number of steps taken, which are all from one reel."""
        if self.n_done == self.reel.n_steps and not self.is_at_end and most:
            self._index, self.n_done = self._index + 1, 0
            self.values = self.reel.stretch.first_values.copy()
        taken = min(most, self.reel.n_steps - self.n_done)
        for writes in self.reel.stretch.writes[self.n_done : self.n_done + taken]:
            for _, slot, value in writes:
                self.values[slot] = value
        self.n_done += taken
        return taken

    def back(self) -> bool:
        if self.n_done <= 1 and self._index:
            self._index -= 1
            self.n_done = self.reel.n_steps
        elif self.n_done > (self.reel.stretch.steps[0].number > 1):
            self.n_done -= 1
        else:
            return False
        self.values = values_after(self.reel.stretch, self.n_done)
        return True
