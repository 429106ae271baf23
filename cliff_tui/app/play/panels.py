"""The panels of Play."""

from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Drawing, Panel
from cliff_tui.app.drawing.pen import Pen
from cliff_tui.app.play.playing import Playing
from cliff_tui.reports.steps import describe_move
from cliff_tui.words import counted, rounded

_AGAIN = "Press r for the next round."


class PlayBoard(Board[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        return self.draw_scene(pen, self.with_ripple(playing.scene()), "You are the agent")


class ScorePanel(Panel[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        rollout = playing.rollout
        rows = [("round", f"{playing.round:,}"), ("step", f"{rollout.steps:,}")]
        if playing.world.can_fall:
            rows.append(("falls", f"{rollout.falls:,}"))
        rows += [("reward total", rounded(rollout.total)), ("par", rounded(playing.par))]
        return Drawing(pen.pairs([*rows, ("your best", rounded(playing.record))], strong="reward total"), "Score")


class NewsPanel(Panel[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        return Drawing([[], *pen.centred([line for news in _news(playing) for line in pen.paragraph(*news)])])


def _news(playing: Playing) -> list[tuple[str, str]]:
    """Each paragraph, with its role."""
    world, rollout = playing.world, playing.rollout
    if not rollout.recent:
        how = "Move with the arrow keys." if world.has_directions else "The arrows pick a door, and enter takes it."
        return [("Reach the goal with the highest reward total that you can.", "strong"), (how, "dim")]
    last, total = describe_move(world, rollout.recent[-1]), rounded(rollout.total)
    if rollout.ending == "goal":
        news = f"GOAL in {counted(rollout.steps, 'step')}, for a total of {total}."
        if playing.par is not None and not world.is_stochastic:
            gap = playing.par - rollout.total
            news += " That is par: nobody can do better." if gap < 1e-9 else f" Par is {rounded(gap)} better."
        return [(news, "good"), (f"A new best! {_AGAIN}" if playing.is_new_record else _AGAIN, "strong")]
    if rollout.ending:
        why = "YOU FELL, and that ends the round" if rollout.ending == "fall" else "The step limit ends the round"
        return [(f"{why} at {total}.", "bad"), (last, "dim"), (_AGAIN, "strong")]
    if rollout.recent[-1].fell:
        return [("YOU FELL! Back to the start, and the round goes on.", "bad"), (last, "dim")]
    return [(last, "text")]
