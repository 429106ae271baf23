"""The `endless` level: one episode on each of a run of harder and harder maps, until the third fall."""

from cliff_tui.app.play.games.endless_maps import difficulty_of, endless_map
from cliff_tui.app.play.games.game import Episode, Game
from cliff_tui.app.play.levels import Result
from cliff_tui.app.session import Narration
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, one_in

_LIVES, _MOST_POINTS, _FEWEST_POINTS, _POINTS_PER_COST = 3, 100, 10, 10
_BEST_WAY = 0.5  # with shaky hands, choices that cost less than this still count as the best way


class EndlessGame(Game):
    def begin_round(self, seed: int | None = None) -> None:
        self.points = self.n_best_ways = self._last_points = 0
        super().begin_round(seed)

    def begin_episode(self) -> None:
        self._number = len(self.episodes) + 1
        self.setup = self._set_up() if self.episodes else self.setup
        super().begin_episode()

    @property
    def lives(self) -> int:
        return _LIVES - sum(episode.ending not in (None, "goal") for episode in self.episodes)

    @property
    def epsilon(self) -> float:
        return difficulty_of(self._number).epsilon

    @property
    def is_over(self) -> bool:
        return not self.lives

    @property
    def has_chance(self) -> bool:
        return True

    @property
    def reviewed_episodes(self) -> list[Episode]:
        return [self.episode]

    def rows(self) -> list[tuple[str, str]]:
        lives = ("●" * self.lives).ljust(_LIVES, "○")
        return [("episode", f"{len(self.episodes):,}"), ("lives", lives), ("points", f"{self.points:,}")]

    def _set_up(self) -> Setup:
        return self.level.set_up(self.seed, endless_map(self.seed, len(self.episodes) + 1))

    def _after_move(self) -> None:
        if self.episode.ending and not self.is_over:
            self._finish()

    def _finish(self) -> None:
        """After every map, so that a run that is given up keeps its points."""
        self.review, has_arrived = self._review(), self.episode.ending == "goal"
        self._last_points = max(round(_MOST_POINTS - _POINTS_PER_COST * self.review.cost), _FEWEST_POINTS)
        self.points += self._last_points if has_arrived else 0
        self.n_best_ways += has_arrived and self.review.cost < _BEST_WAY
        self.result = Result(self.level.stars_for(self.n_best_ways) if self.points else 0, self.points)

    def _about_start(self) -> Narration:
        if self._number == 1:
            return super()._about_start()
        hazards = ["Mud costs 4 a step."]
        if difficulty_of(self._number).n_windy_columns:
            hazards.append("The wind pushes you as you leave its column.")
        if self.epsilon:
            hazards.append(f"Your hands shake: {one_in(self.epsilon, 'move')} is random.")
        return Narration(f"Map {self._number}.", " ".join(reversed(hazards)))

    def _describe_ending(self) -> str:
        is_faultless = self.review is not None and self.review.cost < _BEST_WAY
        if self.episode.ending == "goal":
            so_far = f" That makes {counted(self.n_best_ways, 'map')} crossed the best way." if is_faultless else ""
            return f"Map {self._number} pays {self._last_points} points.{so_far}"
        why = "You fell" if self.episode.ending == "fall" else "You ran out of steps"
        left = "1 life is" if self.lives == 1 else f"{self.lives} lives are"
        return f"{why}{', only by bad luck' if is_faultless else ''}. {left} left."

    def _outcome(self) -> str:
        return f"That was your last life: {counted(self.points, 'point')}, on map {self._number}."
