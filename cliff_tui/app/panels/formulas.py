"""An update's formula, fitted to a card."""

import re

from cliff_tui.app.drawing.pen import Line, Pen


def draw_working(pen: Pen, numbers: str, role: str) -> list[Line]:
    """A formula's numbers. Where they are too long, the result gets a line of its own, and then the spaces go."""
    tight = re.sub(r" ([-+×]) ", r"\1", numbers)
    for parts in ([numbers], numbers.split(" = ") if pen.height > 7 else [tight], tight.split(" = ")):
        if all(len(part) + 4 <= pen.width for part in parts):
            return [[pen(f"  = {part}", role)] for part in parts]
    return [line for part in tight.split(" = ") for line in pen.paragraph(f"={part}", role)]
