"""The panels that show while a round is played."""

from cliff_tui.app.board.board import Board
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.picture import Picture
from cliff_tui.app.panels.q_values import draw_q_values_of
from cliff_tui.app.panels.score import Tally, draw_endings, draw_score
from cliff_tui.app.play.games.own_world import OwnWorldGame
from cliff_tui.app.play.levels import LEVELS, MOST_STARS, show_stars
from cliff_tui.app.play.playing import Playing
from cliff_tui.words import number

_STAR = (
    "....#....",
    "...###...",
    "#########",
    ".#######.",
    "..#####..",
    ".###.###.",
    ".#.....#.",
)
_HINT_OFFER = (
    "Press v for the exact ones, and again for those of the agent in Train. A round with hints earns no record."
)


class PlayBoard(Board[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        scene = playing.scene()
        title = scene.title if scene.q is not None else "Review" if playing.game.review else "Rewards"
        return self.draw_scene(pen, scene, title)


class RoundPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        game, episode = playing.game, playing.game.episode
        rows = [*game.rows(), ("ε", number(game.epsilon)), ("your best", playing.your_best)]
        rows.insert(1 if len(rows) < 5 else len(rows), ("step", f"{episode.steps:,}"))
        role = "good" if episode.ending == "goal" and not episode.falls else "bad" if episode.falls else "text"
        note = "no record" if playing.hints.were_used else "new best!" if playing.is_new_best else ""
        return Drawing(draw_score(pen, Tally(episode.total, rows, role), pen.height), "This round", note)


class AimPanel(Card[Playing]):
    """What earns each star or, in a world that is no level, par."""

    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        game = playing.game
        if isinstance(game, OwnWorldGame):
            best = "best on average" if game.world.is_stochastic else "best possible"
            lines = [*pen.pairs([(best, game.describe_score(game.par))]), draw_endings(pen, game.endings, pen.width)]
            return Drawing(lines, "Fewest steps" if game.is_scored_by_steps else "Highest return")
        kept, earned = (
            playing.scores.best(game.level),
            game.result.stars if game.result and not playing.hints.were_used else 0,
        )
        lines = _large_stars(pen, earned) if pen.height >= 8 and pen.width >= 29 and pen.palette.has_pixels else []
        for stars, goal in enumerate(game.level.goals, 1):
            label = [[pen(("★" * stars).ljust(MOST_STARS), "accent" if stars <= earned else "dim")]]
            text = pen.resized(pen.width - MOST_STARS - 1, 0).paragraph(goal, "strong" if stars <= earned else "text")
            lines += pen.beside(label, text, MOST_STARS + 1)
        return Drawing(lines, "Stars", f"you have {show_stars(kept.stars)}" if kept else "")


class RulesPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        return Drawing(pen.paragraph(playing.game.level.rules), "How it works")


class HintPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        scene, hints = playing.scene(), playing.hints
        if scene.q is None:
            return Drawing(pen.paragraph("Working them out…" if hints.is_busy else _HINT_OFFER, "dim"), "Q-values")
        pupil = {} if scene.q is hints.q else {"learnt": scene.q}
        tables = pupil | ({hints.shown: hints.q} if hints.shown else {})
        state = scene.updated_pair[0] if scene.updated_pair else scene.agent or 0
        state = scene.world.origin if scene.world.terminal[state] else state
        lines = draw_q_values_of(pen, scene, state, tables)
        is_blank = hints.shown == "Train" and not scene.has_preference.any()
        note = "Untrained: press 1 to train." if is_blank else f"They are at γ {number(hints.gamma)}."
        lines += [[pen(note, "dim")]] if len(lines) < pen.height else []
        return Drawing(lines, f"Q-values at {scene.world.label(state)}")


class LevelsPanel(Card[Playing]):
    """In two columns where it is short, and with each level's idea where it is tall."""

    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        lines = []
        for place, level in enumerate(LEVELS.values(), 1):
            kept, is_open = playing.scores.best(level), level is playing.game.level
            name = pen(f"{'>' if is_open else ' '}{place} {level.name:<8}", "strong" if is_open else "text")
            lines.append([name, pen(show_stars(kept.stars if kept else 0), "accent" if kept else "dim")])
            lines += [[pen(f"   {level.idea}", "dim")]] if pen.height >= 2 * len(LEVELS) and pen.width > 44 else []
        if len(lines) > pen.height:
            half = (len(lines) + 1) // 2
            lines = pen.beside(lines[:half], lines[half:], pen.width // 2)
        return Drawing(lines, "Levels", "m chooses one")


def _large_stars(pen: Pen, earned: int) -> list[Line]:
    pitch, colours = len(_STAR[0]) + 1, pen.palette.colours
    picture = Picture(MOST_STARS * pitch - 1, 4, pen.paper)
    for star in range(MOST_STARS):
        for y, row in enumerate(_STAR):
            for x in (x for x, pixel in enumerate(row) if pixel == "#"):
                picture.fill(star * pitch + x, y, 1, 1, colours["route" if star < earned else "bar"])
    return pen.centred(picture.lines())
