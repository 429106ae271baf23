"""Flags for the settings, made from their one description."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from cliff_tui.api.keywords import setting_names
from cliff_tui.settings.settings import DEFAULTS, SPECS
from cliff_tui.settings.value_types import Choice, Switch
from cliff_tui.tables.layout import AXES

Command = TypeVar("Command", bound=Callable[..., Any])


def settings(keywords: type, *more: str, several_algos: bool = False) -> Callable[[Command], Command]:
    """`--world`, and a flag for each keyword of the function that the command calls."""
    names = {"world", *setting_names(keywords), *more}

    def decorate(command: Command) -> Command:
        for name in reversed([name for name in SPECS if name in names]):
            command = _option(name, is_repeated=several_algos and name == "algo")(command)
        return command

    return decorate


def _option(name: str, is_repeated: bool) -> Callable[[Command], Command]:
    value_type, help = SPECS[name].value_type, SPECS[name].help
    flag, keyword = f"--{name.replace('_', '-')}", "from_" if name == "from" else name
    if isinstance(value_type, Switch):
        return click.option(flag, keyword, is_flag=True, default=None, help=help)
    if isinstance(value_type, Choice) and value_type.metavar == "NAME":
        help += f" One of {', '.join(value_type.names)}."
    if is_repeated:
        help += " Give it again for each one."
    if name != "seed" and DEFAULTS[name] is not None:
        help += f"  [default: {DEFAULTS[name]}]"
    return click.option(flag, keyword, metavar=value_type.metavar, multiple=is_repeated, help=help)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were typed, before or after the command's name. They stay text, for the API to check."""
    context = click.get_current_context()
    earlier = {name: value for name, value in (context.parent.params if context.parent else {}).items() if value}
    for name in earlier.keys() - context.params.keys():
        raise click.UsageError(f"{context.info_name} takes no --{name.rstrip('_').replace('_', '-')}.")
    return earlier | {name: value for name, value in flags.items() if value not in (None, ())}


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs = click.option("--jobs", metavar="N", help="Cores to use.  [default: all]")
force = click.option("--force", is_flag=True, help="Replace an existing file.")
out = click.option("--out", metavar="FILE", help="Save the table as .npy.")
csv = click.option("--csv", metavar="FILE", help="Also write the results as CSV.")
axes = click.option("--axes", metavar="AXES", help=f"What the array's axes are: {' | '.join(AXES)}")
row_zero = click.option("--row-zero", metavar="[top|bottom]", help="Where the table has row 0.")
paused = click.option("--paused", is_flag=True, default=None, help="Open the app paused; space starts it.")
theme = click.option("--theme", metavar="[dark|light]", help="The app's colours.  [default: dark]")
method = click.option("--method", metavar="NAME", help="value-iteration, policy-evaluation or policy-iteration.")
in_place = click.option("--in-place", is_flag=True, default=None, help="Use each new value at once, row by row.")
