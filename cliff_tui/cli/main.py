"""The entry point: turns every way of failing into one message and an exit status."""

import sys

from cliff_tui import process
from cliff_tui.errors import INTERRUPTED, CliffError
from cliff_tui.words import printable


def main() -> None:
    process.tune_for_commands()
    try:
        sys.exit(run(None))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        process.collect_new_objects_only()


def run(arguments: list[str] | None) -> int:
    """Given None, Click reads the arguments itself, and only then does it expand `*.npy` on Windows."""
    import click

    from cliff_tui.api.progress import Reporter
    from cliff_tui.cli.commands import BAD_INPUT, cli

    reporter = Reporter(is_shown=True, ascii=False)
    try:
        return int(cli.main(arguments, "cliff-tui", standalone_mode=False) or 0)
    except CliffError as error:
        reporter.say(f"Error: {error}")
    except click.ClickException as error:
        is_for_script = isinstance(error, click.NoSuchOption) and error.ctx and error.ctx.info_name == "debug"
        hint = " The script's own arguments go after --." if is_for_script else ""
        reporter.say(f"Error: {printable(error.format_message())}{hint}")
    except MemoryError:
        reporter.say("Error: there is not enough memory for this. Close other programs, or ask for less at once.")
    except click.Abort:
        reporter.say("Interrupted.")
        return INTERRUPTED
    return BAD_INPUT
