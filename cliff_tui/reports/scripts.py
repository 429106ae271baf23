"""The report of `debug`: its verdict, the first difference, and what else was found."""

import re
from collections.abc import Iterator

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.debugging.causes import HIDE_THE_RULE
from cliff_tui.debugging.checker import Checker
from cliff_tui.debugging.diagnosis import Diagnosis
from cliff_tui.debugging.recording import Recording, ScriptLine
from cliff_tui.reports.script_findings import findings_of
from cliff_tui.reports.script_updates import (
    describe_difference,
    describe_step,
    label,
    method_phrases,
    right_formulas,
)
from cliff_tui.reports.text import Block, Paragraph
from cliff_tui.words import counted, listed, printable

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LINES_OF_OUTPUT, _LINES_AFTER_FAILURE, _LINES_ABOVE = 12, 40, 3


def headline(diagnosis: Diagnosis) -> str:
    method, difference, latest = diagnosis.method, diagnosis.difference, diagnosis.latest
    title = ALGORITHMS[method.algo].title if method else ""
    if difference and latest:
        step = latest.stretch.steps[difference.at]
        title += "".join(f" and from {ALGORITHMS[each].title}" for each in method.alike) if method else ""
        return f"Differs from {title} at step {step.number:,}, in episode {step.episode:,}."
    if method and diagnosis.verdict == "agrees":
        if len({each.algo for each in diagnosis.methods}) > 1:
            title = listed(list(dict.fromkeys(ALGORITHMS[each.algo].title for each in diagnosis.methods)), "or")
        alike = "".join(f", and with {ALGORITHMS[each].title} too" for each in method.alike)
        return f"All {counted(diagnosis.n_checked, 'update')} that were checked agree with {title}{alike}."
    return "Unknown: its updates could not be judged."


def script_phrases(checker: Checker) -> list[str]:
    method = checker.diagnosis.method
    return [printable(checker.request.script.name), *(method_phrases(method) if method else [])]


def script_report(checker: Checker, most_output: int | None = None) -> Iterator[Block]:
    diagnosis, recording, behaviour = checker.diagnosis, checker.recording, checker.diagnosis.behaviour
    yield from (" · ".join(script_phrases(checker)), "", Paragraph("", headline(diagnosis)))
    if (difference := diagnosis.difference) and diagnosis.method:
        update, line = difference.update, recording.line_of(difference.update.site)
        yield from ("", Paragraph("", describe_difference(difference, diagnosis.scenery, line)), "")
        yield Paragraph("  ", describe_step(diagnosis.scenery, update.move))
        if diagnosis.scenery:
            state, action, next_state = map(label, (update.move.state, update.move.action, update.move.next_state))
            yield f"  In the script: state {state}, action {action}, next state {next_state}."
        for rule, numbers in right_formulas(update, diagnosis.method, difference):
            yield from (f"  {rule}", f"  {' ' * rule.index('=')}= {numbers}")
        if line:
            yield from (
                "",
                *(
                    f"{'>' if each.number == line.number else ' '} {each.number:>4}  {each.text}"
                    for each in lines_up_to(recording, line, _LINES_ABOVE + 1)
                ),
            )
    findings = findings_of(checker)
    yield from [""] if findings else []
    for finding in findings:
        is_cause = difference is not None and finding.code == difference.cause
        yield Paragraph("Likely cause: " if is_cause else "Fault: " if finding.fault else "Note: ", finding.message)
    if (
        difference
        and difference.cause in ("", *HIDE_THE_RULE)
        and not checker.request.algo
        and (method := diagnosis.method)
    ):
        nearest = ALGORITHMS[method.algo].title
        yield from ("", Paragraph("", f"{nearest} is only the nearest rule. If you meant another, give --algo."))
    if behaviour.n_steps:
        table = f"; the table is {printable(' and '.join(diagnosis.table_names))}" if diagnosis.table_names else ""
        yield from (
            "",
            Paragraph(
                "",
                f"Watched {counted(behaviour.n_steps, 'step')} in {counted(behaviour.n_episodes, 'episode')}{table}.",
            ),
        )
    yield from output_report(
        checker, most_output or (_LINES_AFTER_FAILURE if diagnosis.has_script_failed else _LINES_OF_OUTPUT)
    )


def output_report(checker: Checker, most: int) -> Iterator[Block]:
    if lines := output_lines(checker, most):
        part = f"last {len(lines)} lines of the " if checker.process.n_lines > len(lines) else ""
        yield from ("", f"The {part}script's output:", *(f"  {line}".rstrip() for line in lines))


def output_lines(checker: Checker, most: int) -> list[str]:
    """The last ones, with nothing in them that a terminal would obey."""
    return [printable(_ESCAPES.sub("", line).expandtabs(4)) for line in checker.process.output[-most:]]


def lines_up_to(recording: Recording, line: ScriptLine, count: int) -> list[ScriptLine]:
    """The line and some above it, without the indentation that they share. They stop at the head of its block."""
    texts: dict[int, str] = {}
    for at in range(line.number, max(line.number - count, 0), -1):
        text = printable(recording.sources[line.file][at - 1].expandtabs(4).rstrip())
        if text and texts and _indent(text) < _indent(texts[line.number]) and len(texts) > _LINES_ABOVE:
            break
        texts[at] = text
    shared = min((_indent(text) for text in texts.values() if text), default=0)
    return [line._replace(number=at, text=texts[at][shared:]) for at in sorted(texts)]


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
