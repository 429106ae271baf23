"""The editor's own panels. It shows some of Train's too, since the agent goes on learning."""

from dataclasses import replace

from textual import events
from textual.message import Message

from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.editor.editing import Editing
from cliff_tui.app.train.panels import VerdictPanel
from cliff_tui.app.train.training import Training
from cliff_tui.words import number

DIGITS = "123456789"


class EditorPanel(Panel[Training]):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self.editing = editing


class EditorBoard(Board[Training]):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self.editing = editing

    def draw(self, pen: Pen, training: Training) -> Drawing:
        editing = self.editing
        scene = replace(training.scene(self.view), cursor=editing.cursor, draft=editing.draft)
        title = f"Editing {editing.draft.label(editing.cursor)}{', unsaved' if editing.is_unsaved else ''}"
        if scene.shows_epsilon_greedy_values:
            title += " · ε-greedy values"
        return self.draw_scene(pen, self.with_ripple(scene) if training.is_watchable else scene, title, training.status)


class TilesPanel(EditorPanel):
    first_shown = 0

    class Chosen(Message):
        """The user clicked a tile, which is now the brush."""

    def draw(self, pen: Pen, training: Training) -> Drawing:
        tiles, brush, lines = self.editing.draft.tiles, self.editing.brush, []
        for index, (symbol, tile) in enumerate(tiles.items()):
            label = f"{'>' if symbol == brush else ' '}{DIGITS[index : index + 1]:1} {symbol} {tile.name[:10]}"
            reward = "" if tile.kind == "wall" else number(tile.reward)
            lines += pen.pairs([(label, reward)], strong=label if symbol == brush else "")
        self.first_shown = max(0, list(tiles).index(brush) + 1 - pen.height)
        hint = "tab: more" if len(lines) > pen.height else "digit paints"
        return Drawing(lines[self.first_shown :][: pen.height], "Tiles", hint)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            symbols = list(self.editing.draft.tiles)
            self.editing.brush = symbols[min(self.first_shown + offset.y, len(symbols) - 1)]
            self.post_message(self.Chosen())


class EditingPanel(EditorPanel):
    def draw(self, pen: Pen, training: Training) -> Drawing:
        return _advice(pen, self.editing.problem)


class EditorBottomPanel(EditorPanel):
    """For a screen too small for both the advice and the verdict."""

    def draw(self, pen: Pen, training: Training) -> Drawing:
        return _advice(pen, self.editing.problem) if self.editing.problem else VerdictPanel.draw(pen, training)


def _advice(pen: Pen, problem: str | None) -> Drawing:
    if problem is None:
        how = "Block the agent's route and watch it find another. It keeps its table, and the exact answer follows."
        return Drawing(pen.paragraph(how, "dim"), "Editing")
    advice = pen.paragraph("The agent stays in the last world that worked. Paint on, or press u to undo.", "dim")
    return Drawing(pen.paragraph(f"{problem[0].upper()}{problem[1:]}.", "bad") + advice, "Not a world yet")
