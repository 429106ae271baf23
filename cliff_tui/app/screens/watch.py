"""The Watch screen."""

from collections.abc import Iterable

from textual.widget import Widget

from cliff_tui.app.dialogs.choosers import table_chooser, world_chooser
from cliff_tui.app.dialogs.saving import offer_to_save_table
from cliff_tui.app.draw import panels
from cliff_tui.app.draw.text import Line, Pen, shortened
from cliff_tui.app.modes.watching import Watching
from cliff_tui.app.scene import View
from cliff_tui.app.screens import keys
from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.screens.stage import draw_exact, table_stage
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.words import counted, number, percent, printable, rounded

_POLL = 0.1
_ENDINGS = {"goal": "arrived", "fall": "fell", "loop": "stopped: it loops", "cut": "cut short"}
_NEED_NO_TABLE = ("open", "help", "theme")


class WatchScreen(ModeScreen):
    MODE = "watch"
    KEYS = (
        Key("c", "c", "candidate", "Reading", "Try the next candidate reading"),
        keys.RUN,
        Key("r", "r", "again", "Restart", "Walk again from the start"),
        Key("a", "a", "roam", "Random", "Walk from one random ground cell after another"),
        Key("tab", "tab", "finding", "Finding", "Show the next finding, and mark its cells"),
        Key("o", "o", "open", "Open", "Open a table"),
        keys.VIEW,
        Key("n", "n", "step", "Step", "Take one step"),
        keys.FASTER,
        keys.SLOWER,
        Key("s", "s", "save", "Save", "Save the table in the standard layout"),
        Key("w", "w", "world", "World", "Read the table in another world"),
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    BINDINGS = keys.bindings(KEYS)
    VIEWS = (View.VALUES, View.Q, View.ERROR, View.TILES)

    @property
    def watching(self) -> Watching:
        assert self.session.watching is not None, "check_action lets no action that needs a table run without one"
        return self.session.watching

    @property
    def is_busy(self) -> bool:
        return self.session.watching is not None and self.watching.is_busy

    @property
    def is_running_on(self) -> bool:
        return self.watching.pace.running and (self.watching.roaming or not self.watching.walk.ending)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _NEED_NO_TABLE or action.startswith("app."):
            return True
        if self.session.watching is None:
            return False
        watching = self.watching
        only_if = {"candidate": len(watching.table.readings) > 1, "finding": bool(watching.findings)}
        return (only_if | {"save": not watching.reading.layout.is_policy, "world": bool(watching.table.source)}).get(
            action, True
        )

    def compose_stage(self) -> Iterable[Widget]:
        return table_stage()

    def on_mount(self) -> None:
        self.panel("chart").display = False
        for notice in self.session.watching.table.notices if self.session.watching else ():
            self.cliff_app.say(notice)
        if self.session.follower:
            self._polls = self.set_interval(_POLL, self._poll)
        elif self.session.watching is None:
            self.call_after_refresh(self.action_open)

    def _poll(self) -> None:
        follower = self.session.follower
        if follower is None:
            self._polls.stop()
            return
        problem, table = follower.problem, follower.poll()
        if table and self.session.watching:
            self.watching.replace_table(table)
        elif table:
            self.session.watching = Watching(table)
        if table or problem != follower.problem:
            self.redraw()

    def tick(self, elapsed: float) -> bool:
        walk, steps, was_examined = self.watching.walk, self.watching.walk.steps, self.watching.is_examined
        self.watching.tick(elapsed)
        return self.watching.walk is not walk or walk.steps != steps or not was_examined

    def phrases(self) -> list[str]:
        follower = self.session.follower
        following = [f"following, {counted(follower.saves, 'save')}"] if follower else []
        if self.session.watching is None:
            return following
        table, reading = self.watching.table, self.watching.reading
        place = f"{self.watching.choice + 1} of {len(table.readings)}, {percent(reading.chance)}"
        doubt = [] if table.sure else [f"UNSURE: reading {place}"]
        return [shortened(table.name, 40), *following, f"read as {reading}", *doubt]

    def draw_boards(self) -> None:
        board, follower = self.query_one("#board", Board), self.session.follower
        problem = follower.problem if follower else None
        if self.session.watching is None:
            text = f"{printable(follower.name)}: {problem or 'reading'}" if follower else "Press o to open a table."
            board.show(board.pen.notice(text), "Watch")
            return
        watching = self.watching
        status = _ENDINGS.get(watching.walk.ending or "", str(watching.pace))
        board.draw(self.rippling(watching.scene(self.view)), self.view.value, status)

    def draw_panels(self) -> None:
        self.set_class(self.session.watching is None, "empty")
        if self.session.watching is None:
            return
        self.watching.review()
        examined = self.watching.examined
        draw_exact(self, examined.exact if examined else None, examined.exact_name if examined else "")
        drawers = {"run": self._draw_walk, "q": self._draw_q, "verdict": self._draw_verdict}
        for name, draw in (drawers | {"update": self._draw_findings, "story": self._draw_findings}).items():
            if self.panel(name).is_shown:
                draw(self.panel(name))

    def _draw_walk(self, panel: Canvas) -> None:
        walk, examined = self.watching.walk, self.watching.examined
        world = walk.world
        rows = [("step", f"{walk.steps:,}"), ("reward total", rounded(walk.total)), ("ε exploring", "0")]
        if examined:
            report = examined.report
            rows += [
                ("arrives from", report.reach),
                ("γ", "cannot tell" if report.gamma is None else number(report.gamma, 4)),
            ]
            rows += [("fall rule", report.fall or "cannot tell")] * world.can_fall
        panel.show(panel.pen.pairs(rows, strong="reward total"), f"Walk from {world.label(walk.origin)}")

    def _draw_q(self, panel: Canvas) -> None:
        walk, examined = self.watching.walk, self.watching.examined
        state = walk.origin if walk.world.terminal[walk.state] else walk.state
        lines = panels.q_values(panel.pen, self.watching.scene(self.view), state, "exact")
        panel.show(
            lines, f"Q-values at {walk.world.label(state)}", f"exact is {examined.exact_name}" if examined else ""
        )

    def _draw_verdict(self, panel: Canvas) -> None:
        watching, pen = self.watching, panel.pen
        if watching.examined is None or watching.route is None:
            panel.show(pen.prose([("Working out the exact answer…", "dim")]), "How good is it?")
            return
        rows = watching.examined.rows[:3]
        if watching.walk.origin != watching.walk.world.origin:
            rows = [(f"from {watching.walk.world.label(watching.walk.origin)}", str(watching.route)), *rows]
        if not watching.table.sure:
            rows = [
                *rows,
                *((f"{n}: {percent(each.chance)}", each.brief) for n, each in enumerate(watching.table.readings, 1)),
            ]
        panel.show(pen.labelled(rows), "How good is it?")

    def _draw_findings(self, panel: Canvas) -> None:
        watching, pen = self.watching, panel.pen
        if watching.examined is None or watching.route is None:
            panel.show(pen.prose([("Examining the table…", "dim")]), "Findings")
            return
        problem = self.session.follower.problem if self.session.follower else None
        if problem:
            panel.show(pen.prose([(f"The file now: {problem}.", "bad")]), "Showing the last good table")
            return
        lines = self._route_line(pen) if panel.id == "story" else []
        findings, faults = watching.findings, len(watching.examined.report.faults)
        shown = watching.finding_shown % max(len(findings), 1)
        for place in (*range(shown, len(findings)), *range(shown)):
            finding = findings[place]
            mark = "! " if place == shown and watching.marked else ""
            role = "dim" if place != shown else "bad" if finding.fault else "text"
            paragraph = pen.prose([(f"{mark}{'FAULT' if finding.fault else 'Note'}: {finding.message}", role)])
            if place != shown and len(lines) + len(paragraph) > pen.height:
                break
            lines += paragraph
        tally = f"{counted(faults, 'fault') if faults else 'No fault'}, {counted(len(findings) - faults, 'note')}"
        paging = f"{shown + 1} of {len(findings)}; tab for the next" if findings else ""
        panel.show(
            lines + ([] if findings else pen.prose([("Nothing is wrong with this table.", "good")])), tally, paging
        )

    def _route_line(self, pen: Pen) -> list[Line]:
        watching = self.watching
        rows = dict(watching.examined.rows if watching.examined else ())
        is_home = watching.walk.origin == watching.walk.world.origin
        route = f"Greedy route: {rows['greedy route'] if is_home else watching.route}"
        with_best = f"{route}. Best: {rows['best possible']}"
        return pen.prose([(with_best if is_home and len(with_best) <= pen.width else route, "strong")])

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.session.watching and not event.is_drag and not self.watching.walk.world.terminal[event.state]:
            with self.acting():
                self.watching.roaming = False
                self.watching.start(event.state)

    def action_run(self) -> None:
        with self.acting():
            if self.watching.walk.ending and not self.watching.roaming:
                self.watching.start(self.watching.walk.origin)
            else:
                self.watching.pace.toggle()

    def action_step(self) -> None:
        with self.acting():
            if self.watching.walk.ending:
                self.watching.start(self.watching.walk.origin)
            else:
                self.watching.step()
            self.watching.pace.stop()

    def action_speed(self, by: int) -> None:
        with self.acting():
            self.watching.pace.shift(by)

    def action_again(self) -> None:
        with self.acting():
            self.watching.roaming = False
            self.watching.start(self.watching.walk.world.origin)

    def action_roam(self) -> None:
        with self.acting():
            self.watching.roaming = True
            self.watching.start_anywhere()

    def action_candidate(self) -> None:
        with self.acting():
            self.watching.next_reading()

    def action_finding(self) -> None:
        with self.acting():
            self.watching.finding_shown += 1

    def action_open(self) -> None:
        self.app.push_screen(table_chooser("Watch a table", self._open, with_agent=True))

    def action_world(self) -> None:
        source = self.watching.table.source
        self.app.push_screen(world_chooser(None, lambda world: self._open(source, world)))

    def action_save(self) -> None:
        with self.acting():
            offer_to_save_table(self.cliff_app, f"{self.watching.reading.world_name} table", self.watching.writer())

    def _open(self, name: str, world: str | None = None) -> None:
        for notice in self.session.watch(name, world).table.notices:
            self.cliff_app.say(notice)
