"""No right script is accused, and each is given the rule and the numbers that it was written with."""

import pytest

from tests.debugging.scripts import (
    CLIFF,
    DOUBLE_Q,
    DYNA,
    EVERY_VISIT,
    EXPECTED,
    FUTURE,
    MONTE_CARLO,
    N_STEP,
    OPENING,
    OWN_WORLD,
    Q_LEARNING,
    SARSA,
    TABLE,
    TRACES,
    UPDATE,
    changed,
    each_episode,
    on_lake,
    unnamed,
)

DEFAULTDICT = "from collections import defaultdict\nQ = defaultdict({})"
BY_PAIR = changed(Q_LEARNING, FUTURE, "max(Q[s2, b] for b in range(n_actions))", "Q[s][a]", "Q[s, a]")
WITH_GET = changed(
    BY_PAIR,
    *(TABLE, "Q = {}", "[Q[s, a] for", "[Q.get((s, a), 0.0) for", "Q[s2, b]", "Q.get((s2, b), 0.0)"),
    *("Q[s, a] += ", "old = Q.get((s, a), 0.0)\nQ[s, a] = old + ", "- Q[s, a])", "- old)"),
)
COUNTED = changed(Q_LEARNING, TABLE, f"{TABLE}\nN = np.zeros_like(Q)", "future = 0", "N[s][a] += 1\nfuture = 0")
CLASS = changed(
    Q_LEARNING,
    TABLE,
    """class Agent:
    def __init__(self):
        self.values, self.lr, self.discount = [[0.0] * n_actions for _ in range(n_states)], 0.3, 0.9
    def learn(self, s, a, r, future):
        row = self.values[s]
        row[a] = (1 - self.lr) * row[a] + self.lr * (r + self.discount * future)
agent = Agent()""",
    *(UPDATE, "agent.learn(s, a, r, future)", "Q[", "agent.values["),
)
LATE_SARSA = (
    OPENING
    + """\
for episode in range(80):
    (s, _), done, last = env.reset(), False, None
    while not done:
        a = choose(s)
        s2, r, terminated, truncated, _ = env.step(a)
        if last:
            Q[last[:2]] += alpha * (last[2] + gamma * Q[s, a] - Q[last[:2]])
        if terminated:
            Q[s, a] += alpha * (r - Q[s, a])
        last, s, done = (s, a, r), s2, terminated or truncated
"""
)

