"""The Train screen: its layout and its keys."""

from collections.abc import Iterable

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.keys import Key
from cliff_tui.app.panels.q_values import ExactBoard, QValuesPanel
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.train.panels import BottomPanel, ChartPanel, RunPanel, TrainBoard, UpdatePanel, VerdictPanel
from cliff_tui.app.train.training import Training
from cliff_tui.app.train.trainings import Trainings


def parameters_dialog(training: Training) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    return Parameters("Parameters; the table is kept", training.setup, training.change_settings)


def save_dialog(training: Training) -> object:
    from cliff_tui.app.dialogs.saving import save_run_dialog

    return save_run_dialog(training.run)


BOTTOM_PANEL_KEY = Key(
    "i", "", "Show the update, the verdict or the chart in the bottom panel", Training.next_bottom_panel
)


class TrainScreen(ModeScreen):
    MODE = "train"
    KEYS = (
        keys.RUN,
        Key("n", "Step", "Take one step, and show its update", Training.step),
        Key("b", "Back", "Go one step back", Training.back),
        keys.FASTER,
        keys.SLOWER,
        keys.VIEW,
        Key("p", "Parameters", "Change the algorithm and parameters, keeping the table", parameters_dialog),
        Key("f", "To fall", "Run to the next fall", Training.run_to_fall, works=lambda state: state.world.can_fall),
        keys.TRAIN,
        Key("s", "Save", "Save the table", save_dialog),
        Key("o", "Open", "Open a table and go on learning from it", "open"),
        keys.WORLD,
        keys.EDIT,
        Key("enter", "Finish", "Finish the episode, or take the door that you picked", Training.confirm),
        Key("g", "Greedy walk", "Walk the greedy route without learning", Training.begin_rollout),
        Key("r", "Reset", "Start again from a blank table", Training.reset),
        BOTTOM_PANEL_KEY,
        *keys.arrow_keys("Steer", "Make the agent move {} and learn from it; among rooms, pick a door"),
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Training:
        return self.session.state(Trainings).current

    def compose_stage(self) -> Iterable[Widget]:
        main = Vertical(TrainBoard(), UpdatePanel(), ChartPanel(), id="main")
        side = Vertical(RunPanel(), QValuesPanel(), VerdictPanel(), ExactBoard(), id="side")
        yield Horizontal(main, side, id="top")
        yield BottomPanel()

    def works(self, key: Key[Training]) -> bool:
        return not self.has_class("wide") if key is BOTTOM_PANEL_KEY else super().works(key)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if isinstance(event.board, TrainBoard) and not event.is_drag:
            with self.acting():
                self.state.clicked_state = None if self.state.clicked_state == event.state else event.state

    def action_open(self) -> None:
        from cliff_tui.app.dialogs.choosers import table_chooser

        self.app.push_screen(table_chooser("Go on learning from a table", self.session.state(Trainings).resume))
