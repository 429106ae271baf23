"""The `dark` level: flags with hidden prizes, to be found by the player and by a Q-learner."""

import random
from dataclasses import replace
from itertools import product

from cliff_tui.analysis.hidden_prizes import Prior, review_hidden
from cliff_tui.analysis.review import Review
from cliff_tui.app.board.scene import Scene
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.play.games.ghost import ghost_move
from cliff_tui.app.session import Narration
from cliff_tui.engine.run import Run
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, listed, number
from cliff_tui.worlds.grid import GROUND, START, Grid, Tile, standard_tiles
from cliff_tui.worlds.moves import Transition

_ROWS, _COLUMNS, _FLAGS, _MUD = 5, 9, "WXYZ", "m"
_PRIZES = 10.0, 20.0, 30.0, 40.0, 50.0, 80.0
_STEP_REWARD, _MUD_REWARD, _MUD_SHARE = -1.0, -6.0, 0.2
_PRIOR = Prior(frozenset(_PRIZES), (1 - _MUD_SHARE) * _STEP_REWARD + _MUD_SHARE * _MUD_REWARD, _STEP_REWARD)


def dark_map(seed: int) -> Grid:
    """The start is in the middle, with a flag in each quarter. Nothing is rigged, so the player's odds are as told."""
    rng, middle = random.Random(f"dark {seed}"), (_ROWS // 2, _COLUMNS // 2)
    cells = [[_MUD if rng.random() < _MUD_SHARE else GROUND for _ in range(_COLUMNS)] for _ in range(_ROWS)]
    tiles = standard_tiles(step=_STEP_REWARD) | {_MUD: Tile("mud", "ground", _MUD_REWARD)}
    for flag, prize, (down, across) in zip(
        _FLAGS, rng.sample(_PRIZES, len(_FLAGS)), product((-1, 1), (-1, 1)), strict=True
    ):
        cells[middle[0] + down * rng.randint(1, middle[0])][middle[1] + across * rng.randint(2, middle[1])] = flag
        tiles[flag] = Tile(f"flag {flag}", "goal", prize)
    cells[middle[0]][middle[1]] = START
    return Grid("dark", tuple(map("".join, cells)), tiles)


class DarkGame(Game):
    def begin_episode(self) -> None:
        """The Q-learner takes its whole episode now, and its ghost shows one move for each of the player's."""
        super().begin_episode()
        if len(self.episodes) == 1:
            self._rival = Run(self.setup)
            self.rival_episodes: list[list[Transition]] = []
        moves = []
        while self._rival.episodes < len(self.episodes):
            moves.append(self._rival.step().transition)
        self.rival_episodes.append(moves)

    @property
    def has_chance(self) -> bool:
        return True

    def scene(self) -> Scene:
        scene, moves = super().scene(), self.rival_episodes[-1]
        if self.is_over:
            seen = frozenset(range(self.world.n_states))
            return replace(scene, overlay=scene.overlay._replace(seen=seen, route_name="best, had you known"))
        seen = frozenset({self.world.origin, *(move.landing for each in self.episodes for move in each.moves)})
        ghost = ghost_move(self.world, moves, len(moves) + 1 if self.episode.ending else self.episode.steps)
        return replace(scene, overlay=scene.overlay._replace(seen=seen, ghost=ghost, trail=frozenset()))

    def _set_up(self) -> Setup:
        self._grid = dark_map(self.seed)
        return self.level.set_up(self.seed, self._grid)

    def _review(self) -> Review:
        names = {self._grid.symbols.index(flag): f"flag {flag}" for flag in _FLAGS}
        return review_hidden(self.world, _PRIOR, [episode.moves for episode in self.episodes], names)

    def _score(self, review: Review) -> float:
        return review.cost

    def _own_rows(self) -> list[tuple[str, str]]:
        return [("all walks", number(self._total))]

    def _about_start(self) -> Narration:
        if len(self.episodes) == 1:
            return super()._about_start()
        found = {move.landing: move.reward for each in self.episodes for move in each.moves if move.arrived}
        left = counted(self.level.episodes - len(self.episodes) + 1, "walk")
        if len(found) == len(_FLAGS):
            return Narration(f"{left} left, and you have tried every flag.", "There is nothing left to explore.")
        unfound = listed([number(prize) for prize in _PRIZES if prize not in found.values()], "or")
        return Narration(f"{left} left: explore a new flag, or exploit one you know?", f"A new one pays {unfound}.")

    def _describe_ending(self) -> str:
        """What the Q-learner earned is kept until the end, since it would give the prizes away."""
        episode, moves = self.episode, self.rival_episodes[-1]
        if episode.last is None or not episode.last.arrived:
            return super()._describe_ending()
        prize, total = number(episode.last.reward), number(episode.total)
        own = f"Flag {self._flag_of(episode.last)} pays {prize}, for a return of {total}."
        went = f"to flag {self._flag_of(moves[-1])}" if moves[-1].arrived else "and found no flag"
        return f"{own} The Q-learner took {counted(len(moves), 'step')} {went}."

    def _outcome(self) -> str:
        rival_total = sum(move.reward for moves in self.rival_episodes for move in moves)
        return f"You earned {number(self._total)}, and the Q-learner {number(rival_total)}."

    @property
    def _total(self) -> float:
        return sum(episode.total for episode in self.episodes)

    def _flag_of(self, arrival: Transition) -> str:
        return self._grid.symbols[arrival.landing]
