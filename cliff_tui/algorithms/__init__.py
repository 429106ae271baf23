"""The update rules, after Sutton and Barto, "Reinforcement Learning: An Introduction", second edition.

    td.py        Q-learning, SARSA, Expected SARSA and Double Q-learning: begin here
    n_step.py    n-step SARSA
    traces.py    SARSA(λ)
    dyna.py      Dyna-Q
    monte_carlo.py   Monte Carlo control
    dp.py        value iteration, policy evaluation and policy iteration, which plan and do not learn

A rule learns from one step, (S, A, R, S′). It returns the next action A′ if it had to choose one, and otherwise
NO_ACTION. Terminal states hold zeros, so no rule asks whether the episode is over.

Prediction needs no rules of its own. With the policy folded into the world there is one action, so SARSA is TD(0).
"""
