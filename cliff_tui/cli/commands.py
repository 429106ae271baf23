"""The commands. Each passes its flags to the Python API, and prints the result."""

import os
import sys
from typing import Any

import click

import cliff_tui
from cliff_tui.algorithms.catalogue import CONTROL
from cliff_tui.api.keywords import CheckKeywords, CompareKeywords, PlanKeywords, TrainKeywords, WatchKeywords
from cliff_tui.cli import options
from cliff_tui.cli.options import given
from cliff_tui.cli.output import show
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import SPECS

FAILED, BAD_INPUT = 1, 2


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(cliff_tui.__version__, message="cliff-tui %(version)s")
@options.paused
@options.theme
@options.settings(TrainKeywords, "from")
@click.pass_context
def cli(context: click.Context, /, **flags: Any) -> None:
    """Watch an agent learn the cliff walk, with the exact answer beside it.

    With no command, opens the app, already training.
    """
    if context.invoked_subcommand is None:
        from cliff_tui.api.watching import open_train

        open_train(**given(flags))


@cli.command()
@click.option("--level", metavar="NAME", help="One of cliff, shaky, dark, teacher, ghost, ice, endless.")
@options.paused
@options.theme
@options.settings(TrainKeywords, "from")
def play(**flags: Any) -> None:
    """Open the app with you as the agent, in one of seven levels or in any world."""
    from cliff_tui.api.watching import open_play

    open_play(**given(flags))


@cli.command()
@click.argument("table", required=False)
@click.option("--follow", is_flag=True, help="Redraw whenever the file is saved again.")
@options.axes
@options.row_zero
@options.paused
@options.theme
@options.settings(WatchKeywords)
def watch(**flags: Any) -> None:
    """Open the app on a table's greedy policy.

    TABLE is a path or a bundled table's name; without one, a picker opens.
    """
    cliff_tui.watch(**given(flags))


@cli.command()
@options.paused
@options.theme
@options.settings(TrainKeywords, "from", several_algos=True)
def race(**flags: Any) -> None:
    """Open the app with two to four agents learning at once.

    Name them with --algo, or race one algorithm against itself with a list: --epsilon 0.1,0.3
    """
    from cliff_tui.api.watching import open_race

    open_race(**given(flags))


@cli.command()
@options.out
@options.force
@options.as_json
@options.settings(TrainKeywords, "from")
def train(as_json: bool, **flags: Any) -> None:
    """Train one agent without the app, and print its policy."""
    show(cliff_tui.train(progress=True, keep_returns=False, **given(flags)), as_json)


@cli.command()
@options.method
@options.in_place
@options.paused
@options.theme
@options.settings(PlanKeywords)
def plan(**flags: Any) -> None:
    """Open the app on value iteration, policy evaluation or policy iteration."""
    cliff_tui.plan(**given(flags))


@cli.command()
@click.option("--sweeps", metavar="K", help="Print the values after K sweeps from zero, with all the best moves.")
@options.method
@options.in_place
@options.out
@options.force
@options.as_json
@options.settings(TrainKeywords)
def solve(as_json: bool, **flags: Any) -> None:
    """Print the exact optimal values and policy.

    With an --algo of the SARSA family, prints what that learner heads for: the best policy that explores.
    """
    show(cliff_tui.solve(**given(flags)), as_json)


@cli.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@options.as_json
@options.csv
@options.force
@options.axes
@options.row_zero
@options.jobs
@options.settings(CheckKeywords)
def check(paths: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Report on tables, or folders of them: how far each is from exact, where it goes, and what is wrong with it.

    --world, --gamma, --algo, --slip and --fall say what a table should be. One that was learnt otherwise has a fault.
    """
    keywords = given(flags)
    results = cliff_tui.check_all(paths, progress=True, jobs=keywords.pop("jobs", None), **keywords)
    # A stray file in a folder is no reason to fail the folder; a file that was named is.
    named = [each for each in results.unreadable if each.path in paths]
    is_only_an_error = len(paths) == len(named) == 1
    if as_json or not is_only_an_error:
        show(results, as_json)
    if is_only_an_error:
        raise CliffError(f"{named[0].path}: {named[0].error}")
    if named or not results:
        return BAD_INPUT
    return 0 if all(result.passed for result in results) else FAILED


@cli.command()
@click.argument("script")
@click.argument("arguments", nargs=-1, metavar="[-- ITS ARGUMENTS]")
@click.option("--algo", metavar="NAME", help=f"Hold the script to this rule. One of {', '.join(CONTROL)}.")
@click.option("--alpha", metavar="X", help="Hold it to this step size.")
@click.option("--gamma", metavar="X", help="Hold it to this discount.")
@click.option("--world", metavar="NAME|FILE", help="The world to draw, if its environment is not recognised.")
@click.option("--table", metavar="NAME", help="The variable to check, if there are several tables.")
@click.option("--python", metavar="PATH", help="The Python to run it in.  [default: the shell's python]")
@click.option("--report", is_flag=True, help="Print the result, without the app.")
@options.as_json
@click.option("--patience", metavar="SECONDS", help="Without the app: stop after so long with no step.  [default: 20]")
@options.paused
@options.theme
@click.option("--ascii", is_flag=True, default=None, help=SPECS["ascii"].help)
def debug(report: bool, as_json: bool, paused: bool | None, theme: str | None, **flags: Any) -> int:
    """Run your own script, watch it learn, and stop at its first wrong update.

    This runs SCRIPT, with your own rights, as `python SCRIPT` would.
    """
    from cliff_tui.api.debugging import open_debug, report_on

    if report and as_json:
        raise CliffError("give --report or --json, not both")
    is_printed = report or as_json
    result = (
        report_on(**given(flags)) if is_printed else open_debug(**given(flags | {"paused": paused, "theme": theme}))
    )
    if result is None:
        return 0
    show(result, as_json)
    return result.status


@cli.command()
@click.option("--runs", default="100", metavar="N", show_default=True, help="Runs to average for each combination.")
@options.jobs
@click.option("--plot", metavar="FILE", help="Draw a figure as .png or .svg (needs the plot extra).")
@click.option("--metric", metavar="return|steps|rms-error", help="What is ranked and drawn.")
@click.option("--curves", is_flag=True, help="Draw learning curves even when a setting is swept.")
@options.as_json
@options.csv
@options.force
@options.settings(CompareKeywords, "from", several_algos=True)
def compare(as_json: bool, **flags: Any) -> None:
    """Average many runs for each algorithm and setting.

    Any numeric setting takes a comma list (--alpha 0.1,0.5,1), and every combination is run.
    """
    results = cliff_tui.compare(progress=True, **given(flags))
    is_coloured = not as_json and sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    show(results.coloured() if is_coloured else results, as_json)
