"""The panels of Play."""

from cliff_tui.analysis import par
from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.panels.score import Tally, draw_endings, draw_score
from cliff_tui.app.play.playing import Playing
from cliff_tui.words import counted, rounded


class PlayBoard(Board[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        return self.draw_scene(pen, playing.scene(), "Rewards")


class RoundPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        rollout = playing.rollout
        rows = [("episode", f"{playing.round:,}"), ("step", f"{rollout.steps:,}")]
        rows += [("falls", f"{rollout.falls:,}")] if playing.world.can_fall else []
        role = "good" if rollout.ending == "goal" and not rollout.falls else "bad" if rollout.falls else "text"
        return Drawing(draw_score(pen, Tally(rollout.total, rows, role), pen.height), "This round")


class RecordPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        def shown(score: par.Score | par.Par | None) -> str:
            if playing.is_scored_by_steps:
                return "-" if score is None or score.steps is None else counted(score.steps, "step")
            return rounded(score.total if score else None)

        best = "best on average" if playing.world.is_stochastic else "best possible"
        lines = pen.pairs([(best, shown(playing.par)), ("your best", shown(playing.record))])
        lines.append(draw_endings(pen, playing.endings, pen.width))
        meaning = pen.paragraph("A round's return is the sum of its rewards.", "dim")
        title = "Fewest steps" if playing.is_scored_by_steps else "Highest return"
        return Drawing(lines + (meaning if len(lines + meaning) <= pen.height else []), title)
