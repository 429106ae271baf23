"""The methods that a script names. Its words never convict it: they only break ties, or plead for it."""

import re
from collections.abc import Iterable

# It is put in other words before the search, so that it does not count as SARSA too.
_EXPECTED_SARSA = re.compile(r"(expected.?|exp.?|(?<![a-z])e[_-]?)sarsa", re.IGNORECASE)
_RULES = {
    "q-learning": r"q.?learn",
    "sarsa": r"sarsa",
    "expected-sarsa": r"expectation_rule",
    "monte-carlo": r"monte.?carlo|\bmc\b|mc_|(first|every).?visit",
}
# Methods that look like one of ours in most of their updates, by the words that a script would use for them.
_RELATIVES = {
    "tree backup": r"tree.?back",
    "importance sampling": r"importance.?sampl",
    "Q(σ)": r"q.?(sigma|σ)",
    "Q(λ)": r"watkins.{0,6}q.?(lambda|λ)|\bq[ _(-]{1,2}(lambda|λ)",
    "true online TD(λ)": r"true.?online",
    "Dyna-Q+": r"dyna.?q?.?(\+|plus)",
    "prioritized sweeping": r"prioriti[sz]ed.?sweep",
    "an exploration bonus": r"(explor\w+|count.based|curiosity|intrinsic|ucb).(bonus|reward)",
    "an average reward": r"\br.learning|differential|average.reward.(sarsa|q|td)",
    "an actor and a critic": r"actor.?critic|policy.?gradient",
    "a target table": r"target.?(network|net\b|table)",
    "another kind of Q-learning": r"(speedy|hysteretic|soft|maxmin|delayed|distributional).q.?learn",
    "a clipped error": r"(clip|clamp)\w*\(\s*(td|delta|err|target)",
    "Double SARSA": r"double.?(expected.?)?sarsa",
}


def rules_spoken_of(sources: Iterable[list[str]]) -> list[str]:
    return _found(_RULES, ([_EXPECTED_SARSA.sub("expectation_rule", line) for line in lines] for lines in sources))


def relative_spoken_of(sources: Iterable[list[str]]) -> str:
    return next(iter(_found(_RELATIVES, sources)), "")


def _found(words_by_name: dict[str, str], sources: Iterable[list[str]]) -> list[str]:
    text = "\n".join(line for lines in sources for line in lines)
    return [name for name, words in words_by_name.items() if re.search(words, text, re.IGNORECASE)]
