"""Random numbers that are the same interpreted and compiled, and whose whole state is one integer."""

from dataclasses import dataclass

from cliff_tui.algorithms.buffers import Buffer
from cliff_tui.worlds.sampling import RANDOM_BITS

# A 64-bit linear congruential generator, with Steele and Vigna's multiplier. All three constants are at least 2**63,
# which keeps compiled arithmetic unsigned.
MULTIPLIER, INCREMENT, WORD_MASK = 0xD1342543DE82EF95, 0x9E3779B97F4A7C15, 0xFFFFFFFFFFFFFFFF
RANDOM_MASK = (1 << RANDOM_BITS) - 1


@dataclass(slots=True)
class RandomNumbers:
    word: Buffer

    def bits(self) -> int:
        word = (self.word[0] * MULTIPLIER + INCREMENT) & WORD_MASK
        self.word[0] = word
        return (word >> (64 - RANDOM_BITS)) & RANDOM_MASK

    def below(self, count: int) -> int:
        return (self.bits() * count) >> RANDOM_BITS
