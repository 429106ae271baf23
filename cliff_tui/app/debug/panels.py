"""The panels of Debug."""

import math

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.debug.debugging import Debugging
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.panels.curves import chart_axis, chart_title, draw_curves, history_curve
from cliff_tui.app.panels.formulas import draw_working
from cliff_tui.app.panels.narration import NarrationPanel
from cliff_tui.app.panels.q_values import draw_q_values_of
from cliff_tui.app.panels.score import Tally, draw_endings, draw_score
from cliff_tui.app.session import ModeState, Narration
from cliff_tui.debugging.recording import ScriptLine
from cliff_tui.reports.script_findings import findings_of
from cliff_tui.reports.script_updates import (
    describe_cause,
    describe_entry,
    describe_line,
    describe_step,
    figures_to_tell_apart,
    label,
    right_formulas,
)
from cliff_tui.reports.scripts import headline, lines_up_to, output_lines
from cliff_tui.reports.verdicts import describe_target
from cliff_tui.words import aligned, counted, fitted, number, rounded

_WRITTEN = {"skipped": "no update", "misplaced": "to another entry"}


class DebugNarration(NarrationPanel):
    def narration(self, state: ModeState) -> Narration:
        assert isinstance(state, Debugging)
        return state.narration(is_short=self.place.width < 110)


class DebugBoard(Board[Debugging]):
    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        scene = debugging.scene(self.view)
        return self.draw_scene(pen, scene, scene.title, debugging.status)


class MovesPanel(Card[Debugging]):
    """In place of the board, for an environment that cannot be drawn."""

    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        assert debugging.playback is not None
        stretch, n_done = debugging.playback.reel.stretch, debugging.playback.n_done
        shown = stretch.steps[max(n_done - pen.height, 0) : n_done]
        lines = [
            [
                pen(f"{step.number:>7,}  ", "dim"),
                pen(pen.wrap(describe_step(None, step), pen.width - 9)[0], "text" if step is shown[-1] else "dim"),
            ]
            for step in shown
        ]
        return Drawing(
            lines,
            f"Moves in {label(stretch.environment.get('name', 'its own world'))}, which cannot be drawn",
            debugging.status,
        )


class ScriptRunPanel(Card[Debugging]):
    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        totals, step, epsilon = debugging.totals, debugging.last_step, debugging.epsilon
        rows = [("episode", f"{step.episode if step else 1:,}"), ("step", f"{totals.episode_step:,}")]
        rows += [
            ("last return" if pen.width < 30 else "last", rounded(totals.returns.last)),
            ("mean", rounded(totals.returns.recent_mean)),
        ]
        below = [draw_endings(pen, totals.endings, pen.width)]
        if epsilon is not None:
            below += pen.pairs([("ε in the script" if pen.width > 21 else "its ε", number(epsilon, 3))])
        lines = draw_score(pen, Tally(totals.episode_return, rows), pen.height - len(below))
        is_test = debugging.method is not None and not debugging.is_learning
        return Drawing(lines + below, "Test episode" if is_test else "This episode")


class ScriptValuesPanel(Card[Debugging]):
    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        playback, row, scenery = debugging.playback, debugging.inspected_state, debugging.scenery
        if playback is None or row is None or playback.reel.judgement.pairing is None:
            return Drawing(pen.paragraph("No table has been found for these steps.", "dim"), "Q-values")
        stretch = playback.reel.stretch
        if scenery and (state := scenery.state(stretch.states[row])) is not None:
            scene, exact = debugging.scene(View.VALUES), debugging.exact
            lines = draw_q_values_of(pen, scene, state, {"script": scene.q} | ({"exact": exact.q} if exact else {}))
            note = [pen.paragraph(f"Exact: {describe_target(exact)}.", "dim")] if exact else []
            lines += next((each for each in note if len(lines) + len(each) <= pen.height), [])
            return Drawing(lines, f"Q-values at {scene.world.label(state)}")
        by_action = zip(*([playback.values[slot] for slot in table[row]] for table in stretch.slots), strict=True)
        means = [sum(values) / len(values) for values in by_action]
        pairs = [
            (f"action {label(action)}", "-" if math.isnan(value) else fitted(value, 9, 3))
            for action, value in zip(stretch.actions, means, strict=True)
        ]
        updated = f"action {label(update.move.action)}" if (update := debugging.last_update) else ""
        return Drawing(pen.pairs(pairs, strong=updated), f"State {label(stretch.states[row])}")


class ComparisonPanel(Card[Debugging]):
    """The right formula with its numbers, and what the script wrote."""

    @staticmethod
    def draw(pen: Pen, debugging: Debugging) -> Drawing:
        update, method, difference = debugging.last_update, debugging.method, debugging.difference
        if update is None or method is None:
            return Drawing(pen.paragraph(_why_no_update(debugging), "dim"), "Last update")
        formulas = right_formulas(update, method, difference)
        rules = [pen.paragraph(rule, "dim") for rule, _ in formulas]
        workings = [
            draw_working(pen, numbers, role) for (_, numbers), role in zip(formulas, ("text", "good"), strict=False)
        ]
        got = _WRITTEN.get(difference.kind if difference else "") or figures_to_tell_apart(update)(update.got)
        verb = "made" if difference and difference.kind == "skipped" else "wrote"
        verdict = pen.paragraph(
            f"The script {verb} {got}{'.' if difference else ' too.'}", "bad" if difference else "good"
        )
        if difference and difference.kind == "extra":
            verdict = pen.paragraph("Nothing, for this entry.", "good") + verdict
        while rules and sum(map(len, [*rules, *workings, verdict])) > pen.height and any(rules):
            rules[0 if rules[0] else 1] = []  # the numbers matter more than the rules
        lines = [line for rule, working in zip(rules, workings, strict=True) for line in rule + working] + verdict
        move = pen.paragraph(describe_step(debugging.scenery, update.move))
        gap = [Line()] if len(move + lines) < pen.height else []
        lines = move + gap + lines if len(move + lines) <= pen.height else lines
        if difference and difference.entry and debugging.last_step and not gap:  # the move itself may not have fitted
            return Drawing(
                lines, f"Step {debugging.last_step.number:,}: {describe_entry(debugging.scenery, *difference.entry)}"
            )
        return Drawing(lines, f"What {ALGORITHMS[method.algo].title} writes")


