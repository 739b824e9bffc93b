"""Arithmetic on ints that gives Python's answer or raises, where Numba's would wrap round."""

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.core import bits
from ponder.core.errors import GameError, IntegerOverflowError
from ponder.native.compiler import kinds
from ponder.native.compiler.absence import may_be_none
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, method, overrides, replaces
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

OVERFLOW = (
    "an int outgrew the 64 bits that compiled code has for it. Keep it smaller, split it over a tuple, "
    "or use ponder.bits where bits should drop off."
)
LOWEST = WORD(-(2**63))
SMALL, RECIPROCAL_BITS = 2**20, 42  # the reciprocal's error times a dividend stays below 1 / divisor
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def overflow_if(lower: "Lowering", condition: Value) -> None:
    if lower.is_checked:
        lower.fail_if(condition, IntegerOverflowError, OVERFLOW)


def widen(lower: "Lowering", value: Value, kind: Type) -> Value:
    """Any whole number, as a signed 64-bit one."""
    whole = kinds.required(kind)
    value = lower.cast(value, kind, whole)
    if whole == types.uint64:
        overflow_if(lower, lower.builder.icmp_signed("<", value, WORD(0)))
    return lower.cast(value, whole, types.int64)


def narrow(lower: "Lowering", value: Value, source: Type, target: Type) -> Value:
    """A whole number as a NumPy integer type, which must be able to hold it."""
    if kinds.required(source) == target:
        return lower.cast(value, source, target)
    wide = widen(lower, value, source)
    if lower.is_checked and target != types.int64:
        too_low = lower.builder.icmp_signed("<", wide, WORD(target.minval))
        too_high = lower.builder.icmp_signed(">", wide, WORD(min(target.maxval, 2**63 - 1)))
        lower.fail_if(
            lower.builder.or_(too_low, too_high), IntegerOverflowError, f"an int does not fit in {target}"
        )
    return lower.cast(wide, types.int64, target)


def on_ints(compute: Callable[..., Value], result: Type = types.int64) -> Callable[..., Operation | None]:
    """Define a primitive for whole numbers by what it does with 64-bit ones."""

    def define(program: Any, *arguments: Type) -> Operation | None:
        if len(arguments) != compute.__code__.co_argcount - 1 or not all(map(kinds.is_whole, arguments)):
            return None
        return result, lambda lower, values: compute(
            lower, *(widen(lower, *pair) for pair in zip(values, arguments, strict=True))
        )

    return define


def _arithmetic(name: str) -> Callable[..., Value]:
    def compute(lower: "Lowering", left: Value, right: Value) -> Value:
        if not lower.is_checked:
            return getattr(lower.builder, name)(left, right)
        pair = getattr(lower.builder, f"s{name}_with_overflow")(left, right)
        overflow_if(lower, lower.builder.extract_value(pair, 1))
        return lower.builder.extract_value(pair, 0)

    return compute


def _instruction(name: str, *first: str) -> Callable[..., Value]:
    return lambda lower, left, right: getattr(lower.builder, name)(*first, left, right)


def _is_negative(lower: "Lowering", value: Value) -> Value:
    return lower.builder.icmp_signed("<", value, WORD(0))


def _negate(lower: "Lowering", value: Value) -> Value:
    return _arithmetic("sub")(lower, WORD(0), value)


def _absolute(lower: "Lowering", value: Value) -> Value:
    return lower.builder.select(_is_negative(lower, value), _negate(lower, value), value)


def _divide(lower: "Lowering", dividend: Value, divisor: Value, wants_quotient: bool) -> Value:
    """The quotient or the remainder. Small numbers, such as a cell and a board's width, skip the divider.

    For them, multiplying by the divisor's reciprocal is exact, and LLVM moves that out of loops.
    """
    builder, double = lower.builder, llvm.DoubleType()
    # LLVM has better ways for a constant, which may show only once this is inlined.
    is_constant = lower.module.declare_intrinsic(
        "llvm.is.constant", [WORD], llvm.FunctionType(cgutils.bool_t, [WORD])
    )
    is_variable = builder.not_(builder.call(is_constant, [divisor]))
    reciprocal = builder.fdiv(double(2.0**RECIPROCAL_BITS), builder.sitofp(divisor, double))
    scaled = builder.add(builder.fptosi(reciprocal, WORD), WORD(1))
    are_small = builder.icmp_unsigned("<", builder.or_(dividend, builder.sub(divisor, WORD(1))), WORD(SMALL))
    result = cgutils.alloca_once(builder, WORD)
    with builder.if_else(builder.and_(is_variable, are_small), likely=True) as (small, large):
        with small:
            quotient = builder.lshr(builder.mul(dividend, scaled), WORD(RECIPROCAL_BITS))
            remainder = builder.sub(dividend, builder.mul(quotient, divisor))
            builder.store(quotient if wants_quotient else remainder, result)
        with large:
            builder.store(_divide_any(lower, dividend, divisor, wants_quotient), result)
    return builder.load(result)


