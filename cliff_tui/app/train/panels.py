"""The panels of Train."""

from textual import events
from textual.message import Message

from cliff_tui.analysis.planning import rms_error
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.app.panels.curves import chart_axis, chart_title, curve, draw_curves
from cliff_tui.app.panels.formulas import draw_working
from cliff_tui.app.panels.score import Slider, Tally, draw_endings, draw_score
from cliff_tui.app.train.training import Training
from cliff_tui.engine.run import Run
from cliff_tui.reports.steps import describe_choice, describe_move, formulas, remarks_on
from cliff_tui.reports.verdicts import describe_exploring, describe_greedy, describe_trade_off, verdict_rows
from cliff_tui.words import figures, number, rounded

_WHY_VALUES_DIFFER = "γ makes later rewards count for less in a Q-value than in a return."
_TOO_FAST = "Each step moves one Q-value a little towards its target. Press n to stop and see one."


class TrainBoard(Board[Training]):
    def draw(self, pen: Pen, training: Training) -> Drawing:
        scene = training.scene(self.view)
        return self.draw_scene(pen, scene, scene.title, training.status)


class RunPanel(Card[Training]):
    class Slid(Message):
        def __init__(self, epsilon: float) -> None:
            super().__init__()
            self.epsilon = epsilon

    def draw(self, pen: Pen, training: Training) -> Drawing:
        run, rollout, returns, symbols = training.run, training.rollout, training.run.returns, symbols_for(pen.palette)
        rows = [("episode", f"{run.episodes + 1:,}"), ("step", f"{rollout.steps if rollout else run.episode_step:,}")]
        rows += [
            ("last return" if pen.width < 30 else "last", rounded(returns.last)),
            ("mean", rounded(returns.recent_mean)),
        ]
        strip = [draw_endings(pen, run.recent_endings, pen.width)]
        if pen.height > 7:
            key = [pen(symbols.arrival, "good"), pen(" arrived  ", "dim")]
            key += [pen(symbols.fall, "bad"), pen(" fell  ", "dim")] if run.world.can_fall else []
            strip.append([*key, pen(f"{symbols.cut_short} cut short", "dim")] if pen.width > 30 else key)
        strip += [[]] if pen.height > 8 else []
        score = Tally(rollout.total if rollout else run.episode_return, rows)
        lines = draw_score(pen, score, n_rows := pen.height - 1 - len(strip))
        slider = [] if run.settings.policy else [Slider.of(pen).draw(pen, 0 if rollout else run.epsilon)]
        lines += [*[Line()] * (n_rows - len(lines)), *strip, *slider]
        return Drawing(lines, "Greedy walk" if rollout else "This episode")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        slider = Slider.of(self.pen)
        if event.y == self.place.height - 1 and event.x >= slider.left:
            self.post_message(self.Slid(slider.epsilon_at(event.x - 1)))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self.on_mouse_down(events.MouseDown.from_event(self, event))


class UpdatePanel(Card[Training]):
    """The last update, and as many remarks as there is room for."""

    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        if (step := training.last_step) is None:
            waiting = "No step yet. Press n to take one." if training.is_watchable else _TOO_FAST
            return Drawing(pen.paragraph(waiting, "dim"), "Last update")
        lines, remarks = [], remarks_on(step)
        for (rule, numbers), role in zip(formulas(step) if step.updates else (), ("text", "updated"), strict=False):
            lines += pen.paragraph(rule, "dim") + draw_working(pen, numbers, role)
        if len(lines) > pen.height:  # the numbers matter more than the first rule
            lines = lines[len(pen.wrap(formulas(step)[0][0], pen.width)) :]
        # The narration has the move while stepping, and is about the whole task while running.
        move = pen.paragraph(f"{describe_move(step.setup.world, step.transition)} {describe_choice(step)}")
        if len(lines + move) < pen.height - 1 and not training.unwinding:  # then the update is for an earlier move
            lines = [*move, [], *lines]
        while remarks and len(lines) + len(pen.wrap(" ".join(remarks), pen.width)) > pen.height:
            remarks.pop()
        if remarks:
            lines += pen.paragraph(" ".join(remarks), "dim")
        is_older = step.setup.settings != training.setup.settings
        return Drawing(lines, "Update, before the change" if is_older else "Last update")


