"""The editor, laid over whichever mode it was opened from."""

from dataclasses import replace

from textual import events

from cliff_tui.app.dialogs.confirm import Confirm
from cliff_tui.app.dialogs.saving import offer_to_save_world
from cliff_tui.app.modes.editing import Editing
from cliff_tui.app.scene import Scene
from cliff_tui.app.screens import keys
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.screens.learning import LearningScreen
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.words import number
from cliff_tui.worlds.grid import MOVES

_DIGITS = "123456789"
_DIGIT_KEYS = [Key(digit, digit, f"digit({place})", "", "") for place, digit in enumerate(_DIGITS)]
_LEARNING_SPEED = 1000  # fast enough to see it adapt


class EditScreen(LearningScreen):
    KEYS = (
        *keys.arrow_keys("Move", "Move the cursor {}"),
        Key("enter", "enter", "paint", "Paint", "Paint with the chosen tile; a tile's digit or the mouse paints too"),
        keys.RUN,
        Key("u,ctrl+z", "u", "undo", "Undo", "Undo the last edit"),
        Key("s", "s", "save", "Save", "Save the world as a file"),
        Key("e,escape", "e", "done", "Done", "Leave the editor; the edits stay"),
        Key("tab", "tab", "brush", "Tile", "Choose the next tile"),
        keys.FASTER,
        keys.SLOWER,
        Key("t", "t", "train", "Train", "Train --episodes more at once"),
        keys.VIEW,
        *keys.ALWAYS,
    )
    BINDINGS = keys.bindings([*KEYS, *_DIGIT_KEYS])

    @property
    def editing(self) -> Editing:
        return self.session.editing

    def on_mount(self) -> None:
        self.training.pace.end_tour(_LEARNING_SPEED)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return {"undo": self.editing.can_undo, "story": False}.get(action, True)

    def scene(self) -> Scene:
        return replace(super().scene(), cursor=self.editing.cursor, draft=self.editing.draft)

    def board_title(self) -> str:
        return f"Editing {self.training.setup.world.label(self.editing.cursor)}" + ", unsaved" * self.editing.is_unsaved

    def story_shown(self) -> str:
        return "update" if self.editing.problem else "verdict"

    def draw_update(self, panel: Canvas) -> None:
        problem = self.editing.problem
        if problem is None:
            how = "Block the agent's route and watch it find another. It keeps its table, and the exact answer follows."
            panel.show(panel.pen.prose([(how, "dim")]), "Editing")
            return
        advice = "The agent stays in the last world that worked. Paint on, or press u to undo."
        panel.show(
            panel.pen.prose([(f"{problem[0].upper()}{problem[1:]}.", "bad"), (advice, "dim")]), "Not a world yet"
        )

    def draw_q(self, panel: Canvas) -> None:
        editing, pen, lines = self.editing, panel.pen, []
        for place, (symbol, tile) in enumerate(editing.draft.tiles.items()):
            pointer = ">" if symbol == editing.brush else " "
            label = f"{pointer}{_DIGITS[place : place + 1]:1} {symbol} {tile.name[:10]}"
            reward = "" if tile.kind == "wall" else number(tile.reward)
            lines += pen.pairs([(label, reward)], strong=label if symbol == editing.brush else "")
        self._first_tile = max(0, list(editing.draft.tiles).index(editing.brush) + 1 - pen.height)
        panel.show(
            lines[self._first_tile :][: pen.height], "Tiles", "tab: more" if len(lines) > pen.height else "digit paints"
        )

    def action_digit(self, place: int) -> None:
        for symbol in list(self.editing.draft.tiles)[place : place + 1]:
            self.action_paint(symbol)

    def on_click(self, event: events.Click) -> None:
        palette, symbols = self.panel("q"), list(self.editing.draft.tiles)
        if palette.is_shown and palette.content_region.contains_point(event.screen_offset):
            with self.acting():
                place = self._first_tile + event.screen_y - palette.content_region.y
                self.editing.brush = symbols[min(place, len(symbols) - 1)]

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if event.board.id != "board":
            return
        with self.acting():
            if event.is_drag:
                self.editing.drag_to(event.state)
            else:
                self.editing.cursor = event.state
                self.editing.paint(self.editing.brush)

    def action_arrow(self, arrow: int) -> None:
        with self.acting():
            self.editing.move_cursor(*MOVES[arrow])

    def action_paint(self, symbol: str | None = None) -> None:
        with self.acting():
            self.editing.paint(symbol or self.editing.brush)

    def action_brush(self) -> None:
        with self.acting():
            symbols = list(self.editing.draft.tiles)
            self.editing.brush = symbols[(symbols.index(self.editing.brush) + 1) % len(symbols)]

    def action_undo(self) -> None:
        with self.acting():
            self.editing.undo()

    def action_save(self) -> None:
        offer_to_save_world(self.cliff_app, self.editing)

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
