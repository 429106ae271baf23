"""The `ghost` level: a race through the wind against a Q-learner that has trained there."""

import random
from dataclasses import replace
from functools import cache

from cliff_tui.analysis.review import Review
from cliff_tui.app.board.scene import Scene
from cliff_tui.app.play.games.game import Episode, Game
from cliff_tui.app.play.levels import LEVELS
from cliff_tui.app.session import Narration
from cliff_tui.arrays import Ints
from cliff_tui.engine.run import Run
from cliff_tui.words import counted
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import World

_TRAINING_EPISODES = 100


class GhostGame(Game):
    def begin_episode(self) -> None:
        super().begin_episode()
        self.ghost = Episode(self.world, self.world.origin, random.Random(0), self.setup.settings.max_steps)

    def scene(self) -> Scene:
        scene = super().scene()
        ghost = None if self.is_over else ghost_move(self.world, self.ghost.moves, self.episode.steps)
        return replace(scene, overlay=scene.overlay._replace(ghost=ghost))

    def _after_move(self) -> None:
        if not self.ghost.ending:
            self.ghost.follow(_trained_policy())

    def _score(self, review: Review) -> float:
        return self.episode.steps

    def _own_rows(self) -> list[tuple[str, str]]:
        return [("ghost", f"{self.ghost.steps} steps" if self.ghost.ending else "racing")]

    def _about_move(self, move: Transition) -> Narration:
        told = super()._about_move(move)
        if not self.ghost.ending:
            return told
        return told._replace(detail=f"The ghost arrived in {self.ghost.steps} steps. Can you find the way in?")

    def _outcome(self) -> str:
        behind = self.episode.steps - self.ghost.steps
        if self.episode.ending != "goal":
            return super()._outcome()
        return f"The ghost won by {counted(behind, 'step')}." if behind else "A dead heat, and nobody can do better."


def ghost_move(world: World, moves: list[Transition], steps: int) -> Transition:
    """A ghost's move at this step. Before its first and after its last, it stands still."""
    if 0 < steps <= len(moves):
        return moves[steps - 1]
    last = moves[-1] if steps else world.transition(world.origin, 0, 0)._replace(landing=world.origin)
    return last._replace(state=last.landing)


@cache
def _trained_policy() -> Ints:
    """Its first values are above the true ones, so it tries everything without a random move."""
    run = Run(LEVELS["ghost"].set_up(seed=0))
    run.advance(episodes=_TRAINING_EPISODES)
    return run.q.argmax(axis=1)
