"""What the commands that learn have in common: where they begin, and loading the compiled loop."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cliff_tui.analysis.solve import check_finite
from cliff_tui.cli.output import tell
from cliff_tui.errors import about
from cliff_tui.files.disk import user_path
from cliff_tui.learning.kernels import Kernel
from cliff_tui.learning.setup import Setup, set_up
from cliff_tui.worlds.world import Floats


def starting_point(flags: dict[str, Any]) -> tuple[Setup, Floats | None]:
    """The setup that the flags describe, and the table that `--from` names."""
    if "from" in flags:
        from cliff_tui.tables.resuming import resume_from_flags

        setup, table, notices = resume_from_flags(flags)
        for notice in notices:
            tell(f"Note: {notice}")
    else:
        setup, table = set_up(flags), None
    with about(setup.settings.world):
        check_finite(setup)
    return setup, table


def table_target(out: str | None, force: bool) -> Path | None:
    if out is None:
        return None
    from cliff_tui.tables.store import check_can_save

    check_can_save(user_path(out), force)
    return user_path(out)


def load_compiled(kernels: Iterable[Kernel]) -> None:
    for kernel in dict.fromkeys(kernels):
        if not kernel.function and not kernel.is_cached:
            tell(f"Compiling the fast loop for {kernel.algo}; this happens once and takes a few seconds.")
        kernel.load()
