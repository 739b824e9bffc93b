"""Checks for where Numba would quietly round an int or make a NaN, and Python would not."""

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from ponder.core.errors import IntegerOverflowError
from ponder.native.compiler import integers, kinds, records
from ponder.native.compiler.registry import Operation, Type, Value, overrides
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

DOUBLE = llvm.DoubleType()
EXACT_IN_A_FLOAT = 2**53


def check_widening(lower: "Lowering", value: Value, source: Type, target: Type) -> None:
    """Raise if a number would change on its way into a variable that holds other types too."""
    builder = lower.builder
    if kinds.parts(source) and kinds.parts(target) and source != target:
        values = records.parts(lower.site, source, value)
        for each in zip(values, kinds.parts(source), kinds.parts(target), strict=True):
            check_widening(lower, *each)
    elif isinstance(source, types.Integer) and kinds.required(target) != source:
        whole = integers.widen(lower, value, source)
        if isinstance(kinds.required(target), types.Float):
            shifted = builder.add(whole, WORD(EXACT_IN_A_FLOAT))
            lower.fail_if(
                builder.icmp_unsigned(">", shifted, WORD(2 * EXACT_IN_A_FLOAT)),
                IntegerOverflowError,
                "an int above 2**53 shares a variable with floats, so it would be rounded. Keep to ints.",
            )


def check_store(lower: "Lowering", array: Type, value: Value, item: Type) -> None:
    """Raise if an array of ints cannot hold a number."""
    if isinstance(array, types.Array) and isinstance(array.dtype, types.Integer):
        if isinstance(item, types.Float) and (truncate := lower.program.call(int, (item,))):
            value, item = truncate[1](lower, [value]), types.int64
        if kinds.is_whole(item):
            integers.narrow(lower, value, item, array.dtype)


def _mixed_comparison(symbol: str) -> Callable[..., Operation | None]:
    def define(program: Any, *sides: Type) -> Operation | None:
        is_float = [isinstance(each, types.Float) for each in sides]
        if not any(is_float) or not any(isinstance(each, types.Integer) for each in sides):
            return None

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            builder = lower.builder
            floats = [lower.cast(*pair, types.float64) for pair in zip(values, sides, strict=True)]
            roughly = (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered)(symbol, *floats)
            if not lower.is_users:
                return roughly
            # Only a tie can be the work of rounding, and then the float is whole, so a wide int holds it.
            answer = cgutils.alloca_once_value(builder, roughly)
            is_large = builder.fcmp_ordered(">=", _size(lower, floats[0]), DOUBLE(EXACT_IN_A_FLOAT))
            with cgutils.if_unlikely(builder, builder.and_(is_large, builder.fcmp_ordered("==", *floats))):
                wholes = [_as_wide_int(lower, *each) for each in zip(values, sides, floats, strict=True)]
                builder.store(builder.icmp_signed(symbol, *wholes), answer)
            return builder.load(answer)

        return types.boolean, emit

    return define


def _as_wide_int(lower: "Lowering", value: Value, kind: Type, rounded: Value) -> Value:
    """An int, or a large float that ties with one, in 128 bits. Such a float is even."""
    builder, wide = lower.builder, llvm.IntType(128)
    if isinstance(kind, types.Float):
        half = builder.fptosi(builder.fmul(rounded, DOUBLE(0.5)), WORD)
        return builder.shl(builder.sext(half, wide), wide(1))
    return builder.sext(integers.widen(lower, value, kind), wide)


def _size(lower: "Lowering", number: Value) -> Value:
    return lower.builder.call(lower.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [number])


for _name, _symbol in integers.COMPARISONS.items():
    overrides(getattr(operator, _name))(_mixed_comparison(_symbol))


def _within_domain(function: Callable[[float], float]) -> Callable[..., Operation | None]:
    def define(program: Any, *given: Type) -> Operation | None:
        if len(given) != 1 or not isinstance(kinds.required(given[0]), types.Number | types.Boolean):
            return None

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            builder, number = lower.builder, lower.cast(values[0], given[0], types.float64)
            callee = cpu_target.typing_context.resolve_value_type(function)
            signature = cpu_target.typing_context.resolve_function_type(callee, (types.float64,), {})
            result = lower.context.get_function(callee, signature)(builder, [number])
            if lower.is_users:
                is_finite = builder.fcmp_ordered("<", _size(lower, result), DOUBLE(math.inf))
                stays_finite = builder.fcmp_ordered("<", number, DOUBLE(math.inf))
                lower.fail_if(
                    builder.and_(stays_finite, builder.not_(is_finite)), ValueError, "math domain error"
                )
            return result

        return types.float64, emit

    return define


for _function in math.sqrt, math.log, math.log2, math.log10, math.asin, math.acos:
    overrides(_function)(_within_domain(_function))
