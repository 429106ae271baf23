"""The commands and their flags. Each imports its work only when it runs, so that none pays for another."""

from typing import Any

import click

from cliff_tui import __version__
from cliff_tui.cli import options
from cliff_tui.cli.options import LEARNER, WORLD, given, parsed

_WRITING = ("order", "flat")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="cliff-tui %(version)s")
@options.settings([*LEARNER, *_WRITING, "from"])
@click.pass_context
def cli(context: click.Context, /, **flags: Any) -> None:
    """Watch an agent learn the cliff walk, with the exact answer beside it.

    With no command, opens the app, already training.
    """
    if context.invoked_subcommand is None:
        from cliff_tui.cli.launch import launch

        launch("train", parsed(flags))


@cli.command()
@options.settings([*LEARNER, *_WRITING, "from"])
def play(**flags: Any) -> None:
    """Open the app with you as the agent."""
    from cliff_tui.cli.launch import launch

    launch("play", parsed(flags))


@cli.command()
@click.argument("table", required=False)
@click.option("--follow", is_flag=True, help="Redraw whenever the file is saved again.")
@options.axes
@options.row_zero
@options.settings([*WORLD, "gamma", "seed", "order"])
def watch(table: str | None, follow: bool, axes: str | None, row_zero: str | None, **flags: Any) -> None:
    """Open the app on a table's greedy policy.

    TABLE is a path or a bundled table's name; without one, a picker opens.
    """
    from cliff_tui.cli.launch import launch_watch

    if follow and table is None:
        raise click.UsageError("--follow needs the file to follow, as in: cliff-tui watch q.npy --follow")
    launch_watch(parsed(flags), table, follow, axes, row_zero)


@cli.command()
@options.settings([*LEARNER, *_WRITING, "from"], repeated=["algo"])
def race(**flags: Any) -> None:
    """Open the app with two to four agents learning at once.

    Name them with --algo, or race one algorithm against itself with a list: --epsilon 0.1,0.3
    """
    from cliff_tui.cli.launch import launch_race

    launch_race(given(flags))


@cli.command()
@options.out
@options.force
@options.as_json
@options.settings([*LEARNER, *_WRITING, "from"])
def train(out: str | None, force: bool, as_json: bool, **flags: Any) -> None:
    """Train one agent without the app, and print its policy."""
    from cliff_tui.cli.train import train

    train(parsed(flags), out, force, as_json)


@cli.command()
@options.out
@options.force
@options.as_json
@options.settings([*LEARNER, *_WRITING])
def solve(out: str | None, force: bool, as_json: bool, **flags: Any) -> None:
    """Print the exact optimal values and policy.

    With an --algo of the SARSA family, prints what that learner heads for: the best policy that explores.
    """
    from cliff_tui.cli.solve import solve

    solve(parsed(flags), out, force, as_json)


@cli.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@options.as_json
@options.csv
@options.force
@options.axes
@options.row_zero
@options.settings([*WORLD, "gamma", "order"])
def check(
    paths: tuple[str, ...], as_json: bool, csv: str | None, force: bool, axes: str, row_zero: str, **flags: Any
) -> int:
    """Report on tables, or folders of them: how each is read, where it goes, and what is wrong with it."""
    from cliff_tui.cli.check import check

    return check(paths, parsed(flags), axes, row_zero, as_json, csv, force)


@cli.command()
@click.option("--runs", default="100", metavar="N", show_default=True, help="Runs to average for each combination.")
@click.option("--jobs", metavar="N", help="Cores to use.  [default: all]")
@click.option("--plot", metavar="FILE", help="Draw a figure as .png or .svg (needs the plot extra).")
@click.option("--curves", is_flag=True, help="Draw learning curves even when a setting is swept.")
@options.as_json
@options.csv
@options.force
@options.settings([*LEARNER, "from"], repeated=["algo"])
def compare(
    runs: str,
    jobs: str | None,
    plot: str | None,
    curves: bool,
    as_json: bool,
    csv: str | None,
    force: bool,
    **flags: Any,
) -> None:
    """Average many runs for each algorithm and setting.

    Any numeric setting takes a comma list (--alpha 0.1,0.5,1), and every combination is run.
    """
    from cliff_tui.cli.compare import compare

    compare(given(flags), runs, jobs, plot, curves, as_json, csv, force)
