"""A step in words, with the loop's own numbers in the formula."""

from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.learning.step import Move, Step, Update
from cliff_tui.words import counted, listed, number
from cliff_tui.worlds.plans import Grid, Rooms
from cliff_tui.worlds.world import World

_CHOICES = {"greedy": "a greedy move", "exploring": "an exploring move", "forced": "forced by you"}
_TWINS = ("Q1", "Q2")


def tell_move(world: World, move: Move) -> str:
    """As in "(2,4) right to (2,5), reward -1"."""
    reward, landing = f"reward {_n(move.reward)}", world.label(move.landing)
    if not isinstance(world.plan, Grid):
        return f"{world.label(move.state)} to {landing}{', the goal' * move.arrived}, {reward}"
    way = world.action_name(move.action)
    if move.heading != move.action:
        way += f", slipped {world.action_name(move.heading)}"
    if world.plan.wind and world.plan.wind[move.state % world.plan.shape[1]]:
        way += " in the wind"
    where = "and stayed put" if move.landing == move.state else "to the goal" if move.arrived else f"to {landing}"
    return f"{world.label(move.state)} {way} {f'and FELL at {landing}' if move.fell else where}, {reward}"


def explain(pen: Pen, step: Step) -> list[Line]:
    """The move, its update, and as many remarks as there is room for."""
    role = "bad" if step.move.fell else "good" if step.move.arrived else "text"
    lines = pen.prose([(f"{tell_move(step.setup.world, step.move)}: {_CHOICES[step.choice]}", role)])
    if step.updates:
        lines += pen.prose(_formula(step, step.updates[0]))
    remarks = _remarks(step)
    while remarks[1:] and len(lines) + len(pen.wrap(" ".join(remarks), pen.width)) > pen.height:
        remarks.pop()
    return lines + pen.prose([(" ".join(remarks), "dim")] * bool(remarks))


def _formula(step: Step, update: Update) -> list[tuple[str, str]]:
    world, settings = step.setup
    names = {"own": _TWINS[step.twin or 0], "other": _TWINS[1 - (step.twin or 0)]}
    future = settings.algorithm.future.format(**names)
    reward, discount = ("Σγ·r", f"γ^{len(step.window)}") if len(step.window) > 1 else ("r", "γ")
    numbers = f"{_n(update.reward)} + {number(update.discount, 4)} × {_n(update.future)} = {_n(update.target)}"
    if isinstance(world.plan, Rooms) and settings.alpha == 1 and step.twin is None and len(step.window) < 2:
        room, door = world.plan.labels[update.state], world.plan.labels[update.action]
        rule = f"R({room},{door}) + γ·{future.replace('s′', door)}"
        return [(f"Q(s,a) = R(s,a) + γ·{future}", "text"), (f"Q({room},{door}) = {rule} = {numbers}", "strong")]
    q = "Q" if step.twin is None else names["own"]
    gap = f"{_n(update.target)} {'+' if update.old < 0 else '-'} {_n(abs(update.old))}"
    new = f"{_n(update.old)} + {number(settings.alpha, 4)} × ({gap}) = {_n(update.new)}"
    return [
        (f"target = {reward} + {discount}·{future} = {numbers}", "text"),
        (f"new {q} = {q}+α(target-{q}) = {new}", "strong"),
    ]


def _remarks(step: Step) -> list[str]:
    """The most needed first, since a small panel drops the last."""
    world, settings = step.setup
    move, later, remarks = step.move, step.updates[1:], []
    if step.window and step.updates:
        remarks.append(f"Q is for {_pair(world, step.updates[0])}.")
    elif step.window:
        remarks.append(f"No update yet: the window holds {len(step.window)} of {counted(settings.n, 'reward')}.")
    if move.ended:
        remarks.append("Episode over: s′ is worth 0.")
    elif step.cut_short:
        remarks.append("Cut short, but s′ counts.")
    elif move.fell:
        remarks.append("s′ is the start.")
    if step.window and step.updates:
        remarks += [f"{counted(len(later), 'update')} follow."] * bool(later)
        remarks.append(f"Its rewards: {listed([_n(reward) for _, reward in step.window], most=5)}.")
    elif later:
        largest = max(later, key=lambda update: abs(update.new - update.old))
        remarks.append(f"Then {counted(len(later), 'planned update')}.")
        remarks.append(f"Largest: {_pair(world, largest)}, {_n(largest.old)} to {_n(largest.new)}.")
    if step.traces:
        remarks.append(f"Traces share it: {listed([number(each, 2) for _, each in reversed(step.traces)], most=3)}.")
    if step.twin is not None:
        remarks.append(f"The coin chose {_TWINS[step.twin]}; the grid shows the mean.")
    if step.flushed:
        remarks.append(f"Your move closed the window on {counted(len(step.flushed), 'move')}.")
    if step.next_action is not None:
        remarks.append(f"a′ is {world.action_name(step.next_action)}{', and comes next' * (not step.cut_short)}.")
    return remarks


def _pair(world: World, update: Update) -> str:
    return f"{world.label(update.state)} {world.action_name(update.action)}"


def _n(value: float) -> str:
    return number(value, 3)
