"""Play in whatever world Train has. It has par and a review, but no stars, and its best lasts until you quit."""

from cliff_tui.analysis.par import Par, Score, counting_steps, is_scored_by_steps, par_from
from cliff_tui.analysis.review import Review, review_episode
from cliff_tui.analysis.route import falls_short, greedy_route
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.verdict import best_route
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.play.levels import Level
from cliff_tui.app.running.background import Background
from cliff_tui.app.session import Narration
from cliff_tui.engine.loop import REMEMBERED_EPISODES
from cliff_tui.engine.run import Ending
from cliff_tui.reports.tasks import describe_goal, describe_rewards
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, rounded
from cliff_tui.worlds.moves import USUAL_MOVES, Transition

_AGAIN = "Press r for the next round, or m for the levels."


class OwnWorldGame(Game):
    def __init__(self, setup: Setup) -> None:
        super().__init__(
            Level(setup.world.name, rules="A round's return is the sum of its rewards."), setup.settings.seed
        )
        self.setup = setup
        self.par: Par | None = None  # until it has been worked out
        self.endings: list[Ending] = []
        self._bests: dict[int, Score] = {}  # by start, since each has its own par
        self._best_path: tuple[int, ...] = ()
        self._finding_par: Background[Par] = Background()
        self._reviewing: Background[tuple[Review | None, tuple[int, ...]]] = Background()
        self._is_reviewing = False

    @property
    def is_scored_by_steps(self) -> bool:
        return is_scored_by_steps(self.world)

    @property
    def unit(self) -> str:
        return "steps" if self.is_scored_by_steps and self.episode.ending == "goal" else "return"

    @property
    def best(self) -> Score | None:
        return self._bests.get(self.episode.origin)

    @property
    def is_busy(self) -> bool:
        return self._finding_par.is_busy or self._is_reviewing

    @property
    def has_chance(self) -> bool:
        return self.world.is_stochastic or len(self.world.starts) > 1

    def describe_score(self, score: Score | Par | None) -> str:
        if self.is_scored_by_steps:
            return "-" if score is None or score.steps is None else counted(score.steps, "step")
        return rounded(score.total if score else None)

    def update(self) -> None:
        (world, settings), episode, is_by_steps = self.setup, self.episode, self.unit == "steps"
        par = self._finding_par.ask(episode.origin, lambda: par_from(world, settings.max_steps, episode.origin), world)
        self.par, self._is_reviewing = None if self._finding_par.is_busy else par, False
        if self.is_over:
            found = self._reviewing.ask(episode, lambda: _review(self.setup, episode.moves, is_by_steps), world)
            self._is_reviewing = self._reviewing.is_busy
            self.review, self._best_path = found if found and not self._is_reviewing else (None, ())

    def best_path(self) -> tuple[int, ...]:
        return self._best_path

    def narration(self) -> Narration:
        if not self.is_over:
            return super().narration()
        has_arrived = self.episode.ending == "goal"
        detail = self._against_the_best() if has_arrived else ""
        return Narration(self._describe_ending(), detail, _AGAIN, "good" if has_arrived else "bad")

    def _set_up(self) -> Setup:
        return self.setup

    def _origin(self) -> int:
        return self._rng.choice(self.world.starts.tolist()) if self.round > 1 else self.world.origin

    def _finish(self) -> None:
        episode = self.episode
        self.endings = [*self.endings[-REMEMBERED_EPISODES:], Ending(episode.falls > 0, episode.ending == "goal")]

    def keep_best(self) -> bool:
        """Says whether this round has beaten an earlier one."""
        best, score = self.best, Score(self.episode.total, self.episode.steps)
        if not (self.episode.ending == "goal" or self._was_right_not_to_arrive) or (best and not score.beats(best)):
            return False
        self._bests[self.episode.origin] = score
        return best is not None

    @property
    def _was_right_not_to_arrive(self) -> bool:
        if not self.is_over or self.world.is_stochastic or self.is_scored_by_steps or self.par is None:
            return False
        return self.par.total is not None and not falls_short(self.episode.total, self.par.total)

    def _about_start(self) -> Narration:
        world = self.world
        how = "Move with the arrow keys." if world.has_directions else "The arrows pick a door, and enter takes it."
        if world.has_directions and not set(world.moves) <= set(USUAL_MOVES):
            how = "Move with the arrows and the keys below."
        if self.par and self.par.is_goal_too_far:
            return Narration("No route reaches the goal within the step limit.", how)
        aim = " in as few steps as you can" if self.is_scored_by_steps else ""
        return Narration(f"You are the agent: reach {describe_goal(world)}{aim}.", f"{how} {describe_rewards(world)}")

    def _against_the_best(self) -> str:
        """Where moves slip, one round is partly luck and says nothing against an average."""
        par, episode = self.par, self.episode
        if par is None or self.world.is_stochastic:
            return ""
        if par.total is None:
            return "A cycle pays here, so a longer walk can always do better."
        if not self.is_scored_by_steps and falls_short(episode.total, par.total):
            return f"The best possible is {rounded(par.total)}{'' if par.steps else ', by keeping away from the goal'}."
        if par.steps and par.steps < episode.steps:
            return f"It can be done in {counted(par.steps, 'step')}."
        return "Nobody can do better."


def _review(setup: Setup, moves: list[Transition], is_by_steps: bool) -> tuple[Review | None, tuple[int, ...]]:
    """With the best path. Where every arrival earns the same, it is the steps that are reviewed."""
    (world, settings), origin = setup, moves[0].state
    if is_by_steps:
        world, moves = counting_steps(world, settings.max_steps), [move._replace(reward=-1.0) for move in moves]
    review = review_episode(world, moves, settings.max_steps)
    if review is None:
        return None, ()
    if not world.is_stochastic:
        route = best_route(world, settings.max_steps, origin)
        return review, route.path if route else ()
    return review, greedy_route(world, solve(world, 1.0).policy, settings.max_steps, origin).path
