"""The panels that set a table beside the exact answer, in Train and in Watch."""

from typing import Protocol

import numpy as np

from cliff_tui.analysis.route import route_without_slips
from cliff_tui.analysis.solve import Solution
from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.arrays import Floats
from cliff_tui.words import aligned, counted, fitted


class ShowsTable(Protocol):
    def scene(self, view: View) -> Scene: ...

    @property
    def inspected_state(self) -> int: ...

    @property
    def exact(self) -> Solution | None: ...

    @property
    def exact_name(self) -> str:
        """Empty until the exact answer has been worked out."""


class QValuesPanel(Panel[ShowsTable]):
    """One state's moves, learnt beside exact. The best of each has a star."""

    def draw(self, pen: Pen, source: ShowsTable) -> Drawing:
        scene, state = source.scene(View.VALUES), source.inspected_state
        note = f"exact is {source.exact_name}" if source.exact_name else ""
        note = note if len(note) <= pen.width - 4 else source.exact_name
        return Drawing(_q_values(pen, scene, state), f"Q-values at {scene.world.label(state)}", note)


class ExactBoard(Board[ShowsTable]):
    EVERY_FRAME = HAS_LEGEND = False

    def draw(self, pen: Pen, source: ShowsTable) -> Drawing:
        if (exact := source.exact) is None:
            return Drawing([], "The exact answer")
        route = route_without_slips(exact.world, exact.policy, exact.world.origin).path
        scene = Scene(exact.world, None, View.VALUES, exact.q, exact.policy, route=route, epsilon=exact.epsilon)
        return self.draw_scene(pen, scene, "The exact answer", source.exact_name)


def _q_values(pen: Pen, scene: Scene, state: int) -> list[Line]:
    world = scene.world
    if not world.has_value[state]:
        what = f"a {world.definition.kind_of(state)}" if world.terminal[state] else "cut off"
        return pen.paragraph(f"This is {what}. No move starts here.", "dim")
    if scene.q is None:
        return pen.paragraph("A bare policy has no values.", "dim")
    learnt, exact = scene.q[state], None if scene.exact is None else scene.exact[state]
    actions = np.flatnonzero(world.allowed[state]).tolist()
    n_allowed = len(actions)
    if n_allowed >= pen.height:
        ranked = sorted(actions, key=lambda action: (action != scene.picked_action, -learnt[action]))
        actions = sorted(ranked[: max(pen.height - 1, 1)])
    longest = max(len(world.moves[action].name) for action in actions)
    # Long names get more room only if that leaves enough for the numbers.
    width = min((pen.width - (longest + 1 if 6 < longest + 1 <= pen.width - 16 else 6)) // 2, 12) - 1
    margin = pen.width - 2 * (width + 1)

    def shown(values: Floats | None, action: int) -> str:
        if values is None:
            return "… ".rjust(width + 1)
        is_best = values[action] == values.max() and not (values[world.allowed[state]] == values.max()).all()
        return fitted(values[action], width - 1, 3 if width > 8 else 2).rjust(width) + ("*" if is_best else " ")

    count = f"{len(actions)}/{n_allowed}" if len(actions) < n_allowed else ""
    lines = [[pen(count + "learnt".rjust(margin + width - len(count)) + "exact".rjust(width + 1), "dim")]]
    for action in actions:
        move = world.moves[action]
        name = move.name
        if move.arrow and margin >= longest + 2:
            name = f"{move.arrow} {move.name}"
        elif move.arrow and margin <= longest:
            name = move.arrow
        role = "route" if scene.policy is not None and scene.policy[state] == action else "text"
        lines.append([pen(aligned(name, margin) + shown(learnt, action), role), pen(shown(exact, action))])
    if scene.visits is not None and len(lines) < pen.height:
        lines.append([pen(f"visited {counted(int(scene.visits[state]), 'time')}", "dim")])
    return lines
