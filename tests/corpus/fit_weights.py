"""Remakes cliff_tui/tables/weights.toml from generated tables: python -m tests.corpus.fit_weights [COUNT]"""

import sys

import numpy as np
import tomli_w
from scipy.optimize import minimize
from scipy.special import expit

from cliff_tui.files.cells import Numbers
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.belonging import MAP_KINDS, is_disproved, map_evidence
from cliff_tui.tables.evidence import Evidence
from cliff_tui.tables.interpreting import interpret
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.recognise import arrangements, rank
from cliff_tui.tables.tie_break import TIE_BREAK_KINDS, break_ties, rival_orders
from cliff_tui.tables.weights import WEIGHTS_FILE, weights_for
from tests.corpus.samples import NAMES, sample
from tests.setups import set_up

SETUPS = {name: set_up({"world": name}) for name in NAMES}
SHRINKAGE = 0.1  # keeps a weight small unless the tables insist
HEADING = "# Log-odds for a unit of each kind of evidence. Made by: python -m tests.corpus.fit_weights\n"


def layout_rows(table):
    """For every way to read the table in its own world: the evidence, the prior, and whether that is the right way."""
    rows = []
    for each in arrangements(Numbers(table.array), [SETUPS[table.name]], LayoutHints()):
        is_laid_out = (each.layout.axes, each.layout.row_zero) == (table.axes, table.row_zero)
        # A policy's slip is chosen by these weights too.
        has_slip = [not each.layout.is_policy or abs(slip - table.setup.settings.slip) < 0.3 for slip in each.slips]
        is_right = np.outer(has_slip, [is_laid_out and order == table.order for order in each.orders])
        rows.append(np.dstack([each.evidence, each.priors, is_right]).reshape(is_right.size, -1))
    return np.concatenate(rows)


def tie_break_rows(table):
    rivals, losses = rival_orders(candidates_for(table), table.array)
    priors, is_right = (
        np.log([each.probability for each in rivals]),
        [each.layout.order == table.order for each in rivals],
    )
    return np.column_stack([-losses, priors, is_right])


def candidates_for(table):
    return rank(Numbers(table.array), [SETUPS[table.name]], LayoutHints())


def fit_choices(tables, rows_of):
    """The weights under which the right readings are likeliest: a conditional logit."""
    # A few from other maps, as a marker meets them, keep it from turning a table round only to clear a trap.
    tables = [table for place, table in enumerate(tables) if not table.is_own_map or place % 10 == 0]
    by_table = [rows for rows in map(rows_of, tables) if rows[:, -1].any()]
    rows, sizes = np.concatenate(by_table), list(map(len, by_table))
    evidence, priors, is_right = rows[:, :-2], rows[:, -2], rows[:, -1]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)

    def loss(weights):
        scores = priors + evidence @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-200
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        return np.log(total / right).sum(), evidence.T @ (odds / total[owner] - odds * is_right / right[owner])

    return minimised(loss, evidence.shape[1])


def fit_map(tables):
    """A logistic regression of whether each table is from the built-in map, on those where nothing disproves it."""
    evidence, belongs = [], []
    for table in tables:
        best = break_ties(candidates_for(table), table.array)[0]
        specimen = interpret(best, table.array, Overrides(), is_slip_settled=False)[0].specimen
        if best.layout.holds != "state-values" and not is_disproved(best, specimen):
            evidence.append(map_evidence(best, specimen))
            belongs.append(not table.is_own_map)
    evidence, belongs = np.array(evidence), np.array(belongs)

    def loss(weights):
        scores = evidence @ weights
        return np.logaddexp(0, np.where(belongs, -scores, scores)).sum(), evidence.T @ (expit(scores) - belongs)

    return minimised(loss, evidence.shape[1])


def minimised(loss, n_weights):
    def shrunk(weights):
        value, gradient = loss(weights)
        return value + SHRINKAGE * weights @ weights, gradient + 2 * SHRINKAGE * weights

    return minimize(shrunk, np.zeros(n_weights), jac=True, method="L-BFGS-B").x


def main(tables):
    policies, values = ([each for each in tables if each.kind.endswith("policy") == wanted] for wanted in (True, False))
    # Each section's evidence is gathered with the weights before it.
    sections = {
        "values-layout": (Evidence._fields, lambda: fit_choices(values, layout_rows)),
        "policy-layout": (Evidence._fields, lambda: fit_choices(policies, layout_rows)),
        "tie-break": (TIE_BREAK_KINDS, lambda: fit_choices(values, tie_break_rows)),
        "values-map": (MAP_KINDS, lambda: fit_map(values)),
        "policy-map": (MAP_KINDS, lambda: fit_map(policies)),
    }
    document = {}
    for section, (kinds, fit) in sections.items():
        with np.errstate(all="ignore"):
            document[section] = dict(zip(kinds, (fit().round(2) + 0).tolist(), strict=True))
        WEIGHTS_FILE.write_text(HEADING + tomli_w.dumps(document), encoding="utf-8")
        weights_for.cache_clear()


if __name__ == "__main__":
    main([sample(seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 6000)])
