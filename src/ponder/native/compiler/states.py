"""States as values: their one settled type, changing a copy, and comparing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.core import values as python_values
from ponder.core.errors import CompileError
from ponder.native import containers
from ponder.native.compiler import advice, characters, exactness, indexing, integers, kinds, records, rows
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, Value, method, replaces
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

WIDEST = ((types.Boolean, types.boolean), (types.Integer, types.int64), (types.Float, types.float64))


def canonical(kind: Type) -> Type:
    """The type that holds such a value in a table: 64-bit numbers, and arrays that cannot be changed."""
    unfit: dict[str, Type] = {}
    found = _canonical(kind, "state", unfit)
    if unfit:
        raise RefusalError(advice.for_state(unfit))
    return found


def _canonical(kind: Type, path: str, unfit: dict[str, Type]) -> Type:
    """The parts that no table can hold go in `unfit`, by the expressions that name them."""
    if path != "state" and kind == types.none:
        return kind
    if path != "state" and isinstance(kind, types.Optional):
        present = _canonical(kind.type, path, unfit)
        if any(isinstance(leaf, types.Array) for leaf in leaf_types(present)):
            unfit[path] = kinds.Unusable("an array that may be None")
        return types.Optional(present)
    kind = kinds.required(kind)
    is_record = isinstance(kind, kinds.Record) and python_values.is_compared_by_fields(kind.cls)
    if is_record or isinstance(kind, types.BaseTuple):
        items = _named_parts(kind, path).items()
        return kinds.with_parts(kind, [_canonical(item, name, unfit) for name, item in items])
    if isinstance(kind, types.Array) and kind.layout == "C":
        return types.Array(kind.dtype, kind.ndim, "C", readonly=True)
    for family, widest in WIDEST:
        if isinstance(kind, family):
            return widest
    if not isinstance(kind, kinds.Member | types.UnicodeType):
        unfit[path] = kind
    return kind


def joined(program: "Program", first: Type, second: Type) -> Type:
    """The canonical type that holds both."""
    first, second = canonical(_fitted(first, second)), canonical(_fitted(second, first))
    both = program.typing.unify_pairs(first, second)
    if both is None or not _are_alike(first, second):
        first, second, path = _disagreement(first, second, "state")
        are_uneven = kinds.is_ragged(kinds.tuple_of([first, second]))
        raise RefusalError(
            f"`{path}` is {kinds.describe(first)} at one time and {kinds.describe(second)} at another. "
            + (advice.SAME_LENGTH if are_uneven else "Give every state the same form.")
        )
    return canonical(both)


def _disagreement(first: Type, second: Type, path: str) -> tuple[Type, Type, str]:
    """The smallest part in which two types of state have different forms."""
    first, second = kinds.required(first), kinds.required(second)
    ones, others = _named_parts(first, path), _named_parts(second, path)
    if ones.keys() == others.keys() and kinds.class_of(first) is kinds.class_of(second):
        for name in ones:
            if not _are_alike(ones[name], others[name]):
                return _disagreement(ones[name], others[name], name)
    return first, second, path


def _named_parts(kind: Type, path: str) -> dict[str, Type]:
    names = kinds.declared(kind) if isinstance(kind, kinds.Record) else getattr(kind, "fields", None)
    items = enumerate(kinds.parts(kind) or ())
    return {f"{path}.{names[at]}" if names else f"{path}[{at}]": item for at, item in items}


def _fitted(kind: Type, model: Type) -> Type:
    """The type with each of its rows taken to be as long as that tuple of the model."""
    if isinstance(kind, types.Optional):
        return types.Optional(_fitted(kind.type, model))
    kind, model = kinds.required(kind), kinds.required(model)
    items, models = kinds.parts(kind), kinds.parts(model)
    if items is None and kinds.family(kind) is tuple and isinstance(model, types.BaseTuple):
        items = [kind.dtype] * len(model)
    if items is None or models is None or len(items) != len(models):
        return kind
    return kinds.with_parts(kind, list(map(_fitted, items, models)))


def _are_alike(first: Type, second: Type) -> bool:
    """Whether two types have one form. None has any."""
    if types.none in (first, second):
        return True
    first, second = kinds.required(first), kinds.required(second)
    ones, others = kinds.parts(first), kinds.parts(second)
    if kinds.class_of(first) is not kinds.class_of(second) or kinds.is_text(first) != kinds.is_text(second):
        return False
    if ones is None or others is None:
        return ones is others
    return len(ones) == len(others) and all(map(_are_alike, ones, others))


def _without_spare_none(kind: Type, model: Type) -> Type:
    """The type with no chance of None where the model has none. `convert` checks that."""
    if isinstance(kind, types.Optional) and (isinstance(model, types.Optional) or model == types.none):
        return kind
    kind = kinds.required(kind)
    items, models = kinds.parts(kind), kinds.parts(model)
    if items is None or models is None or len(items) != len(models):
        return kind
    return kinds.with_parts(kind, list(map(_without_spare_none, items, models)))


def _convert_maybe(lower: "Lowering", value: Value, source: Type, target: Type) -> Value:
    """None is all zeros, here as in Numba, so it can be hashed and compared like any value."""
    if source == target:
        return value
    result = lower.context.make_helper(lower.builder, target, lower.context.get_constant_null(target))
    if source != types.none:
        is_present = cgutils.true_bit
        if isinstance(source, types.Optional):
            maybe = lower.context.make_helper(lower.builder, source, value)
            is_present, value, source = maybe.valid, maybe.data, source.type
        with lower.builder.if_then(is_present):
            result.valid, result.data = cgutils.true_bit, convert(lower, value, source, target.type)
    return result._getvalue()


def convert(lower: "Lowering", value: Value, source: Type, target: Type) -> Value:
    """Convert leaf by leaf to a type that is at least as wide."""
    if isinstance(target, types.Optional):
        return _convert_maybe(lower, value, source, target)
    required = kinds.required(source)
    if isinstance(source, types.Optional):
        is_none = lower.builder.not_(lower.context.make_helper(lower.builder, source, value).valid)
        lower.fail_if(is_none, CompileError, advice.for_state({"state": types.none}))
    value = lower.cast(value, source, required)
    if (targets := kinds.parts(target)) is not None:
        if (sources := kinds.parts(required)) is not None:
            parts = records.parts(lower.site, required, value)
        else:
            sources = [required.dtype] * len(targets)
            parts = rows.unpack(lower, required, value, len(targets))
        items = zip(parts, sources, targets, strict=True)
        return lower.context.make_tuple(lower.builder, target, [convert(lower, *item) for item in items])
    if isinstance(target, types.Integer):
        return integers.narrow(lower, value, required, target)
    exactness.check_widening(lower, value, required, target)
    return lower.cast(value, required, target)


def _branches(kind: Type, opens: bool = True) -> Any:
    """If `opens`, what may be None is a value and whether it is there, and None itself is nothing."""
    if opens and isinstance(kind, types.Optional):
        return [kind.type, types.boolean]
    return [] if opens and kind == types.none else kinds.parts(kind)


def leaf_types(kind: Type, opens: bool = True) -> list[Type]:
    items = _branches(kind, opens)
    return [kind] if items is None else [leaf for item in items for leaf in leaf_types(item, opens)]


def leaves(builder: Any, kind: Type, value: Value, opens: bool = True) -> Iterator[tuple[Type, Value]]:
    if (items := _branches(kind, opens)) is None:
        yield kind, value
    else:
        for position, item in enumerate(items):
            yield from leaves(builder, item, builder.extract_value(value, position), opens)


def assemble(lower: "Lowering", kind: Type, parts: Iterator[Value]) -> Value:
    if kind == types.none:
        return lower.context.get_dummy_value()
    if (items := _branches(kind)) is None:
        return next(parts)
    return lower.context.make_tuple(lower.builder, kind, [assemble(lower, item, parts) for item in items])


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
            elif leaf == types.unicode_type:
                matches = characters.same(lower, left, right)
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
    if code := getattr(getattr(kinds.class_of(game), "result", None), "__code__", None):
        program.source_of_states = f"{code.co_filename}:{code.co_firstlineno}: "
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
        with program.blaming(game, "result"):
            kind, earlier = _settled_type(program, game, joined(program, kind, following)), kind
    return _converted(start, kind, 1)


@replaces(containers.like)
@Primitive
def _like(program: "Program", model: Type, state: Type) -> Operation:
    if joined(program, model, _without_spare_none(state, canonical(model))) != canonical(model):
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