class VerdictPanel(Card[Training]):
    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        if training.setup.settings.policy:
            return Drawing(_prediction_lines(pen, training.run), "How good is it?")
        if (verdict := training.judge.verdict) is None:
            return Drawing(pen.paragraph("Working out the exact answer…", "dim"), "How good is it?")
        arrives, rows = verdict.route.outcome == "goal", dict(verdict_rows(verdict))
        exploring = f"While exploring at ε {number(verdict.exploring.epsilon, 3)}"
        first, *falls = describe_exploring(verdict).split("; ")
        blocks = [
            _section(
                pen, "Greedy route", describe_greedy(verdict), "good" if verdict.is_optimal and arrives else "text"
            ),
            _section(pen, exploring, first)
            + [
                line
                for text in falls
                for line in _sentence(pen, text, "bad" if verdict.exploring.fall_probability > 0.1 else "text")
            ],
        ]
        more = [
            pen.paragraph(training.about) if training.about else [],
            _section(pen, "Best possible", rows["best possible"])
            if rows["best possible"] != rows["greedy route"]
            else [],
            pen.paragraph(describe_trade_off(verdict.trade_off), "dim") if verdict.trade_off else [],
            _section(pen, "Optimal moves", rows["optimal moves"]),
            pen.paragraph(_WHY_VALUES_DIFFER, "dim") if verdict.setup.settings.gamma < 1 else [],
        ]
        for block in filter(None, more):
            if sum(map(len, blocks)) + len(block) + (0 if block is more[0] else len(blocks)) <= pen.height:
                blocks.append(block)
        gap = [Line()] if sum(map(len, blocks)) + len(blocks) - 1 <= pen.height else []
        return Drawing([line for block in blocks for line in (*gap, *block)][len(gap) :], "How good is it?")


def _prediction_lines(pen: Pen, run: Run) -> list[Line]:
    noun = run.world.definition.STATE_NOUN
    lines = _section(
        pen, "RMS error of its values", f"{figures(rms_error(run))}, over the {noun}s that the policy can reach"
    )
    more = pen.paragraph("It follows a fixed policy and only estimates its values, which is called prediction.", "dim")
    return [*lines, [], *more] if len(lines + more) < pen.height else lines


def _section(pen: Pen, heading: str, text: str, role: str = "text") -> list[Line]:
    return [[pen(heading, "dim")], *_sentence(pen, text, role)]


def _sentence(pen: Pen, text: str, role: str) -> list[Line]:
    return pen.paragraph(f"{text[0].upper()}{text[1:]}", role)


class ChartPanel(Card[Training]):
    IS_SLOW = True

    @staticmethod
    def draw(pen: Pen, training: Training) -> Drawing:
        run, verdict = training.run, training.judge.verdict
        (end, stride), best = chart_axis(run.episodes), verdict.best_score if verdict else None
        lines = draw_curves(pen, run.metric, [curve(run, stride)], [1], end, best)
        title = chart_title(run.metric, stride if pen.width > 32 else 1)
        return Drawing(lines, title, "" if best is None or not run.episodes else "dashes: best possible")


class SwitchingPanel(Card[Training]):
    """On a screen too small for them all, it shows the update, the verdict, the chart or what is being reproduced."""

    def draw(self, pen: Pen, training: Training) -> Drawing:
        panels = {"update": UpdatePanel.draw, "verdict": VerdictPanel.draw, "chart": ChartPanel.draw}
        if training.switched_to == "about":
            return Drawing(pen.paragraph(training.about.partition(". ")[2]), "Why it differs", "i: more")
        return panels[training.switched_to](pen, training)._replace(note="i: more")
