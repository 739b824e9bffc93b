"""Arithmetic on 64-bit words, for boards that are packed into one int.

Compiled ints hold 64 bits, and outgrowing them is an error. These functions drop the extra bits on
purpose, alike in compiled and interpreted code. A word is an ordinary int that is negative when its
top bit is set, so `&`, `|`, `^` and `~` need no special form.
"""

ALL_BITS = 2**64 - 1
TOP_BIT = 2**63


def word(number: int) -> int:
    """The low 64 bits of `number`, as in `MASK = word(0xFFFF_0000_FFFF_0000)`."""
    return ((int(number) + TOP_BIT) & ALL_BITS) - TOP_BIT


# These two spell `word` out, as the call would slow each of the interpreter's random numbers.
def add(left: int, right: int) -> int:
    return ((int(left) + int(right) + TOP_BIT) & ALL_BITS) - TOP_BIT


def multiply(left: int, right: int) -> int:
    return ((int(left) * int(right) + TOP_BIT) & ALL_BITS) - TOP_BIT


def shift_left(bits: int, places: int) -> int:
    """Shift towards the top bit, by `places` modulo 64."""
    return word(int(bits) << (int(places) & 63))


def shift_right(bits: int, places: int) -> int:
    """Shift towards the low bit, by `places` modulo 64, filling with zeros."""
    shifted = (int(bits) & ALL_BITS) >> (int(places) & 63)
    return shifted if shifted < TOP_BIT else word(shifted)


def count(bits: int) -> int:
    """How many of the 64 bits are set."""
    return (int(bits) & ALL_BITS).bit_count()


def lowest(bits: int) -> int:
    """The position of the lowest set bit; 64 if there is none."""
    return count(~int(bits) & (int(bits) - 1))
