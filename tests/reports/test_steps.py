from cliff_tui.engine.run import Run
from cliff_tui.reports.steps import formulas
from cliff_tui.words import to_ascii
from tests.setups import set_up


def test_the_n_step_target_discounts_each_reward_by_its_own_power():
    run = Run(set_up({"algo": "n-step-sarsa", "n": 3, "gamma": 0.5, "world": "windy", "seed": 1}))
    target = " = ".join(formulas([run.step() for _ in range(3)][-1])[0])
    assert target == "target = Σγ^k·r_k + γ^3·Q(s′,a′) = -1.75 + 0.125 × 0 = -1.75"  # -1 - 0.5 - 0.25
    assert to_ascii(target).startswith("target = sum gamma^k*r_k + gamma^3*Q(s',a')")
