"""`str` and f-strings. Numba writes ints and strings as Python does, and other values in its own way."""

from typing import TYPE_CHECKING, Any

from numba.core import types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program


def _can_write(kind: Type) -> bool:
    return isinstance(kinds.plain(kind), types.Integer | types.UnicodeType)


@overrides(str)
def _refuse_others(program: "Program", *given: Type) -> None:
    if given and not _can_write(given[0]):
        raise RefusalError(f"compiled code cannot make text of {kinds.describe(given[0])}, only of an int.")


def _written(value: Any) -> str:
    return str(value)


def _left_out(value: Any) -> str:
    return "..."


@Primitive
def roughly(program: "Program", kind: Type) -> Operation:
    return program.invoke(_written if _can_write(kind) else _left_out, (kind,))
