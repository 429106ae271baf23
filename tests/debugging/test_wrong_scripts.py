"""Each mistake is caught at the line that wrote it, or by how the agent behaves."""

import pytest

from tests.debugging.scripts import (
    CLIFF,
    DOUBLE_Q,
    DYNA,
    EXPECTED,
    FUTURE,
    MONTE_CARLO,
    N_STEP,
    OWN_WORLD,
    Q_LEARNING,
    SARSA,
    TABLE,
    TRACES,
    UPDATE,
    changed,
    each_episode,
    marked_line,
    on_lake,
    unnamed,
)

PLAIN_DICTIONARY = changed(
    Q_LEARNING,
    *(TABLE, "Q = {}", "[Q[s][a] for", "[Q.get((s, a), 0.0) for"),
    *("future = 0 if terminated else max(Q[s2])", "future = max(Q.get((s2, b), 0.0) for b in range(4))"),
    *(UPDATE, "Q[s, a] = (1 - alpha) * Q.get((s, a), 0.0) + alpha * (r + gamma * future)  # writes"),
)

# The script, the rule that it was meant to follow, and the cause, where one that we know explains it.
MISTAKES = {
    "argmax": (changed(Q_LEARNING, FUTURE, "np.argmax(Q[s2])"), "q-learning", "argmax-for-max"),
    "argmax, unnamed": (unnamed(changed(Q_LEARNING, FUTURE, "np.argmax(Q[s2])")), "q-learning", "argmax-for-max"),
    "min": (changed(Q_LEARNING, FUTURE, "min(Q[s2])"), "q-learning", "min-for-max"),
    "sum": (changed(Q_LEARNING, FUTURE, "sum(Q[s2])"), "q-learning", "sum-for-max"),
    "same state": (changed(Q_LEARNING, FUTURE, "max(Q[s])"), "q-learning", "same-state"),
    "same action": (changed(Q_LEARNING, FUTURE, "Q[s2][a]"), "q-learning", "same-action"),
    "three actions": (changed(Q_LEARNING, FUTURE, "max(Q[s2][:3])"), "q-learning", None),
    "max from 0": (changed(Q_LEARNING, FUTURE, "max(0, *Q[s2])"), "q-learning", "next-value-ignored"),
    "whole table": (on_lake(changed(Q_LEARNING, FUTURE, "Q.max()")), "q-learning", None),
    "max from 0, with a prize": (
        changed(Q_LEARNING, FUTURE, "max(0, *Q[s2])", TABLE, "Q = rng.random((48, 4))"),
        "q-learning",
        "max-from-zero",
    ),
    "ending inverted": (
        changed(Q_LEARNING, "if terminated", "if not terminated", TABLE, "Q = rng.random((48, 4))"),
        "q-learning",
        "ending-test-inverted",
    ),
    "reset ignored": (
        changed(Q_LEARNING, "s, _ = env.reset()", "env.reset()", TABLE, f"{TABLE}\ns = 36"),
        "q-learning",
        "reset-ignored",
    ),
    "weights short": (changed(EXPECTED, "sum(Q[s2])", "(sum(Q[s2]) - max(Q[s2]))"), "expected-sarsa", None),
    "integers": (changed(Q_LEARNING, "n_actions))\n\n", "n_actions), int)\n\n"), "q-learning", "integer-table"),
    "sign": (changed(Q_LEARNING, "+= alpha", "-= alpha"), "q-learning", "wrong-sign"),
    "= for +=": (changed(Q_LEARNING, "+= alpha", "= alpha"), "q-learning", "old-value-replaced"),
    "no minus Q": (changed(Q_LEARNING, " - Q[s][a])", ")"), "q-learning", "old-value-not-subtracted"),
    "brackets": (
        changed(Q_LEARNING, "gamma * future - Q[s][a]", "gamma * (future - Q[s][a])"),
        "q-learning",
        "old-value-discounted",
    ),
    "discounted reward": (
        changed(Q_LEARNING, "r + gamma * future", "gamma * (r + future)"),
        "q-learning",
        "reward-discounted",
    ),
    "negated reward": (changed(Q_LEARNING, "(r +", "(-r +"), "q-learning", None),
    "running total": (
        each_episode(changed(Q_LEARNING, "future = 0", "r = total = total + r\nfuture = 0"), "total = 0"),
        "q-learning",
        None,
    ),
    "no brackets": (changed(Q_LEARNING, "future - Q[s][a])", "future) - Q[s][a]"), "q-learning", "old-value-dropped"),
    "no reward": (changed(Q_LEARNING, "(r + ", "(", TABLE, "Q = rng.random((48, 4))"), "q-learning", "reward-left-out"),
    "twice": (changed(Q_LEARNING, UPDATE, f"{UPDATE}\n{UPDATE}"), "q-learning", "updated-twice"),
    "a comment is no excuse": (
        "# Next: Double SARSA\n" + changed(Q_LEARNING, FUTURE, "min(Q[s2])"),
        "q-learning",
        "min-for-max",
    ),
    "no γ": (changed(Q_LEARNING, "gamma * future", "future"), "q-learning", "other-gamma"),
    "no α": (changed(Q_LEARNING, "+= alpha *", "+="), "q-learning", "other-alpha"),
    "swapped": (changed(Q_LEARNING, "alpha * (r + gamma", "gamma * (r + alpha"), "q-learning", "alpha-gamma-swapped"),
    "terminal": (
        changed(Q_LEARNING, TABLE, "Q = np.ones((48, 4))", "0 if terminated else ", ""),
        "q-learning",
        "terminal-bootstraps",
    ),
    "time limit": (changed(Q_LEARNING, "0 if terminated", "0 if done"), "q-learning", "time-limit-as-ending"),
    "last skipped": (
        on_lake(changed(Q_LEARNING, "future = 0", "if done:\n    break\nfuture = 0")),
        "q-learning",
        "last-update-skipped",
    ),
    "last skipped, so a dictionary never gets its key": (
        changed(
            PLAIN_DICTIONARY,
            "future = max",
            "if terminated:\n    break\nfuture = max",
        ),
        "q-learning",
        "last-update-skipped",
    ),
    "discounted old value, with names of its own": (
        unnamed(on_lake(changed(Q_LEARNING, "gamma * future - Q[s][a]", "gamma * (future - Q[s][a])"))),
        "q-learning",
        "old-value-discounted",
    ),
    "stale action": (
        changed(
            SARSA,
            *("s, a = s2, a2", "s = s2", "rng.choice(np.flatnonzero(row == row.max()))", "row.argmax()"),
            *(CLIFF, '"cliff_tui.gym:CliffTUI-v0", world="windy", max_steps=1000'),
        ),
        "sarsa",
        "next-action-not-taken",
    ),
    "moved on, in a table by cell": (
        changed(
            Q_LEARNING,
            *(
                TABLE,
                "Q = {divmod(s, 12)[::-1]: [0.0] * 4 for s in range(48)}",
                "[Q[s][a] for",
                "[Q[s % 12, s // 12][a] for",
            ),
            *("future = 0 if terminated else max(Q[s2])", "s = s2\nrow = Q[s % 12, s // 12]"),
            *(UPDATE, "row[a] += alpha * (r + gamma * max(row) - row[a])  # writes"),
        ),
        "q-learning",
        "next-state-updated",
    ),
    "same action, in a script that says SARSA": (
        changed(SARSA, "Q[s2][a2]", "Q[s2][a]", "import numpy as np", "import numpy as np  # my SARSA"),
        "sarsa",
        "same-action",
    ),
    "only the last": (changed(Q_LEARNING, UPDATE, f"if done:\n    {UPDATE}"), "q-learning", "update-skipped"),
    "stale state": (changed(Q_LEARNING, "s = s2", "pass"), "q-learning", "stale-state"),
    "moved on first": (changed(Q_LEARNING, "future = 0", "s = s2\nfuture = 0"), "q-learning", "next-state-updated"),
    "whole row": (changed(Q_LEARNING, "Q[s][a] +=", "Q[s] +="), "q-learning", "whole-row-updated"),
    "shared rows": (changed(Q_LEARNING, TABLE, "Q = [[0.0] * n_actions] * n_states"), "q-learning", "shared-rows"),
    "drawn twice": (changed(SARSA, "s, a = s2, a2", "s, a = s2, choose(s2)"), "sarsa", "next-action-not-taken"),
    "a′ updated": (changed(SARSA, "Q[s][a] +=", "Q[s][a2] +="), "sarsa", "other-action-updated"),
    "weights": ("# Expected SARSA\n" + changed(EXPECTED, " / n_actions", ""), "expected-sarsa", None),
    "weights swapped": (
        changed(EXPECTED, "(1 - epsilon) * max(Q[s2]) + epsilon *", "epsilon * max(Q[s2]) + (1 - epsilon) *"),
        "expected-sarsa",
        "other-epsilon",
    ),
    "own table": (changed(DOUBLE_Q, "Y[s2][", "X[s2]["), "double-q", "own-table-evaluates"),
    "other table picks": (changed(DOUBLE_Q, "np.argmax(X[s2])", "np.argmax(Y[s2])"), "double-q", "other-table-picks"),
    "γ for γⁿ": (changed(N_STEP, "gamma ** (end - tau) *", "gamma *"), "n-step-sarsa", None),
    "a reward short": (changed(N_STEP, "tau + 1, end + 1", "tau + 1, end"), "n-step-sarsa", None),
    "never flushed": (changed(N_STEP, "while t - n + 1 < T", "while t < T"), "n-step-sarsa", "last-update-skipped"),
    "traces kept": (changed(TRACES, "E[:] = 0", "pass"), "sarsa-lambda", "traces-kept"),
    "decay without γ": (changed(TRACES, "gamma * lam", "lam"), "sarsa-lambda", "trace-decay"),
    "no decay": (changed(TRACES, "E *= gamma * lam", "pass"), "sarsa-lambda", "trace-decay"),
    "returns forwards": (
        "# Monte Carlo\n" + changed(MONTE_CARLO, "reversed(list(enumerate(moves)))", "enumerate(moves)"),
        "monte-carlo",
        None,
    ),
    "last visits": ("# Monte Carlo\n" + changed(MONTE_CARLO, "moves[:t]", "moves[t + 1 :]"), "monte-carlo", None),
    "undiscounted returns": ("# Monte Carlo\n" + changed(MONTE_CARLO, "gamma * G", "G"), "monte-carlo", "other-gamma"),
    "plans with r": (changed(DYNA, "(pr +", "(r +"), "dyna-q", None),
    "plans with s′": (changed(DYNA, "Q[ps2]", "Q[s2]"), "dyna-q", None),
    "own world": (changed(OWN_WORLD, "Q[after][following]", "Q[state][following]"), "sarsa", None),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_caught_at_its_line(debug, name):
    script, algo, cause = MISTAKES[name]
    ran = debug(script)
    found = ran.json
    assert (ran.status, found["verdict"], found["algo"]) == (1, "differs", algo), found
    assert found["first_difference"]["line"] == marked_line(script)
    # In these two every next value is 0, so SARSA would have written the same.
    notes = ["rule-not-told"] if name in ("last skipped", "stale state") else []
    assert [each["code"] for each in found["findings"]] == ([cause] if cause else []) + notes


def test_a_difference_with_no_cause_says_that_its_rule_is_a_guess(debug):
    script = MISTAKES["whole table"][0]
    assert "only the nearest rule" in debug(script, "--report").out
    assert "only the nearest rule" not in debug(script, "--report --algo q-learning").out


@pytest.mark.parametrize("name", ["esarsa.py", "hw_exp_sarsa.py", "ExpectedSarsa.py"])
def test_a_short_name_for_expected_sarsa_is_not_taken_for_sarsa(debug, name):
    assert "other-name" not in [each["code"] for each in debug(EXPECTED, name=name).json["findings"]]


def test_a_terminal_that_bootstraps_does_not_pass_for_a_reshaped_reward_under_algo(debug):
    found = debug(on_lake(MISTAKES["terminal"][0]), "--json --algo q-learning").json
    assert [each["code"] for each in found["findings"]] == ["terminal-bootstraps"]


BEHAVIOURS = {
    "epsilon-inverted": changed(Q_LEARNING, "rng.random() < epsilon", "rng.random() > epsilon"),
    "chooses-worst": changed(Q_LEARNING, "row.max()", "row.min()"),
    "ignores-its-table": changed(Q_LEARNING, "a = choose(s)", "a = choose(40)"),
    "no-reward": on_lake(changed(Q_LEARNING, "a = choose(s)", "a = int(np.argmax(Q[s]))")),
    "alpha-died": changed(Q_LEARNING, "s = s2", "s = s2\nalpha *= 0.95"),
    "action-never-taken": changed(Q_LEARNING, "a = choose(s)", "a = int(rng.choice([0, 2, 3]))", "epsilon", "z"),
    "paid-to-wander": changed(SARSA, "(r + gamma", "(s // 12 + gamma"),
    "never-moves": changed(OWN_WORLD, "future = Q[after]", "state = after\nfuture = Q[after]"),
    "table-reset": each_episode(Q_LEARNING, TABLE),
    "table-never-changes": changed(Q_LEARNING, UPDATE, "q = Q[s][a]\nq += alpha * (r + gamma * future - q)"),
    "empty-episodes": changed(Q_LEARNING, "    done = False\n", "", "for episode", "done = False\nfor episode"),
    "steps-past-the-end": on_lake(changed(Q_LEARNING, "done = terminated or truncated", "done = truncated")),
}


@pytest.mark.parametrize("code", BEHAVIOURS)
def test_what_keeps_it_from_learning_is_a_fault(debug, code):
    ran = debug(BEHAVIOURS[code])
    assert ran.status == 1, ran.json
    assert code in [each["code"] for each in ran.json["findings"] if each["fault"]], ran.json


WALK = """\
import gymnasium as gym
env, Q = gym.make("CliffWalking-v1"), [[0.0] * 4 for _ in range(48)]
Q[25] = [-3.0, -2.0, -8.0, -4.0]
s, _ = env.reset()
for a in (0, 1, 1):
    s2, r, *_ = env.step(a)
    Q[s][a] += 0.5 * (r + 0.9 * min(Q[s2]) - Q[s][a])
    s = s2
"""


def test_the_first_difference_worked_by_hand(debug, tmp_path):
    found = debug(WALK, "--json --algo q-learning --alpha 0.5 --gamma 0.9").json
    assert (found["steps"], found["checked"]) == (2, 2)
    assert found["first_difference"] == {
        "step": 2,
        "episode": 1,
        "state": 24,
        "action": 1,
        "reward": -1,
        "next_state": 25,
        "entry": [24, 1],
        "before": 0,
        "expected": pytest.approx(0.5 * (-1 - 1.8)),
        "got": pytest.approx(0.5 * (-1 - 7.2)),
        "file": str(tmp_path / "agent.py"),
        "line": 7,
    }


def test_the_report_shows_the_move_the_formula_and_the_line(debug):
    report = " ".join(debug(WALK, "--report --algo q-learning --alpha 0.5 --gamma 0.9").out.split())
    assert "Line 7 of agent.py wrote -4.1 for (2,0) right, which should have become -1.4." in report
    assert "From (2,0), moved right to (2,1): reward -1." in report
    assert "= -1 + 0.9 × -2 = -2.8" in report
    assert "= 0 + 0.5 × (-2.8 - 0) = -1.4" in report
    assert "> 7 Q[s][a] += 0.5 * (r + 0.9 * min(Q[s2]) - Q[s][a])" in report


@pytest.mark.parametrize("flag", ["--algo sarsa", "--alpha 0.1", "--gamma 0.99"])
def test_a_right_script_differs_from_what_it_is_held_to(debug, flag):
    ran = debug(Q_LEARNING, f"--json {flag}")
    assert (ran.status, ran.json["verdict"]) == (1, "differs")
    assert ran.json["findings"][0]["message"] == "Its updates all follow Q-learning with α 0.3 and γ 0.9."


def test_a_mistake_is_found_however_late_it_begins(debug):
    script = changed(Q_LEARNING, "range(80)", "range(400)", "(r +", "(r + (episode == 390 and s == 36) / 7 +")
    assert debug(script).json["first_difference"]["episode"] == 391


def test_the_line_may_be_in_another_file(debug, write):
    write("rules.py", "def learn(Q, s, a, target):\n    Q[s][a] += 0.3 * target\n")
    script = "import rules\n" + changed(Q_LEARNING, UPDATE, "rules.learn(Q, s, a, r + gamma * future)")
    difference = debug(script).json["first_difference"]
    assert (difference["file"][-8:], difference["line"]) == ("rules.py", 2)
