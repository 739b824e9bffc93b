"""What cannot be compiled gets one short error, with the user's line and what to write instead."""

# ruff: noqa: RET504, F821, SIM

import collections
import enum
import random
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from native.oracle import GRID, refused

PRICES = {1: 2}
LOG = []


class Colour(enum.Flag):
    RED = 1


@dataclass(frozen=True)
class Shop:
    prices: object


class Loose(NamedTuple):
    size: int

    def __eq__(self, other):
        return True


@refused("cannot take a float", 1)
def test_float_in_a_dict_of_ints(n):
    prices = {n: 1}
    prices[2] = 0.5  # here
    return prices[2]


@refused("no identity", Shop(1), Shop(1))
def test_identity(first, second):
    return first is second  # here


@refused("cannot change this dict", 1)
def test_changing_a_dict(n):
    PRICES[n] = 1  # here


@refused("dict", 1)
def test_dict_call(n):
    prices = dict()  # here  # noqa: C408
    prices[n] = 1
    return prices[n]


@refused("'prices' is a dict of unlike things", Shop({1: 2, 2: "dear"}))
def test_dict_field(shop):
    return shop.prices[1]  # here


@refused("'price'", Shop(1))
def test_misspelt_field(shop):
    return shop.price  # here


@refused("field", Shop(1))
def test_changing_a_field(shop):
    shop.prices = 2  # here


@refused("Base.method", 1)
def test_super(n):
    return super().result(n)  # here


@refused("[0.0] * n", 3)
def test_float_in_a_list_of_ints(n):
    items = [0] * n
    items[0] = 0.5  # here
    return items[0]


@refused("range()", 2.5)
def test_float_for_an_int(x):
    return len(range(x))  # here


@refused("constant index", (1, (2, 3)), 1)
def test_variable_index_into_a_mixed_tuple(items, n):
    return items[n]  # here


@refused("ponder.replace", (1, 2), 1)
def test_changing_a_tuple(items, n):
    items[n] = 0  # here


@refused("no item 2", (1, 2))
def test_constant_index_out_of_range(items):
    return items[2]  # here


@refused("3 names", (1, 2))
def test_unpacking(items):
    a, b, c = items  # here
    return a + b + c


@refused("one type", 1)
def test_two_types_of_result(n):
    if n:
        return 1
    return 1, 2, 3  # here


@refused("one type", 3)
def test_two_types_in_a_list(n):
    items = [n]
    items.append("up")  # here
    return len(items)


@refused("'missing' is not defined", 1)
def test_undefined_name(n):
    return missing + n  # here


@refused("ponder.bits", 1)
def test_huge_constant(n):
    return n & 0xFFFF_FFFF_FFFF_FFFF  # here


@refused("chance", 3)
def test_random(n):
    return random.randrange(n)  # here


@refused("chance", 3)
def test_numpy_random(n):
    return np.random.randint(n)  # here


@refused("time()", 3)
def test_library_function(n):
    return time.time()  # here


@refused("deque()", 3)
def test_library_class(n):
    return len(collections.deque([n]))  # here


@refused("frozenset", 3)
def test_frozenset(n):
    return len(frozenset([n]))  # here


@refused("read-only", 3)
def test_changing_a_global_list(n):
    LOG.append(n)  # here


@refused("ponder.replace", 3)
def test_changing_a_global_array(n):
    GRID[0, 0] = n  # here


@refused("try", (1, 2), 3)
def test_try(items, n):
    try:
        return items[n]
    except IndexError:  # here
        return 0


@refused("with", 3)
def test_with(n):
    with np.errstate():  # here
        return n


@refused("too short", (1,))
def test_starred_target(items):
    first, *_, last = items  # here
    return first + last


@refused("IntFlag", 3)
def test_flag(n):
    return n == Colour.RED  # here


@refused("text of a tuple", (1, 2))
def test_text_of_a_tuple(items):
    return f"{items}" == "(1, 2)"  # here


@refused("comparisons of its own", Loose(1), Loose(2))
def test_own_equality(first, second):
    return first == second  # here


@refused("argument", 3)
def test_wrong_arguments(n):
    return Shop(n, n).prices  # here


@refused("+", 3)
def test_unlike_operands(n):
    return n + "1"  # here


@refused("loop", 3)
def test_loop_over_an_int(n):
    for x in n:  # here
        return x
    return 0


@refused("called", 3)
def test_calling_an_int(n):
    return n(1)  # here


@refused("recursi", 3)
def test_recursive_inner_function(n):
    def down(x):  # here
        return down(x - 1) if x else 0

    return down(n)


@refused("function", 3)
def test_choosing_between_functions(n):
    chosen = (lambda: n) if n else (lambda: 2)  # here
    return chosen()


@refused("dict", 3)
def test_spread_keywords(n):
    return Shop(**PRICES)  # here


@refused("hash", 3)
def test_hash(n):
    return hash(("a", n))  # here


@refused("roll", GRID)
def test_numpy_function_that_is_missing(grid):
    return np.roll(grid, 1, axis=0)[0, 0]  # here


@refused("list", 3)
def test_list_that_stays_empty(n):
    items = []
    return items  # here


@refused("sorted", 3)
def test_loop_over_a_new_set(n):
    return next(x for x in {n, 8})  # here


@refused("sorted", 3)
def test_taking_from_a_new_set(n):
    return {n, 8}.pop()  # here


@refused("sorted", 3)
def test_numbering_a_new_set(n):
    return sum(at * x for at, x in enumerate({n, 8}))  # here
