"""States as values: their one settled type, changing a copy, and comparing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.core import values as python_values
from ponder.native import containers
from ponder.native.compiler import advice, exactness, indexing, integers, kinds, records, rows
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, Value, method, replaces
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

WHAT_STATES_ARE = (
    "A compiled state is an int, a float, a bool, a NumPy array, or a (named, nested) tuple of these."
)


def canonical(kind: Type) -> Type:
    """The type that holds such a value in a table: 64-bit numbers, and arrays that cannot be changed."""
    kind = kinds.required(kind)
    if isinstance(kind, types.BaseTuple):
        return kinds.tuple_of([canonical(item) for item in kind], kinds.class_of(kind))
    if isinstance(kind, types.Array) and kind.layout == "C":
        return types.Array(kind.dtype, kind.ndim, "C", readonly=True)
    for family, widest in (
        (types.Boolean, types.boolean),
        (types.Integer, types.int64),
        (types.Float, types.float64),
    ):
        if isinstance(kind, family):
            return widest
    if isinstance(kind, kinds.Row):
        raise RefusalError("the length of this tuple is not known when compiling. Keep the start in a field.")
    raise RefusalError(f"{kinds.describe(kind)} cannot be part of a state. {WHAT_STATES_ARE}")


def joined(program: "Program", first: Type, second: Type) -> Type:
    """The canonical type that holds both."""
    first, second = canonical(_fitted(first, second)), canonical(_fitted(second, first))
    both = program.typing.unify_pairs(first, second)
    if both is None or _outline(first) != _outline(second):
        are_uneven = kinds.is_ragged(kinds.tuple_of([first, second]))
        raise RefusalError(
            f"one state is {kinds.describe(first)} and another is {kinds.describe(second)}. "
            + (advice.SAME_LENGTH if are_uneven else "Give every state the same form.")
        )
    return canonical(both)


def _fitted(kind: Type, model: Type) -> Type:
    """The type with each of its rows taken to be as long as that tuple of the model."""
    if not isinstance(model, types.BaseTuple) or kinds.family(kind) is not tuple:
        return kind
    items = list(kind) if isinstance(kind, types.BaseTuple) else [kind.dtype] * len(model)
    if len(items) != len(model):
        return kind
    return kinds.tuple_of(list(map(_fitted, items, model)), kinds.class_of(kind))


def _outline(kind: Type) -> Any:
    return (kinds.class_of(kind), [*map(_outline, kind)]) if isinstance(kind, types.BaseTuple) else None


def convert(lower: "Lowering", value: Value, source: Type, target: Type) -> Value:
    """Convert leaf by leaf to a type that is at least as wide."""
    required = kinds.required(source)
    value = lower.cast(value, source, required)
    if isinstance(target, types.BaseTuple):
        if isinstance(required, types.BaseTuple):
            parts = cgutils.unpack_tuple(lower.builder, value, len(target))
        else:
            parts, required = rows.unpack(lower, required, value, len(target)), [required.dtype] * len(target)
        items = zip(parts, required, target, strict=True)
        return lower.context.make_tuple(lower.builder, target, [convert(lower, *item) for item in items])
    if isinstance(target, types.Integer):
        return integers.narrow(lower, value, required, target)
    exactness.check_widening(lower, value, required, target)
    return lower.cast(value, required, target)


def leaf_types(kind: Type) -> list[Type]:
    return (
        [leaf for item in kind for leaf in leaf_types(item)] if isinstance(kind, types.BaseTuple) else [kind]
    )


def leaves(builder: Any, kind: Type, value: Value) -> Iterator[tuple[Type, Value]]:
    if isinstance(kind, types.BaseTuple):
        for position, item in enumerate(kind):
            yield from leaves(builder, item, builder.extract_value(value, position))
    else:
        yield kind, value


def assemble(lower: "Lowering", kind: Type, parts: Iterator[Value]) -> Value:
    if isinstance(kind, types.BaseTuple):
        return lower.context.make_tuple(lower.builder, kind, [assemble(lower, item, parts) for item in kind])
    return next(parts)


def content(lower: "Lowering", kind: Type, value: Value) -> tuple[Value, Value]:
    """The address of an array's bytes, and how many there are."""
    array = lower.context.make_array(kind)(lower.context, lower.builder, value)
    return lower.builder.bitcast(array.data, cgutils.voidptr_t), lower.builder.mul(
        array.nitems, array.itemsize
    )


