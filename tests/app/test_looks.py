"""Light and dark, few colours, no colour and ASCII."""

from itertools import combinations

import pytest
from rich.color import Color, ColorSystem

from cliff_tui.app.drawing.palette import Palette, brightness
from cliff_tui.app.drawing.picture import Picture
from tests.app.driver import started
from tests.app.tables import MEDIUM, cliff_route


@pytest.mark.parametrize("is_dark", [True, False])
@pytest.mark.parametrize(
    ("depth", "system"), [("truecolor", "TRUECOLOR"), ("256", "EIGHT_BIT"), ("standard", "STANDARD")]
)
def test_what_must_be_told_apart_keeps_apart_in_every_palette(is_dark, depth, system):
    palette = Palette(is_dark, depth)

    def shown(colour):
        return Color.from_rgb(*colour).downgrade(ColorSystem[system])[2:]

    on_board = [shown(palette.colours[role]) for role in ("route", "fear", "updated", "goal", "head", "ground")]
    assert all(a != b for a, b in combinations(on_board, 2))
    assert not set(on_board) & set(map(shown, palette.ramps["value"]))
    for ramp in palette.ramps.values():
        assert list(map(brightness, ramp)) == sorted(map(brightness, ramp))
    for role in ("text", "dim", "accent", "good", "bad"):
        assert abs(brightness(palette.colours[role]) - brightness(palette.colours["card"])) > 70


@pytest.mark.parametrize("ascii", [True, False])
async def test_without_pixels_all_is_told_by_characters(monkeypatch, ascii):
    monkeypatch.setenv("NO_COLOR", "1")
    table = cliff_route()
    table[29, 1] = -100
    async with started(size=MEDIUM, table=table, ascii=ascii) as app:
        await app.press("up")
        assert "▀" not in app.text
        assert "(o_o)" in app.cell(2, 0).words
        assert ("===>===" if ascii else "━━━►━━━") in app.cell(2, 5).words
        assert [("xxx" if ascii else "✗✗✗") in app.cell(2, column).words for column in (4, 5)] == [False, True]
        assert ("^^^^^^^" if ascii else "▲▲▲▲▲▲▲") in app.cell(3, 5).words
        assert "GOAL" in app.cell(3, 11).words


async def test_d_switches_the_theme_of_everything():
    async with started(size=MEDIUM) as app:
        before = [app.panel("This episode").brightness, app.cell(0, 0).brightness]
        await app.press("d")
        assert max(before) < 70 < 180 < min(app.panel("This episode").brightness, app.cell(0, 0).brightness)


def test_a_wide_character_that_is_half_covered_leaves_the_row_its_width():
    for x in range(6):
        picture = Picture(6, 1, (0, 0, 0))
        picture.write(1, 0, "泥地泥")
        picture.write(x, 0, "a")
        assert sum(segment.cell_length for segment in picture.lines()[0]) == 6
