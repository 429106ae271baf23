"""The report on checked tables: one in full, or a row for each."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.verdict import best_possible
from cliff_tui.errors import CliffError
from cliff_tui.reports.findings import describe_training, examination_rows, report_findings
from cliff_tui.reports.routes import RouteReport, describe_route
from cliff_tui.reports.text import Block, Columns, Paragraph
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.reports.worlds import text_for
from cliff_tui.tables.table import Reading, Table
from cliff_tui.words import counted, number, percent, printable, to_ascii

_CSV_COLUMNS = ("path", "world", "slip", "order", "axes", "row_zero", "sure", "gamma", "fall")
_ROUTE_COLUMNS = ("outcome", "steps", "return", "success")


class Checked(NamedTuple):
    table: Table
    examination: Examination


class Unreadable(NamedTuple):
    """A file that holds no table, and why."""

    path: str
    error: CliffError


def full_report(table: Table, examination: Examination) -> Iterator[Block]:
    reading = table.readings[0]
    yield f"{table.name}: read as {reading}"
    yield from (f"Note: {notice}" for notice in table.notices)
    if not table.is_sure:
        yield "Unsure of that reading. The candidates, with the flags that settle each:"
        yield Columns([(f"  {percent(each.probability)}", each.world_name, flags_for(each)) for each in table.readings])
    rows = examination_rows(examination, describe_best(best_possible(examination.setup)))
    yield from ("", *text_for(reading.setup.world).policy(reading.policy, examination.route.path), "")
    yield from (Columns([*rows, ("trained with", describe_training(examination))]), "")
    if not examination.faults:
        yield "No fault found."
    for finding in report_findings(examination):
        yield Paragraph("FAULT  " if finding.fault else "note   ", finding.message)


def flags_for(reading: Reading) -> str:
    """What to type to settle on this reading."""
    layout, settings = reading.layout, reading.setup.settings
    if layout.order is None:
        return f"--world {settings.world}"
    slip = "2/3" if settings.slip == 2 / 3 else number(settings.slip, 6)
    return f"--order {layout.order} --slip {slip} --row-zero {layout.row_zero} --axes {layout.axes}"


def summary(results: Sequence[Checked | Unreadable]) -> Iterator[Block]:
    checked = [result for result in results if isinstance(result, Checked)]
    yield Columns([("table", "world", "order", "γ", "faults", "greedy route"), *map(_summary_row, results)])
    arriving = sum(result.examination.route.outcome == "goal" for result in checked)
    unread = f"; {len(results) - len(checked)} more could not be read" if len(checked) < len(results) else ""
    yield f"\nThe goal is reached by {arriving} of {counted(len(checked), 'table')}{unread}."
    yield "For the details, check one by its name as shown above."


def _summary_row(result: Checked | Unreadable) -> tuple[str, ...]:
    if isinstance(result, Unreadable):
        return printable(result.path), "", "", "", "not read", str(result.error).partition(". ")[0]
    table, examination = result
    reading = table.readings[0]
    order = reading.layout.order or "-"
    if reading.layout.row_zero == "bottom":
        order += " upside down"
    if not table.is_sure:
        order += " (unsure)"
    gamma = "?" if examination.gamma is None else number(examination.gamma, 4)
    faults = ", ".join(finding.code for finding in examination.faults) or "none"
    route = "; ".join([describe_route(examination.route), *table.notices])
    return table.name, reading.world_name, order, gamma, faults, route


def as_json(result: Checked | Unreadable) -> dict[str, Any]:
    if isinstance(result, Unreadable):
        return {"path": result.path, "error": str(result.error)}
    table, examination = result
    readings = [
        {"world": each.setup.world.name, "slip": each.setup.settings.slip, "order": each.layout.order}
        | {"axes": each.layout.axes, "row_zero": each.layout.row_zero, "chance": round(each.probability, 3)}
        for each in table.readings
    ]
    return {
        "path": table.label,
        **readings[0],
        "sure": table.is_sure,
        "gamma": examination.gamma,
        "fall": examination.fall,
        "greedy": RouteReport.of(examination.route).as_json(),
        "findings": [dict(vars(finding)) for finding in report_findings(examination)],
        "candidates": readings,
        "notices": list(table.notices),
    }


def as_csv_row(result: Checked | Unreadable) -> dict[str, object]:
    item = as_json(result)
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
