"""Where a rule reports the numbers that it used, so that the app explains a step with those very numbers."""

from dataclasses import dataclass
from typing import Any

from cliff_tui.algorithms.q_table import QTable


@dataclass(slots=True)
class Journal:
    """This one keeps nothing, and compiles to nothing. `engine.step.Recorder` keeps the notes of a single step."""

    def note_update(self, Q: QTable, state: int, action: int, *numbers: float) -> None:
        """Called just before `Q[state, action]` is updated, with α, the reward, γ, the next value and the target."""

    def note_coin(self, coin: int) -> None: ...

    def note_window(self, window: Any) -> None: ...

    def note_traces(self, traces: Any) -> None: ...

    def note_move(self, state: int, action: int, outcome: int, explored: bool, episode_return: float) -> None: ...

    def note_next_action(self, action: int) -> None: ...
