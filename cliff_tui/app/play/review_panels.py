"""The panels that show after a round: how much was skill and how much luck, and the moves that cost the most."""

from cliff_tui.analysis.review import Mistake, Review
from cliff_tui.app.drawing.panel import Card, Drawing
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.play.games.game import COSTLIEST, Game
from cliff_tui.app.play.games.shaky import ShakyGame
from cliff_tui.app.play.playing import Playing
from cliff_tui.words import counted, rounded


class LuckPanel(Card[Playing]):
    """A sum, to be read downwards."""

    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        game, review = playing.game, playing.game.review
        if review is None:
            return Drawing([])
        n_episodes = len(game.episodes) if isinstance(game, ShakyGame) else 1
        scale = (1 if game.unit == "return" else -1) / n_episodes
        best = "best on average" if review.luck or game.episode.world.is_stochastic else "best possible"
        result = {"return": "your return", "steps": "your steps", "moves": "your moves"}[game.unit]
        rows = [(best, rounded(scale * review.best)), ("your choices", _signed(-scale * review.cost))]
        rows += [("luck", _signed(scale * review.luck)), (result, rounded(scale * review.total))]
        lines = pen.pairs(rows, strong=result)
        remark = pen.paragraph(_about_luck(game, review, n_episodes), "dim")
        return Drawing(lines + (remark if len(lines + remark) <= pen.height else []), "Skill and luck")


class MistakesPanel(Card[Playing]):
    def draw(self, pen: Pen, playing: Playing) -> Drawing:
        game, review = playing.game, playing.game.review
        if review is None:
            return Drawing([])
        mistakes, paths = review.costliest(COSTLIEST), _paths(pen, game)
        if not mistakes:
            return Drawing(pen.paragraph("None: you made no mistake.", "good") + paths, "Costliest moves")
        in_full = _numbered(pen, [_describe(mistake, game.unit) for mistake in mistakes])
        # Where there is less room, the sentences are shorter, and then fewer.
        short = (_numbered(pen, [*map(_describe_shortly, mistakes[:count])]) for count in range(len(mistakes), 0, -1))
        options = [in_full, *short]
        lines = next((lines for lines in options if len(lines + paths) <= pen.height), options[-1])
        return Drawing(lines + paths, "Costliest moves", "in total" if isinstance(game, ShakyGame) else "")


def _numbered(pen: Pen, sentences: list[str]) -> list[Line]:
    narrower = pen.resized(pen.width - 2, pen.height)
    return [
        line
        for rank, sentence in enumerate(sentences, 1)
        for line in pen.beside([[pen(str(rank), "marked", bold=True)]], narrower.paragraph(sentence), 2)
    ]


def _about_luck(game: Game, review: Review, n_episodes: int) -> str:
    if n_episodes > 1:
        return f"Means of {n_episodes} episodes."
    if not review.luck:
        return "Chance played no part."
    if review.luck > 0 and game.episode.ending == "fall":
        return "You got away with risks."
    return f"Chance was {'with' if review.luck > 0 else 'against'} you."


def _describe(mistake: Mistake, unit: str) -> str:
    where = f"At {mistake.where}" if mistake.where.startswith("(") else f"In {mistake.where}"
    times = "" if mistake.times == 1 else " twice" if mistake.times == 2 else f" {mistake.times} times"
    cost = f"{rounded(mistake.cost)} in expected return" if unit == "return" else counted(mistake.cost, unit[:-1])
    return f"{where} you chose {mistake.chosen}{times}, when {mistake.better} was best. That cost {cost}."


def _describe_shortly(mistake: Mistake) -> str:
    times = f" ×{mistake.times}" if mistake.times > 1 else ""
    move = f"{mistake.where[0].upper()}{mistake.where[1:]}: {mistake.chosen}{times}"
    return f"{move} cost {rounded(mistake.cost)}; best: {mistake.better}."


def _paths(pen: Pen, game: Game) -> list[Line]:
    """A grid has them on its board."""
    world, episode = game.world, game.episode
    if world.has_directions:
        return []
    paths = {"You": (episode.origin, *(move.landing for move in episode.moves)), "Best": game.best_path()}
    noun, lines = f"{world.definition.STATE_NOUN} ", []
    for whose, path in paths.items():
        names = (world.label(state).removeprefix(noun) for state in path)
        lines += pen.paragraph(f"{whose}: {' → '.join(names)}", "dim") if path else []
    return lines


def _signed(value: float) -> str:
    return f"{'+' if value > 0 else ''}{rounded(value)}"