def same_bytes(lower: "Lowering", first: Value, second: Value, count: Value) -> Value:
    signature = llvm.FunctionType(cgutils.int32_t, [cgutils.voidptr_t, cgutils.voidptr_t, WORD])
    compare = cgutils.get_or_insert_function(lower.module, signature, "memcmp")
    return lower.builder.icmp_signed(
        "==", lower.builder.call(compare, [first, second, count]), cgutils.int32_t(0)
    )


def same_number(builder: Any, kind: Type, first: Value, second: Value) -> Value:
    compare = builder.fcmp_ordered if isinstance(kind, types.Float) else builder.icmp_unsigned
    return compare("==", first, second)


@replaces(python_values.same)
@Primitive
def _same(program: "Program", first: Type, second: Type) -> Operation:
    kind = joined(program, first, second)

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, equal = lower.builder, cgutils.true_bit
        sides = (
            leaves(builder, kind, convert(lower, *each, kind))
            for each in zip(values, (first, second), strict=True)
        )
        for (leaf, left), (_, right) in zip(*sides, strict=True):
            if isinstance(leaf, types.Array):
                (left, count), (right, other_count) = content(lower, leaf, left), content(lower, leaf, right)
                as_long = builder.icmp_signed("==", count, other_count)
                matches = builder.and_(
                    as_long, same_bytes(lower, left, right, builder.select(as_long, count, WORD(0)))
                )
            else:
                matches = same_number(builder, leaf, left, right)
            equal = builder.and_(equal, matches)
        return equal

    return types.boolean, emit


def _converted(source: Type, target: Type, position: int) -> Operation:
    return target, lambda lower, values: lower.share(target, convert(lower, values[position], source, target))


def _any_result(game: Any, state: Any) -> Any:
    for action in game.actions(state):
        return game.result(state, action)
    raise StopIteration


def _any_outcome(game: Any, state: Any) -> Any:
    for outcome, _ in game.outcomes(state):
        return game.result(state, outcome)
    raise StopIteration


def _any_cost(game: Any, state: Any) -> Any:
    if hasattr(game, "cost"):
        for action in game.actions(state):
            return game.cost(state, action)
    return 0


@replaces(containers.settled)
@Primitive
def _settled(program: "Program", game: Type, start: Type) -> Operation:
    return _converted(start, _settled_type(program, game, start), 1)


def _settled_type(program: "Program", game: Type, start: Type) -> Type:
    """Widen the start's type until `result` brings nothing new, so that 0 may later become 0.5."""
    with program.blaming(game, "start"):
        kind, earlier = canonical(start), None
    while kind != earlier:
        with program.blaming(game, "actions"):
            following, _ = program.invoke(_any_result, (game, kind))
        with program.blaming(game, "result"):
            kind, earlier = joined(program, kind, following), kind
    return kind


@replaces(containers.settled_in_play)
@Primitive
def _settled_in_play(program: "Program", game: Type, start: Type) -> Operation:
    kind, earlier = _settled_type(program, game, start), None
    while kind != earlier and records.has(game, "outcomes"):
        with program.blaming(game, "outcomes"):
            following, _ = program.invoke(_any_outcome, (game, kind))
        kind, earlier = _settled_type(program, game, joined(program, kind, following)), kind
    return _converted(start, kind, 1)


@replaces(containers.like)
@Primitive
def _like(program: "Program", model: Type, state: Type) -> Operation:
    if joined(program, model, state) != canonical(model):
        raise RefusalError(f"{kinds.describe(state)} does not fit where {kinds.describe(model)} was before.")
    return _converted(state, canonical(model), 1)


