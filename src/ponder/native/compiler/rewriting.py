"""Renames instructions that Numba cannot read to ones that use the stack alike. `reading` does the rest."""

import dis
import itertools
import sys
from typing import Any

from numba.core import bytecode


def rewrite(instructions: bytecode.ByteCode) -> dict[int, tuple[str, int]]:
    """Returns the name and the argument that each instruction had, by its offset."""
    listed = list(instructions)
    originals = {each.offset: (each.opname, each.arg) for each in listed}
    for at, instruction in enumerate(listed):
        match instruction.opname:
            case "GET_YIELD_FROM_ITER":
                _loop_over_yield_from(listed[at:])
            case "UNPACK_EX":
                _rename(instruction, "UNPACK_SEQUENCE")
                instruction.arg = sum(divmod(instruction.arg, 256)) + 1
            case "SET_ADD":  # Numba would look for the set on top of the stack
                _rename(instruction, "LIST_APPEND")
            case "LOAD_SUPER_ATTR":
                _plain_attribute_of_super(listed[: at + 1])
            case "FORMAT_VALUE" if _is_raised(listed[at:]):
                instruction.arg &= ~3  # as if there were no `!r`
            case "CONVERT_VALUE" if _is_raised(listed[at:]):
                _rename(instruction, "NOP")
    return originals


def _rename(instruction: Any, name: str) -> None:
    instruction.opname, instruction.opcode = name, dis.opmap[name]


def _loop_over_yield_from(following: list[Any]) -> None:
    """`for item in items: yield item` takes as many instructions as `yield from items`."""
    start = ["GET_ITER", "NOP", "FOR_ITER", "YIELD_VALUE", "POP_TOP", "JUMP_BACKWARD"]
    ending = {11: ["NOP"], 12: ["END_FOR", "NOP"], 13: ["END_FOR", "POP_TOP"]}[sys.version_info.minor]
    for instruction, name in zip(following, start + ending, strict=False):
        _rename(instruction, name)


def _plain_attribute_of_super(so_far: list[Any]) -> None:
    """From Python 3.12, the class and `self` are loaded between `super` and its attribute."""
    *_, own_class, this, attribute = (each for each in so_far if each.opname not in ("NOP", "CACHE"))
    _rename(own_class, "NOP")
    _rename(this, "NOP")
    _rename(attribute, "LOAD_ATTR")
    attribute.arg = attribute.arg >> 2 << 1 | attribute.arg & 1


def _is_raised(following: list[Any]) -> bool:
    """Whether these instructions only build an exception, and raise it."""
    straight = itertools.takewhile(lambda each: not each.is_jump and "STORE" not in each.opname, following)
    ends = (each.opname for each in straight if each.opname.startswith(("RAISE", "RETURN")))
    return next(ends, "") == "RAISE_VARARGS"
