"""The Race screen."""

from collections.abc import Iterable
from typing import Any

from textual.containers import Horizontal
from textual.widget import Widget

from cliff_tui.analysis.standings import Standing, summarise
from cliff_tui.app.dialogs.parameters import Parameters
from cliff_tui.app.dialogs.saving import offer_to_save_agent
from cliff_tui.app.draw import panels
from cliff_tui.app.draw.text import Line, Pen
from cliff_tui.app.modes.averaging import RUNS, Averaging
from cliff_tui.app.modes.racing import FEWEST, LETTERS, MOST, Contestant, Racing
from cliff_tui.app.screens import keys
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.screens.shared import WorldScreen
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.chart import Series
from cliff_tui.learning.algorithms import ALGORITHMS
from cliff_tui.learning.setup import shared_phrases
from cliff_tui.words import percent, rounded
from cliff_tui.worlds.plans import Grid

_BOARD_WIDTH, _STACKING_HEIGHT = 40, 36
_HEADINGS = ("earning", "greedy route", "exploring", "falls")
_BAND_EPISODES = 500  # the chart is at least this long while the means show


class RaceScreen(WorldScreen):
    MODE = "race"
    KEYS = (
        keys.RUN,
        Key("tab", "tab", "select", "Next", "Choose the next contestant, paging the grids if need be"),
        Key("m", "m", "means", "Mean", f"Lay the mean of {RUNS:,} runs and its band behind each curve"),
        Key("p", "p", "parameters", "Parameters", "Change the chosen contestant, keeping its table"),
        keys.FASTER,
        Key("a", "a", "add", "Add", "Add a contestant, and start the race again"),
        keys.SLOWER,
        Key("x", "x", "drop", "Drop", "Drop the chosen contestant"),
        Key("o", "o", "watch", "Watch it", "Open the chosen contestant in Watch"),
        Key("s", "s", "save", "Save", "Save the chosen contestant's table"),
        Key("t", "t", "train", "Train", "Train --episodes more at once"),
        Key("r", "r", "reset", "Reset", "Start the race again"),
        keys.VIEW,
        Key("n", "n", "step", "Step", "Take one step each"),
        Key("enter", "enter", "finish", "Finish", "Finish the episode"),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    BINDINGS = keys.bindings(KEYS)

    def __init__(self) -> None:
        super().__init__()
        self.averaging = Averaging()
        self._shows_means = False
        self._heights: tuple[int, int | None] | None = None

    @property
    def racing(self) -> Racing:
        return self.session.race()

    @property
    def chosen(self) -> Contestant:
        return self.racing.contestants[self.racing.selected]

    @property
    def is_busy(self) -> bool:
        return self.racing.is_busy or self.averaging.is_busy

    @property
    def is_running_on(self) -> bool:
        return self.racing.pace.running or self.racing.errand is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        count = len(self.racing.contestants)
        return {"drop": count > FEWEST}.get(action, super().check_action(action, parameters))

    def label_for(self, key: Key) -> str:
        return "" if key.verb == "add" and len(self.racing.contestants) == MOST else super().label_for(key)

    def compose_stage(self) -> Iterable[Widget]:
        yield Horizontal(*(Board(f"board-{place}", with_key=False) for place in range(MOST)), id="top")
        yield Canvas("standings")
        yield Canvas("chart")

    def tick(self, elapsed: float) -> bool:
        self.racing.tick(elapsed)
        return True

    def phrases(self) -> list[str]:
        return shared_phrases(self.racing.setups)

    def draw_boards(self) -> None:
        racing, count, names = self.racing, len(self.racing.contestants), self.racing.names
        is_stacked = count > FEWEST and self.size.height >= _STACKING_HEIGHT
        self.set_class(is_stacked, "stacked")
        page = count if is_stacked or count * _BOARD_WIDTH <= self.size.width else FEWEST
        first = min(racing.selected // page * page, count - page)
        for place, board in enumerate(self.query(Board)):
            board.display = first <= place < first + page
            board.set_class(place == racing.selected, "chosen")
            if board.is_shown:
                contestant = racing.contestants[place]
                scene = contestant.scene(self.view, racing.is_waiting(contestant))
                paging = f"tab: {count - page} more" if page < count and place == first + page - 1 else ""
                view = self.view.value if place == first else ""
                board.draw(scene, f"{LETTERS[place]}: {names[place]}", paging or view)

    def draw_panels(self) -> None:
        racing, panel = self.racing, self.panel("standings")
        for contestant in racing.contestants:
            contestant.judge.review(contestant.agent)
        sentence_rows = 3 if self.size.width < 110 else 2
        self._share_height(3 + len(racing.contestants) + sentence_rows)
        lines = self._numbers(panel.pen) + panel.pen.prose([(self._sentence(panel.pen, sentence_rows), "strong")])
        panel.show(lines, f"Episode {racing.episodes + 1:,}", racing.status)
        self._draw_chart(self.panel("chart"))

    def _share_height(self, standings: int) -> None:
        """On a short screen the chart has whatever the grids do not need."""
        plan, chart = self.session.setup.world.plan, self.panel("chart")
        needed = 2 + (plan.shape[0] + any(plan.wind) if isinstance(plan, Grid) else 5)
        spare = self.query_one("#stage").size.height - standings - needed
        heights = standings, None if self.has_class("tall") else min(max(spare, 5), 10)
        if heights != self._heights:  # clearing a height lays the screen out again even if it was clear
            self.panel("standings").styles.height, chart.styles.height = self._heights = heights

    def _numbers(self, pen: Pen) -> list[Line]:
        racing = self.racing
        headings = _HEADINGS[: 4 if self.session.setup.world.can_fall else 3]
        widths = [len(heading) + (2 if pen.width < 100 else 6) for heading in headings]
        margin = min(pen.width - sum(widths), max(map(len, racing.names)) + 12)

        def row(name: str, role: str, cells: Iterable[str], cell_role: str) -> Line:
            aligned = "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=False))
            return [pen(pen.spelt(name)[:margin].ljust(margin), role), pen(aligned, cell_role)]

        lines = [row("", "dim", headings, "dim")]
        for place, contestant in enumerate(racing.contestants):
            verdict, earning = contestant.judge.verdict, contestant.agent.history.recent_mean
            cells = ["-" if earning is None else rounded(earning)]
            if verdict:
                route, (_, mean, falls) = verdict.route, verdict.exploring
                earns = (
                    "loops"
                    if route.reward is None
                    else "falls " * (route.outcome == "fall" and route.success is None) + rounded(route.reward)
                )
                cells += ["untrained" if verdict.untrained else earns, rounded(mean), percent(falls)]
            name = f"{'>' if place == racing.selected else ' '}{LETTERS[place]} {racing.names[place]}"
            lines.append(row(name, f"series{place}", cells, "text"))
        return lines

    def _sentence(self, pen: Pen, rows: int) -> str:
        """Letters stand in for names that are alike, or too long."""
        ready = [
            (each.agent.history.recent_mean or 0.0, each.agent.lengths.recent_mean or 0.0, each.judge.verdict)
            for each in self.racing.contestants
            if each.agent.episodes and each.judge.verdict
        ]
        if len(ready) < len(self.racing.contestants):
            return "They keep in step: whoever finishes an episode first waits for the others."
        names = self.racing.names
        for naming in (names if len(set(names)) == len(names) else LETTERS, LETTERS):
            sentence = summarise([Standing(name, *each) for name, each in zip(naming, ready, strict=False)])
            if len(pen.wrap(sentence, pen.width)) <= rows:
                break
        return sentence

    def _draw_chart(self, panel: Canvas) -> None:
        racing, verdict = self.racing, self.chosen.judge.verdict
        world, best = self.chosen.agent.world, verdict.chart_best if verdict else None
        end, stride = panels.chart_axis(racing.episodes, _BAND_EPISODES if self._shows_means else 10)
        series = [panels.curve(each.agent, stride, LETTERS[n]) for n, each in enumerate(racing.contestants)]
        inks, note = list(range(len(series))), "" if best is None else "dashes: best possible"
        if self._shows_means:
            for place, band in enumerate(self.averaging.bands(racing.setups, end, stride, racing.table)):
                if band:
                    series.append(Series(panels.points(len(band.mean), band.stride), band.mean, spread=band.spread))
                    inks.append(place)
            ready = f"dots: mean of {RUNS:,} runs; band: ±2 sd of one run"
            note = self.averaging.status if self.averaging.is_busy else ready
        lines = panels.chart(panel.pen, world, series, inks, end, best)
        panel.show(lines, panels.chart_title(world, stride), note)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        with self.acting():
            self.racing.selected = min(list(self.query(Board)).index(event.board), len(self.racing.contestants) - 1)

    def on_screen_suspend(self) -> None:
        self.averaging.stop()

    def on_unmount(self) -> None:
        self.averaging.stop()

    def action_run(self) -> None:
        with self.acting():
            self.racing.toggle()

    def action_speed(self, by: int) -> None:
        with self.acting():
            self.racing.pace.shift(by)

    def action_step(self) -> None:
        with self.acting():
            self.racing.step()

    def action_finish(self) -> None:
        with self.acting():
            self.racing.run_more(1)

    def action_train(self) -> None:
        with self.acting():
            self.racing.run_more(self.chosen.agent.settings.episodes)

    def action_reset(self) -> None:
        with self.acting():
            self.racing.restart(self.racing.setups)

    def action_select(self) -> None:
        with self.acting():
            self.racing.selected = (self.racing.selected + 1) % len(self.racing.contestants)

    def action_drop(self) -> None:
        with self.acting():
            self.racing.remove_selected()

    def action_means(self) -> None:
        with self.acting():
            self._shows_means = not self._shows_means
            self.averaging.stop()

    def action_parameters(self) -> None:
        racing, chosen = self.racing, self.chosen.agent.setup

        def apply(values: dict[str, Any]) -> None:
            changed = chosen.changed(values)
            setups = racing.under_rules_of(changed)
            setups[racing.selected] = changed
            racing.change(setups)

        title = f"Contestant {LETTERS[racing.selected]}; its table is kept, and r starts the race again"
        self.app.push_screen(Parameters(title, chosen, apply))

    def action_add(self) -> None:
        racing = self.racing
        if len(racing.contestants) == MOST:
            self.cliff_app.say(f"A race takes at most {MOST} contestants; x drops one.", is_error=True)
            return
        taken = {setup.settings.algo for setup in racing.setups}
        fresh = self.chosen.agent.setup.changed({"algo": next(algo for algo in ALGORITHMS if algo not in taken)})
        title = f"New contestant {LETTERS[len(racing.contestants)]}; the race starts again"
        self.app.push_screen(Parameters(title, fresh, lambda values: racing.add(fresh.changed(values)), ["learner"]))

    def action_save(self) -> None:
        offer_to_save_agent(self.cliff_app, self.chosen.agent)

    def action_watch(self) -> None:
        self.session.watch_agent(self.chosen.agent, f"{self.racing.names[self.racing.selected]}, from Race")
        self.cliff_app.action_show("watch")
