"""The Plan screen: its layout and its keys."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, wide
from cliff_tui.app.plan.panels import VIEWS, BackupPanel, ChangesPanel, PlanBoard, ProgressPanel
from cliff_tui.app.plan.planning import Planning
from cliff_tui.app.screen import ModeScreen


def parameters_dialog(planning: Planning) -> object:
    from cliff_tui.app.dialogs.parameters import Parameters

    training = planning.trainings.current
    return Parameters("γ and the rules", training.setup, training.change_settings, ["world"], first=["gamma"])


class PlanScreen(ModeScreen):
    MODE = "plan"
    VIEWS = VIEWS
    KEYS = (
        keys.RUN,
        Key("n", "Cell", "Back up one cell", Planning.step),
        Key("enter", "Sweep", "Finish the sweep", Planning.finish_sweep),
        Key("m", "Method", "Value iteration, policy evaluation or policy iteration", Planning.next_method),
        Key("b", "Back", "Go one cell back", Planning.back),
        Key("left_square_bracket", "γ", "Lower γ", lambda planning: planning.shift_gamma(-1)),
        Key("right_square_bracket", "", "Raise γ", lambda planning: planning.shift_gamma(1)),
        Key("p", "Rules", "Change γ, the slip or a reward", parameters_dialog),
        Key("r", "Reset", "Go back to all zeros", Planning.reset),
        keys.FASTER,
        keys.SLOWER,
        Key("i", "In place", "Use each new value at once, or only in the next sweep", Planning.toggle_in_place),
        keys.VIEW,
        keys.ZOOM,
        keys.WORLD,
        keys.EDIT._replace(action="edit"),
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Planning:
        return self.session.state(Planning)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._backup, self._progress, self._chart = (
            PlanBoard(),
            BackupPanel(),
            ProgressPanel(),
            ChangesPanel(),
        )
        return self._board, self._backup, self._progress, self._chart

    def place_panels(self, stage: Stage) -> Places:
        definition = self.state.world.definition
        if stage.is_wide:
            return wide(stage, definition, self._board, [(self._backup, 1)], [(self._progress, 8), (self._chart, 1)])
        cards: list[Share] = [(self._backup, 0.68), (self._progress, 0.32)]
        if stage.region.width >= 100:
            cards = [(self._backup, 0.5), (self._progress, 0.24), (self._chart, 0.26)]
        return compact(stage, definition, self._board, cards, most_rows=11, side_width=48)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.is_drag:
            with self.acting():
                self.state.clicked_state = None if self.state.clicked_state == event.state else event.state

    def action_edit(self) -> None:
        from cliff_tui.app.plan.editor import PlanEditorScreen

        self.app.push_screen(PlanEditorScreen(self.session))
