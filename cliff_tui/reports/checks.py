"""The report on checked tables: one in full, or a row for each."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cliff_tui.analysis.distance import FAR, Distance
from cliff_tui.analysis.examination import Examination
from cliff_tui.errors import CliffError
from cliff_tui.reports.examinations import describe_error, describe_training, distance_rows, route_rows, sum_up
from cliff_tui.reports.findings import FindingReport, report_findings
from cliff_tui.reports.routes import RouteReport
from cliff_tui.reports.text import Block, Columns, Paragraph
from cliff_tui.reports.worlds import text_for
from cliff_tui.tables.recognise import GYMNASIUM_SLIP
from cliff_tui.tables.table import Reading, Table
from cliff_tui.tables.unknown import UnknownWorldError
from cliff_tui.words import counted, number, percent, printable, to_ascii

_CSV_COLUMNS = ("path", "world", "slip", "order", "axes", "row_zero", "sure", "gamma", "fall")
_ROUTE_COLUMNS = ("outcome", "steps", "return", "success")
_EXACT_COLUMNS = ("target", "start_error", "rms_error", "optimal_moves")
_NO_VERDICT = dict.fromkeys(("world", "slip", "order", "axes", "row_zero", "holds", "gamma", "fall", "greedy", "exact"))
_CAUSES = ("sign-flipped", "terminal-values", "scaled-target", "gamma-above-1", "gamma-too-low", "random-policy")
_CAUSES_BY_FLAG = ("other-rewards", "other-world", "other-gamma", "other-algo", "other-slip", "other-fall")
_OWN_GAMMA = "*"
_TO_DEBUG = (
    "A finished table does not show why. To check each update of the script that made it: cliff-tui debug SCRIPT"
)


class Checked(NamedTuple):
    """All that is said of one table. It holds no world, so it is small enough to send between processes."""

    path: str
    fingerprint: bytes
    route: RouteReport
    findings: list[FindingReport]
    reaches_goal: bool
    has_passed: bool
    full_report: list[Block]
    cells: tuple[str, ...]  # its row of the summary, up to the route
    json: dict[str, Any]
    duplicate_of: str | None = None

    @classmethod
    def of(cls, table: Table) -> "Checked":
        examination = table.examine()
        route, findings = RouteReport.of(examination.route), report_findings(examination)
        return cls(
            table.label,
            table.fingerprint,
            route,
            findings,
            examination.reaches_goal,
            has_passed=not examination.faults and (examination.reaches_goal or table.is_half),
            full_report=list(_full_report(table, examination, findings)),
            cells=_cells(table, examination),
            json=_json(table, examination, route, findings),
        )


class Unreadable(NamedTuple):
    """A file that gets no verdict, and why: it holds no table, or one from a world that we do not know."""

    path: str
    error: CliffError
    duplicate_of: str | None = None

    @property
    def fingerprint(self) -> bytes | None:
        return self.error.fingerprint if isinstance(self.error, UnknownWorldError) else None


class ExactReport(NamedTuple):
    """How far a table is from the exact answer that suits it best. A policy has no values, and so no errors."""

    gamma: float
    target: str  # "optimal", or "epsilon-greedy"
    epsilon: float
    start_error: float | None
    rms_error: float | None
    optimal_moves: float

    @classmethod
    def of(cls, distance: Distance) -> "ExactReport":
        exact, target = distance.exact, "epsilon-greedy" if distance.exact.epsilon else "optimal"
        return cls(exact.gamma, target, exact.epsilon, distance.start_error, distance.rms_error, distance.optimal_moves)


def _full_report(table: Table, examination: Examination, findings: list[FindingReport]) -> Iterator[Block]:
    reading = table.readings[0]
    yield f"{table.name}: read as {reading}"
    yield from (Paragraph("Note: ", notice) for notice in table.notices)
    if not table.is_sure:
        yield "Unsure of that reading. The candidates, with the flags that settle each:"
        candidates = [(f"  {percent(each.probability)}", each.world_name, flags_for(each)) for each in table.readings]
        if table.other_map_probability > 0.01:
            candidates.append((f"  {percent(table.other_map_probability)}", "another map", "--world FILE"))
        yield Columns(candidates)
    training = [] if reading.layout.is_policy else [("learnt with", describe_training(examination))]
    yield from ("", *text_for(reading.setup.world).policy(reading.policy, examination.route.path), "")
    yield from (Columns([*route_rows(examination), *training, *distance_rows(examination)]), "")
    if summing_up := sum_up(examination, table):
        yield Paragraph("", summing_up)
    for finding in findings:
        yield Paragraph("FAULT  " if finding.fault else "note   ", finding.message)
    if _is_unexplained(examination) and not reading.layout.is_policy and not table.evaluated_policy:
        yield from ("", Paragraph("", _TO_DEBUG))


def _is_unexplained(examination: Examination) -> bool:
    """Something is amiss, and the values do not say why."""
    is_far = examination.distance and examination.distance.start_values and examination.distance.misfit > FAR
    is_amiss = examination.faults or is_far or examination.has("impossible-values")
    return bool(is_amiss) and not any(map(examination.has, (*_CAUSES, *_CAUSES_BY_FLAG)))


def flags_for(reading: Reading) -> str:
    """What to type to settle on this reading."""
    layout, (world, settings) = reading.layout, reading.setup
    flags = [f"--world {settings.world}"]
    if world.has_directions:
        flags.append(f"--slip {'2/3' if settings.slip == GYMNASIUM_SLIP else number(settings.slip, 6)}")
        flags += [f"--order {layout.order}"] if layout.order else []
        flags += [f"--row-zero {layout.row_zero}", f"--axes {layout.axes}"]
    return " ".join(flags)


def summary(results: Sequence[Checked | Unreadable]) -> Iterator[Block]:
    checked = [result for result in results if isinstance(result, Checked)]
    heading = ("table", "world", "order", "γ", "start error", "optimal", "faults", "greedy route")
    yield Columns([heading, *map(_summary_row, results)])
    if any(each.cells[-2].endswith(_OWN_GAMMA) for each in checked):
        yield f"{_OWN_GAMMA} Measured at the table's own γ, and not at the one that you asked for."
    arriving = sum(each.reaches_goal for each in checked)
    faulty = sum(any(finding.fault for finding in each.findings) for each in checked)
    unread = f" {len(results) - len(checked)} more got no verdict." if len(checked) < len(results) else ""
    tables = counted(len(checked), "table")
    yield f"\nOf {tables}, the goal is reached by {arriving}, and a fault is found in {faulty}.{unread}"
    yield "For the details, check one by its name as shown above."


def _summary_row(result: Checked | Unreadable) -> tuple[str, ...]:
    copy = [f"the same numbers as {printable(result.duplicate_of)}"] if result.duplicate_of else []
    if isinstance(result, Unreadable):
        is_foreign, why = isinstance(result.error, UnknownWorldError), str(result.error).partition(". ")[0]
        state = ("unknown", "", "", "", "", "no verdict") if is_foreign else ("", "", "", "", "", "not read")
        return printable(result.path), *state, "; ".join([*copy, why])
    return *result.cells, "; ".join([result.route.summary, *copy, *result.json["notices"]])


def _cells(table: Table, examination: Examination) -> tuple[str, ...]:
    reading, distance = table.readings[0], examination.distance
    order = reading.layout.order or "-"
    if reading.layout.row_zero == "bottom":
        order += " upside down"
    if not table.is_sure:
        order += " (unsure)"
    gamma = "?" if examination.gamma is None else number(examination.gamma, 4)
    error = (
        "-"
        if distance is None or distance.start_error is None
        else describe_error(distance.start_error, distance.exact)
    )
    faults = ", ".join(finding.code for finding in examination.faults)
    other_tasks = (code.replace("-", " ") for code in ("other-rewards", "random-policy") if examination.has(code))
    faults = faults or next(other_tasks, "none")
    optimal = percent(distance.optimal_moves) if distance else "-"
    asked_gamma = table.asked.checked.get("gamma")
    mark = _OWN_GAMMA if distance and asked_gamma not in (None, distance.exact.gamma) else ""
    return table.name, reading.world_name, order, gamma, error + mark, optimal + mark, faults


def as_json(result: Checked | Unreadable) -> dict[str, Any]:
    if isinstance(result, Unreadable):
        path, error, duplicate_of = result
        if not isinstance(error, UnknownWorldError):
            return {"path": path, "error": str(error)}
        item = {"path": path, **_NO_VERDICT, "sure": False, "findings": [], "candidates": [], "notices": [str(error)]}
        return item | {"duplicate_of": duplicate_of} | ({} if error.has_known_shape else {"error": str(error)})
    return result.json | {"duplicate_of": result.duplicate_of}


def _json(table: Table, examination: Examination, route: RouteReport, findings: list[FindingReport]) -> dict[str, Any]:
    readings = [
        {"world": each.setup.world.name, "slip": each.setup.settings.slip, "order": each.layout.order}
        | {"axes": each.layout.axes, "row_zero": each.layout.row_zero, "chance": round(each.probability, 3)}
        for each in table.readings
    ]
    return {
        "path": table.label,
        **readings[0],
        "holds": table.readings[0].layout.holds,
        "sure": table.is_sure,
        "gamma": examination.gamma,
        "fall": examination.fall,
        "greedy": route.as_json(),
        "exact": ExactReport.of(examination.distance)._asdict() if examination.distance else None,
        "findings": [dict(vars(finding)) for finding in findings],
        "candidates": readings,
        "notices": list(table.notices),
    }


def as_csv_row(result: Checked | Unreadable) -> dict[str, object]:
    item = as_json(result)
    findings, route, exact = item.get("findings", []), item.get("greedy") or {}, item.get("exact") or {}
    row = {
        **{name: item.get(name) for name in _CSV_COLUMNS},
        "path": printable(item["path"]),
        **{name: route.get(name) for name in _ROUTE_COLUMNS},
        "faults": " ".join(finding["code"] for finding in findings if finding["fault"]),
        "remarks": " ".join(finding["code"] for finding in findings if not finding["fault"]),
        "notices": "" if isinstance(result, Unreadable) else to_ascii("; ".join(item["notices"])),
        "error": to_ascii(str(result.error)) if isinstance(result, Unreadable) else "",
        "exact_gamma": exact.get("gamma"),
        **{name: exact.get(name) for name in _EXACT_COLUMNS},
        "duplicate_of": printable(result.duplicate_of or ""),
        "verdict": "none" if isinstance(result, Unreadable) else "pass" if result.has_passed else "fail",
    }
    return {
        name: round(value, 6) if isinstance(value, float) and name != "slip" else value for name, value in row.items()
    }
