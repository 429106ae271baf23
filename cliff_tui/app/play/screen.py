"""The Play screen: its layout and its keys."""

from collections.abc import Iterable

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from cliff_tui.app import keys
from cliff_tui.app.keys import Key
from cliff_tui.app.play.panels import NewsPanel, PlayBoard, ScorePanel
from cliff_tui.app.play.playing import Playing
from cliff_tui.app.screen import ModeScreen


def rules_dialog(playing: Playing) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    training = playing.trainings.current
    return Parameters("Rules", training.setup, training.change_settings, ["world"])


class PlayScreen(ModeScreen):
    MODE = "play"
    KEYS = (
        *(
            key._replace(works=lambda playing: playing.rollout.ending is None)
            for key in keys.arrow_keys("Move", "Move {}; among rooms, pick a door")
        ),
        Key("enter", "Take door", "Take the door that you picked", Playing.confirm, works=Playing.can_pick),
        Key("r", "Next round", "Start the next round", Playing.next_round),
        Key("p", "Rules", "Change the rules", rules_dialog),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Playing:
        return self.session.state(Playing)

    def compose_stage(self) -> Iterable[Widget]:
        yield Horizontal(PlayBoard(), Vertical(ScorePanel(), id="side"), id="top")
        yield NewsPanel()
