"""The Play screen: its layout and its keys."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, q_rows, wide
from cliff_tui.app.play.games.teacher import TeacherGame
from cliff_tui.app.play.panels import AimPanel, HintPanel, LevelsPanel, PlayBoard, RoundPanel, RulesPanel
from cliff_tui.app.play.playing import Playing
from cliff_tui.app.play.review_panels import LuckPanel, MistakesPanel
from cliff_tui.app.screen import ModeScreen


def rules_dialog(playing: Playing) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    training = playing.trainings.current
    return Parameters("Rules", training.setup, training.change_settings, ["world"])


def levels_dialog(playing: Playing) -> object:
    from cliff_tui.app.play.level_list import LevelList

    return LevelList(playing)


def world_dialog(playing: Playing) -> object:
    from cliff_tui.app.dialogs.worlds import WorldPicker

    return WorldPicker(playing.choose_world, playing.trainings.titles)


ENTER: Key[Playing] = Key(
    "enter",
    "Take door",
    "Take the door that you picked, or go on",
    Playing.confirm,
    works=lambda playing: playing.can_pick() or (playing.can_go_on() and playing.world.has_directions),
)
NEXT: Key[Playing] = Key("n", "Next level", "Go on to what comes next", Playing.go_on, works=Playing.can_go_on)


class PlayScreen(ModeScreen):
    MODE = "play"
    NARRATION_ROWS = 2
    KEYS = (
        *(
            key._replace(works=lambda playing: playing.game.can_move)
            for key in keys.arrow_keys("Move", "Move {}; among rooms, pick a door")
        ),
        *keys.other_move_keys(lambda playing: playing.game.can_move),
        Key(
            "space,g",
            "Let go",
            "Let go, and watch the robot go on alone",
            lambda playing: playing.game.let_go(),
            works=lambda playing: playing.game.can_let_go,
        ),
        ENTER,
        NEXT,
        Key("r", "Retry", "Start a new round", Playing.retry),
        Key("m", "Levels", "List the levels, with your stars and records", levels_dialog),
        Key(
            "v",
            "Hints",
            "Show the exact Q-values, then those of the agent in Train, then none",
            lambda playing: playing.hints.switch(),
        ),
        Key("p", "Rules", "Change the rules", rules_dialog, works=lambda playing: playing.is_in_trains_world),
        keys.ZOOM,
        keys.WORLD._replace(action=world_dialog),
        keys.EDIT._replace(works=lambda playing: playing.is_in_trains_world and keys.EDIT.works(playing)),
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Playing:
        return self.session.state(Playing)

    def label_for(self, key: Key[Any]) -> str:
        """Enter and n both go on, and the footer names the one that the narration does."""
        game = self.state.game
        if key is ENTER and not self.state.can_pick():
            return "Go on" if game.is_between_episodes else ""
        if key is NEXT and (game.is_between_episodes or game is self.state.own_world):
            return ""
        return key.label

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.is_drag:
            with self.acting():
                self.state.click(event.state)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._round, self._aim, self._rules = PlayBoard(), RoundPanel(), AimPanel(), RulesPanel()
        self._hint, self._levels, self._luck, self._mistakes = HintPanel(), LevelsPanel(), LuckPanel(), MistakesPanel()
        return self._board, self._round, self._aim, self._rules, self._hint, self._levels, self._luck, self._mistakes

    def place_panels(self, stage: Stage) -> Places:
        playing, definition = self.state, self.state.world.definition
        is_reviewing = playing.game.review is not None
        if stage.is_wide:
            review: list[Share] = [(self._luck, 0.33), (self._mistakes, 0.67)]
            hint: Share = self._hint, q_rows(playing.world, stage)
            if stage.is_huge:
                side: list[Share] = [(self._round, 9), (self._aim, 9), hint, (self._levels, 1)]
                below: list[Share] = [(self._rules, 1)]
            else:
                side, below = [(self._round, 9), (self._aim, 1), hint], [(self._rules, 0.5), (self._levels, 0.5)]
            return wide(stage, definition, self._board, review if is_reviewing else below, side, rows_below=6)
        has_q_values = playing.hints.shown or isinstance(playing.game, TeacherGame)
        second, third = (
            (self._luck, self._mistakes) if is_reviewing else (self._aim, self._hint if has_q_values else self._rules)
        )
        return compact(stage, definition, self._board, [(self._round, 0.3), (second, 0.33), (third, 0.37)], most_rows=9)
