"""The panels of Watch."""

from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.route import Route
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.watch.unknown import plain_scene
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.reports.examinations import describe_error, describe_greedy_route, distance_rows, route_rows, sum_up
from cliff_tui.reports.findings import FindingReport, report_findings
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.words import counted, number, percent, printable, rounded

_ENDINGS = {"goal": "arrived", "fall": "fell", "loop": "stopped: it loops", "truncated": "cut short"}


class WatchBoard(Board[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        if watcher.unknown and watcher.unknown.grid is not None:
            return self.draw_scene(pen, plain_scene(watcher.unknown.grid), "Each cell's largest value")
        if not watcher.has_table:
            text = "Press o to open a table."
            if follower := watcher.follower:
                waiting = "from an unknown world" if watcher.unknown else "reading"
                text = f"{printable(follower.name)}: {follower.problem or waiting}"
            return Drawing(pen.notice(text), "Watch")
        status = _ENDINGS.get(watcher.watching.rollout.ending or "", str(watcher.watching.pace))
        scene = watcher.scene(self.view)
        return self.draw_scene(pen, self.with_ripple(scene), scene.title, status)


class UnknownWorldPanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        reason = watcher.unknown.reason if watcher.unknown else ""
        return Drawing(pen.paragraph(f"{reason[:1].upper()}{reason[1:]}. Here, w opens it."), "No verdict")


class WalkPanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        rollout, examination = watcher.watching.rollout, watcher.watching.examination
        rows = [("step", f"{rollout.steps:,}"), ("reward total", rounded(rollout.total)), ("ε exploring", "0")]
        if examination:
            rows.append(("its γ", "cannot tell" if examination.gamma is None else number(examination.gamma, 4)))
        if examination and (distance := examination.distance):
            if distance.start_error is not None:
                rows.append(("start error", describe_error(distance.start_error, distance.exact)))
            rows.append(("optimal moves", percent(distance.optimal_moves)))
        return Drawing(pen.pairs(rows, strong="reward total"), f"Walk from {watcher.world.label(rollout.origin)}")


class RoutePanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching, origin = watcher.watching, watcher.watching.rollout.origin
        if watching.examination is None or watching.route is None:
            return Drawing(pen.paragraph("Working out the exact answer…", "dim"), "How good is it?")
        rows = route_rows(watching.examination) + distance_rows(watching.examination, brief=True)
        if watching.examination.fall:
            rows.append(("fall rule", watching.examination.fall))
        if origin != watcher.world.origin:
            rows.insert(0, (f"from {watcher.world.label(origin)}", describe_route(watching.route)))
        if not watching.table.is_sure:
            readings = enumerate(watching.table.readings, 1)
            rows += [(f"{n}: {percent(each.probability)}", each.short_name) for n, each in readings]
        return Drawing(pen.labelled(rows), "How good is it?")


class FindingsPanel(Panel[Watcher]):
    def draw(self, pen: Pen, watcher: Watcher) -> Drawing:
        watching, examination = watcher.watching, watcher.watching.examination
        if examination is None or watching.route is None:
            return Drawing(pen.paragraph("Examining the table…", "dim"), "Findings")
        if watcher.follower and watcher.follower.problem:
            lines = pen.paragraph(f"The file now: {watcher.follower.problem}.", "bad")
            return Drawing(lines, "Showing the last good table")
        lines, findings = self.first_lines(pen, examination, watching.route), report_findings(examination)
        title = _title(examination, watching.is_training)
        if not findings:
            return Drawing(lines + pen.paragraph(sum_up(examination, watching.table) or "", "good"), title)
        shown = watching.findings_paged % len(findings)
        first, *others = findings[shown:] + findings[:shown]
        mark = "! " if watching.marked else ""
        lines += pen.paragraph(mark + _labelled(first), "bad" if first.fault else "text")
        for paragraph in (pen.paragraph(_labelled(finding), "dim") for finding in others):
            if len(lines) + len(paragraph) > pen.height:
                break
            lines += paragraph
        return Drawing(lines, title, f"{shown + 1} of {len(findings)}; tab for the next")

    def first_lines(self, pen: Pen, examination: Examination, route: Route) -> list[Line]:
        return []


class RouteAndFindingsPanel(FindingsPanel):
    """For a screen too small for both."""

    def first_lines(self, pen: Pen, examination: Examination, route: Route) -> list[Line]:
        if route.path[0] != route.world.origin:
            return pen.paragraph(f"Greedy route: {describe_route(route)}", "strong")
        text = f"Greedy route: {describe_greedy_route(examination)}"
        with_best = f"{text}. Best: {describe_best(examination.best)}"
        return pen.paragraph(with_best if len(with_best) <= pen.width else text, "strong")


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
