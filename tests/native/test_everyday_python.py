"""Dicts, Enums, dataclasses, sets and the like give the same answers compiled."""

# These are written as people write, not as a linter would like.

import enum
import functools
import itertools
import math
import operator
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from native.oracle import agrees, digest, raises

PRICES = {7: 70, -2: 5, 3: 30}
ROADS = {(0, 1): {4: 1.5}, (0, 0): {}, (2, 2): {5: 2.5, 1: 3.5}}
STEPS = {"up": (-1, 0), "down": (1, 0)}
RUN = {1, 3, 5}
DICE = (3, 1, 3, 5, 1, 6)


class Way(enum.Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    ALSO_UP = (-1, 0)  # noqa: PIE796

    def turned(self):
        return TURNS[self]


class Mark(enum.StrEnum):
    NOBODY = ""
    CROSS = "X"


TURNS = {Way.UP: Way.DOWN, Way.DOWN: Way.UP}


class Vector(NamedTuple):
    row: int
    column: int

    def __add__(self, other):
        return Vector(self.row + other[0], self.column + other[1])

    def __rmul__(self, times):
        return Vector(times * self.row, times * self.column)


@dataclass(frozen=True, order=True)
class Block:
    width: int
    cell: tuple[int, int]


@dataclass(frozen=True)
class Shop:
    prices: dict = field(default_factory=dict)
    walls: tuple = ()

    def offers(self, n):
        yield n

    def bill(self, n):
        return n + 1


class Taxed(Shop):
    def offers(self, n):
        yield from super().offers(n + 1)
        yield 9

    def bill(self, n):
        return 2 * super().bill(n)


class Tipped(Shop):
    def bill(self, n):
        return super().bill(n=n) + 100


class Restaurant(Taxed, Tipped):
    pass


@agrees(Shop({2: (1, 2), 1: (3,)}), 3)
def test_dicts(shop, n):
    found = PRICES[n], PRICES.get(4, -1), PRICES.get(4) is None, shop.prices[n - 2][0], ROADS[2, 2][1]
    members = digest(key in PRICES for key in range(-4, 9)), 1 in ROADS[0, 0], len(ROADS[0, 1])
    order = digest(PRICES), digest(PRICES.values()), digest(key * item for key, item in PRICES.items())
    return found, members, order, {1: 5, n: 6}[3], {4: 1, 3: 2}[n], max(PRICES, key=PRICES.get)


@raises(KeyError, 4)
def test_missing_key(n):
    return PRICES[n]  # here


@agrees(DICE, 3)
def test_counting(dice, n):
    counts, by_hand = Counter(die for die in dice), {}
    for die in dice:
        by_hand[die] = by_hand.get(die, 0) + 1
    commonest = digest(die for die, _ in counts.most_common(3))
    return counts[n], counts[2], commonest, digest(by_hand), by_hand[n], 2 in by_hand


@agrees(Way.DOWN, Mark.CROSS)
def test_enums(way, mark):
    same = way == Way.DOWN, way is Way.UP, way != 1, way.turned() is Way.ALSO_UP, (way, 1) == (Way.DOWN, 1)
    values = (
        way.value,
        Way((-1, 0)) is Way.UP,
        digest(each.value[0] for each in Way),
        TURNS.get(way) is Way.UP,
    )
    return (
        same,
        values,
        mark == "X",
        digest(bool(each) for each in Mark),
        STEPS[("up", "down")[len(mark.value)]],
    )


@agrees((Block(2, (1, 1)), Block(1, (5, 0))), 1)
def test_dataclasses_and_operators(blocks, n):
    moved = replace(blocks[n], cell=(n, n))
    same = moved == Block(1, (1, 1)), moved != blocks[0], blocks == (blocks[0], moved), moved == (1, (1, 1))
    ordered = sorted([*blocks[:n], blocks[n]])
    vector = Vector(1, 2) + (n, n)  # noqa: RUF005
    vector += 3 * vector
    return (
        same,
        digest(each.width for each in ordered),
        moved < blocks[1],
        (moved if n else blocks[0]).cell,
        vector,
    )


@agrees(Restaurant(), (1, 0.5, (2, 3)), DICE)
def test_super_starred_targets_and_empty_fields(shop, mixed, dice):
    whole, *_ = mixed
    first, *middle, last = dice
    *others, top = [die for die in dice if die > 1]
    for at, (row, column) in enumerate(shop.walls):
        whole += at + row + column + shop.walls[0][0] + shop.prices[row][column]
    extra = shop.prices.get(1, (4, 5))
    return (
        whole,
        first,
        digest(middle),
        last,
        digest(others),
        top,
        extra,
        shop.bill(1),
        digest(shop.offers(1)),
    )


@agrees(DICE)
def test_sets(dice):
    faces = {die for die in dice if die < 6}
    return (
        digest(sorted(faces)),
        max(faces),
        sum(faces),
        faces == RUN,
        len(set(dice) - RUN),
        RUN.issubset(dice),
    )


@agrees((4, 7, 5, 9))
def test_itertools(items):
    found = []
    for count in range(6):
        found += [digest(each) for each in itertools.combinations(items, count)]
        found += [digest(each) for each in itertools.combinations_with_replacement(items, count)]
        found += [digest(each) for each in itertools.permutations(items, count)]
        found += [digest(each) for each in itertools.product(items, repeat=count)]
        found.append(math.comb(4, count))
    sums = itertools.accumulate(itertools.chain(items, range(3)))
    return (
        digest(found),
        digest(sorted(found, reverse=True)),
        digest(sums),
        functools.reduce(operator.xor, items),
    )


def test_changed_dict_or_enum_method_is_compiled_again(monkeypatch):
    from ponder.native.kernels import Call

    def look(way, vector):
        return PRICES[3], way.turned(), vector + vector

    def key():
        return Call(look, Way.UP, Vector(0, 0)).key

    keys = [key()]
    monkeypatch.setitem(PRICES, 3, 31)
    keys.append(key())
    monkeypatch.setattr(Way, "turned", lambda self: self)
    keys.append(key())
    monkeypatch.setattr(Vector, "__add__", lambda self, other: self)
    assert len({*keys, key()}) == 4
