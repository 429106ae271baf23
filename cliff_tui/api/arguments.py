"""The forms that a table may be given in, and where learning starts from."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from cliff_tui.analysis.solve import check_finite
from cliff_tui.api.keywords import setting_names
from cliff_tui.api.results import PathLike, TableResult, path_text
from cliff_tui.api.worlds import Arguments, WorldLike, read_arguments
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.settings.combinations import combinations
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup, Start, set_up
from cliff_tui.settings.value_types import Choice, Whole
from cliff_tui.worlds.policies import RANDOM, PolicyInMemory

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from cliff_tui.tables.layout import LayoutHints
    from cliff_tui.tables.opening import TableSource

TableLike: TypeAlias = "PathLike | TableResult | Mapping[Any, Any] | ArrayLike"
_MOST_JOBS = 256


def count_of_jobs(given: int | None) -> int:
    """None asks for one a core."""
    with errors_about("--jobs"):
        count: int = Whole(1, _MOST_JOBS).parse(min(os.cpu_count() or 1, _MOST_JOBS) if given is None else given)
    return count


def table_source(table: TableLike) -> "TableSource":
    from cliff_tui.tables.opening import InMemory

    if isinstance(table, str | os.PathLike):
        return path_text(table)
    return InMemory("the table", *table._saveable) if isinstance(table, TableResult) else InMemory("the table", table)


def layout_hints(given: Overrides, axes: str | None, row_zero: str | None) -> "LayoutHints":
    from cliff_tui.tables.layout import AXES, LayoutHints

    with errors_about("--axes"):
        axes = None if axes is None else Choice(AXES).parse(axes)
    with errors_about("--row-zero"):
        row_zero = None if row_zero is None else Choice(("top", "bottom")).parse(row_zero)
    return LayoutHints(given.values.order, axes, row_zero)


def starting_point(arguments: Arguments, from_: "TableLike | None" = None) -> Start:
    """The setup that the arguments describe, and the table to go on learning from."""
    if from_ is None:
        start = Start(set_up(*arguments))
    elif "policy" in arguments.given:
        raise CliffError("--from goes on with a table of Q-values, and --policy learns state values; give one of them")
    else:
        from cliff_tui.tables.resuming import resume

        source = table_source(from_)
        named = Overrides(from_=source if isinstance(source, str) else source.name)
        start = resume(source, arguments.given | named, arguments.definition)
    start = start._replace(setup=_with_policy_read(start.setup))
    world, settings = start.setup
    world.actions_in(settings.order)  # refuses an order of other moves before the work, not after
    with errors_about(settings.world):
        check_finite(start.setup)
    return start


def _with_policy_read(setup: Setup) -> Setup:
    policy = setup.settings.policy
    if policy is None or policy == RANDOM:
        return setup
    from cliff_tui.tables.policies import read_policy

    with errors_about("--policy"):
        source = table_source(policy.values) if isinstance(policy, PolicyInMemory) else policy
        return setup.changed(Overrides(policy=read_policy(source, setup)))


def starting_points(
    world: WorldLike | None, keywords: Mapping[str, object], allowed: type, from_: "TableLike | None"
) -> tuple[Start, list[Setup]]:
    """As `starting_point`, and the setup of each combination of the keywords that are lists."""
    lists = {name: value for name, value in keywords.items() if value is not None}
    combined = combinations(lists, setting_names(allowed))
    start = starting_point(read_arguments(world, combined[0].checked, allowed), from_)
    setups = [start.setup.changed(each.without("policy")) for each in combined]
    for setup in setups:
        check_finite(setup)
    return start, setups
