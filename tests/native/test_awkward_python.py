"""Sorting, iterators, dicts and constructors, where the plain way to compile them would go quietly wrong."""

import enum
import heapq
import itertools
import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from native.oracle import agrees, compiled, digest, raises, refused

from ponder import CompileError
from ponder.native.kernels import Call

STOCK = {2: 20, 0: 5, 1: 7}
SAME_STOCK = {0: 5, 1: 7, 2: 20}


class Rights(enum.IntFlag):
    READ = 1
    WRITE = 2
    RUN = 4


class Colour(enum.Enum):
    RED = 1

    @classmethod
    def _missing_(cls, value):
        return cls.RED


@dataclass(frozen=True, order=True)
class Cell:
    row: int


class Doubled(Cell):
    def __init__(self, row):
        super().__init__(2 * row)


class Pair(NamedTuple):
    first: int
    second: int

    def __getitem__(self, at):
        return 77


class Bid(NamedTuple):
    price: int

    def __lt__(self, other):
        return self.price > other.price


class Neighbours(Pair):
    def __new__(cls, first):
        return super().__new__(cls, first, first + 1)


@agrees(101)
def test_sorting_is_stable_at_every_length(longest):
    found = []
    for length in range(longest):
        numbers = [(0.0, -0.0, 1.0, -1.0)[at * at % 7 % 4] for at in range(length)]
        is_odd = length % 2 == 1
        found += [int(math.copysign(2, each) + each) for each in sorted(numbers, reverse=is_odd)]
        found += sorted(range(length), key=lambda at: (at % 2, Cell(at * 7 % 5)), reverse=is_odd)
    rows = [[at * 7 % 5, at] for at in range(longest)]
    rows.sort(key=lambda row: row[0])
    return digest(found), found.count(1), digest(row[1] for row in rows), min(Cell(longest), Cell(1)).row


@agrees(3)
def test_itertools_read_their_arguments_once(n):
    found, items = [], [1, 2, n]
    found += [a + b + c for a, (b, c) in itertools.product(range(n), zip((1, 2), (3, 4), strict=False))]
    found += [a * 5 + b for a, b in itertools.product(map(abs, range(n)), repeat=2)]
    found += [a * 5 + b for a, b in itertools.combinations(STOCK, 2)]
    found += list(reversed(STOCK))
    for a, b in itertools.permutations(items, 2):
        items[2] += 1
        found.append(a * b)
    for item in reversed(items):
        found.append(item + items.pop(0) + items.pop(0))
    return digest(found)


@agrees(6)
def test_generators_are_used_up_and_views_are_not(n):
    paired, searched, view = (each for each in range(n)), (each for each in range(n)), STOCK.items()
    pairs, hits = digest(a * 7 + b for a, b in zip(paired, paired)), 0  # noqa: B905
    for wanted in 2, 1, 5:
        hits += wanted in searched
    totals = sum(count for _, count in view), sum(count for _, count in view)
    return pairs, hits, totals, bool(each for each in range(n - 6)), not filter(None, [0])


@agrees(3)
def test_counters_sets_and_flags(n):
    members = {1, n}
    members |= {9}
    flags = int(Rights(0) | Rights(n)), int(~Rights.READ)
    return Counter(STOCK)[2], len(members), members.issubset(iter((9, 3, 1))), flags


def test_changed_member_or_constructor_is_compiled_again(monkeypatch):
    def look(colour):
        return colour._shade, Cell(1)

    keys = []
    for shade in 1, 2:
        monkeypatch.setattr(Colour.RED, "_shade", shade, raising=False)
        keys.append(Call(look, Colour.RED).key)
    monkeypatch.setattr(Cell, "__init__", lambda self, row: None)
    assert len({*keys, Call(look, Colour.RED).key}) == 3


@refused("Take set() or sorted()")
def test_comparing_views():
    return STOCK.keys() == SAME_STOCK.keys()  # here


@refused("floats for keys", 0.0)
def test_floats_as_keys(zero):
    counts = {}
    counts[zero] = 1  # here
    return len(counts)