def _number_type(kind: Type) -> Type:
    if not isinstance(kinds.required(kind), types.Integer | types.Boolean | types.Float):
        raise RefusalError(f"a cost or an estimate must be a number, but this gives {kinds.describe(kind)}.")
    return types.int64 if kinds.is_whole(kind) else types.float64


@replaces(containers.number)
@Primitive
def _number(program: Any, kind: Type) -> Operation:
    return _converted(kind, _number_type(kind), 0)


@replaces(containers.zero_cost)
@Primitive
def _zero_cost(program: "Program", game: Type, state: Type) -> Operation:
    with program.blaming(game, "cost"):
        kind = _number_type(program.invoke(_any_cost, (game, state))[0])
    return kind, lambda lower, values: lower.context.get_constant(kind, 0)


@replaces(containers.unbounded)
@Primitive
def _unbounded(program: Any, model: Type) -> Operation:
    kind = _number_type(model)
    return kind, lambda lower, _: lower.context.get_constant(kind, getattr(kind, "maxval", float("inf")))


@replaces(python_values.replace)
@Primitive
def _replace(program: "Program", items: Type, index: Type, item: Type) -> Operation | None:
    if isinstance(items, types.Array):
        return program.invoke(python_values.replace_in_array, (items, index, item))
    if isinstance(items, kinds.Row | kinds.Sequence) and kinds.family(items) is tuple:
        return program.invoke(rows.replace, (items, index, item))
    if not isinstance(items, types.BaseTuple) or not kinds.is_whole(index):
        return None
    if isinstance(index, types.IntegerLiteral) and -len(items) <= index.literal_value < len(items):
        changed = _with_items(items, {index.literal_value % len(items): item})
        return changed[0], lambda lower, values: changed[1](lower, [values[0], values[2]])
    slots = [program.typing.unify_pairs(kinds.plain(each), kinds.plain(item)) for each in items]
    if None in slots or any(isinstance(slot, kinds.Row) for slot in slots):
        if slots and None not in slots and isinstance(item, kinds.Row):
            return program.invoke(_replace_with_row, (items, index, item))
        raise RefusalError(f"{kinds.describe(item)} does not fit every place in {kinds.describe(items)}.")
    result = kinds.tuple_of(slots, kinds.class_of(items))

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, at = lower.builder, indexing.position(lower, values[1], index, WORD(len(items)))
        olds = cgutils.unpack_tuple(builder, values[0], len(items))
        parts = [
            builder.select(
                builder.icmp_signed("==", at, WORD(number)),
                lower.cast(values[2], item, slot),
                lower.cast(old, items[number], slot),
            )
            for number, (old, slot) in enumerate(zip(olds, slots, strict=True))
        ]
        return lower.share(result, lower.context.make_tuple(builder, result, parts))

    return result, emit


def _replace_with_row(items: Any, index: int, row: Any) -> Any:
    """A row takes the length of the tuples that it joins, as in a board of rows."""
    return python_values.replace(items, index, containers.like(items[index], row))


def _with_items(items: Type, changes: dict[int, Type]) -> Operation:
    """A copy of a tuple with new values, which follow it as arguments, at fixed positions."""
    sources = [changes.get(position, kind) for position, kind in enumerate(items)]
    result = kinds.tuple_of([kinds.plain(kind) for kind in sources], kinds.class_of(items))

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        parts = cgutils.unpack_tuple(lower.builder, values[0], len(items))
        for position, value in zip(changes, values[1:], strict=True):
            parts[position] = value
        cast = [lower.cast(*each) for each in zip(parts, sources, result, strict=True)]
        return lower.share(result, lower.context.make_tuple(lower.builder, result, cast))

    return result, emit


@method(types.BaseNamedTuple, "_replace")
@Primitive
def _replace_fields(program: Any, items: Type, /, **changes: Type) -> Operation:
    for name in changes.keys() - set(items.fields):
        raise RefusalError(f"{items.instance_class.__name__} has no field {name!r}.")
    return _with_items(items, {items.fields.index(name): kind for name, kind in changes.items()})
