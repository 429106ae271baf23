"""Records the manual's pictures from the app itself: python docs/record.py (needs the dev and test extras)."""

import asyncio
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from cliff_tui.app.app import CliffApp
from cliff_tui.app.debug.debugging import Debugging
from cliff_tui.app.play.playing import Playing
from cliff_tui.app.session import Session
from cliff_tui.debugging.checker import Checker, Request
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import set_up

COLUMNS, ROWS = 120, 36
WIDE, HIGH = 8, 16
FRAME, LENGTH = 0.1, 26
IMAGES = Path(__file__).parent / "images"
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


async def film() -> list:
    """The screens of an untouched app."""
    app, screens = CliffApp(Session(set_up(Overrides(seed=7)))), []
    async with app.run_test(size=(COLUMNS, ROWS)):
        for _ in range(int(LENGTH / FRAME)):
            await asyncio.sleep(FRAME)
            screens.append(app.screen._compositor.render_strips())
    return screens


async def after(keys: str, mode: str = "train", **flags: object) -> list:
    """The screen once these keys have been pressed, and what they began is done."""
    app = CliffApp(Session(set_up(Overrides(seed=1, **flags)), is_paused=True), mode)
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        for key in keys.split():
            await pilot.press(key)
            while app.screen_stack[0].state.is_busy:
                await asyncio.sleep(FRAME)
        await asyncio.sleep(3)
        return app.screen._compositor.render_strips()


async def review() -> list:
    """The screen after one walk along the edge with shaky hands, and two in the middle row."""
    session = Session(set_up(Overrides(seed=5)))
    playing = session.state(Playing)
    playing.open_level("shaky")
    for wanted in (2, 1, 1):
        if playing.game.is_between_episodes:
            playing.go_on()
        while playing.game.can_move:
            row, column = divmod(playing.game.episode.state, 12)
            playing.steer("down" if column == 11 else "up" if row > wanted else "right")
    app = CliffApp(session, "play")
    async with app.run_test(size=(COLUMNS, ROWS)):
        await asyncio.sleep(1)
        return app.screen._compositor.render_strips()


async def first_difference(folder: Path) -> list:
    """The screen where the manual's own script goes wrong."""
    manual = (IMAGES.parent / "debug.md").read_text(encoding="utf-8")
    script = folder / "my_sarsa.py"
    script.write_text(manual.partition('title="my_sarsa.py"\n')[2].partition("```")[0], encoding="utf-8")
    session = Session(set_up(Overrides()))
    debugging = session.state(Debugging)
    debugging.begin(Checker(Request(script, sys.executable)))
    app = CliffApp(session, "debug")
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        await pilot.press("f")
        await asyncio.sleep(3)
        return app.screen._compositor.render_strips()


@cache
def glyph(char: str, ink: tuple, paper: tuple, bold: bool) -> Image.Image:
    image = Image.new("RGB", (WIDE, HIGH), paper)
    draw = ImageDraw.Draw(image)
    if char == "▀":
        draw.rectangle((0, 0, WIDE, HIGH // 2 - 1), ink)
    elif "\u2800" <= char <= "\u28ff":
        for x, y in (dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(char) >> bit & 1):
            draw.rectangle((4 * x + 1, 4 * y + 1, 4 * x + 2, 4 * y + 2), ink)
    else:
        draw.text(
            (0, 0),
            char,
            ink,
            ImageFont.truetype(FONTS / ("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"), 13),
        )
    return image


def picture(strips: list) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDE, ROWS * HIGH))
    for row, strip in enumerate(strips):
        for column, (char, style) in enumerate((char, each.style) for each in strip for char in each.text):
            ink, paper = (tuple(colour.get_truecolor()) for colour in (style.color or style.bgcolor, style.bgcolor))
            image.paste(glyph(char, ink, paper, bool(style.bold)), (column * WIDE, row * HIGH))
    return image


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    with tempfile.TemporaryDirectory() as os.environ["CLIFF_TUI_DATA"]:
        for name, screen in {
            "first-update": after("up"),
            "learnt": after("up right down t"),
            "race": after("t m", "race", preset="textbook"),
            "plan": after("enter enter n n n", "plan", world="4x3"),
        }.items():
            picture(asyncio.run(screen)).save(IMAGES / f"{name}.png")
        picture(asyncio.run(review())).save(IMAGES / "play.png")
        picture(asyncio.run(first_difference(Path(os.environ["CLIFF_TUI_DATA"])))).save(IMAGES / "debug.png")
    pictures = [picture(strips) for strips in asyncio.run(film())]
    # It opens on the learnt route, for viewers that show only the first frame.
    pictures = [pictures[-22], *pictures]
    colours = Image.new("RGB", (COLUMNS * WIDE, 8 * ROWS * HIGH))
    for place, each in enumerate(pictures[:: len(pictures) // 7]):
        colours.paste(each, (0, place * ROWS * HIGH))
    palette = colours.quantize(255, Image.Quantize.MEDIANCUT)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [1500] + [int(FRAME * 1000)] * len(rest)
    first.save(IMAGES / "train.gif", save_all=True, append_images=rest, duration=durations, loop=0)
