"""Play: the user is the agent, in one of the levels or in Train's world."""

from dataclasses import replace

from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.play.games.dark import DarkGame
from cliff_tui.app.play.games.endless import EndlessGame
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.play.games.ghost import GhostGame
from cliff_tui.app.play.games.ice import IceGame
from cliff_tui.app.play.games.own_world import OwnWorldGame
from cliff_tui.app.play.games.shaky import ShakyGame
from cliff_tui.app.play.games.teacher import TeacherGame
from cliff_tui.app.play.hints import Hints
from cliff_tui.app.play.levels import LEVELS, Result, show_stars
from cliff_tui.app.play.scores import Scores
from cliff_tui.app.running.steering import action_towards, direction_to, next_pick
from cliff_tui.app.session import ModeState, Narration, Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.reports.settings import FALL_RULES, rule_phrases
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.world import World

_GAMES = {
    "cliff": Game,
    "shaky": ShakyGame,
    "dark": DarkGame,
    "teacher": TeacherGame,
    "ghost": GhostGame,
    "ice": IceGame,
    "endless": EndlessGame,
}


class Playing(ModeState):
    def __init__(self, session: Session) -> None:
        self.trainings, self.scores = session.state(Trainings), Scores()
        self.class_seed: int | None = None  # the user's own, which keeps the endless maps the same in every round
        self._games = {name: _GAMES[name](level, session.first_setup.settings.seed) for name, level in LEVELS.items()}
        self._followed: tuple[World, int] | None = None  # Train's world and step limit, when they were last looked at
        self._follow_train()
        self.open_trains_world()

    @property
    def world(self) -> World:
        return self.game.world

    @property
    def is_busy(self) -> bool:
        return self.game.is_busy or self.hints.is_busy

    @property
    def is_in_trains_world(self) -> bool:
        """Only that world can be edited, or have its rules changed."""
        return self.game is self._trains_game

    @property
    def own_world(self) -> OwnWorldGame | None:
        """Train's world, unless that is the first level's."""
        return self._trains_game if isinstance(self._trains_game, OwnWorldGame) else None

    @property
    def about(self) -> str:
        level = self.game.level
        return f"{level.task} {level.how} {level.rules}" if level.task else ""

    @property
    def your_best(self) -> str:
        if isinstance(self.game, OwnWorldGame):
            return self.game.describe_score(self.game.best)
        best = self.scores.best(self.game.level)
        return self.game.level.describe_score(best.score if best else None)

    def phrases(self) -> list[str]:
        game, seed = self.game, [f"seed {self.game.seed}"] if self.game.has_chance else []
        if isinstance(game, OwnWorldGame):
            return rule_phrases(game.setup) + seed
        return [
            game.level.name if seed else f"level {game.level.name}",
            *([FALL_RULES[game.setup.settings.fall]] if game.world.can_fall else []),
            *seed,
        ]

    def narration(self) -> Narration:
        narration, result = self.game.narration(), self.game.result
        if not (self.game.is_over and result):
            return narration
        stars = "No stars with hints." if self.hints.were_used else show_stars(result.stars)
        return narration._replace(lead=f"{stars} {narration.lead}")

    def take_notice(self) -> str:
        notice, self.scores.notice = self.scores.notice, ""
        return notice

    def scene(self) -> Scene:
        scene = replace(self.game.scene(), picked_action=self.picked_action)
        if self.hints.q is None or scene.q is not None:
            return scene
        overlay = scene.overlay._replace(trail=frozenset(), arrows_name="")
        return replace(scene, view=View.VALUES, q=self.hints.q, overlay=overlay)

    def update(self) -> None:
        was_in_trains_world = self.is_in_trains_world
        self._follow_train()
        if was_in_trains_world and not self.is_in_trains_world:
            self.open_trains_world()
        self.game.update()
        self.hints.update()

    def tick(self, elapsed: float) -> bool:
        self.game.tick(elapsed)
        self._keep_result()
        return True

    def open_level(self, name: str) -> None:
        self.game = self._games[name]
        self.retry()

    def open_trains_world(self) -> None:
        self.game = self._trains_game
        self.retry()

    def choose_world(self, name: str) -> None:
        self.trainings.choose_world(name)
        self._follow_train()
        self.open_trains_world()

    def retry(self) -> None:
        self.game.begin_round(self.class_seed if isinstance(self.game, EndlessGame) else None)
        self.hints = Hints(self.game, self.trainings)
        self.picked_action: int | None = None
        self.is_new_best = False
        self._kept: Result | None = None

    def can_go_on(self) -> bool:
        return self.game.is_over or self.game.is_between_episodes

    def go_on(self) -> None:
        """To the next episode or, after the last, to the next level."""
        names = list(LEVELS)
        if self.game.is_between_episodes:
            self.game.begin_episode()
        elif isinstance(self.game, OwnWorldGame):
            self.retry()
        else:
            self.open_level(names[(names.index(self.game.level.name) + 1) % len(names)])

    def steer(self, direction: str) -> None:
        if self.world.has_directions:
            self.move(action_towards(self.world, direction))
        else:
            self.picked_action = next_pick(self.world, self.game.episode.state, self.picked_action, direction)

    def click(self, state: int) -> None:
        """On a neighbour, it moves there."""
        if self.game.can_move and (direction := direction_to(self.world, self.game.episode.state, state)):
            self.steer(direction)

    def can_pick(self) -> bool:
        return self.game.can_move and not self.world.has_directions

    def confirm(self) -> None:
        if self.can_go_on():
            self.go_on()
        elif self.picked_action is not None:
            self.move(self.picked_action)

    def move(self, action: int) -> None:
        self.picked_action = None
        self.game.move(action)
        if isinstance(self.game, OwnWorldGame) and not self.hints.were_used:
            self.is_new_best = self.game.keep_best()
        self._keep_result()

    def _keep_result(self) -> None:
        level, result = self.game.level, self.game.result
        if result is None or result == self._kept or not result.stars or self.hints.were_used:
            return
        best, self._kept = self.scores.best(level), result
        self.is_new_best |= best is not None and level.beats(result.score, best.score)
        self.scores.add(level, result)

    def _follow_train(self) -> None:
        setup = self.trainings.current.setup.for_control
        if (followed := (setup.world, setup.settings.max_steps)) != self._followed:
            self._followed = followed
            self._trains_game = self._games["cliff"] if _is_plain_cliff(setup) else OwnWorldGame(setup)


def _is_plain_cliff(setup: Setup) -> bool:
    plain = LEVELS["cliff"].set_up(seed=0)
    rules = [(each.world.definition, each.settings.rules, each.settings.max_steps) for each in (setup, plain)]
    return rules[0] == rules[1]
