"""The editor, laid over whichever mode it was opened from."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.dialogs.confirm import Confirm
from cliff_tui.app.dialogs.saving import SaveAs
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.editor.editing import Editing, Edits
from cliff_tui.app.editor.panels import DIGITS, EditorBoard, EditorNarration, TilesPanel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, wide
from cliff_tui.app.panels.q_values import ExactBoard
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.session import Session
from cliff_tui.app.train.panels import ChartPanel, RunPanel, VerdictPanel
from cliff_tui.app.train.training import Training
from cliff_tui.errors import CliffError

_LEARNING_SPEED = 1000  # fast enough to see it adapt


def save_world_dialog(editing: Editing) -> SaveAs:
    if editing.problem:
        raise CliffError(f"Not saved, since it would not open: {editing.problem}.")
    return SaveAs("world", editing.training.world.name, ".toml", editing.save)


def for_training(key: Key[Any]) -> Key[Editing]:
    action: Any = key.action
    return key._replace(
        action=lambda editing: action(editing.training), works=lambda editing: key.works(editing.training)
    )


EDITING_KEYS: list[Key[Editing]] = [
    *keys.arrow_keys("Move", "Move the cursor {}"),
    Key("enter", "Paint", "Paint with the chosen tile; a tile's digit or the mouse paints too", Editing.paint),
    Key("u,ctrl+z", "Undo", "Undo the last edit", Editing.undo, works=lambda editing: editing.can_undo),
    Key("s", "Save", "Save the world as a file", save_world_dialog),
    Key("e,escape", "Done", "Leave the editor; the edits stay", "done"),
    Key("r", "Rows", "Add a row at the bottom", lambda editing: editing.resize(1, 0)),
    Key("R", "", "Remove the bottom row", lambda editing: editing.resize(-1, 0)),
    Key("c", "Columns", "Add a column on the right", lambda editing: editing.resize(0, 1)),
    Key("C", "", "Remove the right column", lambda editing: editing.resize(0, -1)),
    Key("w", "Wind", "More wind upwards in this column", lambda editing: editing.change_wind(1)),
    Key("W", "", "Less wind, or more downwards", lambda editing: editing.change_wind(-1)),
    Key("tab", "Tile", "Choose the next tile", Editing.next_brush),
    *(Key(digit, "", "", partial(Editing.paint_tile, index=index)) for index, digit in enumerate(DIGITS)),
]


class EditorScreen(ModeScreen):
    MODE = "train"
    KEYS: ClassVar[Sequence[Key[Editing]]] = (
        *EDITING_KEYS[:5],
        for_training(keys.RUN),
        *EDITING_KEYS[5:],
        *map(for_training, (keys.FASTER, keys.SLOWER, keys.LESS_EXPLORING, keys.MORE_EXPLORING, keys.TRAIN)),
        keys.VIEW,
        keys.ZOOM,
        *keys.ALWAYS,
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editing = session.state(Edits).open()
        lead = (
            "Block its route, and watch it find another."
            if self.editing.training.explores
            else "Paint, and watch its values follow."
        )
        self.narration_panel = EditorNarration(self.editing, lead, "It keeps its table.")
        self.state.pace.end_schedule(_LEARNING_SPEED)

    @property
    def state(self) -> Training:
        return self.editing.training

    @property
    def key_target(self) -> Editing:
        return self.editing

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._tiles, self._run = EditorBoard(self.editing), TilesPanel(self.editing), RunPanel()
        self._verdict, self._chart, self._exact = VerdictPanel(), ChartPanel(), ExactBoard()
        return self._board, self._tiles, self._run, self._verdict, self._chart, self._exact

    def place_panels(self, stage: Stage) -> Places:
        grid = self.editing.draft
        if not stage.is_wide:
            return compact(stage, grid, self._board, [(self._tiles, 0.29), (self._run, 0.29), (self._verdict, 0.42)])
        side: list[Share] = [(self._run, 10), (self._tiles, 1)]
        if stage.is_huge:
            return wide(
                stage, grid, self._board, [(self._exact, 0.58), (self._chart, 0.42)], [*side, (self._verdict, 1)]
            )
        return wide(stage, grid, self._board, [(self._verdict, 0.46), (self._chart, 0.54)], side)

    def on_run_panel_slid(self, event: RunPanel.Slid) -> None:
        with self.acting():
            self.state.set_epsilon(event.epsilon)

    def on_tiles_panel_chosen(self) -> None:
        self.redraw()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not isinstance(event.board, EditorBoard):
            return
        with self.acting():
            if event.is_drag:
                self.editing.drag_to(event.state)
            else:
                self.editing.cursor = event.state
                self.editing.paint()

    def action_done(self) -> None:
        def leave() -> None:
            self.editing.drop_unworkable()
            self.dismiss()

        if self.editing.problem:
            self.app.push_screen(
                Confirm(f"This is not a world yet: {self.editing.problem}.", "undo until it is", leave)
            )
        else:
            leave()
