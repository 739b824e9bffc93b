"""Operators on objects: their classes' own methods, and the comparisons of dataclasses and Enums."""

import operator
from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.core import values as python_values
from ponder.native import origins
from ponder.native.compiler import kinds, members, records
from ponder.native.compiler.absence import may_be_none, may_hold_none
from ponder.native.compiler.registry import Operation, RefusalError, Type, Value, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift")
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
METHODS: dict[Any, tuple[str, ...]] = {
    **{getattr(operator, f"__{name}__"): (f"__{name}__",) for name in ARITHMETIC},
    **{getattr(operator, f"__i{name}__"): (f"__i{name}__", f"__{name}__") for name in ARITHMETIC},
    **{getattr(operator, name): (name,) for name in ("__neg__", "__invert__", "__getitem__", "__contains__")},
    abs: ("__abs__",),
    len: ("__len__",),
    bool: ("__bool__",),
    "getiter": ("__iter__",),
}


def _written(kind: Type, name: str) -> FunctionType | None:
    """A method that the author of a value's class wrote."""
    found = getattr(kinds.class_of(kind), name, None)
    is_written = isinstance(found, FunctionType) and not origins.is_library(found)
    return found if is_written and not python_values.is_generated(found) else None


def by_method(program: "Program", function: Any, given: tuple[Type, ...]) -> Operation | None:
    """An operator that the class of an operand defines."""
    if not any(kinds.class_of(kinds.required(each)) for each in given if each is not None):
        return None
    if function in COMPARISONS:
        for kind in given:
            if any(_written(kind, f"__{each.__name__}__") for each in COMPARISONS):
                raise RefusalError(
                    f"{kinds.describe(kind)} has comparisons of its own, which cannot be compiled. "
                    "Compare its fields, or give sorted() a key."
                )
    names = METHODS.get(function, ())
    reflected = f"__r{names[-1][2:]}" if names and len(given) == 2 else ""
    for name in names[:-1] if reflected and _right_goes_first(*given, name=reflected) else names:
        if method := _written(kinds.required(given[0]), name):
            operation = _on_present(program, method, given)
            return _looping(program, operation) if function == "getiter" else operation
    if reflected and (method := _written(kinds.required(given[1]), reflected)):
        result, emit = _on_present(program, method, given[::-1])
        return result, lambda lower, values: emit(lower, values[::-1])
    return None


def _right_goes_first(*sides: Type, name: str) -> bool:
    """As in Python, if it is of a subclass with a reflected method of its own."""
    left, right = (kinds.class_of(kinds.required(each)) for each in sides)
    is_subclass = left is not None and right is not None and issubclass(right, left)
    return is_subclass and getattr(right, name, None) is not getattr(left, name, None)


def _on_present(program: "Program", method: FunctionType, given: tuple[Type, ...]) -> Operation:
    """Call a method of a value that may be None, which is then an error."""
    this = kinds.required(given[0])
    result, emit = program.invoke(method, (this, *given[1:]))
    return result, lambda lower, values: emit(lower, [lower.cast(values[0], given[0], this), *values[1:]])


def _looping(program: "Program", items: Operation) -> Operation:
    """An iterator over what `__iter__` gives."""
    kind, get_items = items
    if ours := program.call("getiter", (kind,)):
        return ours[0], lambda lower, values: ours[1](lower, [get_items(lower, values)])
    signature = program.typing.resolve_function_type("getiter", (kind,), {})

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        listed = get_items(lower, values)
        iterator = lower.context.get_function("getiter", signature)(lower.builder, [listed])
        lower.decref(kind, listed)
        return iterator

    return signature.return_type, emit


def _has_length(items: Any) -> bool:
    return len(items) > 0


def _is_false(value: Any) -> bool:
    return not bool(value)


@overrides(bool)
def _truth(program: "Program", *given: Type) -> Operation | None:
    if given and _written(given[0], "__len__"):
        return program.invoke(_has_length, given)
    return _always(True) if given and isinstance(given[0], kinds.Record) else None


