"""Turns the compiler's failures into one short message: the user's line, and what to write instead."""

import dis
import linecache
import operator
import re
from types import CodeType
from typing import Any, NoReturn

from numba.core import ir, typeinfer, types

from ponder.core.errors import CompileError
from ponder.native import origins, shapes
from ponder.native.compiler import kinds
from ponder.native.compiler.registry import RefusalError, Type

USE_BITS = "Ints are signed and have 64 bits; ponder.bits handles boards that fill all of them."
USE_REPLACE = "Change a copy with ponder.replace(items, index, value)."
NO_DICTS = "a dict cannot be compiled. Number the keys, and use a tuple or a NumPy array."
NO_SUPER = "super() cannot be compiled. Name the base class instead: Base.method(self, ...)."
UNEVEN_ACTIONS = "If these are lists of actions, yield each action instead."
SYNTAX = {
    "BUILD_MAP": NO_DICTS,
    "BUILD_CONST_KEY_MAP": NO_DICTS,
    "LOAD_SUPER_ATTR": NO_SUPER,
    "STORE_GLOBAL": "compiled code cannot change a global. Keep what changes in the state.",
    "STORE_ATTR": "compiled code cannot change a field. Keep what changes in the state, and return a new one.",
    "IMPORT_NAME": "compiled code cannot import. Move the import to the top of the file.",
    "BEFORE_WITH": "`with` cannot be compiled. Do this before the search, and keep the result in a field.",
    "UNPACK_EX": "a starred target cannot be compiled. Unpack every item, or index the tuple.",
    "SET_ADD": "a set comprehension cannot be compiled. Use a list, or the bits of an int.",
    "MATCH_SEQUENCE": "this pattern cannot be compiled. Unpack the tuple, and use `if`.",
    "MATCH_CLASS": "this pattern cannot be compiled. Use `if`.",
}


def compile_error(refusal: RefusalError) -> CompileError:
    where, quoted = "", ""
    if refusal.place:
        where = "{}:{}: ".format(*refusal.place)
        quoted = f"\n    {line}" if (line := linecache.getline(*refusal.place).strip()) else ""
    return CompileError(
        f"{where}{refusal.advice}{quoted}\nWithout @ponder.compiled, the game runs as it is, interpreted."
    )


def refuse_unsupported_syntax(code: CodeType) -> None:
    for instruction in dis.get_instructions(code):
        is_super = instruction.opname == "LOAD_GLOBAL" and instruction.argval == "super"
        if text := NO_SUPER if is_super else SYNTAX.get(instruction.opname):
            line = instruction.positions and instruction.positions.lineno
            raise RefusalError(text, (code.co_filename, line or code.co_firstlineno))


def refuse_call(function: Any, given: tuple[Type, ...]) -> NoReturn:
    raise RefusalError(_cannot_call(getattr(function, "__name__", "this"), given))


def for_bytecode(error: Exception) -> str:
    return f"this cannot be compiled ({_gist(error)}). Write it with plain loops, tuples and numbers."


def for_constant(value: Any) -> str:
    if isinstance(value, dict):
        return NO_DICTS
    if callable(value):
        name = getattr(value, "__name__", type(value).__name__)
        return f"{name}() cannot be called in compiled code. Write a plain function, or use tuples and loops."
    shape = shapes.shape_of(value)
    what = shape.what if isinstance(shape, shapes.Unusable) else "this value"
    return f"compiled code cannot use {what}. Use numbers, tuples and NumPy arrays."


def for_statement(statement: Any, error: Exception) -> RefusalError:
    return _placed(error, statement.loc, for_bytecode(error))


def for_whole_function(inference: Any, error: Exception) -> RefusalError:
    """A failure that shows only once every statement has been typed."""
    returns = [
        block.terminator for block in inference.blocks.values() if isinstance(block.terminator, ir.Return)
    ]
    found = [(each, _type(inference, each.value)) for each in returns]
    for statement, kind in found:
        if kind is None or not kind.is_precise():
            return _placed(error, statement.loc, f"an empty list has no type of item. {UNEVEN_ACTIONS}")
        if inference.context.unify_pairs(found[0][1], kind) is None:
            return _placed(error, statement.loc, _two_types("this function returns", found[0][1], kind))
    loc = getattr(error, "loc", None) or inference.func_ir.loc
    return _placed(
        error, loc, "the type of a value here is unknown, as for a list that stays empty. Put an item in it."
    )


