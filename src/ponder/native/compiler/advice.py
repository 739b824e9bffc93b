"""Turns the compiler's failures into one short message: the user's line, and what to write instead."""

import collections
import copy
import dataclasses
import dis
import enum
import linecache
import operator
import random
from types import CodeType, FunctionType
from typing import Any, NoReturn

import numpy as np
from numba.core import ir, typeinfer, types

from ponder.core.errors import CompileError
from ponder.native import origins, shapes
from ponder.native.compiler import kinds
from ponder.native.compiler.registry import RefusalError, Type, place_of

USE_BITS = "Ints are signed and have 64 bits; ponder.bits handles boards that fill all of them."
USE_REPLACE = "Change a copy with ponder.replace(items, index, value)."
NO_NEW_KEYS = "compiled code cannot change this dict. Fill a new one: {key: old[key] for key in old}."
NO_KEYWORD_DICTS = "a dict of keywords cannot be compiled. Name each argument."
NO_CHANGES = "compiled code cannot change a field. Keep what changes in the state."
NO_SUPER = (
    "super() compiles only with no arguments, in a method that keeps its self. Write Base.method(self, ...)."
)
UNEVEN_ACTIONS = "If these are lists of actions, yield each action instead."
SAME_FORM = 'Give them all one form and length, as in ("pass", 0) beside ("bid", 3).'
NO_CLOSURES = (
    "an inner function that uses outer variables cannot be recursive, stored or returned. "
    "Move it to the top of the file, and pass it what it needs."
)
SAME_LENGTH = (
    "A tuple in a compiled state must keep the length that it has at the start: "
    "pad it, or record where each piece is."
)
ONLY_ASCII = "Use plain letters in the state, and draw other symbols in show()."
OWN_OPERATORS = "an IntEnum with operators of its own cannot be compiled. Use an Enum, or a plain function."
SET_ITEMS = "a compiled set holds one type of number, str, Enum or tuple. Use a list for anything else."
PLAINLY = "Write it with plain loops, tuples and numbers."
UNSUPPORTED = f"this cannot be compiled. {PLAINLY}"
BUILT_INS = [
    (dict, "dict() cannot be compiled. Write {} or a comprehension."),
    (collections.defaultdict, "defaultdict() cannot be compiled. Write {}, and use get(key, default)."),
    (frozenset, "a frozenset cannot be made in compiled code. Use set(), or in a state the bits of an int."),
    (hash, "hash() would differ from Python's. Calculate a number yourself."),
    (collections.deque, "deque() cannot be compiled. Append to a list, and keep the index of its head."),
    (copy.deepcopy, "deepcopy() cannot be compiled. Copy each row: [list(row) for row in rows]."),
    (operator.itemgetter, "itemgetter() cannot be compiled. Write a lambda."),
    (operator.attrgetter, "attrgetter() cannot be compiled. Write a lambda."),
]
IN_A_STATE = {
    "a str that is not ASCII": ONLY_ASCII,
    "a None": "Return a state from every branch.",
    "a frozenset": "Use the bits of an int, a tuple of bools, or a sorted tuple of one length.",
    "a list": "Use tuple(items).",
    "a tuple of varying length": "Give it one length from the start.",
}
WHAT_STATES_ARE = (
    "Use numbers, strings, Enums, arrays, tuples, and frozen dataclasses that compare every field."
)
SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "eq": "==",
    "ne": "!=",
}
SYMBOLS |= {
    "and_": "&",
    "or_": "|",
    "xor": "^",
    "contains": "`in`",
    "getitem": "indexing",
    "getiter": "a loop",
}
SYNTAX = {
    "PUSH_EXC_INFO": "`try` cannot be compiled. Test with `if` first.",
    "DICT_MERGE": NO_KEYWORD_DICTS,
    "STORE_GLOBAL": "compiled code cannot change a global. Keep what changes in the state.",
    "IMPORT_NAME": "compiled code cannot import. Move the import to the top of the file.",
    "BEFORE_WITH": "`with` cannot be compiled. Do this before the search, and keep the result in a field.",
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
    instructions = list(dis.get_instructions(code))
    for at, instruction in enumerate(instructions):
        is_super_with_arguments = instruction.opname == "LOAD_SUPER_ATTR" and (instruction.arg or 0) & 2
        if text := NO_SUPER if is_super_with_arguments else SYNTAX.get(instruction.opname):
            lines = (each.positions and each.positions.lineno for each in instructions[at:])
            raise RefusalError(text, (code.co_filename, next(filter(None, lines), code.co_firstlineno)))


def refuse_call(function: Any, given: tuple[Type, ...]) -> NoReturn:
    raise RefusalError(_cannot_call(f"{getattr(function, '__name__', 'this')}()", given))


def refuse_unsupported_value(value: Any) -> None:
    """Numba would take these, and then not act as Python does."""
    owner = getattr(value, "__self__", None)
    if isinstance(owner, random.Random | np.random.RandomState) or isinstance(value, np.random.Generator):
        raise RefusalError(
            "compiled rules cannot use this generator. Use ponder.chance, or draw the numbers first."
        )
    if isinstance(value, enum.Enum | enum.EnumType) and isinstance(shapes.shape_of(value), shapes.Unusable):
        is_whole = isinstance(value, int) or (isinstance(value, type) and issubclass(value, int))
        raise RefusalError(OWN_OPERATORS if is_whole else "a Flag cannot be compiled. Use an IntFlag.")
    for original, text in BUILT_INS:
        if value is original:
            raise RefusalError(text)


def for_list_item(items: Type, item: Type) -> str:
    return f"this list holds {kinds.describe(items.dtype)}, so it cannot take {kinds.describe(item)}. " + (
        SAME_FORM if kinds.family(item) else "Keep to one type, as in [0.0] * n for floats."
    )


def for_state(unfit: dict[str, Type]) -> str:
    """Each kind of part that a state cannot hold, with the first place that has one."""
    firsts: dict[str, str] = {}
    for path, kind in unfit.items():
        firsts.setdefault(kinds.describe(kind), "" if path == "state" else f" (`{path}`)")
    return " Also, ".join(
        f"{what} cannot be part of a state{where}. {IN_A_STATE.get(what, WHAT_STATES_ARE)}"
        for what, where in firsts.items()
    )


def for_constant(value: Any) -> str:
    if value is dataclasses._HAS_DEFAULT_FACTORY:  # type: ignore[attr-defined]
        return "compiled code cannot use a default_factory. Give the field a plain default, or pass it."
    if callable(value):
        name = getattr(value, "__name__", type(value).__name__)
        return f"{name}() cannot be called in compiled code. Write a plain function, or use tuples and loops."
    shape = shapes.shape_of(value)
    what = shape.what if isinstance(shape, shapes.Unusable) else "this value"
    return f"compiled code cannot use {what}. Use numbers, tuples, NumPy arrays and dataclasses."


def for_statement(statement: Any, error: Exception) -> RefusalError:
    return _placed(error, statement.loc, UNSUPPORTED)


def for_function(function: FunctionType, error: Exception) -> RefusalError:
    code = function.__code__
    return _placed(error, ir.Loc(code.co_filename, code.co_firstlineno), UNSUPPORTED)


def for_whole_function(inference: Any, error: Exception) -> RefusalError:
    """A failure that shows only once every statement has been typed."""
    returns = [
        block.terminator for block in inference.blocks.values() if isinstance(block.terminator, ir.Return)
    ]
    found = [(each, _type(inference, each.value)) for each in returns]
    for statement, kind in found:
        if kind is None or not kind.is_precise():
            return _placed(
                error, statement.loc, f"a list that stays empty has no type of item. {UNEVEN_ACTIONS}"
            )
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
    place = place_of(loc)
    refusal = RefusalError(text, place)
    if isinstance(error, RefusalError):
        keeps_place = is_users(error.place) or (error.place and not is_users(place))
        refusal = RefusalError(error.advice, error.place if keeps_place else place)
    refusal.loc = loc
    return refusal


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
        if kinds.is_dict(kind("value")):
            return NO_NEW_KEYS
        if constraint.attr in ("append", "add", "pop", "remove", "sort", "extend", "insert"):
            return "tuples, fields and globals are read-only in compiled code. Change a copy: list(items)."
        is_int = isinstance(kind("value"), types.Integer)
        more = " An IntEnum is compiled as its int: use an Enum, or a plain function." * is_int
        return f"{kinds.describe(kind('value'))} has no attribute {constraint.attr!r} in compiled code.{more}"
    if isinstance(constraint, typeinfer.SetItemConstraint | typeinfer.StaticSetItemConstraint):
        if kinds.is_dict(kind("target")):
            return NO_NEW_KEYS
        if kinds.family(kind("target")) is list and isinstance(kind("target"), types.List) and kind("value"):
            return for_list_item(kind("target"), kind("value"))
        return f"{kinds.describe(kind('target'))} cannot be changed like this. {USE_REPLACE}"
    if isinstance(constraint, typeinfer.BuildSetConstraint):
        return SET_ITEMS
    if isinstance(constraint, typeinfer.ExhaustIterConstraint):
        return f"{kinds.describe(kind('iterator'))} cannot be unpacked into {constraint.count} names."
    if isinstance(constraint, typeinfer.StaticGetItemConstraint):
        return f"{kinds.describe(kind('value'))} has no item {constraint.index!r}."
    if isinstance(constraint, typeinfer.CallConstraint):
        function = (
            constraint.func if isinstance(constraint, typeinfer.IntrinsicCallConstraint) else kind("func")
        )
        given = [_type(inference, each) for each in constraint.args]
        if name := kinds.method_name(function):
            if name in ("append", "insert") and None not in given:
                return for_list_item(function.this, given[-1])
            if name == "extend" and isinstance(given[-1], types.List):
                return for_list_item(function.this, given[-1].dtype)
            return (
                f"the method {name}() of {kinds.describe(function.this)} cannot be used like this. {PLAINLY}"
            )
        if isinstance(function, types.Type) and not isinstance(function, types.Callable):
            return f"{kinds.describe(function)} cannot be called."
        if None not in given:
            return _cannot_apply(getattr(function, "typing_key", function), given)
    return UNSUPPORTED


def _cannot_apply(function: Any, given: list[Type]) -> str:
    name = getattr(function, "__name__", str(function))
    on_tuple = bool(given) and isinstance(given[0], types.BaseTuple)
    if function is set and given and kinds.family(given[0]):
        return SET_ITEMS
    if given and isinstance(given[0], types.LiteralList):
        return f"this list holds unlike things. {SAME_FORM}"
    if function in (operator.getitem, "getiter", list) and on_tuple and kinds.is_ragged(given[0]):
        return f"the tuples inside this one differ in length. {SAME_LENGTH}"
    if function in (operator.getitem, "getiter") and on_tuple and len(set(kinds.plain(given[0]))) > 1:
        return (
            f"{kinds.describe(given[0])} mixes types, so it needs a constant index. "
            "Unpack it, or give all its items one type and length."
        )
    return _cannot_call(SYMBOLS.get(name, f"{name}()"), tuple(given))


def _cannot_call(name: str, given: tuple[Type, ...]) -> str:
    arguments = " and ".join(map(kinds.describe, given)) or "nothing"
    return f"compiled code cannot apply {name} to {arguments}. {PLAINLY}"


def _two_types(subject: str, first: Type, second: Type) -> str:
    more = f" {UNEVEN_ACTIONS}" if kinds.family(first) and kinds.family(second) else ""
    if kinds.family(first) is list is kinds.family(second):
        first, second, subject, more = first.dtype, second.dtype, f"{subject} lists of", f" {SAME_FORM}"
    return f"{subject} both {kinds.describe(first)} and {kinds.describe(second)}. Keep to one type.{more}"
