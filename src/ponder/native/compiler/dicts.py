"""Dicts. One that compiled code fills is Numba's, which would make any key or value fit, at any loss."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types, typing
from numba.core.datamodel import register_default
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.typed import dictobject

from ponder.native.compiler import kinds, records, sorting
from ponder.native.compiler.registry import (
    OVERRIDES,
    Operation,
    Primitive,
    RefusalError,
    Type,
    Value,
    overrides,
)

if TYPE_CHECKING:
    from ponder.native.compiler.inference import Typing
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

TAKE_A_KEY = (operator.getitem, operator.setitem, operator.delitem, operator.contains)
METHODS = ("get", "pop", "setdefault", "__setitem__", "keys", "values", "items", "copy", "clear")
LOOPED_OVER = (
    types.DictType,
    types.DictKeysIterableType,
    types.DictValuesIterableType,
    types.DictItemsIterableType,
)


def is_on_dict(function: Any, given: tuple[Type, ...]) -> bool:
    if kinds.method_name(function):
        return isinstance(function.this, types.DictType)
    return getattr(function, "typing_key", function) in TAKE_A_KEY and isinstance(given[0], types.DictType)


def signature(context: "Typing", function: Any, given: tuple[Type, ...]) -> Any:
    name = kinds.method_name(function)
    if name and name not in METHODS:
        raise RefusalError(f"the method {name}() of a dict cannot be compiled. Write a loop.")
    table, *others = map(kinds.plain, (function.this, *given) if name else given)
    if not table.is_precise():
        return _while_empty(table, function, others)
    if _holds_float(table.key_type):  # Numba compares keys by their bytes, and so tells 0.0 from -0.0
        raise RefusalError("a dict that compiled code fills cannot have floats for keys. Use ints.")
    sorting.refuse_own_comparisons(table.key_type)
    for at, held in enumerate((table.key_type, table.value_type)[: len(others)]):
        if at == 0 or others[at] != types.none:
            others[at] = _fitted(context, ("keys", "values")[at], held, others[at])
    arguments = tuple(others if name else [table, *others])
    callee = context.resolve_value_type(function) if function is operator.setitem else function
    return cpu_target.typing_context.resolve_function_type(callee, arguments, {})


def _fitted(context: "Typing", role: str, held: Type, given: Type) -> Type:
    if context.unify_pairs(held, given) not in (held, kinds.tuple_of(kinds.parts(held) or [])):
        raise RefusalError(
            f"this dict's {role} are each {kinds.describe(held)}, so it cannot take {kinds.describe(given)}. "
            "Keep to one type."
        )
    return held


def _holds_float(kind: Type) -> bool:
    return isinstance(kind, types.Float) or any(map(_holds_float, kinds.parts(kind) or ()))


def _while_empty(table: Type, function: Any, given: list[Type]) -> Any:
    """A dict has no type until it is given an item, which may itself come from `get`."""
    name = kinds.method_name(function)
    if len(given) != 2:
        return None
    if name == "get":
        return typing.signature(given[1], *given, recvr=table)
    if isinstance(given[1], types.List | types.Set):
        raise RefusalError("a dict that compiled code fills cannot hold lists or sets. Store tuples or bits.")
    if isinstance(given[0], kinds.Record | kinds.Row):
        raise RefusalError(
            f"a dict that compiled code fills cannot have {kinds.describe(given[0])} for a key. "
            "Use a number, or a tuple such as (row, column)."
        )
    filled = types.DictType(*given)
    if function is operator.setitem:
        return typing.signature(types.none, filled, *given)
    return typing.signature(given[1] if name == "setdefault" else types.none, *given, recvr=filled)


class _Watchful(types.DictIteratorType):
    """Numba's own iterator stops without a word when its dict changes size."""


register_default(_Watchful)(dictobject.DictIterModel)


@overrides("getiter")
def _watch(program: "Program", kind: Type) -> Operation | None:
    if not isinstance(kind, LOOPED_OVER):
        return None
    if not (kind if isinstance(kind, types.DictType) else kind.parent).is_precise():
        raise RefusalError("a dict that stays empty has no type of item. Put an item in it.")
    plain = kind.iterator_type
    return _Watchful(plain.iterable), lambda lower, values: lower.context.get_function(
        "getiter", plain(kind)
    )(lower.builder, values)


@lower_builtin("iternext", _Watchful)
def _advance(context: Any, builder: Any, signature: Any, values: list[Value]) -> Value:
    pair = dictobject.impl_iterator_iternext(context, builder, signature, values)
    with builder.if_then(builder.not_(context.pair_second(builder, pair, signature.return_type))):
        state = context.make_helper(builder, signature.args[0], values[0]).state
        given = [state, *(cgutils.alloca_once(builder, state.type) for _ in ("key", "value"))]
        kind = llvm.FunctionType(dictobject.ll_status, [each.type for each in given])
        why = builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "numba_dict_iter_next"), given
        )
        with cgutils.if_unlikely(
            builder, builder.icmp_signed("==", why, why.type(int(dictobject.Status.ERR_DICT_MUTATED)))
        ):
            context.call_conv.return_user_exc(
                builder, RuntimeError, ("dictionary changed size during iteration",)
            )
    return pair


def _over_keys(function: Any) -> Callable[..., Operation | None]:
    """Numba's own functions cannot loop over a fixed dict, but can over its keys."""

    def define(program: "Program", *given: Type) -> Operation | None:
        keys = [records.attribute(program, kind, "_keys") if kinds.is_dict(kind) else None for kind in given]
        if not any(keys):
            return None
        passed = tuple(each[0] if each else kind for each, kind in zip(keys, given, strict=True))
        callee = program.typing.resolve_value_type(function)
        if not (found := program.typing.resolve_function_type(callee, passed, {})):
            return None
        ours = program.call(callee, passed)

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            items = [
                each[1](lower, [value]) if each else value for each, value in zip(keys, values, strict=True)
            ]
            for each, item in zip(keys, items, strict=True):
                if each:
                    lower.decref(each[0], item)  # the dict keeps it alive
            if ours:
                return ours[1](lower, items)
            return lower.context.get_function(callee, found)(
                lower.builder, [*map(lower.cast, items, passed, found.args)]
            )

        return found.return_type, emit

    return define


for _function in enumerate, zip, set:
    OVERRIDES[_function].insert(0, Primitive(_over_keys(_function)))  # the others expect no dict
