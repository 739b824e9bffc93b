"""Spreads the bits of an int over an array. Compiled, this takes a few vector instructions."""

from typing import Any


def unpack_bits(output: Any, first: int, bits: int, zeros: tuple[int, ...], one: int) -> None:
    """Write an item for each of `zeros`: `one` where the bit is set. Their number divides `first`."""
    output[first : first + len(zeros)] = [one if bits >> at & 1 else zero for at, zero in enumerate(zeros)]