def for_constraint(inference: Any, constraint: Any, error: Exception) -> RefusalError:
    text = "" if isinstance(error, RefusalError) else _explain(inference, constraint, error)
    return _placed(error, constraint.loc, text)


def _placed(error: Exception, loc: ir.Loc, text: str) -> RefusalError:
    """The innermost line of the user's is the one to show."""
    place = loc.filename, loc.line
    if isinstance(error, RefusalError):
        keeps_place = is_users(error.place) or (error.place and not is_users(place))
        return RefusalError(error.advice, error.place if keeps_place else place)
    return RefusalError(text, place)


def is_users(place: tuple[str, int] | None) -> bool:
    return place is not None and not origins.is_ponders(place[0])


def _type(inference: Any, variable: Any) -> Type | None:
    found = inference.typevars[getattr(variable, "name", variable)]
    return found.getone() if found.defined else None


def _explain(inference: Any, constraint: Any, error: Exception) -> str:
    def kind(name: str) -> Type:
        return _type(inference, getattr(constraint, name))

    if isinstance(constraint, typeinfer.Propagate):
        return _two_types("a variable here holds", kind("dst"), kind("src"))
    if isinstance(constraint, typeinfer.GetAttrConstraint):
        return f"{kinds.describe(kind('value'))} has no attribute {constraint.attr!r} in compiled code."
    if isinstance(constraint, typeinfer.SetItemConstraint | typeinfer.StaticSetItemConstraint):
        return f"{kinds.describe(kind('target'))} cannot be changed like this. {USE_REPLACE}"
    if isinstance(constraint, typeinfer.ExhaustIterConstraint):
        return f"{kinds.describe(kind('iterator'))} cannot be unpacked into {constraint.count} names."
    if isinstance(constraint, typeinfer.StaticGetItemConstraint):
        return f"{kinds.describe(kind('value'))} has no item {constraint.index!r}."
    if isinstance(constraint, typeinfer.CallConstraint):
        function = (
            constraint.func if isinstance(constraint, typeinfer.IntrinsicCallConstraint) else kind("func")
        )
        given = [_type(inference, each) for each in constraint.args]
        if None not in given:
            return _cannot_apply(getattr(function, "typing_key", function), given)
    return for_bytecode(error)


def _cannot_apply(function: Any, given: list[Type]) -> str:
    name = getattr(function, "__name__", str(function))
    on_tuple = bool(given) and isinstance(given[0], types.BaseTuple)
    if name in ("tuple", "_inline_tuple") or "to_tuple" in name:
        return f"a compiled tuple's length is fixed, so tuple() cannot make one. Start from a tuple. {USE_REPLACE}"
    if function is operator.getitem and on_tuple and isinstance(given[1], types.SliceType):
        return f"a compiled tuple's length is fixed, so it cannot be sliced at a variable position. {USE_REPLACE}"
    if function in (operator.getitem, "getiter") and on_tuple:
        return (
            f"{kinds.describe(given[0])} mixes types, so it needs a constant index. "
            "Unpack it, or give all its items one type."
        )
    return _cannot_call("a loop" if function == "getiter" else name, tuple(given))


def _cannot_call(name: str, given: tuple[Type, ...]) -> str:
    arguments = " and ".join(map(kinds.describe, given)) or "nothing"
    return f"compiled code cannot apply {name} to {arguments}. Write it with plain loops, tuples and numbers."


def _two_types(subject: str, first: Type, second: Type) -> str:
    has_items = isinstance(first, types.BaseTuple | types.List)
    more = f" A tuple's length is part of its type. {UNEVEN_ACTIONS}" if has_items else ""
    return f"{subject} both {kinds.describe(first)} and {kinds.describe(second)}. Keep to one type.{more}"


def _gist(error: Exception) -> str:
    lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip().splitlines()
    return lines[0][:100].rstrip(".: ") if lines else type(error).__name__
