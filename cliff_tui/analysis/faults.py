"""The usual bugs in a learner, each known by its symptom in the table."""

from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.findings import Diverging, Finding, SignFlipped, StoppedEarly, TerminalValues, Untrained
from cliff_tui.analysis.inference import untried_moves
from cliff_tui.analysis.route import route_without_slips
from cliff_tui.analysis.solve import as_mask, solve
from cliff_tui.analysis.verdict import is_untrained
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.world import World


class TableUnderTest(NamedTuple):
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
    def unused_values(self) -> Floats:
        """The values of cells where the agent never stands, which show how the table began."""
        values = self.q[self.world.terminal]
        return values[values > -np.inf] if (values > -np.inf).any() else np.zeros(1)


def states_of(mask: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask if mask.ndim == 1 else mask.any(axis=1)).tolist())


def find_cause(table: TableUnderTest) -> Finding | None:
    """The first symptom that fits. They come in this order because an earlier fault also shows the later symptoms."""
    if not table.entries.any():
        return Diverging(extreme=None)
    checks = (_untrained, _sign_flipped, _terminal_values, _diverging, _gamma_above_one, _wrong_target, _stopped_early)
    return next(filter(None, (check(table) for check in checks)), None)


def _untrained(table: TableUnderTest) -> Finding | None:
    world, values, unused = table.world, table.q[table.entries], table.unused_values
    is_level = is_untrained(world, table.q)
    if not is_level and not (table.fails and len(np.unique(unused)) > 15 and _alike(values, unused)):
        return None
    only_goal_pays = not world.reward[~world.goal[world.next_state] & world.reachable[:, None, None]].any()
    return Untrained(value=values[0] if is_level else None, only_goal_pays=only_goal_pays)


def _alike(values: Floats, others: Floats) -> bool:
    """Whether two samples look drawn from one distribution."""
    ours, theirs = (np.quantile(each, [0, 0.25, 0.5, 0.75, 1]) for each in (values, others))
    return bool((abs(ours - theirs) < (theirs[3] - theirs[1]) * np.array([2, 0.6, 0.6, 0.6, 2])).all())


def _sign_flipped(table: TableUnderTest) -> Finding | None:
    world, values = table.world, table.q[table.entries]
    rewards = world.expected_reward[table.entries]
    sign = 1 if (rewards >= 0).all() else -1 if (rewards <= 0).all() else 0
    moved = values[values != table.unused_values[0]]
    # A high initial value has the wrong sign too, but learning lowers it, and soon takes the costliest move past 0.
    if not (table.fails and sign and len(moved)) or (sign * moved > 0).any():
        return None
    is_past_initial = (sign * (moved - np.median(table.unused_values)) < 0).mean() > 0.9
    if not is_past_initial or _is_initial_value(values, sign) or abs(values).max() > 1e4 * abs(rewards).max():
        return None
    states = states_of(table.entries & (sign * table.q == (sign * values).min()))
    return SignFlipped(states=states, rewards_are_positive=sign > 0)


def _is_initial_value(values: Floats, sign: int) -> bool:
    """Whether the most extreme value is a round number that several untried entries share."""
    extreme = values[(sign * values).argmin()]
    return bool(extreme == round(extreme) and abs(extreme) > 1 and (values == extreme).sum() > 3 and sign < 0)


def _diverging(table: TableUnderTest) -> Finding | None:
    world = table.world
    rewards = abs(world.reward[world.reachable])
    initial = np.median(abs(table.unused_values))
    ceiling = initial + rewards.max() * (1e4 if world.max_step_reward > 0 else 20)
    floor = -initial - 50 * rewards.max() - 20 * world.n_states * np.median(rewards)
    wild = table.entries & ((table.q > ceiling) | (table.q < floor))
    if not wild.any():
        return None
    return Diverging(states=states_of(wild), extreme=table.q[wild][abs(table.q[wild]).argmax()])


