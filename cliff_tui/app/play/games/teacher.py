"""The `teacher` level: a Q-learner learns from the player's moves, and then walks alone."""

from dataclasses import replace

from cliff_tui.analysis.review import Review
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.teaching import review_lesson
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.play.games.game import Episode, Game
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.session import Narration
from cliff_tui.engine.run import Run
from cliff_tui.engine.step import Step
from cliff_tui.errors import CliffError
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, number
from cliff_tui.worlds.grid import Grid, standard_tiles
from cliff_tui.worlds.moves import Transition

_MAP = Grid("classroom", (".....", ".....", "SCCCG"), standard_tiles(step=0, trap=-100, goal=100))
_STEPS_A_SECOND = 4


class TeacherGame(Game):
    def begin_round(self, seed: int | None = None) -> None:
        super().begin_round(seed)
        self.pupil = Run(self.setup)
        self.lesson: list[Transition] = []
        self._last_step: Step | None = None
        self._pace: Pace | None = None  # once the player has let go

    def move(self, action: int) -> None:
        """After the flag, the next move is from the start, so that a lesson never waits for another key."""
        if self.episode.ending:
            self.begin_episode()
        super().move(action)

    def let_go(self) -> None:
        if not self._is_taught:
            raise CliffError("It would be lost: no move from the start has a value above 0 yet. Teach it some more.")
        self._pace, self._last_step = Pace(_STEPS_A_SECOND), None
        self.begin_episode()

    def tick(self, elapsed: float) -> None:
        if self._pace and self.is_busy and self._pace.due(elapsed):
            self.n_moves += 1
            self.episode.follow(self.pupil.q.argmax(axis=1))
            if self.is_over:
                self._finish()

    @property
    def is_over(self) -> bool:
        return self._pace is not None and self.episode.ending is not None

    @property
    def can_move(self) -> bool:
        return self._pace is None

    @property
    def can_let_go(self) -> bool:
        return self.can_move

    @property
    def is_between_episodes(self) -> bool:
        return False

    @property
    def is_busy(self) -> bool:
        return self._pace is not None and not self.is_over

    @property
    def unit(self) -> str:
        return "moves"

    @property
    def reviewed_episodes(self) -> list[Episode]:
        return self.episodes[:-1]

    def rows(self) -> list[tuple[str, str]]:
        return [("episode", f"{len(self.episodes):,}"), ("your moves", f"{len(self.lesson):,}")]

    def scene(self) -> Scene:
        scene, step, exact = super().scene(), self._last_step, solve(self.world, self.setup.settings.gamma).q
        scene = replace(scene, view=View.VALUES, q=self.pupil.q.copy(), exact=exact, first_value=0.0)
        if self.is_over:
            route = (self.world.origin, *(move.landing for move in self.episode.moves))
            return replace(scene, route=route, overlay=scene.overlay._replace(route_name=""))
        agent = self.pupil.state if self.can_move else scene.agent
        updated = step.updates[0][:2] if step else None
        return replace(scene, agent=agent, updated_pair=updated, overlay=scene.overlay._replace(trail=frozenset()))

    def narration(self) -> Narration:
        if self.is_busy:
            return Narration("It walks alone,", "always taking the move with the highest Q-value.")
        return self._about_update(self._last_step) if self._last_step else super().narration()

    @property
    def _is_taught(self) -> bool:
        return bool(self.pupil.q[self.world.origin].max() > 0)

    def _set_up(self) -> Setup:
        return self.level.set_up(self.seed, _MAP)

    def _after_move(self) -> None:
        self._last_step = self.pupil.step(forced=self.episode.moves[-1].action)
        self.lesson.append(self._last_step.transition)

    def _review(self) -> Review:
        return review_lesson(self.world, self.lesson)

    def _score(self, review: Review) -> float:
        return len(self.lesson)

    def _stars(self, score: float) -> int:
        return self.level.stars_for(score)

    def _about_update(self, step: Step) -> Narration:
        move, update = step.transition, step.updates[0]
        pair = f"{self.world.moves[move.action].name.capitalize()} from {self.world.label(move.state)}"
        restart = "You are back at the start." if move.terminated or move.fell else ""
        if self._is_taught:
            return Narration("The start has a value now.", "Press space to let go.", role="good")
        if update.new == update.old:
            why = "It knew its value." if update.new else "The cell that you moved to has no value to pass back."
            return Narration("That move taught it nothing new.", why, restart)
        target = (
            f"reward {number(update.reward)} + γ {number(update.discount)} × next value {number(update.next_value, 1)}"
        )
        lead = f"{pair} is now worth {number(update.new, 1)}:"
        return Narration(lead, f"{target}.", restart, "bad" if move.fell else "good")

    def _outcome(self) -> str:
        return f"You taught it in {counted(len(self.lesson), 'move')}."
