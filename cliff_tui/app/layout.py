"""Where a mode's panels go in a terminal of a given size. The board comes first, and the cards have what is left."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from textual.geometry import Region

from cliff_tui.app.board.board import measure
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.worlds.world import Definition, World

Places: TypeAlias = dict[Panel[Any], Region]
Share: TypeAlias = tuple[Panel[Any], float]  # a panel, and its share of a row or a column
Shares: TypeAlias = Sequence[Share]

_CARD_ROWS, _CARD_COLUMNS = 7, 29
_ROWS_BELOW, _ROWS_BELOW_WHEN_HUGE = 9, 17


class Stage(NamedTuple):
    """The part of the screen between the narration and the keys."""

    region: Region
    is_wide: bool  # from 110×32, with room for every card
    is_huge: bool  # from 170×45

    @property
    def side_width(self) -> int:
        return 50 if self.is_huge else 34


def compact(
    stage: Stage,
    definition: Definition,
    board: Panel[Any],
    cards: Shares,
    most_rows: int = 14,
    side_width: int = _CARD_COLUMNS,
) -> Places:
    """The cards go below the board or beside it, whichever shows the world larger. None is over `most_rows` high."""
    (x, y, width, height), side_width = stage.region, stage.side_width if stage.is_wide else side_width
    below, rows = measure(definition, width - 2, height - _CARD_ROWS)
    beside, _ = measure(definition, width - side_width - 2, height)
    if beside > below:
        left, right = stage.region.split_vertical(-side_width)
        right = right.crop_size((side_width, len(cards) * (most_rows + 1) - 1))
        return {board: left.shrink((0, 1, 0, 1))} | in_column(right, [(card, 1) for card, _ in cards], height > 23)
    rows = max(rows, height - most_rows)
    return {board: Region(x + 1, y, width - 2, rows)} | in_row(Region(x, y + rows, width, height - rows), cards)


def wide(
    stage: Stage, definition: Definition, board: Panel[Any], below: Shares, side: Shares, rows_below: int = 0
) -> Places:
    """A share of `side` that is above 1 is a number of rows. The cards below get at least any `rows_below`."""
    main, right = stage.region.shrink((0, 0, 1, 1)).split_vertical(-stage.side_width)
    x, y, width, height = main.shrink((0, 1, 0, 0))
    rows_below = rows_below or (_ROWS_BELOW_WHEN_HUGE if stage.is_huge else _ROWS_BELOW)
    _, rows = measure(definition, width, height - rows_below - 1)
    lower = Region(x, y + rows + 1, width, height - rows - 1)
    return {board: Region(x, y, width, rows)} | in_row(lower, below) | in_column(right, side, has_gaps=True)


def q_rows(world: World, stage: Stage) -> int:
    """For the card of Q-values: a row for each move, as far as the screen allows."""
    return 3 + min(max(int(world.allowed.sum(axis=1).max()), 4), 9 if stage.is_huge else 5)


def in_row(region: Region, shares: Shares) -> Places:
    spans = _spans(region.width, [share for _, share in shares], gap=1)
    return {
        panel: Region(region.x + at, region.y, size, region.height)
        for (panel, _), (at, size) in zip(shares, spans, strict=True)
    }


def in_column(region: Region, shares: Shares, has_gaps: bool) -> Places:
    spans = _spans(region.height, [share for _, share in shares], gap=int(has_gaps))
    return {
        panel: Region(region.x, region.y + at, region.width, size)
        for (panel, _), (at, size) in zip(shares, spans, strict=True)
    }


def _spans(length: int, shares: list[float], gap: int) -> list[tuple[int, int]]:
    """Each one's start and size. Shares up to 1 divide what the fixed sizes leave."""
    spare = length - gap * (len(shares) - 1) - sum(int(share) for share in shares if share > 1)
    flexible, at, spans = sum(share for share in shares if share <= 1), 0, []
    for share in shares:
        size = int(share) if share > 1 else round(spare * share / flexible)
        if share <= 1:
            spare, flexible = spare - size, flexible - share
        spans.append((at, max(size, 0)))
        at += size + gap
    return spans
