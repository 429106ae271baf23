"""The panels of Race."""

from cliff_tui.analysis.planning import rms_error
from cliff_tui.analysis.verdict import Verdict
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.panels.curves import chart_title, curve, draw_curves, midpoints
from cliff_tui.app.panels.score import draw_endings
from cliff_tui.app.race.averaging import RUNS
from cliff_tui.app.race.contestant import Contestant
from cliff_tui.app.race.racing import LETTERS, Racing
from cliff_tui.reports.chart import Series
from cliff_tui.words import aligned, fitted, number, rounded


class ContestantBoard(Board[Racing]):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index
        self.page = range(0)  # the contestants whose boards show

    def draw(self, pen: Pen, racing: Racing) -> Drawing:
        contestant, hidden = racing.contestants[self.index], len(racing.contestants) - len(self.page)
        scene = contestant.scene(self.view, racing.speed, is_waiting=contestant.run.episodes > racing.episodes)
        status = f"tab: {hidden} more" if hidden and self.index == self.page.stop - 1 else scene.title
        title = f"{'>' if self.index == racing.selected else ' '}{LETTERS[self.index]}: {racing.names[self.index]}"
        return self.draw_scene(pen, scene, title, status, heading_role=f"series{self.index}")


class StandingsPanel(Card[Racing]):
    """A column for each contestant."""

    @staticmethod
    def rows_needed(racing: Racing, has_strips: bool) -> int:
        return 6 + racing.world.can_fall + (1 + 2 * len(racing.contestants)) * has_strips

    def draw(self, pen: Pen, racing: Racing) -> Drawing:
        width = min((pen.width - 9) // len(racing.contestants), 7 if pen.width < 40 else 9)
        columns = [_figures(each, width - 1) for each in racing.contestants]
        margin = pen.width - width * len(columns)

        def label(*options: str) -> str:
            return aligned(next((each for each in map(pen.plain, options) if len(each) <= margin), options[-1]), margin)

        measure = ("Mean steps", "Steps") if racing.world.has_constant_return else ("Mean return", "Return")
        measure = ("RMS error", "Error") if racing.chosen.run.settings.policy else measure
        letters = [pen(letter.rjust(width), f"series{n}") for n, letter in enumerate(LETTERS[: len(columns)])]
        lines: list[Line] = [[pen(label(*measure), "dim"), *letters]]
        for names in columns[0]:
            lines.append([pen(label(*names), "dim"), *(pen(column[names].rjust(width)) for column in columns)])
        if pen.height >= self.rows_needed(racing, has_strips=True) - 1:
            lines.append([])
            for index, (run, name) in enumerate(zip(racing.runs, racing.names, strict=True)):
                lines += [
                    [pen(f"{LETTERS[index]}: {name}", f"series{index}")],
                    draw_endings(pen, run.recent_endings, pen.width),
                ]
        return Drawing(lines, f"In episode {racing.episodes + 1:,}", racing.status.partition(" · ")[0])


class RaceChartPanel(Card[Racing]):
    IS_SLOW = True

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
            note = (
                f"mean of {RUNS:,} runs, ±2 sd" if pen.width < 44 else f"band: the mean of {RUNS:,} runs, ±2 sd of one"
            )
            if racing.averaging.is_busy:
                note = (
                    racing.averaging.status
                    if len(racing.averaging.status) <= pen.width
                    else f"averaging {RUNS:,} runs…"
                )
        lines = draw_curves(
            pen.resized(pen.width, pen.height - 1), racing.chosen.run.metric, series, colours, end, best
        )
        return Drawing(lines, chart_title(racing.chosen.run.metric, stride if pen.width > 32 else 1), note)


def _figures(contestant: Contestant, width: int) -> dict[tuple[str, ...], str]:
    """By the row's label, and that label's shorter forms."""
    run, verdict, by_steps = contestant.run, contestant.judge.verdict, contestant.run.world.has_constant_return

    def shown(value: float | None) -> str:
        return rounded(value) if value is None or len(rounded(value)) <= width else fitted(value, width, 1)

    if run.settings.policy:
        errors = {("now",): rms_error(run), ("last 100 episodes", "last 100"): run.errors.recent_mean}
        return {label: "-" if error is None else fitted(error, width, 3) for label, error in errors.items()}
    figures: dict[tuple[str, ...], str] = {
        ("last 100 episodes", "last 100"): shown((run.lengths if by_steps else run.returns).recent_mean),
        ("greedy route", "greedy"): (
            _failure(verdict) or shown(verdict.route.steps if by_steps else verdict.route.total)
        )
        if verdict
        else "…",
    }
    exploring = verdict.exploring if verdict and verdict.has_route else None
    if not by_steps:
        figures["while exploring", "exploring"] = shown(exploring.mean_return if exploring else None)
    if run.world.can_fall:
        figures["episodes with a fall", "chance of a fall", "falls"] = (
            f"{exploring.fall_probability:.{int(width > 4)}%}" if exploring else "-"
        )
    return figures | {("ε",): number(run.epsilon, min(3, width - 2))}


def _failure(verdict: Verdict) -> str | None:
    """A word for a greedy route that does not arrive."""
    route = verdict.route
    if verdict.is_untrained:
        return "-"
    if route.total is None or (route.success is None and route.outcome != "goal"):
        return {"truncated": "long", "fall": "fall"}.get(route.outcome, "loop")
    return None
