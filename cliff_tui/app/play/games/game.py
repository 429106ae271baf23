"""The rules that the levels share: a round of one or more episodes, then a review and stars."""

import random

from cliff_tui.analysis.review import Review, added_up, chance_of_a_fall, review_episode
from cliff_tui.analysis.route import route_without_slips
from cliff_tui.analysis.solve import solve
from cliff_tui.app.board.scene import Overlay, Scene
from cliff_tui.app.play.levels import Level, Result
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.app.session import Narration
from cliff_tui.reports.steps import describe_move
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, percent, rounded
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.shaky import with_random_moves
from cliff_tui.worlds.world import World

COSTLIEST = 3  # so many moves are named in a review
AGAIN_OR_NEXT = "Press r to retry, or n to go on."


class Episode(Rollout):
    """One that remembers its moves, to be reviewed."""

    def __init__(self, world: World, origin: int, rng: random.Random, max_steps: int) -> None:
        super().__init__(world, origin, rng, max_steps)
        self.moves: list[Transition] = []

    def take(self, action: int) -> Transition:
        self.moves.append(super().take(action))
        return self.moves[-1]

    @property
    def was_near_miss(self) -> bool:
        """Whether the last move could have been a fall, and was not."""
        return bool(self.last and not self.last.fell and not self.ending and chance_of_a_fall(self.world, self.last))


class Game:
    """As it stands, this is the `cliff` level. Each other level changes what it needs to."""

    def __init__(self, level: Level, seed: int) -> None:
        self.level, self._first_seed = level, seed
        self.round = self.n_moves = 0

    def begin_round(self, seed: int | None = None) -> None:
        """A later round has a seed of its own, which `--seed` can give to a first round."""
        rng = random.Random(f"{self._first_seed} {self.round}")
        own_seed = rng.randrange(100_000) if self.round else self._first_seed
        self.seed, self.round = own_seed if seed is None else seed, self.round + 1
        self._rng = random.Random(own_seed)
        self.episodes: list[Episode] = []
        self.result: Result | None = None
        self.setup = self._set_up()
        self.begin_episode()

    def begin_episode(self) -> None:
        self.review: Review | None = None
        world = with_random_moves(self.world, self.epsilon)
        self.episodes.append(Episode(world, self._origin(), self._rng, self.setup.settings.max_steps))

    def move(self, action: int) -> None:
        self.n_moves += 1
        self.episode.take(action)
        self._after_move()
        if self.is_over:
            self._finish()

    def update(self) -> None:
        """Start any work that is too slow for a key to wait for."""

    def let_go(self) -> None:
        """Have the robot go on by itself."""

    def tick(self, elapsed: float) -> None:
        """Let time pass, while it `is_busy`."""

    @property
    def world(self) -> World:
        return self.setup.world

    @property
    def episode(self) -> Episode:
        return self.episodes[-1]

    @property
    def epsilon(self) -> float:
        """The share of the player's moves that are made at random."""
        return 0.0

    @property
    def is_over(self) -> bool:
        return self.episode.ending is not None and len(self.episodes) >= self.level.episodes

    @property
    def can_move(self) -> bool:
        return self.episode.ending is None

    @property
    def can_let_go(self) -> bool:
        return False

    @property
    def is_between_episodes(self) -> bool:
        return self.episode.ending is not None and not self.is_over

    @property
    def is_busy(self) -> bool:
        return False

    @property
    def has_chance(self) -> bool:
        """Whether the seed matters."""
        return self.episode.world.is_stochastic

    @property
    def unit(self) -> str:
        """What its review counts: "return", or else "steps" or "moves", of which fewer are better."""
        return "return"

    @property
    def reviewed_episodes(self) -> list[Episode]:
        return self.episodes

    def rows(self) -> list[tuple[str, str]]:
        """For the card of the reward total: the episode first, and then the most needed."""
        episode = f"{len(self.episodes)} of {self.level.episodes}" if self.level.episodes > 1 else f"{self.round:,}"
        return [("episode", episode), *self._own_rows()]

    def scene(self) -> Scene:
        episode, review = self.episode, self.review
        shown = self.reviewed_episodes if review else [episode]
        overlay = Overlay(
            trail=frozenset((move.state, move.landing) for each in shown for move in each.moves),
            strays=frozenset(move.state for move in episode.moves if move.slip and self.epsilon and not review),
            numbered=tuple(mistake.state for mistake in review.costliest(COSTLIEST)) if review else (),
            route_name="best path" if review else "",
            is_near_miss=episode.was_near_miss,
        )
        route = self.best_path() if review else ()
        return Scene(self.world, episode.state, route=route, last=episode.last, n_steps=self.n_moves, overlay=overlay)

    def best_path(self) -> tuple[int, ...]:
        world = self.episode.world
        return route_without_slips(world, solve(world, 1.0).policy, world.origin).path

    def narration(self) -> Narration:
        episode = self.episode
        if self.is_over and self.result:
            return Narration(self._outcome(), self._closing(), AGAIN_OR_NEXT, "good" if self.result.stars else "bad")
        if episode.ending:
            role = "good" if episode.ending == "goal" else "bad"
            return Narration(self._describe_ending(), "Press enter to go on.", role=role)
        return self._about_move(episode.last) if episode.last else self._about_start()

    def _set_up(self) -> Setup:
        return self.level.set_up(self.seed)

    def _origin(self) -> int:
        return self.world.origin

    def _after_move(self) -> None:
        pass

    def _finish(self) -> None:
        self.review = self._review()
        score = round(self._score(self.review), 1)  # as it is shown, so that what reads as enough is enough
        self.result = Result(self._stars(score), score)

    def _review(self) -> Review:
        limit = self.setup.settings.max_steps
        return added_up(
            filter(None, (review_episode(each.world, each.moves, limit) for each in self.reviewed_episodes))
        )

    def _score(self, review: Review) -> float:
        """What the choices were worth in each episode. Where there is no luck, that is the return."""
        return (review.best - review.cost) / len(self.episodes)

    def _stars(self, score: float) -> int:
        return self.level.stars_for(score) if all(each.ending == "goal" for each in self.episodes) else 0

    def _own_rows(self) -> list[tuple[str, str]]:
        return []

    def _about_start(self) -> Narration:
        if len(self.episodes) == 1:
            return Narration(self.level.task, self.level.how)
        return Narration(f"Episode {len(self.episodes)} of {self.level.episodes}.", self.level.how)

    def _about_move(self, move: Transition) -> Narration:
        world, told = self.episode.world, describe_move(self.world, move)
        if move.slip and self.epsilon:
            told = f"Your hand shook: you chose {world.moves[move.action].name}, and went {move.slip.name}."
        if move.fell:
            detail = f"{told if move.slip else ''} You are back at the start, and the episode goes on."
            return Narration(f"You fell! Reward {rounded(move.reward)}.", detail.strip(), role="bad")
        if self.episode.was_near_miss:
            return Narration(told, f"That move had a {percent(chance_of_a_fall(world, move))} chance of a fall.")
        return Narration(told, role="updated" if move.slip and self.epsilon else "accent")

    def _describe_ending(self) -> str:
        episode, total = self.episode, rounded(self.episode.total)
        if episode.ending == "goal":
            return f"You arrived in {counted(episode.steps, 'step')}, for a return of {total}."
        why = "You fell, and that ends the episode" if episode.ending == "fall" else "The step limit ends the episode"
        return f"{why} with a return of {total}."

    def _outcome(self) -> str:
        return self._describe_ending()

    def _closing(self) -> str:
        return self.level.closing
