"""The panels of Watch."""

from cliff_tui.analysis.route import Route
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.app.watch.watching import Examined
from cliff_tui.reports.findings import (
    FindingReport,
    describe_arrivals,
    describe_greedy_route,
    examination_rows,
    report_findings,
)
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.words import counted, number, percent, printable, rounded

_ENDINGS = {"goal": "arrived", "fall": "fell", "loop": "stopped: it loops", "truncated": "cut short"}


class WatchBoard(Board[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        if not watcher.has_table:
            follower = watcher.follower
            text = (
                f"{printable(follower.name)}: {follower.problem or 'reading'}"
                if follower
                else "Press o to open a table."
            )
            return Drawing(pen.notice(text), "Watch")
        status = _ENDINGS.get(watcher.watching.rollout.ending or "", str(watcher.watching.pace))
        return self.draw_scene(pen, self.with_ripple(watcher.scene(self.view)), self.view.value, status)


class WalkPanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        rollout, examined = watcher.watching.rollout, watcher.watching.examined
        rows = [("step", f"{rollout.steps:,}"), ("reward total", rounded(rollout.total)), ("ε exploring", "0")]
        if examined:
            examination = examined.examination
            rows.append(("arrives from", describe_arrivals(examination)))
            rows.append(("γ", "cannot tell" if examination.gamma is None else number(examination.gamma, 4)))
            if watcher.world.can_fall:
                rows.append(("fall rule", examination.fall or "cannot tell"))
        return Drawing(pen.pairs(rows, strong="reward total"), f"Walk from {watcher.world.label(rollout.origin)}")


class RoutePanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching, origin = watcher.watching, watcher.watching.rollout.origin
        if watching.examined is None or watching.route is None:
            return Drawing(pen.paragraph("Working out the exact answer…", "dim"), "How good is it?")
        rows = examination_rows(watching.examined.examination, describe_best(watching.examined.best))
        if origin != watcher.world.origin:
            rows.insert(0, (f"from {watcher.world.label(origin)}", describe_route(watching.route)))
        if not watching.table.is_sure:
            readings = enumerate(watching.table.readings, 1)
            rows += [(f"{n}: {percent(each.probability)}", each.short_name) for n, each in readings]
        return Drawing(pen.labelled(rows), "How good is it?")


class FindingsPanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching = watcher.watching
        if watching.examined is None or watching.route is None:
            return Drawing(pen.paragraph("Examining the table…", "dim"), "Findings")
        if watcher.follower and watcher.follower.problem:
            lines = pen.paragraph(f"The file now: {watcher.follower.problem}.", "bad")
            return Drawing(lines, "Showing the last good table")
        lines = self.first_lines(pen, watching.examined, watching.route)
        findings = report_findings(watching.examined.examination)
        if not findings:
            return Drawing(lines + pen.paragraph("Nothing is wrong with this table.", "good"), "No fault, 0 notes")
        shown = watching.findings_paged % len(findings)
        first, *others = findings[shown:] + findings[:shown]
        mark = "! " if watching.marked else ""
        lines += pen.paragraph(mark + _labelled(first), "bad" if first.fault else "text")
        for paragraph in (pen.paragraph(_labelled(finding), "dim") for finding in others):
            if len(lines) + len(paragraph) > pen.height:
                break
            lines += paragraph
        faults = sum(finding.fault for finding in findings)
        title = f"{counted(faults, 'fault') if faults else 'No fault'}, {counted(len(findings) - faults, 'note')}"
        return Drawing(lines, title, f"{shown + 1} of {len(findings)}; tab for the next")

    def first_lines(self, pen: Pen, examined: Examined, route: Route) -> list[Line]:
        return []


class RouteAndFindingsPanel(FindingsPanel):
    """For a screen too small for both."""

    def first_lines(self, pen: Pen, examined: Examined, route: Route) -> list[Line]:
        if route.path[0] != route.world.origin:
            return pen.paragraph(f"Greedy route: {describe_route(route)}", "strong")
        text = f"Greedy route: {describe_greedy_route(examined.examination)}"
        with_best = f"{text}. Best: {describe_best(examined.best)}"
        return pen.paragraph(with_best if len(with_best) <= pen.width else text, "strong")


def _labelled(finding: FindingReport) -> str:
    return f"{'FAULT' if finding.fault else 'Note'}: {finding.message}"
