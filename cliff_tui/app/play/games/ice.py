"""The `ice` level: FrozenLake, scored by the share of moves that kept the best chance of arriving."""

import math
from dataclasses import replace

from cliff_tui.analysis.performance import FAR_SIGHTED, far_sighted_route
from cliff_tui.analysis.review import Review
from cliff_tui.analysis.solve import solve
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.play.games.game import Game
from cliff_tui.words import counted

_ONE_STAR = 70  # this percentage of best moves earns a star even after a fall


class IceGame(Game):
    def scene(self) -> Scene:
        """A path cannot show a move that points away from it, so the review draws every cell's best move."""
        if not self.review:
            return super().scene()
        return replace(super().scene(), view=View.VALUES, policy=solve(self.world, FAR_SIGHTED).policy)

    def best_path(self) -> tuple[int, ...]:
        return far_sighted_route(self.world, self.setup.settings.max_steps).path

    def _score(self, review: Review) -> float:
        """Rounded down, so that only a round with no mistake shows as 100."""
        n_best, n_moves = self._count_moves(review)
        return math.floor(100 * n_best / max(n_moves, 1))

    def _stars(self, score: float) -> int:
        has_earned_one = self.episode.ending == "goal" or (self.episode.ending == "fall" and score >= _ONE_STAR)
        return self.level.stars_for(score) if has_earned_one else 0

    def _outcome(self) -> str:
        if self.episode.ending == "truncated" or not self.review:
            return super()._outcome()
        (n_best, n_moves), has_arrived = self._count_moves(self.review), self.episode.ending == "goal"
        if n_best == n_moves and not has_arrived:
            return "You fell in, but only by bad luck: you made no mistake."
        ending = "You arrived" if has_arrived else "You fell in"
        return f"{ending}, and chose best in {n_best} of {counted(n_moves, 'move')} that mattered."

    def _count_moves(self, review: Review) -> tuple[int, int]:
        """The best ones, and all of them. Those from a cell where no move is wrong would only pad the share."""
        matters = (~solve(self.world, 1.0).is_best).sum(axis=1) > 0
        n_moves = sum(bool(matters[move.state]) for move in self.episode.moves)
        return n_moves - sum(bool(matters[mistake.state]) for mistake in review.mistakes), n_moves