def _terminal_values(table: TableUnderTest) -> Finding | None:
    world, q = table.world, np.where(table.q > -np.inf, table.q, 0.0)
    values = np.where(world.terminal, q.max(axis=1, where=world.allowed, initial=-np.inf), table.q.max(axis=1))
    if not q[world.goal].any():
        return None
    outcomes = world.probability * values[world.next_state]
    ends = world.terminal[world.next_state]
    from_goal = (outcomes * ends).sum(axis=2)
    arrivals = table.entries & (world.goal[world.next_state] & (world.probability > 0)).any(axis=2) & (from_goal != 0)
    arrivals &= ~untried_moves(world, table.q)
    surplus = (q - world.expected_reward - (table.gamma or 1) * (outcomes * ~ends).sum(axis=2))[arrivals]
    shares = surplus / from_goal[arrivals]
    share = (np.median(shares) if world.is_stochastic else shares[abs(shares).argmin()]) if len(shares) else 0
    # The share is γ if it leaks. Early in training, a high initial value passes through that range on its way down.
    leaks = (0.85 if table.fails else 0.45) < share < 1.01
    others = q[world.terminal & ~world.goal]
    was_written = others.size > 0 and np.ptp(others) == 0 and (q[world.goal] != others.flat[0]).any()
    if not leaks and not was_written:
        return None
    held = q[world.goal].flat[abs(q[world.goal]).argmax()]
    return TerminalValues(states=states_of(world.goal), value=held, has_leaked=bool(leaks))


def _gamma_above_one(table: TableUnderTest) -> Finding | None:
    return Finding(code="gamma-above-1") if table.gamma is not None and table.gamma > 1 else None


def _wrong_target(table: TableUnderTest) -> Finding | None:
    """The last move has long been learnt, yet the moves that lead to it have gained next to nothing from it."""
    world, q = table.world, table.q
    if not table.fails or world.is_stochastic:
        return None
    next_state, values = world.next_state[:, :, 0], q.max(axis=1)
    arrives = table.entries & world.goal[next_state] & (world.expected_reward != 0)
    is_last = (arrives & np.isclose(q, world.expected_reward, rtol=1e-6)).any(axis=1) & (values != 0)
    leading = table.entries & is_last[next_state] & ~is_last[:, None] & ~untried_moves(world, q)
    if not leading.any() or ((q - world.expected_reward) / values[next_state])[leading].max() > 0.2:
        return None
    return Finding(code="wrong-target", states=states_of(leading))


def _stopped_early(table: TableUnderTest) -> Finding | None:
    if not table.fails:
        return None
    world, q = table.world, table.q
    gamma = table.gamma or _gamma_near_goal(table)
    untried = untried_moves(world, q).sum()
    if gamma is not None:
        solution = solve(world, min(gamma, 0.9999))
        path = route_without_slips(world, solution.policy, world.origin).path
        outset = list(path[: max(len(path) // 3, 1)])
        values, exact = q.max(axis=1)[outset], solution.values[outset]
        # Exploring only ever makes a value worse than the optimal one, so a better one has not been corrected yet.
        is_behind = (values > exact + 0.005 * abs(exact)) | ((exact > 0) & (values < exact / 2))
        if is_behind.mean() <= 0.5:
            return None
    is_whole = bool((q[table.entries] % 1 == 0).all())
    return StoppedEarly(states=(world.origin,), n_untried=int(untried), has_only_whole_numbers=is_whole)


def _gamma_near_goal(table: TableUnderTest) -> float | None:
    """A rough γ from the last two moves, or None if even the very last move has not been learnt."""
    world, values = table.world, table.q.max(axis=1)
    if world.is_stochastic:
        return 0.9
    chosen = as_mask(world, table.policy)
    depth, rewards = world.steps_to(world.goal, chosen), world.expected_reward[chosen]
    next_state = world.next_state[:, :, 0][chosen]
    settled = (depth == 1) & np.isclose(values, rewards, rtol=1e-3) & (values != 0)
    before = np.flatnonzero((depth == 2) & settled[next_state])
    if not len(before):
        return None
    return float(np.clip(((values - rewards)[before] / values[next_state[before]]).max(), 0.5, 0.95))
