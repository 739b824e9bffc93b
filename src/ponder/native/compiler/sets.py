"""Sets. One that compiled code makes is Numba's, whose order is not Python's and so must never show."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from numba.core import types

from ponder.native import shapes
from ponder.native.compiler import iterators, kinds, sorting
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, method, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program

BINARY = ("eq", "ne", "lt", "le", "gt", "ge", "sub", "and_", "or_", "xor")
IN_PLACE = ("isub", "iand", "ior", "ixor")


def refuse_loop(kind: Type) -> None:
    if isinstance(kind, types.Set):
        raise RefusalError("a set that compiled code makes is not in Python's order. Loop over sorted(...).")
    if kinds.family(kind) is set and not shapes.has_fixed_hash(kind.item):
        raise RefusalError(
            "the order of a set of strings or Enums changes from run to run. Loop over a tuple."
        )


def refuse_showing_order(function: Any, given: tuple[Type, ...]) -> None:
    """For the calls that are left to Numba."""
    name, this = kinds.method_name(function), getattr(function, "this", None)
    for kind in this, *given:
        if isinstance(kind, types.Set):
            sorting.refuse_own_comparisons(kind)
    if name == "pop":
        refuse_loop(this)
    if name in ("extend", "join") or getattr(function, "typing_key", None) in (enumerate, zip, iter):
        for kind in given:
            refuse_loop(kind)


@Primitive
def in_any_order(program: "Program", items: Type) -> Operation:
    """The items, for a loop whose result does not depend on their order."""
    if isinstance(items, types.Set) and not isinstance(items.dtype, types.Float):  # floats round as they add
        signature = types.SetIter(items)(items)
        return (
            signature.return_type,
            lambda lower, values: lower.context.get_function("getiter", signature)(lower.builder, values),
        )
    if kinds.family(items) is set:
        return kinds.Sequence(shapes.Sequence(items.item, list)), lambda lower, values: values[0]
    return items, lambda lower, values: lower.share(items, values[0])


def _with_constant_set(combine: Callable[[Any, Any], Any], in_place: bool) -> Callable[..., Operation | None]:
    def copying_both(first: Any, second: Any) -> Any:
        return combine(set(first), set(second))

    def copying_second(first: Any, second: Any) -> Any:
        return combine(first, set(second))

    def define(program: "Program", first: Type, second: Type) -> Operation | None:
        if isinstance(first, types.Set) and kinds.family(second) is set:
            return program.invoke(copying_second, (first, second))
        is_set = isinstance(second, types.Set) or kinds.family(second) is set
        if kinds.family(first) is set and is_set and not in_place:
            return program.invoke(copying_both, (first, second))
        return None

    return define


for _name in BINARY + IN_PLACE:
    overrides(getattr(operator, _name))(_with_constant_set(getattr(operator, _name), _name in IN_PLACE))


@Primitive
def _searchable(program: "Program", items: Type) -> Operation:
    """Each `in` would use up some of an iterator."""
    return iterators.listed_if(program, items, isinstance(items, types.IteratorType))


@method((types.Set, kinds.Sequence), "issubset")
def _is_subset(members: Any, others: Any) -> bool:
    listed = _searchable(others)
    return all(each in listed for each in in_any_order(members))


@method((types.Set, kinds.Sequence), "issuperset")
def _is_superset(members: Any, others: Any) -> bool:
    return _is_subset(others, members)


@method((types.Set, kinds.Sequence), "isdisjoint")
def _is_disjoint(members: Any, others: Any) -> bool:
    return not any(each in members for each in in_any_order(others))
