"""Ordinary Python gives the same answers compiled."""

# These are written as people write, not as a linter would like.
# ruff: noqa: C405, C416, C417, B905, E731, RUF005, RUF007, RUF012, SIM, UP028

import enum
import functools
import heapq
import itertools
import math
from collections import namedtuple
from dataclasses import dataclass, field
from typing import NamedTuple

import numba
import numpy as np
from native import oracle
from native.oracle import GRID, agrees, compiled, digest, flat

import ponder

MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
NEIGHBOURS = ((1, 2), (0,), (), (0, 1, 2))
MAZE = ("#..#", ".S.#", "#é.G")
WALLS = {(0, 1), (2, 2)}
Pair = namedtuple("Pair", "left right")


class Way(enum.IntEnum):
    UP = 0
    DOWN = 3


class Point(NamedTuple):
    x: int
    y: int = 7

    def plus(self, other):
        return Point(self.x + other.x, y=self.y + other.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


class Base:
    LIMIT = 9
    TABLE = [3, 1, 4]

    def inherited(self, n, by=2, *, extra=0):
        return n * by + extra + self.LIMIT


@dataclass(frozen=True)
class Rules(Base):
    _width: int
    scale: float = 0.5
    name: str = "rules"
    unused: object = field(default_factory=object)

    @property
    def area(self):
        return self._width**2

    @functools.cached_property
    def squares(self):
        return tuple({n: n * n for n in range(self._width)}.values())

    @staticmethod
    def twice(n):
        return 2 * n

    @classmethod
    def limit(cls):
        return cls.LIMIT

    @functools.cache  # noqa: B019
    def remembered(self, n):
        return n + self._width

    def inherited(self, n, by=2, *, extra=0):
        return Base.inherited(self, n, by, extra=extra) + 1


@dataclass(frozen=True, slots=True)
class Slotted:
    by: int
    shift: int = 1

    def __call__(self, n):
        return n * self.by + self.shift


@agrees(Rules(4), 3)
def test_fields_and_methods(rules, n):
    fields = (
        rules._width,
        rules.scale,
        rules.name == "rules",
        rules.LIMIT,
        Rules.TABLE[n - 1],
        rules.TABLE[-1],
    )
    methods = rules.inherited(n), rules.inherited(n, extra=1, by=5), rules.twice(n), Rules.twice(n)
    return fields, methods, rules.limit(), Rules.limit(), rules.area, rules.squares[n], rules.remembered(n)


@agrees(Slotted(3), 2)
def test_callable_objects(given, n):
    return given(n), Slotted(n)(5), Slotted(shift=4, by=n).shift


@agrees(Point(1, -2), 3)
def test_named_tuples(point, n):
    x, y = point
    moved = point._replace(y=n)
    same = point == Point(1, -2), point == (1, -2), point != moved, point < moved
    return x, y, moved, point.plus(Point(n)), point.size, point[n - 2], Pair(n, 0.5)._replace(left=1), same


@agrees(Way.DOWN)
def test_int_enums(way):
    return way == Way.DOWN, way + Way.UP, digest(each for each in Way), MOVES[way], way is Way.DOWN


@agrees(3)
def test_int_enum_calls(n):
    return Way(n) + 1, Way.DOWN.value, len(Way)


@agrees(2, (0, 1))
def test_global_collections(n, cell):
    total = 0
    for dx, dy in MOVES:
        total = 3 * total + dx - dy
    return total, MOVES[n], len(MOVES), cell in MOVES, cell in WALLS, (n, 0) not in WALLS, MOVES.index((1, 0))


@agrees(NEIGHBOURS, [[1], [], [2, 3]], 3)
def test_ragged_rows(rows, lists, n):
    return (
        digest(rows[n]),
        digest(NEIGHBOURS[n - 2]),
        len(rows[2]),
        2 in rows[0],
        digest(lists[-1]),
        not rows[2],
    )


@agrees(MAZE, 2, 1)
def test_strings(maze, row, column):
    walls = sum(cell == "#" for line in maze for cell in line)
    found = (
        maze[row][column] == "é",
        MAZE[row][-1] in "GS",
        maze[1].index("S"),
        len(maze[0]),
        "UDLR"[row] == "L",
    )
    return walls, found, ord(maze[0][0]), maze[0].count("."), maze[0] < maze[1]


@agrees((3, 1, 4, 1, 5), 1)
def test_tuples(items, n):
    found = items.count(n), items.index(4), n in items, 9 not in items, n in (1.0, 2), items[-n], len(items)
    built = items[1:3], items[::-1], items[:2] + (n,), (*items, n), ponder.replace(items, -n, 0), tuple(items)
    return found, built, items < (3, 2, 0, 0, 0), items == (3, 1), items == ponder.replace(items, n, 1)


@agrees((3, 1, 4), 2)
def test_tuple_repeats(items, n):
    return digest((0,) * n), digest(items * 2), items == (3,) * 3


@agrees((3, -1, 4, -1, 5), 2)
def test_reductions(items, n):
    sums = (
        sum(items),
        sum(x * n for x in items if x > 0),
        sum((x for x in items), 0.5),
        sum([x for x in items]),
    )
    tests = any(x > 4 for x in items), all(x > n for x in items), any(items), all(())
    nested = sum(x * y for x in items for y in range(n)), max(sum(y for y in range(x)) for x in items)
    return sums, tests, nested, math.prod(items), sum(x > 0 for x in items)


@agrees((3, -1, 4, -4, 5), 2)
def test_extremes(items, n):
    keyed = min(items, key=abs), max(items, key=lambda x: -n * x), min(range(5), key=lambda at: items[at])
    defaults = (
        min((x for x in items if x > 9), default=-1),
        max((x for x in items if x < 0), default=math.inf),
    )
    return keyed, defaults, min(items), max(n, 1, 7), min(n, 0.5), max((x, -x) for x in items)


@agrees(3, -4)
def test_extremes_of_several(a, b):
    return max(a, b, key=abs), min((a, b), (a, a)), max(a > 0, b > 0), min(a, math.inf)


@agrees((3, 1, 2), 2)
def test_comprehensions(items, n):
    x = 100
    pairs = [(x, y) for x in items for y in range(x) if y != n]
    rows = [[x * y for y in range(n)] for x in items]
    return x, len(pairs), pairs[-1], rows[2][1], digest([x + n for x in items])


@agrees(3)
def test_lists(n):
    items = [0] * n
    items[1] = 5
    items.append(n)
    items += [7, 8]
    items.extend([1])
    items[0], items[-1] = items[-1], items[0]
    last = items.pop()
    items.insert(0, 4)
    items.reverse()
    return digest(items), last, digest(items[1:n]), items.index(5), 8 in items, digest(list(range(n))[::-1])


@agrees(4)
def test_inner_functions(n):
    def scaled(x, by=2):
        return x * n * by

    def count():
        nonlocal calls
        calls += 1

    calls = 0
    shifted = lambda x: scaled(x) + 1
    first = shifted(1)
    n += 1
    for _ in range(3):
        count()
    return first, shifted(1), scaled(1, by=3), calls


@agrees(4)
def test_inner_generators(n):
    def below(limit):
        for each in range(limit):
            yield each + n

    return digest(below(3)), sum(below(n))


def applied(function, n):
    return function(function(n))


@agrees(4)
def test_functions_as_values(n):
    return applied(lambda x: x + n, 1), applied(abs, -n), applied(Rules.twice, n), applied(Slotted(2), n)


def several(n):
    yield -1
    for a in range(n):
        for b in range(a):
            if b == 2:
                break
            yield 10 * a + b
        else:
            yield 99
    if n > 3:
        return
    yield -2


def delegating(n):
    yield from several(n)
    yield from (7, 8)
    for each in range(2):
        yield from [each, n]
    yield from (x * x for x in range(n))


@agrees(5)
def test_generators(n):
    total = 0
    for a in several(n):
        if a == 20:
            continue
        for b in several(2):
            if b > a:
                break
            total += a * b
    else:
        total += 1
    return total, digest(several(3)), digest(delegating(n)), len(list(several(n))), 21 in several(n)


@agrees(5)
def test_next(n):
    return next(several(n)), next((x for x in range(n) if x > 9), -1), next(x for x in range(n) if x > 2)


@agrees(3)
def test_generator_made_in_a_branch(n):
    moves = several(n) if n > 2 else delegating(n)
    return digest(moves)


@agrees((3, 1, 2), [5, 6, 7, 8])
def test_enumerate_and_zip(items, listed):
    counted = (
        digest(at * x for at, x in enumerate(items, 1)),
        digest(a * x for a, x in enumerate(listed, start=2)),
    )
    zipped = digest(a - b for a, b in zip(items, listed)), digest(a * b for a, b in zip(several(3), items))
    return counted, zipped, digest(a < b for a, b in zip(items, items[1:], strict=False))


@agrees((3, 1, 2), [5, 6, 7, 8])
def test_reversed_and_sorted(items, listed):
    backwards = digest(reversed(items)), digest(reversed(range(4))), digest(reversed(listed))
    ordered = digest(sorted(items)), digest(sorted(listed, key=lambda x: x % 2, reverse=True))
    return backwards, ordered, digest(reversed([1, 2])), sorted(items) == [1, 2, 3], digest(listed[1:3])


@agrees((3, 1, 2), 2)
def test_map_and_filter(items, n):
    return sum(map(abs, items)), digest(filter(lambda x: x > 1, items)), digest(map(lambda x: x * n, items))


@agrees((3, 1, 2), 2)
def test_itertools(items, n):
    products = digest(a * 5 + b for a, b in itertools.product(items, range(n)))
    return products, digest(a - b for a, b in itertools.pairwise(items))


@agrees(3)
def test_itertools_on_pairs(n):
    orders = digest(a * 5 + b for a, b in itertools.permutations(range(n), 2))
    choices = digest(a * 5 + b for a, b in itertools.combinations(range(n), 2))
    return orders, choices, digest(a * 5 + b for a, b in itertools.product(range(n), repeat=2))


@agrees((3, 1, 2, 0), 2)
def test_slices_at_variable_positions(items, n):
    return sum(items[:n]), digest(items[n:]), len(items[n:1]), 0 in items[n + 1 :], digest(items[:n][::-1])


def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    if n == 0:
        return False
    return is_even(n - 1)


def halves(n):
    return 1 if n == 0 else halves(n - 1) / 2


def countdown(n):
    if n:
        yield n
        yield from countdown(n - 1)


def leaves(depth):
    return 1 if depth == 0 else sum(leaves(depth - 1) for _ in range(2))


@agrees(7)
def test_recursion(n):
    return factorial(n), factorial(5), is_even(n), is_odd(n), halves(n), leaves(n)


@agrees(4)
def test_recursive_generator(n):
    return digest(countdown(n))


@functools.lru_cache
def cached(n):
    return n if n < 2 else cached(n - 1) + cached(n - 2)


@numba.njit
def jitted(n):
    return n + 1


def doubled(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return 2 * function(*arguments)

    return wrapper


@doubled
def decorated(a, b):
    return a - b


@agrees(9)
def test_helpers(n):
    return oracle.digest((n, 1)), cached(n), jitted(n), decorated(n, 1), oracle.GRID[1, 2], factorial(*(n,))


def test_code_without_source():
    names = {}
    exec(
        "def half(n):\n assert n >= 0\n return n // 2\ndef main(n):\n return sum(map(half, range(n)))",
        names,
    )
    assert compiled(names["main"], 9) == [names["main"](9)]


def read_corners(*arrays):
    (a, b, c, d, e, f, g, h, i, j, k) = arrays
    return a[1, 2], b[-1, 0], c[1][1], d[0, -1], e[2, 1], f[1, 1], g[1, 0], h[0, 1], i[2, 2], j[1, 2], k[1, 1]


def test_arrays_of_every_type_and_layout():
    layouts = itertools.cycle([lambda a: a, lambda a: a.T, lambda a: a[::-1, 1:], np.asfortranarray])
    arrays = [lay(GRID.astype(kind)) for kind, lay in zip("?bBhHiIqQfd", layouts)]
    assert compiled(read_corners, *arrays) == flat(read_corners(*arrays))


@agrees(GRID, 1)
def test_array_operations(grid, n):
    copy = grid.copy()
    copy[n, n] += 5
    copy[0] = 9
    fresh = np.zeros(3, np.int8)
    fresh[-1] = n
    whole = copy.sum(), np.sum(grid == copy), (grid > 3).any(), np.array_equal(grid, copy), grid.max()
    parts = grid.shape, len(grid), grid[n].sum(), grid[:, n][2], digest(grid[-1]), digest(r[0] for r in grid)
    return (
        whole,
        parts,
        digest(fresh),
        GRID[n, -n],
        grid[(n, n)],
        ponder.replace(grid[0], n, 7)[n],
        5 in grid[n],
    )


@agrees(np.array([200, 100], np.uint8), np.array([3, 1, 2]))
def test_loops_over_arrays(small, order):
    return (
        sum(int(x) for x in small),
        max(small),
        digest(at * x for at, x in enumerate(order)),
        small[order[1]],
    )


@agrees(7, -2, 0.5)
def test_numbers(a, b, x):
    ints = a.bit_count(), b.bit_length(), divmod(a, b), pow(a, 2), a / b, a**x, 2.0**b, math.gcd(a, 21)
    floats = round(2.5), int(-x), math.floor(-x), a // x, b % x, math.hypot(3, 4), math.sqrt(4), abs(-x)
    bools = (a > 0) + (b < 0), -(a > 0), (a > 0) & (b > 0), not a, a and b, 0 or b, b < x < a, float("inf")
    return ints, floats, bools


@agrees(7, 1000)
def test_more_of_math(a, b):
    return pow(a, b, 13), math.isqrt(b), math.factorial(a), math.dist((0, 0), (3, 4))


@agrees(2**53 + 1, 2.0**53)
def test_large_ints_compare_exactly_with_floats(n, x):
    return n == x, n > x, x < n, n != x, n <= x, n < math.inf, n > math.nan, n != math.nan


@agrees(5)
def test_statements(n):
    a, b, seen = 0, 1, 0
    while (n := n - 1) >= 0:
        a, b = b, a + b
        if a == 2:
            continue
        seen += a
    while True:
        seen += 1
        if seen % 7 == 0:
            break
    match seen:
        case 0 | 1:
            kind = 0
        case _:
            kind = 1
    return a, b, seen, kind


def found_at(items, wanted):
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return None


@agrees((3, 1), None)
def test_none(items, nothing):
    best = None
    for item in items:
        if best is None or item < best:
            best = item
    at = found_at(items, 1)
    tests = found_at(items, 9) is None, nothing is None, found_at(items, 9) == 0, not found_at(items, 9)
    return best + 0, at + 1, items[at], tests, found_at(items, 9) != 3, at == 1


@agrees(3)
def test_local_sets_and_heaps(n):
    seen, heap = {5, 6, 7}, [(5, 1)]
    seen.add(4)
    heapq.heappush(heap, (n, 2))
    return len(seen), 4 in seen, n in {1, 2, 3}, heapq.heappop(heap), len(set((n, n, 1)))


@agrees(3)
def test_late_binding(n):
    by = 1
    scaled = (x * by for x in range(n))
    by = 10
    return sum(scaled)


@agrees(2)
def test_generator_made_outside_a_loop(n):
    numbers = (x for x in range(4))
    total = 0
    for _ in range(n):
        for x in numbers:
            total += x
    return total


@agrees(2)
def test_generator_used_twice(n):
    numbers = (x for x in range(4))
    return sum(numbers), sum(numbers)


@agrees(2)
def test_range_membership(n):
    return n in range(3), n in range(3, 9), len(range(n, 9, 2)), digest(range(9, n, -3))


@agrees(2)
def test_tuple_of_a_generator(n):
    x, y = tuple(a + b for a, b in zip((1, 2), (0, n)))
    return digest(tuple(x * n for x in (1, 2, 3))), x, y


@agrees((3, 1, 2), 2)
def test_tuple_from_a_list_of_it(items, n):
    changed = list(items)
    changed[0], changed[n] = changed[n], changed[0]
    return digest(tuple(changed)), tuple(sorted(items)) == (1, 2, 3), tuple(reversed(items)) < items


@agrees((3, 1, 2, 0), 2)
def test_splicing(items, n):
    return digest(items[:n][::-1] + items[n:]), digest(items[:n] + (9,) + items[n + 1 :])


@agrees((1, 0.5, True), 1)
def test_variable_index_into_mixed_numbers(items, n):
    return items[n], sum(items)


@agrees((1, 2))
def test_isinstance(items):
    return isinstance(items, tuple), isinstance(items[0], int), bool(items), not items


@agrees(3)
def test_growing_tuple(n):
    path = ()
    for step in range(n):
        before = path
        path += (step,)
    return digest(path), len(before), path[-1], 1 in path, digest(ponder.replace(path, 0, 7))


def maybe_nothing(n):
    if n < 0:
        return []
    return [n, 1]


def uneven(n):
    if n < 0:
        return ()
    return (n, 1) if n else (1, 2, 3)


@agrees(3)
def test_results_of_uneven_length(n):
    return (
        digest(maybe_nothing(n)),
        len(maybe_nothing(-n)),
        digest(uneven(n)),
        len(uneven(-n)),
        sum(uneven(0)),
    )


@agrees([], (), frozenset(), (1, 2))
def test_empty_arguments(listed, items, walls, cell):
    return cell in walls, cell in listed, sum(x * y for x, y in items), len(listed), not walls


@agrees(3)
def test_generator_that_is_resumed(n):
    numbers, total = several(5), 0
    for _ in range(n):
        total = 100 * total + next(numbers)
    return total


@agrees(0.5)
def test_floats_are_not_cut_to_find_them_in_a_list(x):
    items = [0, 1]
    return x in items, items.count(x), 2 * x in items


@agrees(3)
def test_shared_variables(n):
    def outer(by: tuple[int, int] = (n, 1)):
        def bump():
            nonlocal n
            n += by[0]
            return n

        return bump() + n

    return n + outer(), n


def test_a_long_loop_never_collects_its_generator():
    """Its jump needs a prefix in the bytecode. This generator would fill the memory if it were collected."""
    source = (
        "def naturals():\n n = 0\n while True:\n  yield n\n  n += 1\n"
        "def total(last):\n found = 0\n for n in naturals():\n  if n > last: return found\n"
    )
    exec(source + "  found += 2 * n + 1\n" * 60, names := {})
    assert compiled(names["total"], 9) == [6000]


@agrees(100)
def test_a_list_grows_past_its_first_room(count):
    pairs = []
    for number in range(count):
        pairs.append((number, [number]))
    return len(pairs), digest([pair[1][0] for pair in pairs])


@agrees(frozenset((7 * n % 31, n % 5 - 2) for n in range(60)), {0.5, 3, -2}, (4, 9, 4, 0))
def test_searching_sets_and_tuples(cells, numbers, row):
    found = [(a, b) in cells for a in range(-1, 33) for b in range(-3, 4)]
    order = [a for a, _ in cells]
    others = [n / 2 in numbers for n in range(-6, 8)]
    return digest(found), digest(order), digest(others), row.index(4), row.index(0), row.index(4, 1)


def scaled(value, offset=0, factor=1):
    return value * factor + offset


@agrees(6)
def test_keywords_inside_a_filtered_comprehension(count):
    total = 0
    for outer in [n for n in range(count) if n % 2 for _ in range(2)]:
        total += sum([scaled(n, factor=outer) for n in (m for m in range(count)) if n > 1 and n != outer])
    return total
