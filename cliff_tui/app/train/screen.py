"""The Train screen: its layout and its keys."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, q_rows, wide
from cliff_tui.app.panels.q_values import ExactBoard, QValuesPanel
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.train.panels import ChartPanel, RunPanel, SwitchingPanel, TrainBoard, UpdatePanel, VerdictPanel
from cliff_tui.app.train.training import Training
from cliff_tui.app.train.trainings import Trainings


def parameters_dialog(training: Training) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    return Parameters("Parameters; the table is kept", training.setup, training.change_settings)


def save_dialog(training: Training) -> object:
    from cliff_tui.app.dialogs.saving import save_run_dialog

    return save_run_dialog(training.run)


SWITCH: Key[Training] = Key(
    "i", "", "Show the update, the verdict or the chart in the third panel", Training.switch_panel
)


class TrainScreen(ModeScreen):
    MODE = "train"
    KEYS = (
        keys.RUN,
        Key("n", "Step", "Take one step, and show its update", Training.step),
        keys.VIEW,
        keys.FASTER,
        keys.SLOWER,
        Key("b", "Back", "Go one step back", Training.back),
        keys.LESS_EXPLORING,
        keys.MORE_EXPLORING,
        Key("p", "Parameters", "Change the algorithm and parameters, keeping the table", parameters_dialog),
        Key("f", "To fall", "Run to the next fall", Training.run_to_fall, works=lambda state: state.world.can_fall),
        keys.TRAIN,
        keys.ZOOM,
        Key("s", "Save", "Save the table", save_dialog),
        Key("o", "Open", "Open a table and go on learning from it", "open"),
        Key("enter", "Finish", "Finish the episode, or take the door that you picked", Training.confirm),
        Key(
            "g",
            "Greedy walk",
            "Walk the greedy route without learning",
            Training.begin_rollout,
            works=lambda state: state.explores,
        ),
        Key("r", "Reset", "Start again from a blank table", Training.reset),
        Key(
            "u",
            "",
            "Bring back the table from before a reset",
            Training.bring_back,
            works=lambda state: bool(state.earlier),
        ),
        SWITCH,
        *(
            key._replace(works=lambda state: state.explores)
            for key in keys.arrow_keys("Steer", "Make the agent move {} and learn from it; among rooms, pick a door")
        ),
        *keys.other_move_keys(lambda state: state.explores),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Training:
        return self.session.state(Trainings).current

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._run, self._q, self._switching = TrainBoard(), RunPanel(), QValuesPanel(), SwitchingPanel()
        self._update, self._chart, self._verdict, self._exact = (
            UpdatePanel(),
            ChartPanel(),
            VerdictPanel(),
            ExactBoard(),
        )
        return self._board, self._run, self._q, self._switching, self._update, self._chart, self._verdict, self._exact

    def place_panels(self, stage: Stage) -> Places:
        definition = self.state.world.definition
        if not stage.is_wide:
            return compact(
                stage, definition, self._board, [(self._run, 0.27), (self._q, 0.32), (self._switching, 0.41)]
            )
        side: list[Share] = [(self._run, 10), (self._q, q_rows(self.state.world, stage)), (self._verdict, 1)]
        if stage.is_huge:
            below: list[Share] = [(self._exact, 0.58), (self._chart, 0.42)]
            return wide(stage, definition, self._board, below, [*side, (self._update, 0.7)])
        return wide(stage, definition, self._board, [(self._update, 0.46), (self._chart, 0.54)], side)

    def works(self, key: Key[Training]) -> bool:
        return not self.is_wide if key is SWITCH else super().works(key)

    def on_run_panel_slid(self, event: RunPanel.Slid) -> None:
        with self.acting():
            self.state.set_epsilon(event.epsilon)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if isinstance(event.board, TrainBoard) and not event.is_drag:
            with self.acting():
                self.state.click(event.state)

    def action_open(self) -> None:
        from cliff_tui.app.dialogs.choosers import table_chooser

        self.app.push_screen(table_chooser("Go on learning from a table", self.session.state(Trainings).resume))
