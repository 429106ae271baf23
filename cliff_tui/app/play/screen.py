"""The Play screen: its layout and its keys."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Stage, compact
from cliff_tui.app.play.panels import PlayBoard, RecordPanel, RoundPanel
from cliff_tui.app.play.playing import Playing
from cliff_tui.app.screen import ModeScreen


def rules_dialog(playing: Playing) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    training = playing.trainings.current
    return Parameters("Rules", training.setup, training.change_settings, ["world"])


class PlayScreen(ModeScreen):
    MODE = "play"
    NARRATION_ROWS = 2
    KEYS = (
        *(
            key._replace(works=lambda playing: playing.rollout.ending is None)
            for key in keys.arrow_keys("Move", "Move {}; among rooms, pick a door")
        ),
        Key("enter", "Take door", "Take the door that you picked", Playing.confirm, works=Playing.can_pick),
        Key("r", "Next round", "Start the next round", Playing.next_round),
        Key("p", "Rules", "Change the rules", rules_dialog),
        keys.ZOOM,
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Playing:
        return self.session.state(Playing)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._round, self._record = PlayBoard(), RoundPanel(), RecordPanel()
        return self._board, self._round, self._record

    def place_panels(self, stage: Stage) -> Places:
        return compact(
            stage, self.state.world.definition, self._board, [(self._round, 0.5), (self._record, 0.5)], most_rows=7
        )
