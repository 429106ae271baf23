"""How the character gets from one step to the next. It only ever catches up with a step that has been taken."""

import math
from typing import Literal, NamedTuple, TypeAlias

from cliff_tui.worlds.moves import Move, Transition

Mood: TypeAlias = Literal["calm", "dazed", "scared", "happy"]
_SECONDS = {"walk": 0.16, "bump": 0.22, "slip": 0.34, "fall": 0.8, "arrival": 1.1}
_BURST_SECONDS, _TEETER_SECONDS = 0.9, 0.45
_SUNK = 0.4  # how deep it lies after a fall that ends the episode


class Pose(NamedTuple):
    state: int
    towards: int  # the state that it is sliding to
    progress: float = 0.0  # of that slide, from 0 to 1
    shift: tuple[float, float] = (0.0, 0.0)  # down and across, in tiles
    depth: float = 0.0  # from 0 on the ground to 1 out of sight
    facing: int = 1  # -1 is left
    mood: Mood = "calm"
    is_ghost: bool = False


class Burst(NamedTuple):
    """Embers from a fall, or confetti at the flag."""

    transition: Transition
    age: float  # from 0 to 1


class Motion:
    def __init__(self) -> None:
        self._last: Transition | None = None
        self._chosen = (0, 0)
        self._n_steps: int | None = None
        self._facing = 1
        self._seconds = self._duration = self._teeter = 0.0
        self._event: Transition | None = None
        self._event_seconds = 0.0

    @property
    def is_moving(self) -> bool:
        return self._seconds < self._duration + self._teeter or self._event is not None

    @property
    def burst(self) -> Burst | None:
        return (
            Burst(self._event, self._event_seconds / _BURST_SECONDS)
            if self._event and self._event_seconds >= 0
            else None
        )

    def advance(self, seconds: float) -> None:
        self._seconds, self._event_seconds = self._seconds + seconds, self._event_seconds + seconds
        self._event = self._event if self._event_seconds < _BURST_SECONDS else None

    def follow(
        self, last: Transition | None, move: Move | None, n_steps: int, speed: float, is_near_miss: bool
    ) -> None:
        """Start on a new step, in time to finish before the next is due. Only a step forward is acted out."""
        if (last, n_steps) == (self._last, self._n_steps):
            return
        is_forward = self._n_steps is not None and n_steps != self._n_steps - 1
        self._last, self._n_steps = last, n_steps
        self._chosen, self._seconds, self._duration = (move and move.direction) or (0, 0), 0.0, 0.0
        self._facing, self._teeter = self._chosen[1] or self._facing, 0.0
        if last is None or not is_forward:
            self._event = None
            return
        self._duration = min(_SECONDS[_kind_of(last)], 1 / speed if speed else math.inf)
        self._teeter = _TEETER_SECONDS * is_near_miss
        if last.fell or last.arrived:
            self._event, self._event_seconds = last, -0.2 * self._duration

    def pose(self, agent: int) -> Pose:
        last, resting = self._last, Pose(agent, agent, facing=self._facing)
        if last and last.terminated and agent == last.landing:
            resting = resting._replace(mood="scared", depth=_SUNK) if last.fell else resting._replace(mood="happy")
        if 0 <= (teetered := self._seconds - self._duration) < self._teeter:
            return resting._replace(shift=(0.0, 0.18 * math.sin(5 * math.pi * teetered / self._teeter)), mood="scared")
        if last is None or self._seconds >= self._duration:
            return resting
        time, (down, across) = self._seconds / self._duration, self._chosen
        sliding, landed = Pose(last.state, last.landing, facing=self._facing), resting._replace(state=last.landing)
        landed = landed._replace(towards=last.landing, depth=0.0)
        match _kind_of(last):
            case "bump":
                push = 0.4 * math.sin(math.pi * (0.15 + 0.85 * time))
                return resting._replace(shift=(down * push, across * push), mood="dazed")
            case "slip":
                push = 0.3 * math.sin(math.pi * min(0.15 + 1.7 * time, 1))
                progress = _eased(2 * time - 1) if time > 0.5 else 0.0
                return sliding._replace(progress=progress, shift=(down * push, across * push), mood="dazed")
            case "fall" | "arrival" if time < 0.2:
                return sliding._replace(progress=_eased(time / 0.2), mood="scared" if last.fell else "calm")
            case "fall" if time < 0.8 or agent == last.landing:
                return landed._replace(depth=min(((time - 0.2) / 0.6) ** 1.5, resting.depth or 1), mood="scared")
            case "fall":
                return resting._replace(shift=(-2.5 * (1 - time), 0.0), mood="dazed")
            case "arrival":
                hop = abs(math.sin(3 * math.pi * (time - 0.2) / 0.8))
                return landed._replace(shift=(-0.35 * hop, 0.0), mood="happy")
        return sliding._replace(progress=_eased(time))


def _kind_of(transition: Transition) -> str:
    if transition.fell or transition.arrived:
        return "fall" if transition.fell else "arrival"
    return "slip" if transition.slip else "bump" if transition.landing == transition.state else "walk"


def _eased(time: float) -> float:
    """It is already on its way in the first frame, so that a key is seen to work at once."""
    return 1 - (0.85 * (1 - time)) ** 2
