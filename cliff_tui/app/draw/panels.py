"""The panels that more than one mode shows."""

from collections.abc import Sequence

import numpy as np
from rich.segment import Segment

from cliff_tui.app.draw.looks import marks_for
from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.app.scene import Scene
from cliff_tui.chart import BEST, Piece, Series, Trim, draw_chart, round_up
from cliff_tui.learning.agent import Agent
from cliff_tui.words import counted, fitted
from cliff_tui.worlds.plans import Grid
from cliff_tui.worlds.world import Floats, World

_CURVE_POINTS = 64


def q_values(pen: Pen, scene: Scene, state: int, exact_name: str) -> list[Line]:
    """One state's moves, learnt beside exact. The best of each has a star."""
    world = scene.world
    if world.terminal[state] or not world.active[state]:
        kind = world.plan.tiles[world.plan.symbols[state]].kind if isinstance(world.plan, Grid) else "goal"
        return pen.prose([(f"This is {'cut off' if kind == 'ground' else f'a {kind}'}. No move starts here.", "dim")])
    if scene.q is None:
        return pen.prose([("A bare policy has no values.", "dim")])
    learnt, exact = scene.q[state], None if scene.exact is None else scene.exact[state]
    actions = np.flatnonzero(world.allowed[state]).tolist()
    if len(actions) >= pen.height:
        ranked = sorted(actions, key=lambda action: (action != scene.door, -learnt[action]))
        actions = sorted(ranked[: max(pen.height - 1, 1)])
    width = min((pen.width - 6) // 2, 12) - 1
    margin = pen.width - 2 * (width + 1)

    def shown(values: Floats | None, action: int) -> str:
        if values is None:
            return "… ".rjust(width + 1)
        stands_out = values[action] == values.max() and not (values[world.allowed[state]] == values.max()).all()
        return fitted(values[action], width - 1, 3 if width > 8 else 2).rjust(width) + " *"[int(stands_out)]

    heading = "learnt".rjust(margin + width) + pen.spelt(exact_name).rjust(width + 1)
    lines = [[pen(heading, "dim")]]
    for action in actions:
        arrow = f"{marks_for(pen.palette).arrows[action]} " if world.is_grid and margin > 6 else ""
        role = "route" if scene.policy is not None and scene.policy[state] == action else "text"
        name = (arrow + world.action_name(action))[:margin].ljust(margin)
        lines.append([pen(name + shown(learnt, action), role), pen(shown(exact, action))])
    if scene.visits is not None and len(lines) < pen.height:
        lines.append([pen(f"visited {counted(int(scene.visits[state]), 'time')}", "dim")])
    return lines


def chart_axis(episodes: int, least: int = 10) -> tuple[int, int]:
    """Where the chart ends, and how many episodes each of its points averages."""
    end = round_up(max(episodes, least))
    return end, 1 << ((end - 1) // _CURVE_POINTS).bit_length()


def chart_title(world: World, stride: int) -> str:
    return f"{'Steps' if world.pays_alike else 'Reward'} per episode" + f", mean of {stride:,}" * (stride > 1)


def curve(agent: Agent, stride: int, mark: str = "") -> Series:
    history = agent.lengths if agent.world.pays_alike else agent.history
    y = history.means(max(stride, history.stride))
    return Series(points(len(y), max(stride, history.stride)), y, mark)


def points(count: int, stride: int) -> Floats:
    return np.arange(count, dtype=np.float64) * stride + (stride + 1) / 2


def chart(
    pen: Pen, world: World, series: Sequence[Series], inks: Sequence[int], end: int, best: float | None
) -> list[Line]:
    """`inks` gives each series its contestant's colour."""
    palette = pen.palette
    if not any(len(each.x) for each in series):
        return [[]] * ((pen.height - 1) // 2) + pen.centred([[pen("The curve begins when an episode ends.", "dim")]])

    def role(ink: int) -> str:
        return "good" if ink == BEST else f"series{inks[ink]}" if ink >= 0 else "dim"

    def drawn(piece: Piece) -> Segment:
        if piece.band is None:
            return pen(piece.text, role(piece.ink))
        tint = palette.blend(palette.paper, palette.colours[role(piece.band)], 0.16)
        if tint == palette.paper and piece.text.isspace():  # too few colours for a tint
            return pen(marks_for(palette).trap * len(piece.text), role(piece.band))
        return pen(piece.text, role(piece.ink), tint)

    trim: Trim = "high" if world.pays_alike else "low"
    lines = draw_chart(series, (pen.width, pen.height), (0, end), best, palette.ascii, trim)
    return [list(map(drawn, line)) for line in lines]
