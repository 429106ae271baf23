"""The panels of Play."""

from cliff_tui.analysis.route import falls_short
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
        rows.append(("reward total", rounded(rollout.total)))
        par, record = playing.par, playing.record
        if playing.is_scored_by_steps:
            rows += [
                ("par", _steps(par.steps if par else None)),
                ("your best", _steps(record.steps if record else None)),
            ]
        else:
            rows += [
                ("par", rounded(par.total if par else None)),
                ("your best", rounded(record.total if record else None)),
            ]
        return Drawing(pen.pairs(rows, strong="step" if playing.is_scored_by_steps else "reward total"), "Score")


class NewsPanel(Panel[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        return Drawing([[], *pen.centred([line for news in _news(playing) for line in pen.paragraph(*news)])])


def _news(playing: Playing) -> list[tuple[str, str]]:
    """Each paragraph, with its role."""
    world, rollout = playing.world, playing.rollout
    if not rollout.recent:
        how = "Move with the arrow keys." if world.has_directions else "The arrows pick a door, and enter takes it."
        return [(_aim(playing), "strong"), (how, "dim")]
    last, total = describe_move(world, rollout.recent[-1]), rounded(rollout.total)
    if rollout.ending == "goal":
        news = f"GOAL in {counted(rollout.steps, 'step')}, for a total of {total}. {_against_par(playing)}".strip()
        return [(news, "good"), (f"A new best! {_AGAIN}" if playing.is_new_record else _AGAIN, "strong")]
    if rollout.ending:
        why = "YOU FELL, and that ends the round" if rollout.ending == "fall" else "The step limit ends the round"
        return [(f"{why} at {total}.", "bad"), (last, "dim"), (_AGAIN, "strong")]
    if rollout.recent[-1].fell:
        return [("YOU FELL! Back to the start, and the round goes on.", "bad"), (last, "dim")]
    return [(last, "text")]


def _aim(playing: Playing) -> str:
    if playing.par and playing.par.is_goal_too_far:
        return f"No route reaches the goal within the limit of {_steps(playing.setup.settings.max_steps)}."
    if playing.is_scored_by_steps:
        return "Every arrival earns the same here, so reach the goal in the fewest steps that you can."
    return "Reach the goal with the highest reward total that you can."


def _against_par(playing: Playing) -> str:
    """Where moves slip, one round is partly luck and says nothing against an average."""
    par, rollout = playing.par, playing.rollout
    if par is None or playing.world.is_stochastic:
        return ""
    if par.total is None:
        return "There is no par: a cycle pays here, so a longer walk can earn more."
    if not playing.is_scored_by_steps and falls_short(rollout.total, par.total):
        how = "" if par.steps else ", by keeping away from the goal"
        return f"Par is {rounded(par.total - rollout.total)} better{how}."
    if par.steps and par.steps < rollout.steps:
        return f"Par earns the same in {_steps(par.steps)}."
    return "That is par: nobody can do better."


def _steps(count: float | None) -> str:
    return "-" if count is None else counted(count, "step")
