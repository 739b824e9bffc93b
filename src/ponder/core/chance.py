"""Random numbers that are the same compiled and interpreted.

There is no generator to keep: a seed and an index give a number, so rules stay pure functions.
The numbers are those of SplitMix64 (Steele, Lea and Flood, 2014).
"""

from ponder.core import bits

GOLDEN = bits.word(0x9E37_79B9_7F4A_7C15)
FIRST_MIX, SECOND_MIX = bits.word(0xBF58_476D_1CE4_E5B9), bits.word(0x94D0_49BB_1331_11EB)


def word(seed: int, index: int) -> int:
    """64 random bits: the seed's word number `index`. It can serve as another seed."""
    mixed = bits.add(seed, bits.multiply(bits.add(index, 1), GOLDEN))
    mixed = bits.multiply(mixed ^ bits.shift_right(mixed, 30), FIRST_MIX)
    mixed = bits.multiply(mixed ^ bits.shift_right(mixed, 27), SECOND_MIX)
    return mixed ^ bits.shift_right(mixed, 31)


def uniform(seed: int, index: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return bits.shift_right(word(seed, index), 11) * 2.0**-53


def below(seed: int, index: int, count: int) -> int:
    """One of `range(count)`."""
    return int(uniform(seed, index) * count)