def _divide_any(lower: "Lowering", dividend: Value, divisor: Value, wants_quotient: bool) -> Value:
    """Rounds down as Python does."""
    builder = lower.builder
    lower.fail_if(builder.icmp_signed("==", divisor, WORD(0)), ZeroDivisionError, "integer division by zero")
    is_lowest, by_minus_one = (
        builder.icmp_signed("==", *pair) for pair in ((dividend, LOWEST), (divisor, WORD(-1)))
    )
    overflows = builder.and_(is_lowest, by_minus_one)
    if wants_quotient:
        lower.fail_if(overflows, IntegerOverflowError, OVERFLOW)
    else:
        dividend = builder.select(overflows, WORD(0), dividend)
    quotient, remainder = builder.sdiv(dividend, divisor), builder.srem(dividend, divisor)
    signs_differ = _is_negative(lower, builder.xor(remainder, divisor))
    adjust = builder.and_(signs_differ, builder.icmp_signed("!=", remainder, WORD(0)))
    if wants_quotient:
        return builder.sub(quotient, builder.zext(adjust, WORD))
    return builder.add(remainder, builder.select(adjust, divisor, WORD(0)))


def _places(lower: "Lowering", places: Value) -> Value:
    """A shift's distance, cut to the 63 that the processor understands."""
    if not lower.is_checked:
        return lower.builder.and_(places, WORD(63))
    lower.fail_if(_is_negative(lower, places), ValueError, "negative shift count")
    return lower.builder.select(lower.builder.icmp_signed(">", places, WORD(63)), WORD(63), places)


def _shift_left(lower: "Lowering", value: Value, places: Value) -> Value:
    builder, distance = lower.builder, _places(lower, places)
    shifted = builder.shl(value, distance)
    overflow_if(lower, builder.icmp_signed("!=", builder.ashr(shifted, distance), value))
    overflow_if(
        lower, builder.and_(*(builder.icmp_signed("!=", *p) for p in ((distance, places), (value, WORD(0)))))
    )
    return shifted


def _power(lower: "Lowering", base: Value, exponent: Value) -> Value:
    builder, multiply = lower.builder, _arithmetic("mul")
    lower.fail_if(
        _is_negative(lower, exponent), GameError, "a negative power of an int. Make the base a float."
    )
    # Past 64, any base but -1, 0 and 1 has overflowed, and those need only the exponent's parity.
    most = builder.add(WORD(64), builder.and_(exponent, WORD(1)))
    result = cgutils.alloca_once_value(builder, WORD(1))
    with cgutils.for_range(builder, builder.select(builder.icmp_signed(">", exponent, most), most, exponent)):
        builder.store(multiply(lower, builder.load(result), base), result)
    return builder.load(result)


for _name, _compute in {
    "add": _arithmetic("add"),
    "sub": _arithmetic("sub"),
    "mul": _arithmetic("mul"),
    "floordiv": lambda lower, left, right: _divide(lower, left, right, True),
    "mod": lambda lower, left, right: _divide(lower, left, right, False),
    "pow": _power,
    "lshift": _shift_left,
    "rshift": lambda lower, value, places: lower.builder.ashr(value, _places(lower, places)),
}.items():
    overrides(getattr(operator, _name), getattr(operator, f"i{_name}"))(on_ints(_compute))


def _comparison(symbol: str) -> Callable[..., Operation | None]:
    define = on_ints(_instruction("icmp_signed", symbol), types.boolean)
    takes_none = symbol in ("==", "!=")
    return lambda program, *sides: None if takes_none and may_be_none(*sides) else define(program, *sides)


for _name, _symbol in COMPARISONS.items():
    overrides(getattr(operator, _name))(_comparison(_symbol))