TABLES = {
    "nested lists": changed(Q_LEARNING, TABLE, "Q = [[0] * n_actions for _ in range(n_states)]"),
    "float32": changed(Q_LEARNING, "n_actions))\n\n", "n_actions), np.float32)\n\n"),
    "actions first": changed(
        Q_LEARNING, TABLE, "Q = np.zeros((n_actions, n_states))", "Q[s][a]", "Q[a, s]", "Q[s2]", "Q[:, s2]"
    ),
    "by cell": changed(
        Q_LEARNING, TABLE, "Q = np.zeros((4, 12, 4))", "Q[s]", "Q[divmod(s, 12)]", "Q[s2]", "Q[divmod(s2, 12)]"
    ),
    "x and y": changed(
        Q_LEARNING,
        TABLE,
        "Q = np.zeros((12, 4, 4))",
        "Q[s]",
        "Q[s % 12, 3 - s // 12]",
        "Q[s2]",
        "Q[s2 % 12, 3 - s2 // 12]",
    ),
    "flat": changed(
        Q_LEARNING, TABLE, "Q = np.zeros(192)", "Q[s][a]", "Q[4 * s + a]", "Q[s2]", "Q[4 * s2 : 4 * s2 + 4]"
    ),
    "a view of a row": changed(Q_LEARNING, "Q[s][a] +=", "row = Q[s]\nrow[a] +="),
    "random defaultdict": changed(Q_LEARNING, TABLE, DEFAULTDICT.format("lambda: rng.random(n_actions)")),
    "text keys": changed(
        Q_LEARNING, TABLE, DEFAULTDICT.format("lambda: [0.0] * 4"), "Q[s]", "Q[f'cell {s}']", "Q[s2]", "Q[f'cell {s2}']"
    ),
    "by pair": changed(BY_PAIR, TABLE, DEFAULTDICT.format("float")),
    "get": WITH_GET,
    "get, optimistic": changed(WITH_GET, "0.0)", "5.0)"),
    "data frame": changed(
        BY_PAIR, TABLE, "import pandas\nQ = pandas.DataFrame(np.zeros((48, 4)))", "Q[", "Q.at[", "range(80)", "range(6)"
    ),
    "an attribute": CLASS,
    "a local": changed(
        Q_LEARNING,
        f"{TABLE}\n",
        "",
        "choose(s)",
        "choose(Q, s)",
        "for episode",
        f"def main():\n  {TABLE}\n  for episode",
    )
    + "main()\n",
    "a copy each step": changed(Q_LEARNING, "Q[s][a] +=", "Q = Q.copy()\nQ[s][a] +="),
    "add.at": changed(Q_LEARNING, UPDATE, "np.add.at(Q, (s, a), alpha * (r + gamma * future - Q[s][a]))"),
    "two statements": changed(Q_LEARNING, UPDATE, "Q[s][a] *= 1 - alpha\nQ[s][a] += alpha * (r + gamma * future)"),
    "rounded": changed(Q_LEARNING, UPDATE, "Q[s][a] = round(Q[s][a] + alpha * (r + gamma * future - Q[s][a]), 4)"),
    "terminal zeroed": changed(
        Q_LEARNING,
        TABLE,
        "Q = rng.random((48, 4))",
        "future = 0 if terminated else",
        "if terminated:\n    Q[s2] = 0\nfuture =",
    ),
    "test episodes": each_episode(Q_LEARNING, "env.reset()\nfor _ in range(9):\n    env.step(int(rng.integers(4)))"),
    "a second environment": changed(
        Q_LEARNING,
        "s = s2",
        "s = s2\nif rng.random() < 0.01:\n    e = gym.make('CliffWalking-v1')\n    e.reset()\n    e.step(0)",
    ),
    "blackjack": changed(
        Q_LEARNING,
        CLIFF,
        '"Blackjack-v1"',
        "env.observation_space.n",
        "0",
        TABLE,
        DEFAULTDICT.format("lambda: np.zeros(2)"),
        "range(80)",
        "range(3000)",
    ),
    "legal moves only": changed(
        Q_LEARNING,
        *(TABLE, f"{TABLE}\nlegal = lambda s: [0, 1, 2] if s % 12 == 0 else [0, 1, 2, 3]", "a = choose(s)"),
        *("a = choose(s)\na = a if a in legal(s) else 1", FUTURE, "max(Q[s2][legal(s2)])"),
    ),
    "a matrix": changed(BY_PAIR, TABLE, "Q = np.matrix(np.zeros((48, 4)))"),
    "a fall ends it": changed(
        Q_LEARNING, "done = terminated or", "terminated = terminated or r == -100\ndone = terminated or"
    ),
    "α and γ mean other things": changed(
        Q_LEARNING,
        "+= alpha * (r + gamma",
        "+= eta * (r + beta",
        TABLE,
        f"{TABLE}\neta, beta, alpha, gamma = alpha, gamma, 0.7, 0.99",
    ),
    "unnamed numbers": unnamed(Q_LEARNING),
    "slippery lake": on_lake(Q_LEARNING, slippery=True),
}


@pytest.mark.parametrize("name", TABLES)
def test_q_learning_is_recognised_in_any_style(debug, name):
    ran = debug(TABLES[name])
    found = ran.json
    assert (ran.status, found["verdict"], found["algo"]) == (0, "agrees", "q-learning"), found
    assert (found["alpha"], found["gamma"]) == pytest.approx((0.3, 0.9), rel=1e-3)
    assert found["checked"] > found["steps"] / 10


