"""Sets of small numbers, as a bit for each in an array of 64-bit words. These run compiled or not."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ponder.core import bits

Words = np.ndarray[Any, Any]


def has(words: Words, number: int) -> bool:
    return int(words[number >> 6]) >> (number & 63) & 1 == 1


def flip(words: Words, number: int) -> None:
    words[number >> 6] ^= bits.shift_left(1, number)


def members(words: Words) -> Iterator[int]:
    for word in range(len(words)):
        remaining = int(words[word])
        while remaining:
            yield 64 * word + bits.lowest(remaining)
            remaining &= bits.add(remaining, -1)
