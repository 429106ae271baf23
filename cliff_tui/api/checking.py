"""`cliff_tui.check` and `cliff_tui.check_all`."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from cliff_tui.api.arguments import TableLike, count_of_jobs, layout_hints, table_source
from cliff_tui.api.keywords import CheckKeywords
from cliff_tui.api.progress import Reporter
from cliff_tui.api.results import PathLike, Printable, PrintableList, path_text, writable_path
from cliff_tui.api.sharing import shared_out
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import is_for_people, user_path, write_results
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.reports import checks
from cliff_tui.reports.checks import Checked, ExactReport, Unreadable
from cliff_tui.reports.findings import FindingReport
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block, Paragraph
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.table import Table
from cliff_tui.tables.unknown import UnknownWorldError
from cliff_tui.words import counted, printable


class CheckResult(Printable):
    """The report on one table. If it is from a world that we do not know, `world` and `route` are None.

    Attributes:
        route: The greedy route from the start.
        exact: How far it is from exact: `gamma`, `target`, `epsilon`, `start_error`, `rms_error` and `optimal_moves`.
        findings: Each has a `code`, a `message`, the `cells` concerned, and `fault`, which is false for a note.
        faults: The findings that need mending.
        passed: Whether it reaches the goal and has no fault.
        world, slip, order, axes, row_zero, holds: How the table was read, and `sure` says whether that is certain.
        gamma, fall: What it was learnt with, or None where its values do not settle that.
        path, notices, duplicate_of: Where it came from, what else to know of it, and any earlier table just like it.
    """

    def __init__(self, row: Checked | Unreadable, ascii: bool) -> None:
        self._row, self._ascii, item = row, ascii, checks.as_json(row)
        self.route: RouteReport | None = row.route if isinstance(row, Checked) else None
        self.exact: ExactReport | None = item["exact"] and ExactReport(**item["exact"])
        self.findings: list[FindingReport] = row.findings if isinstance(row, Checked) else []
        self.faults: list[FindingReport] = [finding for finding in self.findings if finding.fault]
        self.passed: bool = isinstance(row, Checked) and row.has_passed
        self.world: str | None = item["world"]
        self.slip: float | None = item["slip"]
        self.order: str | None = item["order"]
        self.axes: str | None = item["axes"]
        self.row_zero: str | None = item["row_zero"]
        self.holds: str | None = item["holds"]
        self.sure: bool = item["sure"]
        self.gamma: float | None = item["gamma"]
        self.fall: str | None = item["fall"]
        self.path: str = item["path"]
        self.notices: tuple[str, ...] = tuple(item["notices"])
        self.duplicate_of: str | None = item["duplicate_of"]

    def as_json(self) -> dict[str, Any]:
        """This table's item in what `cliff-tui check --json` prints."""
        return checks.as_json(self._row)

    def _blocks(self) -> Iterable[Block]:
        return self._row.full_report if isinstance(self._row, Checked) else [Paragraph("", self._summary())]

    def _summary(self) -> str:
        if isinstance(self._row, Unreadable):
            return f"{printable(self.path)}: {self._row.error}"
        faults = ", ".join(
            finding.code for finding in self.findings if finding.fault or finding.code == "other-rewards"
        )
        return f"{printable(self.path)}: {self.route}; {faults or 'no fault'}"


class CheckResults(PrintableList[CheckResult]):
    """A `CheckResult` for each table that gets a verdict.

    `unreadable` has the `path` and the `error` of each file that holds no table, or one from an unknown world.
    """

    def __init__(self, rows: list[Checked | Unreadable], is_one_file: bool, ascii: bool) -> None:
        self._rows, self._is_one_file, self._ascii = rows, is_one_file, ascii
        self._items = [CheckResult(row, ascii) for row in rows if isinstance(row, Checked)]
        self.unreadable: list[Unreadable] = [row for row in rows if isinstance(row, Unreadable)]

    def as_json(self) -> list[dict[str, Any]]:
        """What `cliff-tui check --json` prints."""
        return list(map(checks.as_json, self._rows))

    def _blocks(self) -> Iterable[Block]:
        return self._items[0]._blocks() if self._is_one_file and self._items else checks.summary(self._rows)

    def _summary(self) -> str:
        return f"{counted(len(self), 'table')}, and {counted(len(self.unreadable), 'file')} with no verdict"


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
    """Work out how a table is to be read, measure it against the exact answer, and walk its greedy route.

    Args:
        table: An array, a dictionary, a path, a bundled table's name, or a result of `train` or `solve`.
        world: The world that it should be from. Without one, every built-in world that fits is tried.
        axes, row_zero: How the array is laid out, if that is not to be worked out from its values.
        csv: Also write the result there. An existing file is replaced only with `force`.
        settings: `order`, and what the table should have been learnt with: `gamma`, `algo`, `slip` and `fall`.
    """
    given, definition = read_arguments(world, settings, CheckKeywords)
    hints, source, csv_path = layout_hints(given, axes, row_zero), table_source(table), writable_path(csv, force)
    if isinstance(source, str) and os.path.isdir(os.path.expanduser(source)):  # noqa: PTH111, PTH112 (never raise)
        raise CliffError(f"{source}: this is a folder; check_all checks every table in one")
    row: Checked | Unreadable
    try:
        row = Checked.of(Opener(given, hints, definition).open(source))
    except UnknownWorldError as error:
        if not error.has_known_shape:
            raise
        row = Unreadable(error.label, error.about(""))
    if csv_path:
        _write_csv(csv_path, [row], force)
    return CheckResult(row, given.values.ascii)