RULES = {
    "sarsa": ("sarsa", SARSA),
    "sarsa, updated after the next move": ("sarsa", LATE_SARSA),
    "expected": ("expected-sarsa", EXPECTED),
    "expected, ε decays": ("expected-sarsa", each_episode(EXPECTED, "epsilon = 0.97**episode")),
    "double": ("double-q", DOUBLE_Q),
    "double, in one array": (
        "double-q",
        changed(
            DOUBLE_Q,
            "A, B = np.zeros((2, n_states, n_actions)).tolist()",
            "both = np.zeros((2, n_states, n_actions))\nA, B = both",
        ),
    ),
    "double, by views": (
        "double-q",
        changed(
            DOUBLE_Q,
            "A, B = np.zeros((2, n_states, n_actions)).tolist()",
            "T = np.zeros((2, 48, 4))",
            "(A, B)",
            "(T[0], T[1])",
            "(B, A)",
            "(T[1], T[0])",
            "A[s][a] + B[s][a]",
            "T[:, s, a].sum()",
        ),
    ),
    "double, random ties": (
        "double-q",
        changed(DOUBLE_Q, "np.argmax(X[s2])", "rng.choice(np.flatnonzero(np.equal(X[s2], max(X[s2]))))"),
    ),
    "n-step": ("n-step-sarsa", N_STEP),
    "replacing traces": ("sarsa-lambda", TRACES),
    "accumulating traces": (
        "sarsa-lambda",
        changed(TRACES, "E[s][a] = 1", "E[s][a] += 1", "Q += ", "Q = Q + ", "E *= ", "E = E * "),
    ),
    "traces in a loop": (
        "sarsa-lambda",
        changed(
            TRACES,
            "Q += alpha * delta * E",
            "for i, j in np.ndindex(48, 4):\n    Q[i, j] += alpha * delta * E[i, j]",
            "range(30)",
            "range(6)",
        ),
    ),
    "first visits": ("monte-carlo", MONTE_CARLO),
    "every visit": ("monte-carlo", EVERY_VISIT),
    "every visit, forwards": (
        "monte-carlo",
        changed(
            EVERY_VISIT,
            "reversed(list(enumerate(moves)))",
            "enumerate(moves)",
            "r + gamma * G",
            "sum(gamma**k * m[2] for k, m in enumerate(moves[t:]))",
        ),
    ),
    "dyna": ("dyna-q", DYNA),
    "dyna on ice": ("dyna-q", changed(DYNA, CLIFF, '"CliffWalking-v1", max_episode_steps=100, is_slippery=True')),
}


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("is_told", [False, True])
def test_each_rule_is_recognised_by_its_numbers_alone_and_can_be_required(debug, name, is_told):
    algo, script = RULES[name]
    ran = debug(script, f"--json --algo {algo} --alpha 0.3 --gamma 0.9") if is_told else debug(unnamed(script))
    found = ran.json
    assert (ran.status, found["verdict"], found["algo"]) == (0, "agrees", algo), found
    assert (found["alpha"], found["gamma"]) == pytest.approx((0.3, 0.9))


STEP_SIZES = {
    "each episode": each_episode(Q_LEARNING, "alpha = max(0.05, 0.97**episode)"),
    "each step": changed(Q_LEARNING, "s = s2", "s = s2\nalpha *= 0.9997"),
    "halved once": each_episode(SARSA, "alpha = 0.3 if episode < 70 else 0.15"),
    "1/N": changed(COUNTED, "+= alpha *", "+= 1 / N[s][a] *"),
    "averaged returns": changed(
        MONTE_CARLO,
        TABLE,
        f"{TABLE}\nseen = {{}}",
        "Q[s][a] += alpha * (G - Q[s][a])",
        "seen.setdefault((s, a), []).append(G)\nQ[s][a] = np.mean(seen[s, a])",
    ),
    "a power of N": changed(COUNTED, "+= alpha *", "+= N[s][a] ** -0.7 *"),
    "by the state's visits": changed(COUNTED, "+= alpha *", "+= 10 / (10 + N[s].sum()) *"),
}


@pytest.mark.parametrize("name", STEP_SIZES)
@pytest.mark.parametrize("style", [str, unnamed])
def test_a_step_size_may_decay(debug, name, style):
    ran = debug(style(STEP_SIZES[name]))
    assert (ran.status, ran.json["verdict"], ran.json["alpha"], ran.json["gamma"]) == (0, "agrees", None, 0.9), ran.json


def paying(script, reward):
    return changed(script, "future = 0", f"r = {reward}\nfuture = 0")


RESHAPED = {
    "holes": (
        unnamed(on_lake(paying(Q_LEARNING, "-5 if terminated and not r else r"))),
        "-5 in place of 0 when the episode ends",
    ),
    "scaled": (unnamed(paying(SARSA, "r / 100")), "-0.01 in place of -1"),
    "distance": (paying(Q_LEARNING, "r - 0.1 * (11 - s2 % 12)"), "one for each next state"),
    "potential": (paying(Q_LEARNING, "r + gamma * (s2 % 12) - s % 12"), "one for each move"),
    "n-step": (changed(N_STEP, "R.append(r)", "R.append(max(r, -10))"), "-10 in place of -100"),
    "traces": (paying(TRACES, "max(r, -10)"), "-10 in place of -100"),
    "monte carlo": (changed(MONTE_CARLO, "(s, a, r))", "(s, a, max(r, -10)))"), "-10 in place of -100"),
    "dyna": (paying(DYNA, "max(r, -10)"), "-10 in place of -100"),
}