def _why_no_update(debugging: Debugging) -> str:
    if not debugging.is_watchable:
        return "Each update is compared with the right one. Press n to stop and see one."
    if debugging.last_step is None:
        return "No step yet. Press n to take one."
    if debugging.method is None:
        return "The updates of these steps cannot be judged."
    return (
        "No update was checked at this step."
        if debugging.is_learning
        else "The script makes no updates in this episode."
    )


class CodePanel(Card[Debugging]):
    """The line that made the difference, and those above it."""

    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        recording, difference = debugging.checker.recording, debugging.difference
        if not difference or not (line := recording.line_of(difference.update.site)):
            return Drawing(
                pen.paragraph("The table changed inside a call, such as np.add.at, so the line is not known.", "dim"),
                "The script",
            )
        lines: list[Line] = []
        for each in reversed(lines_up_to(recording, line, pen.height)):
            drawn = _numbered(pen, each, len(str(line.number)) + 2, is_marked=each.number == line.number)
            if lines and len(drawn + lines) > pen.height:
                break
            lines = drawn + lines
        where = describe_line(line)
        return Drawing(lines, f"{where[0].upper()}{where[1:]}")


def _numbered(pen: Pen, line: ScriptLine, margin: int, is_marked: bool) -> list[Line]:
    """What does not fit goes on, further in."""
    first, *_ = pen.wrap(line.text, pen.width - margin) or [""]
    rest, role = pen.plain(line.text)[len(first) :].strip(), "bad" if is_marked else "text"
    number = aligned(f"{'>' if is_marked else ''}{line.number} ", margin, "right")
    lines = [[pen(number, "bad" if is_marked else "dim"), pen(first, role, bold=is_marked)]]
    parts = pen.wrap(rest, pen.width - margin - 4) if rest else []
    return lines + [[pen(" " * (margin + 4) + part, role, bold=is_marked)] for part in parts]


class ScriptVerdictPanel(Card[Debugging]):
    @staticmethod
    def draw(pen: Pen, debugging: Debugging) -> Drawing:
        diagnosis, method, n_checked = debugging.checker.diagnosis, debugging.method, debugging.totals.n_checked
        if not (debugging.has_seen_all or debugging.difference):
            title = ALGORITHMS[method.algo].title if method else ""
            text = (
                f"{counted(n_checked, 'update')} checked. None differs from {title}."
                if method
                else "Nothing to judge yet."
            )
            return Drawing(pen.paragraph(text, "good" if method and n_checked else "dim"), "Is it right so far?")
        lines = pen.paragraph(headline(diagnosis), {"agrees": "good", "differs": "bad"}.get(diagnosis.verdict, "text"))
        if debugging.difference and debugging.difference.cause:
            lines += pen.paragraph(f"Likely cause: {describe_cause(debugging.difference)}")
        elif debugging.has_seen_all:
            for finding in findings_of(debugging.checker):
                lines += pen.paragraph(
                    f"{'Fault' if finding.fault else 'Note'}: {finding.message}", "bad" if finding.fault else "text"
                )
        return Drawing(lines, "Is it right?", "o: report")


class ScriptChartPanel(Card[Debugging]):
    IS_SLOW = True

    @staticmethod
    def draw(pen: Pen, debugging: Debugging) -> Drawing:
        world, totals = debugging.world, debugging.totals
        end, stride = chart_axis(totals.returns.episodes)
        metric, scores = ("steps", totals.lengths) if world.has_constant_return else ("return", totals.returns)
        series = history_curve(scores, stride)
        return Drawing(
            draw_curves(pen, metric, [series], [1], end, None), chart_title(metric, stride if pen.width > 32 else 1)
        )


class OutputPanel(Card[Debugging]):
    IS_SLOW = True

    @staticmethod
    def draw(pen: Pen, debugging: Debugging) -> Drawing:
        lines = [
            line for text in output_lines(debugging.checker, pen.height) for line in pen.paragraph(text) or [Line()]
        ]
        return Drawing(lines[-pen.height :] or pen.paragraph("It has printed nothing.", "dim"), "The script's output")


class ChosenPanel(Card[Debugging]):
    """On a screen too small for them all, it shows the update, the verdict, the chart or the output."""

    def draw(self, pen: Pen, debugging: Debugging) -> Drawing:
        panels = {"update": ComparisonPanel.draw, "verdict": ScriptVerdictPanel.draw}
        panels |= {"chart": ScriptChartPanel.draw, "output": OutputPanel.draw}
        return panels[debugging.switched_to](pen, debugging)._replace(note="i: more")
