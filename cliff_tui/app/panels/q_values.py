"""The panels that set a table beside the exact answer, in Train and in Watch."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from cliff_tui.analysis.route import route_without_slips
from cliff_tui.analysis.solve import Solution
from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.arrays import Floats
from cliff_tui.words import aligned, fitted, number
from cliff_tui.worlds.moves import Move


class ShowsTable(Protocol):
    def scene(self, view: View) -> Scene: ...

    @property
    def inspected_state(self) -> int: ...

    @property
    def exact(self) -> Solution | None: ...

    @property
    def exact_name(self) -> str:
        """Empty until the exact answer has been worked out."""


class QValuesPanel(Card[ShowsTable]):
    """One state's moves, learnt beside exact."""

    def draw(self, pen: Pen, source: ShowsTable) -> Drawing:
        scene, state = source.scene(View.VALUES), source.inspected_state
        if scene.chosen is not None and scene.values is not None and scene.exact is not None:
            return _predicted_value(pen, scene, state, scene.values[state], scene.exact[state].max())
        name = source.exact_name
        notes = [f"Exact: {name}.", f"exact: {name.removeprefix('the ')}", name.removeprefix("the ")] if name else []
        lines = draw_q_values_of(pen, scene, state, {"learnt": scene.q, "exact": scene.exact})
        if len(lines) < pen.height and scene.q is not None and scene.world.has_value[state]:
            lines += [[pen(note, "dim")] for note in notes if len(pen.plain(note)) <= pen.width][:1]
        return Drawing(lines, f"Q-values at {scene.world.label(state)}")


class ExactBoard(Board[ShowsTable]):
    IS_SLOW = True

    def draw(self, pen: Pen, source: ShowsTable) -> Drawing:
        if (exact := source.exact) is None:
            return Drawing([])
        route = route_without_slips(exact.world, exact.policy, exact.world.origin).path
        scene = Scene(exact.world, None, View.VALUES, exact.q, route=route, epsilon=exact.epsilon)
        return self.draw_scene(pen, scene, "The exact answer", source.exact_name, heading_role="strong")


def _predicted_value(pen: Pen, scene: Scene, state: int, learnt: float, exact: float) -> Drawing:
    """A prediction has one value for a state, and none for its moves."""
    rows = [("learnt", number(learnt, 4)), ("exact", number(exact, 4)), ("error", number(learnt - exact, 4))]
    lines = (
        pen.pairs(rows, strong="learnt") if scene.world.has_value[state] else draw_q_values_of(pen, scene, state, {})
    )
    return Drawing(lines, f"Value of {scene.world.label(state)}")


def draw_q_values_of(pen: Pen, scene: Scene, state: int, tables: Mapping[str, Floats | None]) -> list[Line]:
    """`tables` has a column's table by its heading. The first is the scene's own."""
    world, symbols = scene.world, symbols_for(pen.palette)
    if not world.has_value[state]:
        what = f"a {world.definition.kind_of(state)}" if world.terminal[state] else "cut off"
        return pen.paragraph(f"This is {what}. No move starts here.", "dim")
    if scene.q is None:
        return pen.paragraph("A bare policy has no values.", "dim")
    learnt, others = scene.q[state], [None if table is None else table[state] for table in tables.values()][1:]
    actions = np.flatnonzero(world.allowed[state]).tolist()
    n_allowed, updated = len(actions), scene.updated_pair
    if n_allowed >= pen.height:
        ranked = sorted(actions, key=lambda a: (a != scene.picked_action, (state, a) != updated, -learnt[a]))
        actions = sorted(ranked[: max(pen.height - 1, 1)])
    width = 8 if pen.width < 40 else 10
    room = pen.width - len(tables) * width
    names = dict(zip(actions, _names(pen, [world.moves[action] for action in actions], room), strict=True))
    margin = min(max(map(cell_len, names.values())) + 1, room)
    bars = _bars(learnt[actions], room - margin)

    def shown(values: Floats | None, action: int) -> str:
        if values is None:
            return "… ".rjust(width)
        is_best = np.isclose(values, values.max(), rtol=1e-9, atol=0)
        mark = symbols.best if is_best[action] and not is_best[world.allowed[state]].all() else " "
        return fitted(values[action], width - 2, 2 if width < 10 else 3).rjust(width - 1) + mark

    count = f"{len(actions)}/{n_allowed}" if len(actions) < n_allowed else ""
    lines = [pen.spread([pen(count, "dim")], [pen(f"{heading} ".rjust(width), "dim") for heading in tables])]
    for action, bar in zip(actions, bars, strict=True):
        is_greedy = scene.has_preference[state] and scene.best[state, action]
        role = "bad" if scene.feared[state, action] else "accent" if is_greedy else "text"
        own = pen(shown(learnt, action), role)
        if (state, action) == updated:
            own = Segment(own.text, pen.palette.on(pen.palette.colours["updated"], bold=True))
        left = [pen(aligned(names[action], margin) + symbols.thick * bar, role)]
        lines.append(pen.spread(left, [own, *(pen(shown(values, action), "dim") for values in others)]))
    return lines


def _names(pen: Pen, moves: list[Move], room: int) -> list[str]:
    """With their arrows or, failing that, only those."""
    in_full = [pen.plain(f"{move.arrow} {move.name}".strip()) for move in moves]
    return in_full if max(map(cell_len, in_full)) <= room else [pen.plain(move.arrow or move.name) for move in moves]


def _bars(values: Floats, room: int) -> list[int]:
    """A better move has a longer bar. A square root keeps one fall from making all the others look alike."""
    with np.errstate(all="ignore"):
        shortfall = np.nan_to_num(np.sqrt((values.max() - values) / np.ptp(values)), nan=1.0)
    return (1 + (room - 2) * (1 - shortfall)).round().astype(int).tolist() if room > 4 else [0] * len(values)
