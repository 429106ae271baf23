"""The panels of Plan."""

import numpy as np
from rich.cells import cell_len

from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.app.panels.curves import chart_axis, draw_curves, midpoints
from cliff_tui.app.plan.planning import Planning
from cliff_tui.reports.chart import Series
from cliff_tui.reports.planning import backup_sums
from cliff_tui.words import aligned, figures, number

VIEWS = (View.VALUES, View.Q, View.ERROR, View.TILES)
_PHASES = {"evaluation": "evaluating", "improvement": "improving"}


class PlanBoard(Board[Planning]):
    def draw(self, pen: Pen, planning: Planning) -> Drawing:
        scene = planning.scene(self.view)
        return self.draw_scene(pen, scene, scene.title, planning.status)


class BackupPanel(Card[Planning]):
    """One cell's moves, each with its sum, and what the cell takes from them."""

    def draw(self, pen: Pen, planning: Planning) -> Drawing:
        world, planner, stepper, state = planning.world, planning.planner, planning.stepper, planning.inspected_state
        title, V = f"Backup of {world.label(state)}", stepper.values_used_for(state)
        if not world.has_value[state]:
            worth = (
                f"It is worth its own reward, {number(world.worth[state])}." if world.worth[state] else "It is worth 0."
            )
            what = f"a {world.definition.kind_of(state)}" if world.terminal[state] else "cut off"
            return Drawing(pen.paragraph(f"This is {what}, so no move starts here. {worth}", "dim"), title)
        q, is_best = planner.model.action_values(V, planner.gamma)[state], planner.best_actions(V)[state]
        outcomes, sweep = planner.model.outcomes_at(state), stepper.current.sweep
        policy = sweep.policy[state] if sweep.policy is not None and sweep.phase == "evaluation" else None
        wins = is_best if policy is None else policy > 0
        actions = sorted(sorted(outcomes, key=lambda action: (not wins[action], -q[action]))[: max(pen.height - 1, 1)])
        names = [pen.plain(f"{world.moves[action].arrow} {world.moves[action].name}".strip()) for action in actions]
        if pen.width < 66 and world.has_directions:
            names = [pen.plain(world.moves[action].arrow) for action in actions]
        margin, results = max(map(cell_len, names)) + 1, [f"= {number(q[action], 4)}" for action in actions]
        room = pen.width - margin - max(map(len, results)) - 3
        forms = zip(
            *(map(pen.plain, backup_sums(outcomes[action], V, planner.gamma)) for action in actions), strict=True
        )
        sums = next((form for form in forms if max(map(len, form)) <= room), ("…",) * len(actions))
        lines: list[Line] = []
        for action, name, text, result in zip(actions, names, sums, results, strict=True):
            role = "accent" if wins[action] and not wins[list(outcomes)].all() else "text"
            mark = f" {symbols_for(pen.palette).best}" if role == "accent" and policy is None else ""
            lines.append(
                [
                    pen(aligned(name, margin), role),
                    pen(aligned(text, max(map(len, sums)) + 1), "dim"),
                    pen(result + mark, role),
                ]
            )
        if policy is None:
            conclusion = (
                "takes the best move" if sweep.phase == "improvement" else f"V = the highest = {number(q.max(), 4)}"
            )
        else:
            chances = {number(chance, 3) for chance in policy[wins]}
            mean = (
                "that of the policy's move"
                if wins.sum() == 1
                else "the mean"
                if len(chances) == 1
                else "the weighted mean"
            )
            conclusion = f"V = {mean} = {number(float(policy[wins] @ q[wins]), 4)}"
        hidden = f" ({len(actions)} of {len(outcomes)} moves shown)" if len(actions) < len(outcomes) else ""
        lines += [[]] * (len(lines) + 2 < pen.height) + [
            [pen(conclusion.replace("takes", "The policy takes"), "updated"), pen(hidden, "dim")]
        ]
        return Drawing(lines, title, "Σ p·(r + γ·V(s′))")


class ProgressPanel(Card[Planning]):
    def draw(self, pen: Pen, planning: Planning) -> Drawing:
        stepper, planner, world = planning.stepper, planning.planner, planning.world
        (sweep, sweep_number, round, _), V = stepper.current, stepper.values
        rows = [(f"round {round}", _PHASES[sweep.phase])] if planner.method == "policy-iteration" else []
        rows.append((f"{world.definition.STATE_NOUN}s done", f"{stepper.n_cells:,} of {len(stepper.states):,}"))
        rows.append(("start value", figures(V[world.origin], 6)))
        rows.append(("exact", figures(planner.exact[world.origin], 6) if planning.knows_exact else "…"))
        rows.append(("largest change", figures(stepper.changes[stepper.n_sweeps - 1]) if stepper.n_sweeps else "-"))
        if planning.knows_exact and planner.method != "policy-evaluation":
            rows.append(("policy optimal", "yes" if planner.is_optimal(planning.arrows) else "not yet"))
        if planning.knows_exact:
            rows.append(("values exact", "yes" if planner.is_exact(V) else "not yet"))
        title = "Improvement" if sweep.phase == "improvement" else f"Sweep {sweep_number:,}"
        return Drawing(pen.pairs(rows[: pen.height], strong="start value"), title)


class ChangesPanel(Card[Planning]):
    IS_SLOW = True

    def draw(self, pen: Pen, planning: Planning) -> Drawing:
        count = planning.stepper.n_sweeps
        end, stride = chart_axis(count)
        largest = np.array(planning.stepper.changes[: count - count % stride]).reshape(-1, stride).max(axis=1)
        series = Series(midpoints(len(largest), stride), largest)
        return Drawing(
            draw_curves(pen, "change", [series], [1], end, 0.0),
            "Largest change" + (" in each sweep" if pen.width > 28 else ""),
        )
