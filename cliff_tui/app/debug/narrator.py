"""What Debug says at the top of the screen."""

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.app.debug.playback import Playback
from cliff_tui.app.debug.reel import Totals
from cliff_tui.app.session import Narration
from cliff_tui.debugging.checker import Checker
from cliff_tui.reports.script_findings import findings_of
from cliff_tui.reports.script_updates import describe_cause, describe_difference, describe_line, describe_step
from cliff_tui.reports.scripts import headline
from cliff_tui.words import counted, printable

_REPORT = "Press o for the report."


def narrate(
    checker: Checker, playback: Playback | None, totals: Totals, has_seen_all: bool, is_stepping: bool, is_short: bool
) -> Narration:
    recording, name = checker.recording, printable(checker.request.script.name)
    if playback and playback.is_at_end and (difference := playback.reel.judgement.difference):
        lead = describe_difference(difference, playback.reel.scenery, recording.line_of(difference.update.site))
        cause = describe_cause(difference)
        if cause and is_short:  # the cards have the numbers, and there is no other room for the cause
            first, stop, cause = cause.partition(". ")
            lead = f"Likely cause: {first}{stop}".strip()
        return Narration(lead, cause, "Press b to go back, or o for the report.", "bad")
    if has_seen_all:
        return _about_the_end(checker)
    if playback is None or (playback.is_at_end and checker.seconds_without_a_step > 2):
        where = f"It is at {describe_line(recording.position)}." if recording.position else ""
        lead = (
            f"Checking the first steps of {name}."
            if recording.n_steps and not playback
            else f"Waiting for {name} to take a step."
        )
        return Narration(lead, where, "Press q to stop it.")
    if is_stepping and playback.last_step:
        return Narration(describe_step(playback.reel.scenery, playback.last_step), hint="Press n for the next step.")
    hint = "Press f to go straight to the first that differs."
    if (method := playback.reel.judgement.method) is None:
        return Narration(
            f"This is {name} at work.", "No update of these steps can be judged.", "Press f to go to the end."
        )
    title = ALGORITHMS[method.algo].title
    so_far = f"{counted(totals.n_checked, 'update')} so far, and none differs from {title}."
    return Narration(
        f"This is {name} learning.", so_far if totals.n_checked else f"Each update is compared with {title}.", hint
    )


def _about_the_end(checker: Checker) -> Narration:
    findings, diagnosis = findings_of(checker), checker.diagnosis
    if findings and findings[0].fault:
        return Narration(findings[0].message, hint=_REPORT, role="bad")
    if diagnosis.verdict == "agrees":
        return Narration(headline(diagnosis), hint=_REPORT, role="good")
    return Narration(headline(diagnosis), findings[0].message if findings else "", _REPORT)
