"""Compiled code raises, with the user's line, wherever it could not give Python's answer."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from native.oracle import GRID, compiled, raises

import ponder
from ponder import BadIndexError, GameError, IntegerOverflowError, bits

BIG = 2**62
EDGES = [0, 1, -1, 2, -2, 3, 62, 63, 64, 65, 2**31, 2**32, 2**53 + 1, BIG, -BIG, 2**63 - 1, -(2**63)]
words = st.sampled_from(EDGES) | st.integers(-70, 70) | st.integers(-(2**63), 2**63 - 1)
OPERATIONS = [
    *(f"a {symbol} b" for symbol in ["+", "-", "*", "//", "%", "&", "|", "^", ">>", "<<", "**"]),
    *("-a", "~a", "abs(a)", "min(a, b)", "max(a, b, 0)", "sum((a, b))", "divmod(a, b)[0]", "int(float(a))"),
    *("a.bit_count()", "a.bit_length()", "a < float(b)", "float(a) == b", "math.gcd(a, b)"),
    *("bits.add(a, b)", "bits.multiply(a, b)", "bits.shift_left(a, b)", "bits.shift_right(a, b)"),
    *("bits.count(a)", "bits.lowest(a)", "bits.word(a)"),
]
NAMES = {"bits": bits, "math": math}
exec(
    "def calculate(which, a, b):\n"
    + "".join(f" if which == {number}: return {text}\n" for number, text in enumerate(OPERATIONS))
    + " return 0",
    NAMES,
)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ZeroDivisionError, ValueError, IntegerOverflowError) as error:
        return type(error)


@given(words, words)
def test_ints_give_pythons_answer_or_overflow(a, b):
    for which, text in enumerate(OPERATIONS):
        if text == "a ** b" and b < 0:
            continue
        # Python would take too long over these, whose answers are as far out of range with less.
        less = min(b, 200 + b % 2) if text in ("a ** b", "a << b") else b
        expected = outcome(NAMES["calculate"], which, a, less)
        if isinstance(expected, int):
            expected = [expected] if -(2**63) <= expected < 2**63 else IntegerOverflowError
        assert outcome(compiled, NAMES["calculate"], which, a, b) == expected, text


def identity(value):
    return value


def test_huge_arguments_overflow():
    with pytest.raises(IntegerOverflowError, match="64 bits"):
        compiled(identity, (1, 2**64))


@raises(IntegerOverflowError, BIG)
def test_overflow_in_place(n):
    n += n  # here
    return n


@raises(IntegerOverflowError, BIG)
def test_overflow_in_sum(n):
    total = sum(n for _ in range(3))  # here
    return total + 0


@raises(IntegerOverflowError, BIG)
def test_overflow_in_an_inner_function(n):
    def twice(x):
        return 2 * x  # here

    return twice(n)


@raises(IntegerOverflowError, math.inf)
def test_int_of_infinity(x):
    return int(x)  # here


@raises(IntegerOverflowError, 300)
def test_narrow_store(n):
    cells = np.zeros(2, np.uint8)
    cells[0] = n  # here
    return cells[0]


@raises(IntegerOverflowError, 300.0)
def test_narrow_store_of_a_float(x):
    cells = np.zeros(2, np.uint8)
    cells[0] = x  # here
    return cells[0]


@raises(IntegerOverflowError, 300)
def test_narrow_store_in_a_slice(n):
    cells = np.zeros(2, np.uint8)
    cells[:] = n  # here
    return cells[0]


@raises(IntegerOverflowError, np.zeros(2, np.int8), 128)
def test_narrow_replace(cells, n):
    return ponder.replace(cells, 0, n)[0]  # here


@raises(IntegerOverflowError, np.array([2**63], np.uint64))
def test_top_bit_of_uint64(cells):
    return cells[0] + 1  # here


@raises(IntegerOverflowError, np.array([2**63 + 1], np.uint64), 1)
def test_uint64_that_meets_an_int(cells, n):
    chosen = cells[0] if n else -1  # here
    return chosen % 2


@raises(IntegerOverflowError, 2**53 + 1)
def test_int_that_must_become_a_float(n):
    either = n if n > 0 else 0.5  # here
    return either % 2


@raises(GameError, -1)
def test_negative_power(n):
    return 2**n  # here


@raises(BadIndexError, (1, 2), 2)
def test_tuple_index(items, at):
    return items[at]  # here


@raises(BadIndexError, [1, 2], -3)
def test_read_only_list_index(items, at):
    return items[at]  # here


@raises(BadIndexError, 2)
def test_list_index(at):
    items = [1, 2]
    return items[at]  # here


@raises(BadIndexError, -3)
def test_list_store(at):
    items = [1, 2]
    items[at] = 0  # here
    return items[0]


@raises(BadIndexError, 1)
def test_pop_of_nothing(n):
    items = [n]
    items.pop()
    return items.pop()  # here


@raises(BadIndexError, "ab", 2)
def test_string_index(text, at):
    return text[at] == "a"  # here


@raises(BadIndexError, GRID, 4)
def test_array_index(grid, at):
    return grid[0, at]  # here


@raises(BadIndexError, GRID, 3)
def test_partial_index(grid, at):
    return grid[at].sum()  # here


@raises(BadIndexError, GRID, -5)
def test_column_index(grid, at):
    return grid[:, at].sum()  # here


@raises(BadIndexError, GRID, 3)
def test_row_store(grid, at):
    copy = grid.copy()
    copy[at] = 0  # here
    return copy.sum()


@raises(BadIndexError, GRID[0], np.array([9]))
def test_index_by_an_array(row, chosen):
    return row[chosen].sum()  # here


@raises(BadIndexError, (1, 2), -3)
def test_replace_index(items, at):
    return ponder.replace(items, at, 0)  # here


@raises(BadIndexError, GRID[0], 4)
def test_replace_index_in_an_array(row, at):
    return ponder.replace(row, at, 0)[0]  # here


@raises(UnboundLocalError, 0)
def test_unbound_variable(n):
    if n:
        found = 1
    return found  # here


@raises(UnboundLocalError, 0)
def test_variable_of_a_loop_that_never_ran(n):
    for at in range(n):
        cells = np.zeros(at + 1)
    return cells[0]  # here


@raises(TypeError, 0)
def test_arithmetic_on_none(n):
    found = n if n else None
    return found + 1  # here


@raises(ValueError, 0)
def test_min_of_nothing(n):
    return min(x for x in range(n))  # here


@raises(ValueError, [1, 2, 3])
def test_unpacking_too_many(items):
    a, b = items  # here
    return a + b


@raises(ValueError, 3)
def test_own_error(n):
    raise ValueError("no such action", n)  # here


@raises(ValueError, 3)
def test_own_error_with_a_formatted_message(n):
    if n:
        raise ValueError(f"no such action: {n}")  # here
    return 0


@raises(AssertionError, 3)
def test_assertion(n):
    if n > 2:
        raise AssertionError  # here
    return n


@raises(ZeroDivisionError, 0.0)
def test_division_by_zero(x):
    return 1 / x  # here


@raises(ValueError, -1.0)
def test_root_of_a_negative(x):
    return math.sqrt(x)  # here


def endless(n):
    return endless(n + 1) + 1 if n else 0


def test_endless_recursion():
    with pytest.raises(GameError, match=r"test_errors.py:\d+: recursion went"):
        compiled(endless, 1)


def divide(dividend, divisor):
    return dividend // divisor, dividend % divisor


@given(st.integers(0, 2**20 + 2), st.integers(1, 2**20 + 2) | st.integers(1, 50), st.integers(-1, 1))
def test_small_divisions_are_exact_around_each_multiple(near, divisor, offset):
    dividend = near // divisor * divisor + offset
    assert compiled(divide, dividend, divisor) == list(divmod(dividend, divisor))
