"""`cliff-tui check`."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cliff_tui.analysis.findings import Report
from cliff_tui.cli.maps import policy_map
from cliff_tui.cli.output import columns, plain, progress, show, show_json, tell
from cliff_tui.errors import CliffError, about
from cliff_tui.files.disk import check_writable, user_path, write_whole
from cliff_tui.files.spreadsheet import csv_bytes
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.recognise import Hints
from cliff_tui.tables.table import Table
from cliff_tui.words import counted, number, percent, printable, to_ascii

BROKEN, UNREADABLE = 1, 2
_CSV_COLUMNS = ("path", "world", "slip", "order", "axes", "row_zero", "sure", "gamma", "fall")
_ROUTE_COLUMNS = ("outcome", "steps", "return", "success")


class Checked(NamedTuple):
    path: str
    table: Table
    report: Report


class Refused(NamedTuple):
    path: str
    error: CliffError


def check(
    paths: Sequence[str], flags: dict[str, Any], axes: str, row_zero: str, as_json: bool, csv: str | None, force: bool
) -> int:
    if csv is not None:
        check_writable(user_path(csv), force)
    opener = Opener(flags, Hints(flags.get("order"), axes, row_zero))
    own_files = {os.path.realpath(user_path(name)) for name in (csv, flags.get("world")) if name}
    names = [name for path in paths for name in _files(path, own_files)]
    results: list[Checked | Refused] = []
    with progress("checking", len(names)) as report:
        for done, name in enumerate(names):
            for label, table in opener.open_all(name).items():
                results.append(
                    Checked(label, table, table.report()) if isinstance(table, Table) else Refused(label, table)
                )
            report(done)

    items = [_as_json(result) for result in results]
    if csv is not None:
        write_whole((user_path(csv), csv_bytes([_as_row(item) for item in items])))
    checked = [result for result in results if isinstance(result, Checked)]
    is_single = len(results) == 1 and names == list(paths)
    if as_json:
        show_json(items)
    elif not is_single:
        show(*_summary(results))
    elif checked:
        show(*_full_report(checked[0]))
    if is_single and isinstance(results[0], Refused):
        tell(f"Error: {printable(results[0].path)}: {results[0].error}")

    # A stray file in a folder is no reason to fail the folder; a file that was named is.
    named = {result.path for result in results if isinstance(result, Refused)} & set(paths)
    if named or not checked:
        return UNREADABLE
    return BROKEN if any(result.report.route.outcome != "goal" for result in checked) else 0


def _files(name: str, skipped: set[str]) -> list[str]:
    """The name itself, or every file below a folder except hidden ones and tables' descriptions."""
    with about(name):
        if not user_path(name).is_dir():
            return [name]
        found = []
        for folder, subfolders, files in os.walk(user_path(name), onerror=lambda error: tell(f"Skipped: {error}")):
            subfolders[:] = sorted(sub for sub in subfolders if not sub.startswith((".", "__")))
            tables = [file for file in sorted(files) if not file.startswith(".") and not _is_description(file, files)]
            found += [str(Path(folder, file)) for file in tables]
        found = [path for path in found if not skipped or os.path.realpath(path) not in skipped]
        if not found:
            raise CliffError("the folder holds no files")
        return found


def _is_description(file: str, neighbours: list[str]) -> bool:
    return file.endswith(".json") and (file.endswith(".npy.json") or file.removesuffix(".json") in neighbours)


def _as_json(result: Checked | Refused) -> dict[str, Any]:
    if isinstance(result, Refused):
        return {"path": result.path, "error": str(result.error)}
    path, table, report = result
    readings = [
        {"world": each.setup.world.plan.name, "slip": each.setup.settings.slip, "order": each.layout.order}
        | {"axes": each.layout.axes, "row_zero": each.layout.row_zero, "chance": round(each.chance, 3)}
        for each in table.readings
    ]
    return {
        "path": path,
        **readings[0],
        "sure": table.sure,
        "gamma": report.gamma,
        "fall": report.fall,
        "greedy": report.route.as_json(),
        "findings": [finding.as_json(report.setup.world) for finding in report.findings],
        "candidates": readings,
        "notices": table.notices,
    }


def _as_row(item: dict[str, Any]) -> dict[str, object]:
    findings = item.get("findings", [])
    route = {name: item.get("greedy", {}).get(name) for name in _ROUTE_COLUMNS}
    return {
        **{name: item.get(name) for name in _CSV_COLUMNS},
        "path": printable(item["path"]),
        **{name: round(value, 6) if isinstance(value, float) else value for name, value in route.items()},
        "faults": " ".join(finding["code"] for finding in findings if finding["fault"]),
        "remarks": " ".join(finding["code"] for finding in findings if not finding["fault"]),
        "notices": to_ascii("; ".join(item.get("notices", ()))),
        "error": to_ascii(item.get("error", "")),
    }


def _summary(results: list[Checked | Refused]) -> Iterator[str]:
    checked = [result for result in results if isinstance(result, Checked)]
    rows = [("table", "world", "order", "γ", "faults", "greedy route")]
    for result in results:
        if isinstance(result, Refused):
            rows.append((printable(result.path), "", "", "", "not read", str(result.error).partition(". ")[0]))
            continue
        table, report = result.table, result.report
        reading = table.readings[0]
        order = (reading.layout.order or "-") + (" upside down" if reading.layout.row_zero == "bottom" else "")
        gamma = "?" if report.gamma is None else number(report.gamma, 4)
        faults = ", ".join(finding.code for finding in report.faults) or "none"
        route = "; ".join([str(report.route), *table.notices])
        rows.append((table.name, reading.world_name, order + " (unsure)" * (not table.sure), gamma, faults, route))
    yield from columns(rows)
    arrive = sum(result.report.route.outcome == "goal" for result in checked)
    unread = f"; {len(results) - len(checked)} more could not be read" if len(checked) < len(results) else ""
    yield f"\nThe goal is reached by {arrive} of {counted(len(checked), 'table')}{unread}."
    yield "For the details, check one by its name as shown above."


def _full_report(result: Checked) -> Iterator[str]:
    _, table, report = result
    reading = table.readings[0]
    yield f"{table.name}: read as {reading}"
    yield from (f"Note: {notice}" for notice in table.notices)
    if not table.sure:
        yield "Unsure of that reading. The candidates, with the flags that settle each:"
        yield from columns([(f"  {percent(each.chance)}", each.world_name, each.flags) for each in table.readings])
    yield from ("", *policy_map(reading.setup.world, reading.policy, report.route), "", *columns(report.rows()), "")
    if not report.faults:
        yield "No fault found."
    for finding in report.findings:
        label = "FAULT  " if finding.fault else "note   "
        yield textwrap.fill(plain(finding.message), 79, initial_indent=label, subsequent_indent=" " * len(label))
