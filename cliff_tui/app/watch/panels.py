"""The panels of Watch."""

from cliff_tui.analysis.examination import Examination
from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import Scene
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.panels.score import Tally, draw_score
from cliff_tui.app.watch.unknown import plain_scene
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.reports.examinations import describe_error, distance_rows, route_rows, sum_up
from cliff_tui.reports.findings import FindingReport, report_findings
from cliff_tui.words import counted, number, percent

_ENDINGS = {"goal": "arrived", "fall": "fell", "loop": "stopped: it loops", "truncated": "cut short"}


class WatchBoard(Board[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        if watcher.unknown and watcher.unknown.grid is not None:
            return self.draw_scene(pen, plain_scene(watcher.unknown.grid), "Each cell's largest value")
        if not watcher.has_table:
            return self.draw_scene(pen, Scene(watcher.world, watcher.world.origin), "")
        status = _ENDINGS.get(watcher.watching.rollout.ending or "", str(watcher.watching.pace))
        scene = watcher.scene(self.view)
        return self.draw_scene(pen, scene, scene.title, status)


class UnknownWorldPanel(Card[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        reason = watcher.unknown.reason if watcher.unknown else ""
        return Drawing(pen.paragraph(f"{reason[:1].upper()}{reason[1:]}."), "No verdict")


class WalkPanel(Card[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        rollout, examination = watcher.watching.rollout, watcher.watching.examination
        rows = [("step", f"{rollout.steps:,}"), ("ε", "0")]
        if examination:
            rows.append(("its γ", "unknown" if examination.gamma is None else number(examination.gamma, 4)))
        if examination and (distance := examination.distance):
            if distance.start_error is not None:
                rows.append(("start error", describe_error(distance.start_error, distance.exact)))
            rows.append(("optimal moves", percent(distance.optimal_moves)))
        lines = draw_score(pen, Tally(rollout.total, rows), pen.height)
        return Drawing(lines, f"Walk from {watcher.world.label(rollout.origin)}")


class RoutePanel(Card[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching = watcher.watching
        if watching.examination is None or watching.route is None:
            return Drawing(pen.paragraph("Working out the exact answer…", "dim"), "How good is it?")
        rows = route_rows(watching.examination) + distance_rows(watching.examination, brief=pen.width < 70)
        if watching.examination.fall:
            rows.append(("fall rule", watching.examination.fall))
        if not watching.table.is_sure:
            readings = enumerate(watching.table.readings, 1)
            rows += [(f"{n}: {percent(each.probability)}", each.short_name) for n, each in readings]
        return Drawing(pen.labelled(rows), "How good is it?")


class FindingsPanel(Card[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching, examination = watcher.watching, watcher.watching.examination
        if examination is None or watching.route is None:
            return Drawing(pen.paragraph("Examining the table…", "dim"), "Findings")
        if watcher.follower and watcher.follower.problem:
            lines = pen.paragraph(f"The file now: {watcher.follower.problem}.", "bad")
            return Drawing(lines, "Showing the last good table")
        findings, title = report_findings(examination), _title(examination, watching.is_training)
        if not findings:
            return Drawing(pen.paragraph(sum_up(examination, watching.table) or "", "good"), title)
        shown = watching.findings_paged % len(findings)
        first, *others = findings[shown:] + findings[:shown]
        mark = "! " if watching.marked else ""
        lines = pen.paragraph(mark + _labelled(first), "bad" if first.fault else "text")
        for paragraph in (pen.paragraph(_labelled(finding), "dim") for finding in others):
            if len(lines) + len(paragraph) > pen.height:
                break
            lines += paragraph
        return Drawing(lines, title, f"tab: {shown + 1} of {len(findings)}")


def _title(examination: Examination, is_training: bool) -> str:
    n_faults = len(examination.faults)
    if n_faults:
        verdict = counted(n_faults, "fault")
    elif is_training and not examination.reaches_goal:
        verdict = "Still learning"
    elif examination.has("other-rewards") or examination.has("impossible-values"):
        verdict = "Not this world's rewards"
    else:
        verdict = "No fault" if examination.reaches_goal or examination.has("stays") else "Does not arrive"
    return f"{verdict}, {counted(len(examination.findings) - n_faults, 'note')}"


def _labelled(finding: FindingReport) -> str:
    return f"{'FAULT' if finding.fault else 'Note'}: {finding.message}"