def _bitwise(name: str) -> Callable[..., Operation | None]:
    def define(program: Any, *arguments: Type) -> Operation | None:
        stays_bool = all(isinstance(each, types.Boolean) for each in arguments)
        return None if stays_bool else on_ints(_instruction(name))(program, *arguments)

    return define


overrides(operator.and_, operator.iand)(_bitwise("and_"))
overrides(operator.or_, operator.ior)(_bitwise("or_"))
overrides(operator.xor, operator.ixor)(_bitwise("xor"))
overrides(operator.neg)(on_ints(_negate))
overrides(operator.invert)(on_ints(lambda lower, value: lower.builder.not_(value)))
overrides(abs)(on_ints(_absolute))
overrides(int, operator.pos, round, math.floor, math.ceil, math.trunc)(on_ints(lambda lower, value: value))
overrides(min)(on_ints(lambda lower, a, b: lower.builder.select(lower.builder.icmp_signed("<", b, a), b, a)))
overrides(max)(on_ints(lambda lower, a, b: lower.builder.select(lower.builder.icmp_signed(">", b, a), b, a)))


@overrides(float)
def _bool_to_float(program: Any, *arguments: Type) -> Operation | None:
    if len(arguments) != 1 or not isinstance(arguments[0], types.Boolean):
        return None
    return types.float64, lambda lower, values: lower.cast(values[0], arguments[0], types.float64)


def _from_float(rounding: str) -> Callable[..., Operation | None]:
    def define(program: Any, *arguments: Type) -> Operation | None:
        if len(arguments) != 1 or not isinstance(kinds.required(arguments[0]), types.Float):
            return None

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            builder, double = lower.builder, llvm.DoubleType()
            signature = llvm.FunctionType(double, [double])
            rounder = lower.module.declare_intrinsic(f"llvm.{rounding}", [double], signature)
            whole = builder.call(rounder, [lower.cast(values[0], arguments[0], types.float64)])
            overflow_if(lower, builder.fcmp_unordered(">=", whole, double(2.0**63)))
            overflow_if(lower, builder.fcmp_unordered("<", whole, double(-(2.0**63))))
            return builder.fptosi(whole, WORD)

        return types.int64, emit

    return define


overrides(int, math.trunc)(_from_float("trunc"))
overrides(math.floor)(_from_float("floor"))
overrides(math.ceil)(_from_float("ceil"))
overrides(round)(_from_float("rint"))


def numpy_integer(target: Type, source: Type) -> Operation | None:
    """A call such as `np.uint8(n)`."""
    if not isinstance(target, types.Integer) or not kinds.is_whole(source):
        return None
    return target, lambda lower, values: narrow(lower, values[0], source, target)


def _bit_length(lower: "Lowering", value: Value) -> Value:
    size = lower.builder.select(_is_negative(lower, value), lower.builder.neg(value), value)
    return lower.builder.sub(WORD(64), lower.builder.ctlz(size, cgutils.false_bit))


def _bit_count(lower: "Lowering", value: Value) -> Value:
    return lower.builder.ctpop(
        lower.builder.select(_is_negative(lower, value), lower.builder.neg(value), value)
    )


method(types.Integer, "bit_length")(Primitive(on_ints(_bit_length)))
method(types.Integer, "bit_count")(Primitive(on_ints(_bit_count)))


def _on_words(compute: Callable[..., Value]) -> Primitive:
    def define(program: Any, *arguments: Type) -> Operation | None:
        if not all(map(kinds.is_whole, arguments)):
            return None
        return types.int64, lambda lower, values: compute(
            lower.builder, *(lower.cast(*pair, types.int64) for pair in zip(values, arguments, strict=True))
        )

    return Primitive(define)


ON_WORDS: dict[Any, Callable[..., Value]] = {
    bits.word: lambda builder, value: value,
    bits.add: lambda builder, left, right: builder.add(left, right),
    bits.multiply: lambda builder, left, right: builder.mul(left, right),
    bits.shift_left: lambda builder, value, places: builder.shl(value, builder.and_(places, WORD(63))),
    bits.shift_right: lambda builder, value, places: builder.lshr(value, builder.and_(places, WORD(63))),
    bits.count: lambda builder, value: builder.ctpop(value),
    bits.lowest: lambda builder, value: builder.cttz(value, cgutils.false_bit),
}
for _function, _instructions in ON_WORDS.items():
    replaces(_function)(_on_words(_instructions))
