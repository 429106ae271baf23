"""Flags for the settings, made from their one description."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click

from cliff_tui.learning.kinds import Choice, Switch
from cliff_tui.learning.settings import SPECS, Settings, names_in, parse_settings
from cliff_tui.tables.layout import AXES

F = TypeVar("F", bound=Callable[..., Any])

WORLD = ["world", "preset", *names_in("world"), "ascii"]
LEARNER = [*WORLD, *names_in("learner")]


def settings(names: Collection[str], repeated: Collection[str] = ()) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        defaults = Settings().as_dict()
        for name in reversed([name for name in SPECS if name in names]):
            spec, flag = SPECS[name], f"--{name.replace('_', '-')}"
            if isinstance(spec.kind, Switch):
                option = click.option(flag, name, is_flag=True, default=None, help=spec.help)
            else:
                default = "" if name == "seed" or defaults[name] is None else f"  [default: {defaults[name]}]"
                many = name in repeated
                choices = (
                    f" One of {', '.join(spec.kind.names)}."
                    if isinstance(spec.kind, Choice) and spec.kind.metavar == "NAME"
                    else ""
                )
                help = f"{spec.help}{choices}{' Give it again for each one.' * many}{default}"
                option = click.option(flag, name, metavar=spec.kind.metavar, multiple=many, help=help)
            command = option(command)
        return command

    return decorate


def given(values: dict[str, Any]) -> dict[str, Any]:
    """The flags that were typed, before or after the command's name, still as text."""
    context = click.get_current_context()
    earlier = {name: value for name, value in (context.parent.params if context.parent else {}).items() if value}
    for name in earlier.keys() - context.params.keys():
        raise click.UsageError(f"{context.info_name} takes no --{name.replace('_', '-')}.")
    if "algo" in earlier and isinstance(context.params["algo"], tuple):
        earlier["algo"] = (earlier["algo"],)
    flags = earlier | {name: value for name, value in values.items() if value not in (None, ())}
    context.meta["ascii"] = flags.get("ascii")
    return flags


def parsed(values: dict[str, Any]) -> dict[str, Any]:
    return parse_settings(given(values))


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force = click.option("--force", is_flag=True, help="Replace an existing file.")
out = click.option("--out", metavar="FILE", help="Save the table as .npy.")
csv = click.option("--csv", metavar="FILE", help="Also write the results as CSV.")
axes = click.option(
    "--axes", type=click.Choice(list(AXES)), metavar="AXES", help=f"What the array's axes are: {' | '.join(AXES)}"
)
row_zero = click.option("--row-zero", type=click.Choice(["top", "bottom"]), help="Where the table has row 0.")
