"""Starting the app: everything that can be refused is refused before the screen is taken over."""

import signal
import sys
from typing import Any

import click

from cliff_tui.app.session import USUAL_RACE, Session
from cliff_tui.cli.output import is_ascii
from cliff_tui.cli.starting import starting_point
from cliff_tui.errors import CliffError


def launch(mode: str, flags: dict[str, Any]) -> None:
    _run(_session(flags), mode)


def launch_watch(
    flags: dict[str, Any], table: str | None, follow: bool, axes: str | None, row_zero: str | None
) -> None:
    from cliff_tui.tables.recognise import Hints

    # Here the flags say how to read a table, which may be from a world where some of them make no sense.
    own = flags if "world" in flags else {name: flags[name] for name in ("seed", "ascii") if name in flags}
    session = _session({name: value for name, value in own.items() if name != "order"})
    session.reading_flags, session.hints = flags, Hints(flags.get("order"), axes, row_zero)
    if table is not None and follow:
        session.follow(table)
    elif table is not None:
        session.watch(table)
    _run(session, "watch")


def launch_race(typed: dict[str, Any]) -> None:
    from cliff_tui.analysis.solve import check_finite
    from cliff_tui.app.modes.racing import FEWEST, MOST
    from cliff_tui.learning.combinations import combinations

    entrants = combinations(typed)
    if len(entrants) == 1 and "algo" not in typed:
        entrants = [entrants[0] | {"algo": algo} for algo in USUAL_RACE]
    if not FEWEST <= len(entrants) <= MOST:
        raise CliffError(
            f"a race takes {FEWEST} to {MOST} contestants, and these flags make {len(entrants)}. "
            "Give --algo once for each, or one --algo and a list such as --epsilon 0.1,0.3"
        )
    session = _session(entrants[0])
    setups = [session.setup.changed(each) for each in entrants]
    for setup in setups:
        check_finite(setup)
    session.race(setups, session.training.agent.q.copy() if "from" in typed else None)
    _run(session, "race")


def _session(flags: dict[str, Any]) -> Session:
    return Session(*starting_point(flags), ascii=is_ascii())


def _run(session: Session, mode: str) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise CliffError("the app needs a terminal. Without one, use cliff-tui train, solve, check or compare")
    from cliff_tui.app.app import CliffApp

    app = CliffApp(session, mode)
    # A background thread must hand the interpreter back sooner than the default 5 ms, or keys lag.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, lambda number, _: app.stop_soon(128 + number))
    app.run()
    raise click.exceptions.Exit(app.return_code or 0)
