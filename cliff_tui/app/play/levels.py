"""What each level asks and says, from levels.toml."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cliff_tui.analysis.route import falls_short
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup, set_up
from cliff_tui.words import number, unknown_name
from cliff_tui.worlds.world import Definition

MOST_STARS = 3


class Level(NamedTuple):
    name: str
    idea: str = ""
    task: str = ""
    how: str = ""
    rules: str = ""
    closing: str = ""
    record: str = "{}"
    is_lower_better: bool = False
    episodes: int = 1  # in a round
    two_stars: float = 0
    three_stars: float = 0
    goals: Sequence[str] = ()
    settings: Mapping[str, object] = {}

    def set_up(self, seed: int, definition: Definition | None = None) -> Setup:
        return set_up(Overrides(self.settings, seed=seed), definition)

    def beats(self, score: float, other: float) -> bool:
        return falls_short(score, other) if self.is_lower_better else falls_short(other, score)

    def stars_for(self, score: float) -> int:
        """For a round that was finished."""
        return 1 + sum(not self.beats(needed, score) for needed in (self.two_stars, self.three_stars))

    def describe_score(self, score: float | None) -> str:
        return "-" if score is None else self.record.format(number(score, 1))


class Result(NamedTuple):
    stars: int
    score: float


def show_stars(stars: int) -> str:
    return ("★" * stars).ljust(MOST_STARS, "☆")


LEVELS = {
    name: Level(name, **fields)
    for name, fields in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def level_named(typed: str) -> Level:
    """By its name or its number."""
    name = typed.strip().lower()
    names = {str(place): name for place, name in enumerate(LEVELS, 1)}
    if (name := names.get(name, name)) not in LEVELS:
        raise CliffError(unknown_name("level", typed, LEVELS))
    return LEVELS[name]
