"""The panels of Race."""

from collections.abc import Iterable

from cliff_tui.analysis.verdict import Verdict
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.panels.curves import chart_title, curve, draw_curves, midpoints
from cliff_tui.app.race.averaging import RUNS
from cliff_tui.app.race.racing import LETTERS, Racing
from cliff_tui.reports.chart import Series
from cliff_tui.reports.race import Standing, summarise
from cliff_tui.words import aligned, percent, rounded


class ContestantBoard(Board[Racing]):
    HAS_LEGEND = False

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index
        self.page = range(0)  # the contestants whose boards show

    def draw(self, pen: Pen, racing: Racing) -> Drawing:
        contestant, hidden = racing.contestants[self.index], len(racing.contestants) - len(self.page)
        scene = contestant.scene(self.view, is_waiting=contestant.run.episodes > racing.episodes)
        status = self.view.value if self.index == self.page.start else ""
        if scene.shows_epsilon_greedy_values:
            status = "ε-greedy values"
        if hidden and self.index == self.page.stop - 1:
            status = f"tab: {hidden} more"
        return self.draw_scene(pen, scene, f"{LETTERS[self.index]}: {racing.names[self.index]}", status)


class StandingsPanel(Panel[Racing]):
    def draw(self, pen: Pen, racing: Racing) -> Drawing:
        table = _table(pen, racing)
        lines = table + pen.paragraph(_sentence(pen, racing, rows=pen.height - len(table)), "strong")
        return Drawing(lines, f"Episode {racing.episodes + 1:,}", racing.status)


class RaceChartPanel(Panel[Racing]):
    def draw(self, pen: Pen, racing: Racing) -> Drawing:
        verdict, (end, stride) = racing.chosen.judge.verdict, racing.chart_axis
        best = verdict.best_score if verdict else None
        series = [curve(run, stride, letter) for run, letter in zip(racing.runs, LETTERS, strict=False)]
        colours, note = list(range(len(series))), "" if best is None else "dashes: best possible"
        if racing.shows_means:
            for index, band in enumerate(racing.averaging.bands):
                if band:
                    series.append(Series(midpoints(len(band.mean), band.stride), band.mean, spread=band.spread))
                    colours.append(index)
            ready = f"dots: mean of {RUNS:,} runs; band: ±2 sd of one run"
            note = racing.averaging.status if racing.averaging.is_busy else ready
        lines = draw_curves(pen, racing.world, series, colours, end, best)
        return Drawing(lines, chart_title(racing.world, stride), note)


def _table(pen: Pen, racing: Racing) -> list[Line]:
    headings = ["earning", "greedy route", "exploring", *(["falls"] if racing.world.can_fall else [])]
    widths = [len(heading) + (2 if pen.width < 100 else 6) for heading in headings]
    margin = min(pen.width - sum(widths), max(map(len, racing.names)) + 12)

    def row(name: str, role: str, cells: Iterable[str], cell_role: str) -> Line:
        numbers = "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=False))
        return [pen(aligned(pen.plain(name), margin), role), pen(numbers, cell_role)]

    lines = [row("", "dim", headings, "dim")]
    for index, (contestant, name) in enumerate(zip(racing.contestants, racing.names, strict=True)):
        cells = [rounded(contestant.run.returns.recent_mean)]
        if verdict := contestant.judge.verdict:
            exploring = verdict.exploring
            cells += [_greedy_return(verdict), rounded(exploring.mean_return), percent(exploring.fall_probability)]
        pointer = ">" if index == racing.selected else " "
        lines.append(row(f"{pointer}{LETTERS[index]} {name}", f"series{index}", cells, "text"))
    return lines


def _greedy_return(verdict: Verdict) -> str:
    route = verdict.route
    if verdict.is_untrained:
        return "untrained"
    if route.total is None:
        return "loops"
    if route.outcome == "truncated" and route.success is None:
        return "too long"
    return (
        f"falls {rounded(route.total)}" if route.outcome == "fall" and route.success is None else rounded(route.total)
    )


def _sentence(pen: Pen, racing: Racing, rows: int) -> str:
    """Letters stand in for names that are alike, or too long."""
    ready = [
        (each.run.returns.recent_mean or 0.0, each.run.lengths.recent_mean or 0.0, each.judge.verdict)
        for each in racing.contestants
        if each.run.episodes and each.judge.verdict
    ]
    if len(ready) < len(racing.contestants):
        return "They keep in step: whoever finishes an episode first waits for the others."
    names = racing.names
    for naming in (names if len(set(names)) == len(names) else LETTERS, LETTERS):
        sentence = summarise([Standing(name, *each) for name, each in zip(naming, ready, strict=False)])
        if len(pen.wrap(sentence, pen.width)) <= rows:
            break
    return sentence
