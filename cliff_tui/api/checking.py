"""`cliff_tui.check` and `cliff_tui.check_all`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

from cliff_tui.api.arguments import TableLike, layout_hints, table_source
from cliff_tui.api.keywords import CheckKeywords
from cliff_tui.api.progress import Reporter
from cliff_tui.api.results import PathLike, Printable, PrintableList, path_text, writable_path
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import user_path, write_whole
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.reports import checks
from cliff_tui.reports.checks import Checked, Unreadable
from cliff_tui.reports.findings import FindingReport, report_findings
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.table import Table
from cliff_tui.words import counted


class CheckResult(Printable):
    """The report on one table.

    Attributes:
        route: The greedy route from the start.
        findings: Each has a `code`, a `message`, the `cells` concerned, and `fault`, which is false for a note.
        faults: The findings that need mending.
        world, slip, order, axes, row_zero: How the table was read, and `sure` says whether that is certain.
        gamma, fall: What it was trained with, or None where its values do not settle that.
        path, notices: Where it came from, and anything else that you should know about it.
    """

    def __init__(self, table: Table, ascii: bool) -> None:
        reading, examination = table.readings[0], table.examine()
        self._checked, self._ascii = Checked(table, examination), ascii
        self.route: RouteReport = RouteReport.of(examination.route)
        self.findings: list[FindingReport] = report_findings(examination)
        self.faults: list[FindingReport] = [finding for finding in self.findings if finding.fault]
        self.world: str = reading.setup.world.name
        self.slip: float = reading.setup.settings.slip
        self.order: str | None = reading.layout.order
        self.axes: str = reading.layout.axes
        self.row_zero: str = reading.layout.row_zero
        self.sure: bool = table.is_sure
        self.gamma: float | None = examination.gamma
        self.fall: str | None = examination.fall
        self.path: str = table.label
        self.notices: tuple[str, ...] = table.notices

    def as_json(self) -> dict[str, Any]:
        """This table's item in what `cliff-tui check --json` prints."""
        return checks.as_json(self._checked)

    def _blocks(self) -> Iterable[Block]:
        return checks.full_report(*self._checked)

    def _summary(self) -> str:
        faults = ", ".join(finding.code for finding in self.faults) or "no fault"
        return f"{self._checked.table.name}: {self.route}; {faults}"


class CheckResults(PrintableList[CheckResult]):
    """A `CheckResult` for each table. `unreadable` has the `path` and the `error` of each file that holds none."""

    def __init__(self, results: list[CheckResult | Unreadable], is_one_file: bool, ascii: bool) -> None:
        self._rows = [each._checked if isinstance(each, CheckResult) else each for each in results]
        self._items = [each for each in results if isinstance(each, CheckResult)]
        self._is_one_file, self._ascii = is_one_file, ascii
        self.unreadable: list[Unreadable] = [each for each in results if isinstance(each, Unreadable)]

    def as_json(self) -> list[dict[str, Any]]:
        """What `cliff-tui check --json` prints."""
        return list(map(checks.as_json, self._rows))

    def _blocks(self) -> Iterable[Block]:
        return self._items[0]._blocks() if self._is_one_file and self._items else checks.summary(self._rows)

    def _summary(self) -> str:
        return f"{counted(len(self), 'table')}, and {counted(len(self.unreadable), 'file')} not read"


def check(
    table: TableLike,
    world: WorldLike | None = None,
    *,
    axes: str | None = None,
    row_zero: str | None = None,
    csv: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[CheckKeywords],
) -> CheckResult:
    """Work out how a table is to be read, walk its greedy route, and look for faults. `check_all` takes a folder.

    Args:
        table: An array, a dictionary, a path, a bundled table's name, or a result of `train` or `solve`.
        world: The world to judge it in. Without one, every built-in world that fits is tried.
        axes, row_zero: How the array is laid out, if that is not to be worked out from its values.
        csv: Also write the result there. An existing file is replaced only with `force`.
        settings: The flags of `cliff-tui check`, such as `order`, `gamma`, `slip` and `fall`.
    """
    given, definition = read_arguments(world, settings, CheckKeywords)
    hints, source, csv_path = layout_hints(given, axes, row_zero), table_source(table), writable_path(csv, force)
    if isinstance(source, str) and os.path.isdir(os.path.expanduser(source)):  # noqa: PTH111, PTH112 (never raise)
        raise CliffError(f"{source}: this is a folder; check_all checks every table in one")
    result = CheckResult(Opener(given, hints, definition).open(source), given.values.ascii)
    if csv_path:
        _write_csv(csv_path, [result._checked])
    return result


def check_all(
    paths: PathLike | Iterable[PathLike],
    world: WorldLike | None = None,
    *,
    axes: str | None = None,
    row_zero: str | None = None,
    csv: PathLike | None = None,
    force: bool = False,
    progress: bool = False,
    **settings: Unpack[CheckKeywords],
) -> CheckResults:
    """Check every table in these files and folders. A file that cannot be read is listed, and raises no error.

    `progress` shows a progress bar on standard error. The other arguments are those of `check`.
    """
    given, definition = read_arguments(world, settings, CheckKeywords)
    hints, csv_path, ascii = layout_hints(given, axes, row_zero), writable_path(csv, force), given.values.ascii
    opener, reporter = Opener(given, hints, definition), Reporter(progress, ascii)
    several = paths if isinstance(paths, Iterable) and not isinstance(paths, str | Mapping) else [paths]
    asked = [path_text(path) for path in several]
    own_files = {os.path.realpath(path) for path in (csv_path, world and user_path(given.values.world)) if path}
    names = [name for path in asked for name in _files(path, own_files, reporter)]
    found: list[CheckResult | Unreadable] = []
    with reporter.bar("checking", len(names)) as report:
        for done, name in enumerate(names):
            for label, table in opener.open_all(name).items():
                found.append(CheckResult(table, ascii) if isinstance(table, Table) else Unreadable(label, table))
            report(done)
    results = CheckResults(found, len(found) == 1 and names == asked, ascii)
    if csv_path:
        _write_csv(csv_path, results._rows)
    return results


def _write_csv(path: Path, rows: Iterable[Checked | Unreadable]) -> None:
    write_whole((path, csv_bytes([checks.as_csv_row(row) for row in rows])))


def _files(name: str, skipped: set[str], reporter: Reporter) -> list[str]:
    """The name itself, or every file below a folder except hidden ones and tables' descriptions."""
    with errors_about(name):
        if not user_path(name).is_dir():
            return [name]
        found = []
        for folder, inner, files in os.walk(user_path(name), onerror=lambda error: reporter.say(f"Skipped: {error}")):
            inner[:] = sorted(each for each in inner if not each.startswith((".", "__")))
            tables = [file for file in sorted(files) if not file.startswith(".") and not _is_description(file, files)]
            found += [str(Path(folder, file)) for file in tables]
        found = [path for path in found if not skipped or os.path.realpath(path) not in skipped]
        if not found:
            raise CliffError("the folder holds no files")
        return found


def _is_description(file: str, neighbours: list[str]) -> bool:
    return file.endswith(".json") and (file.endswith(".npy.json") or file.removesuffix(".json") in neighbours)