@overrides(operator.not_)
def _falsehood(program: "Program", kind: Type) -> Operation | None:
    return program.invoke(_is_false, (kind,)) if kinds.class_of(kind) else None


def _always(answer: bool) -> Operation:
    return types.boolean, lambda lower, values: cgutils.bool_t(answer)


def _holds_object(kind: Type) -> bool:
    """Whether Numba would be wrong to compare such a value, or unable to."""
    if isinstance(kind, types.BaseTuple):
        return any(may_be_none(item) or _holds_object(item) or _written(item, "__eq__") for item in kind)
    return isinstance(kinds.required(kind), kinds.Record | kinds.Member)


def _equal(first: Any, second: Any) -> Any:
    return first == second


def _unequal(first: Any, second: Any) -> Any:
    return not first == second  # noqa: SIM201


def _value_equals(member: Any, other: Any) -> Any:
    return other == member.value


def _equals_value(other: Any, member: Any) -> Any:
    return other == member.value


def _is_ours(first: Type, second: Type) -> bool:
    """Other files see to None, and to sequences whose length is known only at run time."""
    sides = first, second
    if may_be_none(*sides):
        return False
    are_rows = all(map(kinds.family, sides)) and not all(isinstance(each, types.BaseTuple) for each in sides)
    return any(map(_holds_object, sides)) and not are_rows


@overrides(operator.ne)
def _inequality(program: "Program", first: Type, second: Type) -> Operation | None:
    return program.invoke(_unequal, (first, second)) if _is_ours(first, second) else None


@overrides(operator.eq)
def _equality(program: "Program", first: Type, second: Type) -> Operation | None:
    sides = first, second
    if not _is_ours(first, second) or (isinstance(first, kinds.Member) and first == second):
        return None
    for kind, compare in zip(sides, (_value_equals, _equals_value), strict=True):
        if members.stands_for_its_value(kind):
            return program.invoke(compare, sides)
    for kind in sides:
        if isinstance(kind, kinds.Record) and not python_values.is_compared_by_fields(kind.cls):
            raise RefusalError(f"compiled code cannot compare {kinds.describe(kind)}. Compare its parts.")
    are_tuples = all(isinstance(each, types.BaseTuple) for each in sides) and len(first) == len(second)
    if not are_tuples and kinds.class_of(first) is not kinds.class_of(second):
        return _always(False)
    if kinds.parts(first) is None or kinds.parts(second) is None:
        return _always(False)
    pairs = [*zip(kinds.parts(first), kinds.parts(second), strict=False)]
    tests = [program.invoke(_equal, pair)[1] for pair in pairs]

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        equal = cgutils.bool_t(len(kinds.parts(first)) == len(kinds.parts(second)))
        parts = (records.parts(lower.site, *each) for each in zip(sides, values, strict=True))
        for test, *pair in zip(tests, *parts, strict=False):
            equal = lower.builder.and_(equal, test(lower, pair))
        return equal

    return types.boolean, emit


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[..., Operation | None]:
    def in_order(first: Any, second: Any) -> Any:
        return compare(records.as_tuple(first), records.as_tuple(second))

    def define(program: "Program", first: Type, second: Type) -> Operation | None:
        if all(isinstance(each, types.BaseTuple) for each in (first, second)) and any(
            map(may_hold_none, (first, second))
        ):
            raise RefusalError(
                "a tuple that may hold None has no order. Compare its other items, or use a key."
            )
        if not isinstance(first, kinds.Record) or kinds.class_of(second) is not first.cls:
            return None
        if not python_values.is_compared_by_fields(first.cls) or not first.cls.__dataclass_params__.order:  # type: ignore[attr-defined]
            raise RefusalError(
                f"{kinds.describe(first)} has no order in compiled code. "
                "Use @dataclass(order=True) with every field compared, or a key."
            )
        return program.invoke(in_order, (first, second))

    return define


for _compare in COMPARISONS[2:]:
    overrides(_compare)(_ordering(_compare))
