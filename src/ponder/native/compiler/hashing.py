"""A hash for any state."""

from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native.compiler import characters, states
from ponder.native.compiler.registry import (
    Operation,
    Primitive,
    Type,
    Value,
)
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

MIXER = WORD(0x9E3779B97F4A7C15 - 2**64)  # 2**64 over the golden ratio


@Primitive
def digest(program: Any, state: Type) -> Operation:
    """A hash of a state, whose high bits are well mixed."""
    kind = states.canonical(state)

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder = lower.builder
        total = cgutils.alloca_once_value(builder, MIXER)

        def mix(word: Value) -> None:
            product = builder.mul(builder.xor(builder.load(total), word), MIXER)
            builder.store(builder.xor(product, builder.lshr(product, WORD(32))), total)

        for leaf, part in states.leaves(builder, kind, states.convert(lower, values[0], state, kind)):
            if leaf == types.unicode_type:
                mix(characters.digest(lower, part))
            elif isinstance(leaf, types.Array):
                start, count = states.content(lower, leaf, part)
                with cgutils.for_range(builder, builder.lshr(count, WORD(3))) as loop:
                    mix(
                        builder.load(
                            builder.gep(builder.bitcast(start, WORD.as_pointer()), [loop.index]), align=1
                        )
                    )
                with cgutils.for_range(builder, count, start=builder.and_(count, WORD(-8))) as loop:
                    mix(builder.zext(builder.load(builder.gep(start, [loop.index])), WORD))
            elif isinstance(leaf, types.Float):
                mix(builder.bitcast(builder.fadd(part, part.type(0.0)), WORD))  # -0.0 + 0.0 is 0.0
            else:
                mix(builder.zext(part, WORD))
        return builder.mul(builder.load(total), MIXER)

    return types.int64, emit
