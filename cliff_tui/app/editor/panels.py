"""The editor's own panels. It shows some of Train's too, since the agent goes on learning."""

from dataclasses import replace

from textual import events
from textual.message import Message

from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.editor.editing import Editing
from cliff_tui.app.panels.narration import NarrationPanel
from cliff_tui.app.session import ModeState, Narration
from cliff_tui.app.train.training import Training
from cliff_tui.words import number

DIGITS = "123456789"


class EditorBoard(Board[Training]):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self.editing = editing

    def draw(self, pen: Pen, training: Training) -> Drawing:
        editing = self.editing
        scene = replace(training.scene(self.view), cursor=editing.cursor, draft=editing.tiled_draft)
        title = f"Editing {editing.draft.label(editing.cursor)}{', unsaved' if editing.is_unsaved else ''}"
        return self.draw_scene(pen, scene, title + (" · ε-greedy values" if scene.epsilon else ""), training.status)


class TilesPanel(Card[Training]):
    class Chosen(Message):
        """The user clicked a tile, which is now the brush."""

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self.editing, self.first_shown = editing, 0

    def draw(self, pen: Pen, training: Training) -> Drawing:
        tiles, brush, lines = self.editing.tiled_draft.tiles, self.editing.brush, []
        for index, (symbol, tile) in enumerate(tiles.items()):
            label = f"{'>' if symbol == brush else ' '}{DIGITS[index : index + 1]:1} {symbol} {tile.name[:10]}"
            reward = "" if tile.kind == "wall" else number(tile.reward)
            lines += pen.pairs([(label, reward)], strong=label if symbol == brush else "")
        self.first_shown = max(0, list(tiles).index(brush) + 1 - pen.height)
        hint = "tab: more" if len(lines) > pen.height else "press a digit"
        return Drawing(lines[self.first_shown :][: pen.height], "Tiles", hint)

    def on_click(self, event: events.Click) -> None:
        if event.y > 0:
            symbols = list(self.editing.draft.tiles)
            self.editing.brush = symbols[min(self.first_shown + event.y - 1, len(symbols) - 1)]
            self.post_message(self.Chosen())


class EditorNarration(NarrationPanel):
    def __init__(
        self,
        editing: Editing,
        lead: str,
        hint: str,
    ) -> None:
        super().__init__()
        self.editing, self._usual = editing, Narration(lead, "A digit paints the cell in the frame.", hint)

    def narration(self, state: ModeState) -> Narration:
        if problem := self.editing.problem:
            hint = "The agent stays in the last world that worked."
            return Narration(f"{problem[0].upper()}{problem[1:]}.", "Paint on, or press u to undo.", hint, "bad")
        return self._usual
