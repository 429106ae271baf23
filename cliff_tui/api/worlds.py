"""`cliff_tui.load_world`."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias, Unpack

from cliff_tui.api.keywords import RuleKeywords, setting_names
from cliff_tui.api.results import PathLike, Printable, path_text
from cliff_tui.reports.settings import rule_phrases
from cliff_tui.reports.text import Block
from cliff_tui.reports.worlds import text_for
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import set_up
from cliff_tui.worlds.world import Definition


class Arguments(NamedTuple):
    """A call's world and keywords, checked."""

    given: Overrides
    definition: Definition | None  # of a world that is loaded already


class LoadedWorld(Printable):
    """A world with its rules, which every function takes in place of a name. Printing it draws its map.

    Attributes:
        name: A built-in world's name, or its file's without the extension.
        shape: (rows, columns), or (rooms,).
        n_states, n_actions: The size of a flat Q-table.
        moves: The name of each action, in the order of a table's columns.
        max_steps: An episode is truncated after this many steps.
    """

    def __init__(self, arguments: Arguments) -> None:
        self._setup = world, settings = set_up(*arguments)
        self._arguments = Arguments(arguments.given, world.definition)
        self.name: str = world.name
        self.shape: tuple[int, ...] = world.shape
        self.n_states: int = world.n_states
        self.n_actions: int = world.n_actions
        self.moves: list[str] = [move.name for move in world.moves]
        self.max_steps: int = settings.max_steps

    def _as_text(self) -> tuple[str, str, str, float]:
        """Its name, its world file, its fall rule and its slip: all that `debug` needs to draw it."""
        from cliff_tui.worlds.worldfile import format_world

        world, settings = self._setup
        return world.name, format_world(world.definition), settings.fall, settings.slip

    def _blocks(self) -> list[Block]:
        return [self._summary(), "", *text_for(self._setup.world).map()]

    def _summary(self) -> str:
        return " · ".join(rule_phrases(self._setup))


WorldLike: TypeAlias = LoadedWorld | PathLike


def load_world(world: WorldLike = "cliff", **rules: Unpack[RuleKeywords[float, int]]) -> LoadedWorld:
    """Open a built-in world by its name, or a map, a reward matrix or a world file by its path.

    The rules are `fall` ("restart" or "end"), `slip`, `start`, `goal` and `max_steps`. They go wherever the world does,
    unless a later call gives its own. `tiles` says what a map's symbols mean, as "0=ground,1=wall" or as a dictionary;
    `start` and `goal` then take a cell.
    """
    return LoadedWorld(read_arguments(world, rules, RuleKeywords))


def read_arguments(world: WorldLike | None, keywords: Mapping[str, object], allowed: type) -> Arguments:
    """A keyword that is None counts as not given."""
    given = Overrides({name: value for name, value in keywords.items() if value is not None}, setting_names(allowed))
    if isinstance(world, LoadedWorld):
        earlier, definition = world._arguments
        # These are drawn on the map as it is read, so new ones mean reading it again.
        is_redrawn = "tiles" in given or ("tiles" in earlier and ("start" in given or "goal" in given))
        return Arguments(earlier | given, None if is_redrawn else definition)
    return Arguments(given if world is None else Overrides(world=path_text(world)) | given, None)