@agrees(3)
def test_keys_of_a_dict_and_removing(n):
    tally, left, cells = Counter([n, 1, n]), {1: 2, 3: 4}, [Cell(1), Cell(n)]
    del left[n]
    cells.remove(Cell(1))
    pairs = (
        digest(at * key for at, key in enumerate(tally)),
        digest(a * b for a, b in zip({5: n, 4: n}, (n, 1))),  # noqa: B905
    )
    return pairs, len(set(STOCK)), len(left), cells[0].row


@refused("comparisons of its own", 3)
def test_heap_of_named_tuples_with_their_own_order(n):
    heap = [(0, Bid(1))]
    heapq.heappush(heap, (0, Bid(n)))  # here
    return heap[0]


@raises(RuntimeError, 3)
def test_dict_that_grows_in_a_loop_over_it(n):
    found = {1: 1}
    for key in found:  # here
        found[key + n] = 0
    return len(found)


@refused("get(key, 0)")
def test_empty_counter():
    return len(Counter())  # here


@refused("_missing_", 3)
def test_enum_that_takes_any_value(n):
    return Colour(n) is Colour.RED  # here


@refused("its own __init__", 3)
def test_own_init(n):
    return Doubled(n).row  # here


@refused("its own __init__, __new__", 3)
def test_own_new(n):
    return Neighbours(n).first  # here


@refused("own __getitem__", 3)
def test_named_tuple_with_its_own_index(n):
    return Pair(n, n)[0]  # here


def evens(n):
    return (each for each in range(n) if each % 2 == 0)


def some_evens(n):
    if n > 9:
        return evens(9)
    return evens(n)


@refused("read once", 5)
def test_returned_generator_that_is_read_twice(n):
    found = some_evens(n)
    first = sum(found)
    return first, sum(found)  # here


@refused("read once", 5)
def test_returned_generator_that_is_read_in_each_round(n):
    found, total = evens(n), 0
    for _ in range(2):
        for each in found:  # here
            total += each
    return total


@refused("read once", 0)
def test_truth_of_a_returned_generator(n):
    return not evens(n)  # here


@refused("read once", 5)
def test_generator_that_a_branch_chose(n):
    found = (each for each in range(n)) if n else (each for each in range(3))
    first = sum(found)
    return first, max(found, default=-1)  # here


@agrees(5)
def test_returned_generator_that_is_read_once_in_each_branch_or_round(n):
    total = 0
    for size in range(n):
        found = some_evens(size)
        if size % 2:
            total += sum(found)
        else:
            for each in found:
                total += 10 * each
    listed = list(evens(n))
    return total, sum(listed), max(listed)


@refused("every_flag & ~flags", Rights.READ)
def test_complement_of_a_flag(held):
    return ~held  # here


@agrees(Rights.READ | Rights.RUN, Rights.RUN)
def test_masked_complement_of_a_flag(held, used):
    unused = ~used
    left = held & unused
    held &= ~Rights.READ
    return left, held


@dataclass(frozen=True)
class Coin:
    worth: int

    def __add__(self, other):
        return 1

    def __radd__(self, other):
        return 2

    def doubled(self):
        return 2 * self.worth


class Token(Coin):
    pass


class Medal(Coin):
    def __radd__(self, other):
        return 3

    def doubled(self):
        self = Medal(7)
        return super().doubled() + self.worth


@agrees(1)
def test_subclass_with_a_reflected_operator_goes_first(n):
    coin = Coin(n)
    coin += Medal(n)
    return Coin(n) + Medal(n), Coin(n) + Token(n), Medal(n) + Coin(n), Medal(n) + Medal(n), coin


def test_super_after_self_is_replaced():
    with pytest.raises(CompileError, match="keeps its self"):
        compiled(Medal.doubled, Medal(1))


@pytest.mark.parametrize(
    "keys", [(3.0, math.nan, 1.0, 2.0), (0.5, 2**53, 2**53 + 1), ((3.0, 0), (math.nan, 0), (1.0, 0))]
)
@pytest.mark.parametrize("make", [frozenset, lambda keys: dict.fromkeys(keys, 1)])
def test_keys_that_a_search_by_order_would_miss(keys, make):
    def holds(table, key):
        return key in table

    with pytest.raises(CompileError, match="NaN"):
        compiled(holds, make(keys), keys[-1])
