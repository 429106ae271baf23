"""The script's output and, once it has ended, the report."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.debug.debugging import Debugging
from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.debugging.child import KEPT_LINES
from cliff_tui.reports.scripts import output_report, script_report
from cliff_tui.reports.text import render


class ReportDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("o,q,enter", "close")]
    SCROLLS = True

    def __init__(self, debugging: Debugging) -> None:
        super().__init__("Report" if debugging.has_seen_all else "Output", "↑ ↓ scroll · esc: close")
        blocks = (script_report if debugging.has_seen_all else output_report)(debugging.checker, KEPT_LINES)
        self._text = render(blocks, ascii=False, width=1000).strip("\n") or "The script has printed nothing."

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain(self._text))
