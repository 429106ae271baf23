"""`cliff_tui.watch`, and opening the app in its other modes. All that can be refused is refused before it opens."""

from typing import Any, Unpack

from cliff_tui.api.arguments import TableLike, layout_hints, starting_point, starting_points, table_source
from cliff_tui.api.keywords import TrainKeywords, WatchKeywords
from cliff_tui.api.progress import Reporter
from cliff_tui.api.worlds import Arguments, WorldLike, read_arguments
from cliff_tui.app import launch
from cliff_tui.app.session import Session
from cliff_tui.errors import CliffError
from cliff_tui.reports.text import needs_ascii
from cliff_tui.settings.combinations import combinations
from cliff_tui.settings.settings import names_in
from cliff_tui.settings.setup import Start
from cliff_tui.words import unknown_name

_THEMES = ("dark", "light")


def watch(
    table: "TableLike | None" = None,
    world: WorldLike | None = None,
    *,
    follow: bool = False,
    axes: str | None = None,
    row_zero: str | None = None,
    paused: bool = False,
    theme: str | None = None,
    **settings: Unpack[WatchKeywords],
) -> None:
    """Open the app on a table's greedy policy, and return when the user quits. It needs a terminal.

    Args:
        table: A table in any form that `check` takes. Without one, a picker opens.
        world: The world to walk it in. Without one, every built-in world that fits is tried.
        follow: Redraw whenever the file is saved again.
        axes, row_zero: How the array is laid out, if that is not to be worked out from its values.
        paused: Wait for space before the first step.
        theme: "dark", which is the default, or "light".
        settings: The flags of `cliff-tui watch`, such as `order`, `slip` and `fall`.
    """
    from cliff_tui.app.watch.watcher import Watcher

    given, definition = read_arguments(world, settings, WatchKeywords)
    # The rules say how to read a table, which may be from a world where some of them make no sense.
    unsuited = ("preset", "gamma", *names_in("world")) if world is None else ()
    session = new_session(starting_point(Arguments(given.without("order", *unsuited), definition)), paused, theme)
    if "tiles" in given:  # they are drawn on this world's map by now, and would not suit another that is chosen later
        definition = session.first_setup.world.definition
        given = given.without("tiles", *{"goal"} & {*definition.UNUSED_RULES})
    watcher = session.state(Watcher)
    watcher.given, watcher.definition, watcher.hints = given, definition, layout_hints(given, axes, row_zero)
    source = None if table is None else table_source(table)
    if follow:
        if not isinstance(source, str):
            raise CliffError("--follow needs the file to follow, as in: cliff-tui watch q.npy --follow")
        watcher.follow(source)
    elif source is not None:
        watcher.open(source)
    watcher.asks_for_table = source is None
    launch.run_app(session, "watch")


def open_train(
    world: str | None = None, from_: str | None = None, paused: bool = False, theme: str | None = None, **settings: Any
) -> None:
    start = starting_point(read_arguments(world, settings, TrainKeywords), from_)
    launch.run_app(new_session(start, paused, theme), "train")


def open_play(
    level: str | None = None,
    world: str | None = None,
    from_: str | None = None,
    paused: bool = False,
    theme: str | None = None,
    **settings: Any,
) -> None:
    from cliff_tui.app.play.levels import level_named
    from cliff_tui.app.play.playing import Playing

    chosen = None if level is None else level_named(level)
    shaping = [name for name in ("tiles", *names_in("world")) if name in settings] if world is None else ["world"]
    if chosen and shaping:
        flag = f"--{shaping[0].replace('_', '-')}"
        raise CliffError(f"a level has its own world and rules, so give --level or {flag}, not both")
    start = starting_point(read_arguments(world, settings, TrainKeywords), from_)
    session = new_session(start, paused, theme)
    playing = session.state(Playing)
    playing.class_seed = start.setup.settings.seed if "seed" in settings else None
    if chosen and playing.game.level is not chosen:
        playing.open_level(chosen.name)
    launch.run_app(session, "play")


def open_race(
    world: str | None = None, from_: str | None = None, paused: bool = False, theme: str | None = None, **settings: Any
) -> None:
    from cliff_tui.app.race.racing import FEWEST, MOST, USUAL_ALGOS, USUAL_PREDICTORS, Racing

    if "algo" not in settings and len(combinations(settings)) == 1:
        settings["algo"] = USUAL_PREDICTORS if "policy" in settings else USUAL_ALGOS
    start, setups = starting_points(world, settings, TrainKeywords, from_)
    if not FEWEST <= len(setups) <= MOST:
        raise CliffError(
            f"a race takes {FEWEST} to {MOST} contestants, and these flags make {len(setups)}. "
            "Give --algo once for each, or one --algo and a list such as --epsilon 0.1,0.3"
        )
    session = new_session(start, paused, theme)
    session.state(Racing).begin(setups, start.table)
    launch.run_app(session, "race")


def new_session(start: Start, paused: bool, theme: str | None) -> Session:
    name = str(theme or "dark").strip().lower()
    if name not in _THEMES:
        raise CliffError(unknown_name("theme", name, _THEMES))
    ascii = start.setup.settings.ascii or needs_ascii()
    Reporter(is_shown=True, ascii=ascii).note(start.notices)
    return Session(start.setup, start.table, ascii, is_paused=paused, is_dark=name == "dark")
