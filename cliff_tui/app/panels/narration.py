"""The line that says what the task is, what has just happened, and what to try next."""

from itertools import groupby

from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.session import ModeState, Narration


class NarrationPanel(Panel[ModeState]):
    def narration(self, state: ModeState) -> Narration:
        return state.narration()

    def draw(self, pen: Pen, state: ModeState) -> Drawing:
        narration, width, rows = self.narration(state), pen.width - 2, min(pen.height, 2)
        parts = [(narration.lead, narration.role), (narration.detail, "text"), (narration.hint, "dim")]
        parts = [(pen.plain(text), role) for text, role in parts if text]
        while len(pen.wrap(whole := " ".join(text for text, _ in parts), width)) > rows and parts[1:]:
            parts.pop()
            text, role = parts[-1]
            parts[-1] = (f"{text[:-1]}." if text.endswith(",") else text), role
        roles, end, lines = [role for text, role in parts for _ in f"{text} "], 0, []
        for text in pen.wrap(whole, width):
            start = whole.index(text, end)
            end = start + len(text)
            runs = groupby(range(start, end), roles.__getitem__)
            lines.append(
                [
                    pen(" "),
                    *(pen("".join(whole[at] for at in run), role, bold=role == narration.role) for role, run in runs),
                ]
            )
        return Drawing([[]] * (pen.height > 2) + lines)
