"""The Debug screen: its layout and its keys."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.debug import panels
from cliff_tui.app.debug.debugging import Debugging
from cliff_tui.app.debug.report import ReportDialog
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, in_column, in_row, q_rows, wide
from cliff_tui.app.screen import ModeScreen

SWITCH: Key[Debugging] = Key(
    "i", "", "Show the update, the verdict, the chart or the output in the third panel", Debugging.switch_panel
)


class DebugScreen(ModeScreen):
    MODE = "debug"
    NARRATION_ROWS = 2
    KEYS = (
        keys.RUN,
        Key("n", "Step", "Take one step, and compare its update", Debugging.step),
        Key("b", "Back", "Go one step back", Debugging.back),
        Key("f", "To difference", "Run to the first difference, or to the end", Debugging.hurry),
        Key("o", "Report", "Show the script's output and, at the end, the report", ReportDialog),
        keys.FASTER,
        keys.SLOWER,
        keys.VIEW._replace(works=lambda state: state.scenery),
        keys.ZOOM._replace(works=lambda state: state.scenery),
        Key("enter", "Finish", "Finish the episode", Debugging.finish_episode),
        SWITCH,
        *keys.ALWAYS,
    )

    @property
    def state(self) -> Debugging:
        return self.session.state(Debugging)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self.narration_panel = panels.DebugNarration()
        self._board, self._moves, self._run = panels.DebugBoard(), panels.MovesPanel(), panels.ScriptRunPanel()
        self._q, self._comparison, self._code = panels.ScriptValuesPanel(), panels.ComparisonPanel(), panels.CodePanel()
        self._verdict, self._chart = panels.ScriptVerdictPanel(), panels.ScriptChartPanel()
        self._output, self._chosen = panels.OutputPanel(), panels.ChosenPanel()
        return (
            self._board,
            self._moves,
            self._run,
            self._q,
            self._comparison,
            self._code,
            self._verdict,
            self._chart,
            self._output,
            self._chosen,
        )

    def place_panels(self, stage: Stage) -> Places:
        state = self.state
        if state.playback is None or (state.has_seen_all and state.checker.diagnosis.has_script_failed):
            shares: list[Share] = [(self._verdict, 6), (self._output, 1)] if state.has_seen_all else [(self._output, 1)]
            return in_column(stage.region.shrink((0, 1, 0, 1)), shares, has_gaps=True)
        definition, main = state.world.definition, self._board if state.scenery else self._moves
        if not stage.is_wide:
            usual: list[Share] = [(self._run, 0.27), (self._q, 0.32), (self._chosen, 0.41)]
            cards: list[Share] = [(self._comparison, 0.46), (self._code, 0.54)]
            if state.difference and not state.scenery:
                above, below_moves = stage.region.split_horizontal(stage.region.height // 3)
                return {main: above} | in_row(below_moves, cards)
            if state.difference:
                return compact(stage, definition, main, cards, side_width=44)
            return compact(stage, definition, main, usual)
        side: list[Share] = [
            (self._run, 9),
            (self._q, q_rows(state.world, stage) + (not state.scenery)),
            (self._verdict, 1),
        ]
        side += [(self._output, 0.7)] if state.checker.process.n_lines and not state.difference else []
        below: list[Share] = [(self._comparison, 0.44), (self._code if state.difference else self._chart, 0.56)]
        return wide(stage, definition, main, below, side)

    def zoom_panels(self, stage: Stage) -> Places:
        return super().zoom_panels(stage) if self.state.scenery else self.place_panels(stage)

    def works(self, key: Key[Debugging]) -> bool:
        return not (self.is_wide or self.state.difference) if key is SWITCH else super().works(key)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.is_drag:
            with self.acting():
                self.state.clicked_state = None if self.state.clicked_state == event.state else event.state
