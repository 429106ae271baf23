"""The `ice` level: FrozenLake, where the player's choices add up to a policy, and it is the policy that is scored."""

from dataclasses import replace

import numpy as np

from cliff_tui.analysis.performance import FAR_SIGHTED, far_sighted_route
from cliff_tui.analysis.review import Review
from cliff_tui.analysis.solve import solve
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.session import Narration
from cliff_tui.errors import CliffError
from cliff_tui.words import counted
from cliff_tui.worlds.moves import Transition

_ONE_STAR = 60  # the best move in this percentage of cells earns a star even after a fall
_NO_MOVE, _STEPS_A_SECOND = -1, 6


class IceGame(Game):
    def begin_episode(self) -> None:
        super().begin_episode()
        self._policy = np.full(self.world.n_states, _NO_MOVE)  # the player's latest choice in each cell
        self._pace: Pace | None = None  # while the robot follows it

    def move(self, action: int) -> None:
        self._policy[self.episode.state], self._pace = action, None
        super().move(action)

    def let_go(self) -> None:
        """Perfect play takes about fifty moves in a few cells, so the robot can repeat what it has been told."""
        if not self._knows_what_to_do:
            raise CliffError("You have not chosen a move for this cell yet. Press an arrow key.")
        self._pace = None if self._pace else Pace(_STEPS_A_SECOND)

    def tick(self, elapsed: float) -> None:
        if self._pace and self._pace.due(elapsed):
            super().move(int(self._policy[self.episode.state]))
            self._pace = self._pace if self._knows_what_to_do else None

    @property
    def can_let_go(self) -> bool:
        return self.can_move

    @property
    def is_busy(self) -> bool:
        return self._pace is not None

    def scene(self) -> Scene:
        """A path cannot show a move that points away from it, so every cell has an arrow."""
        scene = replace(super().scene(), view=View.VALUES, speed=_STEPS_A_SECOND * self.is_busy)
        if not self.review:
            overlay = scene.overlay._replace(arrows_name="your policy", trail=frozenset())
            return replace(scene, policy=self._policy.copy(), overlay=overlay)
        overlay = scene.overlay._replace(arrows_name="best move", route_name="its way")
        return replace(scene, policy=solve(self.world, FAR_SIGHTED).policy, overlay=overlay)

    def best_path(self) -> tuple[int, ...]:
        return far_sighted_route(self.world, self.setup.settings.max_steps).path

    @property
    def _knows_what_to_do(self) -> bool:
        return self.can_move and bool(self._policy[self.episode.state] != _NO_MOVE)

    def _about_move(self, move: Transition) -> Narration:
        if self.is_busy:
            return Narration("The robot follows your arrows", "until it is in a new cell. Any move or space stops it.")
        hint = "Space repeats your arrows." if self._knows_what_to_do else ""
        return super()._about_move(move)._replace(hint=hint)

    def _score(self, review: Review) -> float:
        n_best, n_cells = self._count_cells(review)
        return 100 * n_best // max(n_cells, 1)

    def _stars(self, score: float) -> int:
        has_earned_one = self.episode.ending == "goal" or (self.episode.ending == "fall" and score >= _ONE_STAR)
        return self.level.stars_for(score) if has_earned_one else 0

    def _outcome(self) -> str:
        if self.episode.ending == "truncated" or not self.review:
            return super()._outcome()
        (n_best, n_cells), has_arrived = self._count_cells(self.review), self.episode.ending == "goal"
        if n_best == n_cells and not has_arrived:
            return "You fell in, but only by bad luck: you made no mistake."
        ending = "You arrived" if has_arrived else "You fell in"
        return f"{ending}, and chose best in {n_best} of {counted(n_cells, 'cell')} where moves differ."

    def _count_cells(self, review: Review) -> tuple[int, int]:
        """Those where every choice was a best one, and all that were moved from. In some, no move is wrong."""
        is_best = solve(self.world, 1.0).is_best
        cells = {move.state for move in self.episode.moves if not is_best[move.state].all()}
        return len(cells - {mistake.state for mistake in review.mistakes}), len(cells)