@pytest.mark.parametrize("name", RESHAPED)
def test_reshaped_rewards_are_allowed_and_described(debug, name):
    script, words = RESHAPED[name]
    ran = debug(script)
    assert (ran.status, ran.json["verdict"]) == (0, "agrees"), ran.json
    assert words in next(each["message"] for each in ran.json["findings"] if each["code"] == "reshaped-rewards")


OTHER_METHODS = {
    "learns-at-episode-end": changed(EVERY_VISIT, "G = r + gamma * G", "G = r + gamma * max(Q[s2])\ns2 = s"),
    "other-average": changed(Q_LEARNING, FUTURE, "np.average(Q[s2], weights=np.exp(Q[s2] - max(Q[s2])))"),
    "other-step-sizes": changed(Q_LEARNING, "+= alpha *", "+= rng.uniform(0.1, 0.5) *"),
    "other-traces": changed(TRACES, "Q[s2][a2]", "max(Q[s2])"),
    "n-step-q-learning": changed(N_STEP, "Q[S[end]][A[end]]", "max(Q[S[end]])"),
    "costs": changed(Q_LEARNING, FUTURE, "min(Q[s2])", "(r +", "(-r +", "row.max()", "row.min()"),
    "named-relative": changed(
        COUNTED, "(r +", "(r + exploration_bonus / N[s][a] ** 0.5 +", TABLE, f"{TABLE}\nexploration_bonus = 2"
    ),
    "unknown-indexing": changed(
        Q_LEARNING,
        *(CLIFF, '"MountainCar-v0"', "env.observation_space.n", "20", "Q[s]", "Q[int(s[0] * 10 + 12)]"),
        *("Q[s2]", "Q[int(s2[0] * 10 + 12)]", "range(80)", "range(5)"),
    ),
    "replays": changed(DYNA, "Q[s][a] += alpha * (r + gamma * future - Q[s][a])", "pass"),
    "no-rule-fits": each_episode(Q_LEARNING, "gamma = 1 - 0.5 / (episode + 1)"),
    "environments-take-turns": changed(
        Q_LEARNING,
        "env.reset(seed=0)",
        "from threading import Thread\ngym.make('Blackjack-v1').reset()\n"
        "(t := Thread(target=env.reset)).start(), t.join()",
    ),
    "no-table": changed(Q_LEARNING, UPDATE, "pass", "Q", "weights"),
}


@pytest.mark.parametrize("code", OTHER_METHODS)
def test_a_method_that_we_do_not_have_is_unknown_and_no_fault(debug, code):
    ran = debug(OTHER_METHODS[code])
    assert (ran.status, ran.json["verdict"]) == (0, "unknown"), ran.json
    assert code in [each["code"] for each in ran.json["findings"]]


@pytest.mark.parametrize("afresh", [TABLE, "Q[:] = 0", "Q.fill(0)"])
def test_each_run_of_a_script_is_checked_by_its_own_rule(debug, afresh):
    script = Q_LEARNING + f"{afresh}\nalpha = 0.5\n" + SARSA.removeprefix(OPENING)
    report = " ".join(debug(script, "--report").out.split())
    assert "agree with Q-learning or SARSA" in report
    assert "Q-learning, α 0.3, γ 0.9; SARSA, α 0.5, γ 0.9" in report


def test_a_masked_maximum_is_checked_at_every_step(debug):
    script = changed(
        Q_LEARNING,
        *(
            CLIFF,
            "next(name for name in gym.registry if 'Taxi' in name)",
            "s, _ =",
            "s, info =",
            "truncated, _",
            "truncated, info",
        ),
        *(
            "a = choose(s)",
            "a = int(rng.choice(np.flatnonzero(info['action_mask'])))",
            FUTURE,
            "max(Q[s2][info['action_mask'] == 1])",
        ),
        *("epsilon", "z"),
    )
    found = debug(script).json
    assert (found["verdict"], found["algo"]) == ("agrees", "q-learning")
    assert found["checked"] > 0.9 * found["steps"]


def test_two_agents_may_take_turns_by_the_episode(debug):
    script = each_episode(
        changed(Q_LEARNING, TABLE, "Qs = [np.zeros((48, 4)), np.zeros((48, 4))]"), "Q = Qs[episode % 2]"
    )
    ran = debug(script)
    assert (ran.status, ran.json["verdict"], ran.json["checked"]) == (0, "agrees", ran.json["steps"])


def test_a_script_with_its_own_world_adds_one_line(debug):
    found = debug(OWN_WORLD).json
    assert (found["verdict"], found["algo"], found["alpha"], found["gamma"]) == ("agrees", "sarsa", 0.5, 0.9)
    assert found["checked"] == found["steps"]