def check_all(
    paths: PathLike | Iterable[PathLike],
    world: WorldLike | None = None,
    *,
    axes: str | None = None,
    row_zero: str | None = None,
    csv: PathLike | None = None,
    force: bool = False,
    jobs: int | None = 1,
    progress: bool = False,
    **settings: Unpack[CheckKeywords],
) -> CheckResults:
    """Check every table in these files and folders. A file that cannot be read is listed, and raises no error.

    `progress` shows a progress bar on standard error. `jobs` is the number of processes that share a large folder, or
    None for one a core. With more than one, a script must make the call under `if __name__ == "__main__":`.
    The other arguments are those of `check`.
    """
    jobs = count_of_jobs(jobs)
    given, definition = read_arguments(world, settings, CheckKeywords)
    hints, csv_path, ascii = layout_hints(given, axes, row_zero), writable_path(csv, force), given.values.ascii
    opener, reporter = Opener(given, hints, definition), Reporter(progress, ascii)
    several = paths if isinstance(paths, Iterable) and not isinstance(paths, str | Mapping) else [paths]
    asked = [path_text(path) for path in several]
    own_files = {os.path.realpath(path) for path in (csv_path, world and user_path(given.values.world)) if path}
    names = [name for path in asked for name in _files(path, own_files, reporter)]
    found: list[Checked | Unreadable] = []
    first_with: dict[bytes, str] = {}
    with reporter.bar("checking", len(names)) as report:
        for done, rows in enumerate(shared_out(partial(_check_file, opener), names, jobs)):
            for row in rows:
                found.append(row._replace(duplicate_of=first_with.get(row.fingerprint or b"")))
                if row.fingerprint:
                    first_with.setdefault(row.fingerprint, row.path)
            report(done)
    results = CheckResults(found, len(found) == 1 and names == asked, ascii)
    if csv_path:
        _write_csv(csv_path, results._rows, force)
    return results


def _check_file(opener: Opener, name: str) -> list[Checked | Unreadable]:
    tables = opener.open_all(name).items()
    return [Checked.of(table) if isinstance(table, Table) else Unreadable(label, table) for label, table in tables]


def _write_csv(path: Path, rows: Iterable[Checked | Unreadable], force: bool) -> None:
    write_results([(path, csv_bytes([checks.as_csv_row(row) for row in rows]))], force)


def _files(name: str, skipped: set[str], reporter: Reporter) -> list[str]:
    """The name itself, or every file below a folder except hidden ones and tables' descriptions."""
    with errors_about(name):
        if not user_path(name).is_dir():
            return [name]
        found: list[str] = []
        seen: set[str] = set()  # a link may lead to a folder that has been marked already
        above = {str(parent) for parent in user_path(name).resolve().parents}
        for folder, inner, files in os.walk(
            user_path(name), onerror=lambda error: reporter.say(f"Skipped: {error}"), followlinks=True
        ):
            real, neighbours = os.path.realpath(folder), set(files)
            if real in seen or real in above:
                inner.clear()
                continue
            seen.add(real)
            inner[:] = sorted(filter(is_for_people, inner), key=lambda each: (Path(folder, each).is_symlink(), each))
            tables = [file for file in sorted(files) if is_for_people(file) and not _is_description(file, neighbours)]
            found += [str(Path(folder, file)) for file in tables]
        found = [path for path in found if not skipped or os.path.realpath(path) not in skipped]
        if not found:
            raise CliffError("the folder holds no files")
        return found


def _is_description(file: str, neighbours: set[str]) -> bool:
    return file.endswith(".json") and (file.endswith(".npy.json") or file.removesuffix(".json") in neighbours)
