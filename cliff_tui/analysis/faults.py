"""The usual bugs in a learner, each known by the trace that it leaves in the table."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.analysis.inference import untried_moves
from cliff_tui.analysis.route import meant_route
from cliff_tui.analysis.solve import as_mask, solve
from cliff_tui.analysis.verdict import is_untrained
from cliff_tui.words import counted, number
from cliff_tui.worlds.world import Bools, Floats, Ints, World


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    states: tuple[int, ...] = ()
    fault: bool = True  # otherwise a remark that sound tables earn too

    def as_json(self, world: World) -> dict[str, Any]:
        cells = [world.place(state) for state in self.states]
        return {"code": self.code, "message": self.message, "fault": self.fault, "cells": cells}


class Case(NamedTuple):
    world: World
    q: Floats
    policy: Ints
    gamma: float | None
    fails: bool  # its greedy route does far worse than the best

    @property
    def entries(self) -> Bools:
        """Where the agent can learn, less any moves masked with -inf."""
        return self.world.reachable[:, None] & self.world.allowed & (self.q > -np.inf)

    @property
    def blanks(self) -> Floats:
        """The values of cells where the agent never stands, which show how the table began."""
        values = self.q[self.world.terminal]
        return values[values > -np.inf] if (values > -np.inf).any() else np.zeros(1)


def states_of(mask: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask if mask.ndim == 1 else mask.any(axis=1)).tolist())


def find_cause(case: Case) -> Finding | None:
    """The first trace that fits. They come in this order because an earlier fault also leaves the later traces."""
    if not case.entries.any():
        return Finding("diverging", "Every value is -inf. " + _CHECK_UPDATE)
    checks = (_untrained, _sign_flipped, _terminal_values, _diverging, _gamma_above_one, _wrong_target, _stopped_early)
    return next(filter(None, (check(case) for check in checks)), None)


_CHECK_UPDATE = (
    "Check that the update subtracts the old value, Q += α(r + γ·max Q′ - Q), and that α and γ are at most 1."
)


def _untrained(case: Case) -> Finding | None:
    values, blanks = case.q[case.entries], case.blanks
    if is_untrained(case.world, case.q):
        trace = f"every entry is {number(values[0])}"
    elif case.fails and len(np.unique(blanks)) > 15 and _alike(values, blanks):
        trace = "its values are random numbers, like those of the cells where the agent never stands"
    else:
        return None
    advice = "Check that the update runs, and that the array you save is the one it writes to."
    if not case.world.reward[~case.world.goal[case.world.successor] & case.world.reachable[:, None, None]].any():
        advice += " Only the goal pays here, so it may never have got there."
    return Finding("untrained", f"The table is untrained: {trace}. {advice}")


def _alike(values: Floats, others: Floats) -> bool:
    """Whether two samples look drawn from one distribution."""
    ours, theirs = (np.quantile(each, [0, 0.25, 0.5, 0.75, 1]) for each in (values, others))
    return bool((abs(ours - theirs) < (theirs[3] - theirs[1]) * np.array([2, 0.6, 0.6, 0.6, 2])).all())


def _sign_flipped(case: Case) -> Finding | None:
    world, values = case.world, case.q[case.entries]
    rewards = world.expected_reward[case.entries]
    sign = 1 if (rewards >= 0).all() else -1 if (rewards <= 0).all() else 0
    moved = values[values != case.blanks[0]]
    # A high first value has the wrong sign too, but learning lowers it, and soon takes the costliest move past 0.
    if not (case.fails and sign and len(moved)) or (sign * moved > 0).any():
        return None
    is_past_first = (sign * (moved - np.median(case.blanks)) < 0).mean() > 0.9
    if not is_past_first or _is_first_value(values, sign) or abs(values).max() > 1e4 * abs(rewards).max():
        return None
    kinds = ("costs", "positive") if sign < 0 else ("pays", "negative")
    return Finding(
        "sign-flipped",
        f"The reward's sign is flipped: this world only {kinds[0]}, yet the values are {kinds[1]}. "
        "Look for a minus in front of the reward, or for a table of costs, which needs argmin.",
        states_of(case.entries & (sign * case.q == (sign * values).min())),
    )


def _is_first_value(values: Floats, sign: int) -> bool:
    """Whether the most extreme value is a round number that several untried entries share."""
    extreme = values[(sign * values).argmin()]
    return bool(extreme == round(extreme) and abs(extreme) > 1 and (values == extreme).sum() > 3 and sign < 0)


def _diverging(case: Case) -> Finding | None:
    world = case.world
    rewards = abs(world.reward[world.reachable])
    began = np.median(abs(case.blanks))
    ceiling = began + rewards.max() * (1e4 if world.richest_step > 0 else 20)
    floor = -began - 50 * rewards.max() - 20 * world.states * np.median(rewards)
    wild = case.entries & ((case.q > ceiling) | (case.q < floor))
    if not wild.any():
        return None
    extreme = case.q[wild][abs(case.q[wild]).argmax()]
    trace = f"The values are diverging: they reach {extreme:.3g}, which these rewards cannot add up to."
    return Finding("diverging", f"{trace} {_CHECK_UPDATE}", states_of(wild))


def _terminal_values(case: Case) -> Finding | None:
    world, q = case.world, np.where(case.q > -np.inf, case.q, 0.0)
    values = np.where(world.terminal, q.max(axis=1, where=world.allowed, initial=-np.inf), case.q.max(axis=1))
    if not q[world.goal].any():
        return None
    outcomes = world.chance * values[world.successor]
    ends = world.terminal[world.successor]
    from_goal = (outcomes * ends).sum(axis=2)
    arrivals = case.entries & (world.goal[world.successor] & (world.chance > 0)).any(axis=2) & (from_goal != 0)
    arrivals &= ~untried_moves(world, case.q)
    surplus = (q - world.expected_reward - (case.gamma or 1) * (outcomes * ~ends).sum(axis=2))[arrivals]
    shares = surplus / from_goal[arrivals]
    share = (np.median(shares) if world.is_random else shares[abs(shares).argmin()]) if len(shares) else 0
    # The share is γ if it leaks. Early in training, a high first value passes through that range on its way down.
    leaks = (0.85 if case.fails else 0.45) < share < 1.01
    others = q[world.terminal & ~world.goal]
    was_written = others.size > 0 and np.ptp(others) == 0 and (q[world.goal] != others.flat[0]).any()
    if not leaks and not was_written:
        return None
    held = q[world.goal].flat[abs(q[world.goal]).argmax()]
    return Finding(
        "terminal-values",
        f"The terminal {world.noun} holds {number(held)} where it should be worth 0"
        f"{', and that has leaked into the moves that lead there' if leaks else ''}. "
        "When the episode ends the target is r alone, and no update follows.",
        states_of(world.goal),
    )


def _gamma_above_one(case: Case) -> Finding | None:
    if case.gamma is None or case.gamma <= 1:
        return None
    return Finding("gamma-above-1", f"The values were learnt with γ {number(case.gamma, 3)}. A discount is at most 1.")


def _wrong_target(case: Case) -> Finding | None:
    """The last move has long been learnt, yet the moves that lead to it have gained next to nothing from it."""
    world, q = case.world, case.q
    if not case.fails or world.is_random:
        return None
    after, values = world.successor[:, :, 0], q.max(axis=1)
    arrives = case.entries & world.goal[after] & (world.expected_reward != 0)
    is_last = (arrives & np.isclose(q, world.expected_reward, rtol=1e-6)).any(axis=1) & (values != 0)
    leading = case.entries & is_last[after] & ~is_last[:, None] & ~untried_moves(world, q)
    if not leading.any() or ((q - world.expected_reward) / values[after])[leading].max() > 0.2:
        return None
    return Finding(
        "wrong-target",
        "The last move has been learnt, but its value is not passed back to the moves before it. Check that the target "
        "is r + γ·max Q[next_state], that γ is not 0, that state is advanced, and that the table holds floats.",
        states_of(leading),
    )


def _stopped_early(case: Case) -> Finding | None:
    if not case.fails:
        return None
    world, q = case.world, case.q
    gamma = case.gamma or _gamma_near_goal(case)
    untried = untried_moves(world, q).sum()
    if gamma is not None:
        solution = solve(world, min(gamma, 0.9999))
        path = meant_route(world, solution.policy, world.origin).path
        outset = list(path[: max(len(path) // 3, 1)])
        values, exact = q.max(axis=1)[outset], solution.values[outset]
        # Exploring only ever makes a value worse than the optimal one, so a better one has not been corrected yet.
        is_behind = (values > exact + 0.005 * abs(exact)) | ((exact > 0) & (values < exact / 2))
        if is_behind.mean() <= 0.5:
            return None
    still = f", with {counted(int(untried), 'move')} never tried" if untried else ""
    is_whole = (q[case.entries] % 1 == 0).all()
    suspect = "the table holds floats, for all its values are whole" if is_whole else "the update uses the right states"
    return Finding(
        "stopped-early",
        f"Training seems to have stopped too early: the goal's worth has not reached the start{still}. "
        f"Train for longer; if that does not help, check that {suspect}.",
        (world.origin,),
    )


def _gamma_near_goal(case: Case) -> float | None:
    """A rough γ from the last two moves, or None if even the very last move has not been learnt."""
    world, values = case.world, case.q.max(axis=1)
    if world.is_random:
        return 0.9
    chosen = as_mask(world, case.policy)
    depth, rewards = world.steps_to(world.goal, chosen), world.expected_reward[chosen]
    after = world.successor[:, :, 0][chosen]
    settled = (depth == 1) & np.isclose(values, rewards, rtol=1e-3) & (values != 0)
    before = np.flatnonzero((depth == 2) & settled[after])
    if not len(before):
        return None
    return float(np.clip(((values - rewards)[before] / values[after[before]]).max(), 0.5, 0.95))
