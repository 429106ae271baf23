"""Picks out the first update that differs, with all that is needed to show it."""

from collections.abc import Hashable

from cliff_tui.debugging.accounts import Comparison
from cliff_tui.debugging.judgement import CheckedUpdate, Difference, checked_update
from cliff_tui.debugging.pairing import Pairing, Stray
from cliff_tui.debugging.stretch import Stretch
from cliff_tui.debugging.traces import WrongShare
from cliff_tui.debugging.updates import SKIPPED
from cliff_tui.engine.step import Update


def first_difference(pairing: Pairing, comparison: Comparison, is_planned: bool = False) -> Difference | None:
    stretch, stray = pairing.stretch, pairing.strays[0] if pairing.strays and not is_planned else None
    row = int(comparison.differs.argmax())
    at = int(comparison.updates.made_at[row]) if comparison.n_differing else len(stretch.steps)
    if stray and stray.made_at < at:
        return _stray(stretch, stray)._replace(cause=_why_extra(pairing))
    if not comparison.n_differing:
        return None
    update = checked_update(comparison, row)
    entry = update.move.state, update.move.action
    if update.site != SKIPPED:
        return Difference("planned" if is_planned else "value", at, update, entry)
    # The write that was made in its place may have changed nothing.
    made = [(site, slot) for site, slot, _ in stretch.writes[at] if site in stretch.update_sites]
    due = comparison.updates.made_at == at
    if made and ((stray and stray.made_at == at) or (comparison.updates.site[due] == SKIPPED).all()):
        site, slot = (stray.site, stray.slot) if stray and stray.made_at == at else made[0]
        instead = _entry_at(stretch, slot)
        cause = _why_elsewhere(pairing)
        return Difference("misplaced", at, update._replace(site=site), entry, instead, cause=cause)
    return Difference("skipped", at, update._replace(site=stretch.update_sites.most_common(1)[0][0]), entry)


def wrong_share(pairing: Pairing, comparison: Comparison, share: WrongShare) -> Difference:
    stretch, update = pairing.stretch, checked_update(comparison, share.row)
    right = update.right._replace(state=share.state, action=share.action, old=share.before, new=share.expected)
    at, entry = int(comparison.updates.made_at[share.row]), (stretch.states[share.state], stretch.actions[share.action])
    site = stretch.update_sites.most_common(1)[0][0] if update.site == SKIPPED else update.site
    delta, shared = update.right.target - update.right.old, update._replace(right=right, got=share.got, site=site)
    return Difference("trace", at, shared, entry, trace=share.trace, delta=delta)


def _stray(stretch: Stretch, stray: Stray) -> Difference:
    _, state, action = stretch.places.get(stray.slot, (0, -1, -1))
    before = stray.before if stray.before == stray.before else 0.0
    unchanged = Update(state, action, before, 0.0, 0.0, 0.0, 0.0, before, before)
    update = CheckedUpdate(stretch.steps[stray.made_at], unchanged, stray.got, stray.site)
    return Difference("extra", stray.made_at, update, _entry_at(stretch, stray.slot))


def _entry_at(stretch: Stretch, slot: int) -> tuple[Hashable, Hashable] | None:
    place = stretch.places.get(slot)
    return place and (stretch.states[place[1]], stretch.actions[place[2]])


def _why_extra(pairing: Pairing) -> str:
    places, pairs = pairing.stretch.places, pairing.stretch.pairs
    is_in_row = all(
        stray.slot in places and places[stray.slot][1] == pairs[stray.made_at][0] for stray in pairing.strays
    )
    return "whole-row-updated" if is_in_row else ""


def _why_elsewhere(pairing: Pairing) -> str:
    """What every misplaced write has in common, if anything."""
    stretch, starts = pairing.stretch, {span.start for span in pairing.stretch.spans}
    written = {
        at: stretch.places.get(slot)
        for at, writes in enumerate(stretch.writes)
        for site, slot, _ in writes
        if site in stretch.update_sites
    }
    placed = {at: place[1:] for at, place in written.items() if place}
    if len(placed) < len(written):
        return ""
    if all(at in starts or placed.get(at - 1, (state,))[0] == state for at, (state, _) in placed.items()):
        return "stale-state"
    if all(at in starts or place == stretch.pairs[at] for at, place in placed.items()):
        return "reset-ignored"
    if all(stretch.states[state] == stretch.steps[at].next_state for at, (state, _) in placed.items()):
        return "next-state-updated"
    return "other-action-updated" if all(state == stretch.pairs[at][0] for at, (state, _) in placed.items()) else ""
