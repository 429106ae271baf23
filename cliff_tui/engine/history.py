"""One number for each episode of a run that may go on for ever, in bounded memory."""

from dataclasses import dataclass, field

import numpy as np

from cliff_tui.arrays import Floats

MOST_BINS, RECENT = 512, 100


@dataclass(frozen=True, eq=False)
class History:
    episodes: int = 0
    stride: int = 1  # episodes a bin; it doubles whenever the bins run out
    sums: Floats = field(default_factory=lambda: np.zeros(MOST_BINS))
    recent: Floats = field(default_factory=lambda: np.zeros(0))

    def extended(self, values: Floats) -> "History":
        if not len(values):
            return self
        episodes, stride, sums = self.episodes + len(values), self.stride, self.sums.copy()
        while episodes > stride * MOST_BINS:
            stride, sums = 2 * stride, np.concatenate([sums[::2] + sums[1::2], np.zeros(MOST_BINS // 2)])
        first, offset = divmod(self.episodes, stride)
        added = np.add.reduceat(values, np.arange(-offset, len(values), stride).clip(0))
        sums[first : first + len(added)] += added
        return History(episodes, stride, sums, np.concatenate([self.recent, values[-RECENT:]])[-RECENT:])

    @property
    def last(self) -> float | None:
        return float(self.recent[-1]) if self.episodes else None

    @property
    def recent_mean(self) -> float | None:
        return float(self.recent.mean()) if self.episodes else None

    def means(self, stride: int) -> Floats:
        """The mean of each full run of `stride` episodes; `stride` is a power of two, no less than this history's."""
        points, group = self.episodes // stride, stride // self.stride
        means: Floats = self.sums[: points * group].reshape(points, group).sum(axis=1) / stride
        return means
