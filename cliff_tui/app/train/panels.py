"""The panels of Train."""

from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.panels.curves import chart_axis, chart_title, curve, draw_curves
from cliff_tui.app.train.training import Training
from cliff_tui.reports.steps import describe_step, formulas, remarks_on
from cliff_tui.reports.verdicts import describe_trade_off, verdict_rows
from cliff_tui.words import number, rounded


class TrainBoard(Board[Training]):
    def draw(self, pen: Pen, training: Training) -> Drawing:
        scene = training.scene(self.view)
        title = scene.title
        if self.view is View.ERROR and training.exact_name:
            title += f" {training.exact_name} values"
        return self.draw_scene(pen, self.with_ripple(scene) if training.is_watchable else scene, title, training.status)


class RunPanel(Panel[Training]):
    def draw(self, pen: Pen, training: Training) -> Drawing:
        run, rollout, returns = training.run, training.rollout, training.run.returns
        rows = [
            ("episode", "greedy" if rollout else f"{run.episodes + 1:,}"),
            ("step", f"{rollout.steps if rollout else run.episode_step:,}"),
            ("reward total", rounded(rollout.total if rollout else run.episode_return)),
            ("last episode", rounded(returns.last)),
            (f"mean of {len(returns.recent) or 100}", rounded(returns.recent_mean)),
            ("ε exploring", number(0 if rollout else run.epsilon, 3)),
        ]
        return Drawing(pen.pairs(rows, strong="reward total"), "Run")


class UpdatePanel(Panel[Training]):
    """The last move, its update, and as many remarks as there is room for."""

    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        if (step := training.last_step) is None:
            waiting = "Training at once." if training.fast_forward else "No step yet: n takes one, and space runs."
            return Drawing(pen.paragraph(waiting, "dim"), "Last update")
        role = "bad" if step.transition.fell else "good" if step.transition.arrived else "text"
        lines, remarks = pen.paragraph(describe_step(step), role), remarks_on(step)
        if step.updates:
            target, new_value = formulas(step)
            lines += pen.paragraph(target) + pen.paragraph(new_value, "strong")
        while remarks[1:] and len(lines) + len(pen.wrap(" ".join(remarks), pen.width)) > pen.height:
            remarks.pop()
        if remarks:
            lines += pen.paragraph(" ".join(remarks), "dim")
        is_older = step.setup.settings != training.setup.settings
        return Drawing(lines, "Last update, before the change" if is_older else "Last update")


class VerdictPanel(Panel[Training]):
    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        if (verdict := training.judge.verdict) is None:
            return Drawing(pen.paragraph("Working out the exact answer…", "dim"), "How good is it?")
        lines = pen.labelled(verdict_rows(verdict))
        if verdict.trade_off:
            trade_off = pen.paragraph(describe_trade_off(verdict.trade_off), "strong")
            if len(lines + trade_off) > pen.height:
                lines = pen.labelled(verdict_rows(verdict, brief=True))
            lines += [[], *trade_off] if len(lines + trade_off) < pen.height else trade_off
        return Drawing(lines, "How good is it?")


class ChartPanel(Panel[Training]):
    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        run, verdict = training.run, training.judge.verdict
        (end, stride), best = chart_axis(run.episodes), verdict.best_score if verdict else None
        note = "" if best is None else f"dashes: best possible, {rounded(best)}"
        lines = draw_curves(pen, run.world, [curve(run, stride)], [1], end, best)
        return Drawing(lines, chart_title(run.world, stride), note)


class BottomPanel(Panel[Training]):
    """On a screen too small for all three, it shows the update, the verdict or the chart."""

    def draw(self, pen: Pen, training: Training) -> Drawing:
        panels = {"update": UpdatePanel.draw, "verdict": VerdictPanel.draw, "chart": ChartPanel.draw}
        return panels[training.bottom_panel](pen, training)._replace(subtitle="i: update, verdict, chart")
