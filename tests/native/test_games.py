"""Whole games, written as newcomers write them, are solved alike with and without the compiler."""

# ruff: noqa: RUF005, RUF012

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
from native.oracle import marked_line

import ponder


def as_compiled(cls):
    return ponder.compiled(type(cls.__name__, (cls,), {}))


def solved_alike(cls, *fields, solver=ponder.AStar()):  # noqa: B008
    slow, fast = solver.solve(cls(*fields)), solver.solve(as_compiled(cls)(*fields))
    assert (fast.status, fast.actions, fast.expanded) == ("solved", slow.actions, slow.expanded)
    return fast.cost


class Jugs:
    SIZES = (3, 5)

    def start(self):
        return (0, 0)

    def actions(self, state):
        return ["fill a", "fill b", "empty a", "empty b", "a to b", "b to a"]

    def result(self, state, action):
        a, b = state
        if action.startswith("fill"):
            return (self.SIZES[0], b) if action == "fill a" else (a, self.SIZES[1])
        if action in {"empty a", "empty b"}:
            return (0, b) if action[-1] == "a" else (a, 0)
        poured = min(a, self.SIZES[1] - b) if action == "a to b" else -min(b, self.SIZES[0] - a)
        return a - poured, b + poured

    def is_goal(self, state):
        return 4 in state


class Bank(NamedTuple):
    missionaries: int
    cannibals: int
    has_boat: bool

    def is_safe(self):
        m, c = self.missionaries, self.cannibals
        return 0 <= m <= 3 and 0 <= c <= 3 and (m == 0 or m >= c) and (m == 3 or m <= c)


class Crossing:
    def start(self):
        return Bank(3, 3, True)

    def actions(self, bank):
        loads = [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]
        return (load for load in loads if self.result(bank, load).is_safe())

    def result(self, bank, load):
        way = -1 if bank.has_boat else 1
        return Bank(bank.missionaries + way * load[0], bank.cannibals + way * load[1], not bank.has_boat)

    def is_goal(self, bank):
        return bank == (0, 0, False)


@dataclass(frozen=True)
class Hanoi:
    discs: int

    def start(self):
        return (0,) * self.discs

    def actions(self, pegs):
        for disc, peg in enumerate(pegs):
            if peg not in pegs[:disc]:
                yield from ((disc, to) for to in range(3) if to != peg and to not in pegs[:disc])

    def result(self, pegs, action):
        disc, to = action
        return pegs[:disc] + (to,) + pegs[disc + 1 :]

    def is_goal(self, pegs):
        return all(peg == 2 for peg in pegs)


@dataclass(frozen=True)
class Pancakes:
    stack: tuple

    def start(self):
        return self.stack

    def actions(self, stack):
        return range(2, len(stack) + 1)

    def result(self, stack, count):
        return stack[:count][::-1] + stack[count:]

    def is_goal(self, stack):
        return stack == tuple(sorted(stack))


class Gaps:
    def __init__(self, width):
        self.width = width

    def __call__(self, game, stack):
        return sum(abs(stack[at] - stack[at + 1]) > self.width for at in range(len(stack) - 1))


class LightsOut:
    def __init__(self, lights):
        self.lights = lights

    def start(self):
        return self.lights, 0

    def actions(self, state):
        return [(row, column) for row in range(3) for column in range(3)]

    def result(self, state, action):
        lights, (row, column) = state[0].copy(), action
        for r, c in (row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if 0 <= r < 3 and 0 <= c < 3:
                lights[r, c] = not lights[r, c]
        return lights, 1 - state[1]

    def is_goal(self, state):
        return not state[0].any()


@dataclass(frozen=True, slots=True)
class Knight:
    rows: int
    columns: int
    JUMPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]

    def start(self):
        return 0, 1

    def actions(self, state):
        square, visited = state
        row, column = divmod(square, self.columns)
        for down, right in self.JUMPS:
            if row + down in range(self.rows) and 0 <= column + right < self.columns:
                to = square + down * self.columns + right
                if not visited >> to & 1:
                    yield to

    def result(self, state, to):
        return to, state[1] | 1 << to

    def is_goal(self, state):
        return state[1].bit_count() == self.rows * self.columns


@dataclass(frozen=True)
class Eight:
    board: tuple

    def start(self):
        return self.board

    def actions(self, board):
        row, column = divmod(board.index(0), 3)
        moves = []
        if row > 0:
            moves.append(-3)
        if row < 2:
            moves.append(3)
        if column > 0:
            moves.append(-1)
        if column < 2:
            moves.append(1)
        return moves

    def result(self, board, move):
        blank, tiles = board.index(0), list(board)
        tiles[blank], tiles[blank + move] = tiles[blank + move], tiles[blank]
        return tuple(tiles)

    def is_goal(self, board):
        return board == tuple(range(9))


def manhattan(game, board):
    return sum(abs(at // 3 - tile // 3) + abs(at % 3 - tile % 3) for at, tile in enumerate(board) if tile)


class Car(NamedTuple):
    lane: int
    length: int
    is_across: bool


@dataclass(frozen=True)
class RushHour:
    cars: tuple
    offsets: tuple

    def start(self):
        return self.offsets

    def cells(self, number, offset):
        car = self.cars[number]
        return [
            (car.lane, at) if car.is_across else (at, car.lane) for at in range(offset, offset + car.length)
        ]

    def actions(self, offsets):
        for number, offset in enumerate(offsets):
            taken = [
                cell for other, at in enumerate(offsets) if other != number for cell in self.cells(other, at)
            ]
            for to in offset - 1, offset + 1:
                cells = self.cells(number, to)
                if all(0 <= r < 6 and 0 <= c < 6 and (r, c) not in taken for r, c in cells):
                    yield number, to

    def result(self, offsets, action):
        return ponder.replace(offsets, *action)

    def is_goal(self, offsets):
        return offsets[0] == 4


class Painting:
    """A board of rows, changed in two usual ways."""

    def start(self):
        return ((0, 0), (0, 0))

    def actions(self, board):
        return ((0, 0), (0, 1), (1, 0), (1, 1)) if board[0][0] else ((0, 0),)

    def result(self, board, action):
        row, column = action
        if row:
            rows = [list(each) for each in board]
            rows[row][column] = 1
            return tuple(tuple(each) for each in rows)
        return ponder.replace(board, row, board[row][:column] + (1,) + board[row][column + 1 :])

    def is_goal(self, board):
        return all(all(row) for row in board)


class Halves:
    def start(self):
        return 0, False

    def actions(self, state):
        return (0.5, 1)

    def result(self, state, step):
        return state[0] + step, (state[1] + 1) % 3

    def cost(self, state, step):
        return step if step < 1 else 2

    def is_goal(self, state):
        return state == (1.5, 2)


@dataclass(frozen=True)
class Maze:
    rows: tuple
    origin: tuple = (0, 0)

    def start(self):
        return self.origin

    def actions(self, cell):
        r, c = cell
        for to in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if (
                0 <= to[0] < len(self.rows)
                and 0 <= to[1] < len(self.rows[0])
                and self.rows[to[0]][to[1]] != "#"
            ):
                yield to

    def result(self, cell, to):
        return to

    def is_goal(self, cell):
        return self.rows[cell[0]][cell[1]] == "G"


def avoids_pits(game, cell):
    return math.inf if game.rows[cell[0]][cell[1]] == "o" else 0


MAZE = Maze((".o.G", "..#.", "#..."))
CARS = (Car(2, 2, True), Car(3, 3, False), Car(5, 2, True))
PUZZLES = {
    "jugs": lambda: solved_alike(Jugs) == 6,
    "missionaries": lambda: solved_alike(Crossing, solver=ponder.BreadthFirst()) == 11,
    "hanoi": lambda: solved_alike(Hanoi, 4) == 15,
    "pancakes": lambda: solved_alike(Pancakes, (3, 1, 4, 2), solver=ponder.IDAStar(Gaps(1))) == 4,
    "lights out": lambda: solved_alike(LightsOut, np.ones((3, 3), bool)) == 5,
    "knight's tour": lambda: solved_alike(Knight, 3, 4, solver=ponder.DepthFirst()) == 11,
    "8-puzzle": lambda: (
        solved_alike(Eight, (0, 1, 2, 4, 6, 5, 8, 3, 7), solver=ponder.AStar(manhattan)) == 18
    ),
    "rush hour": lambda: solved_alike(RushHour, CARS, (0, 1, 2)) == 7,
    "board of rows": lambda: solved_alike(Painting, solver=ponder.BreadthFirst()) == 4,
    "drifting types": lambda: solved_alike(Halves) == 2.5,
    "infinite estimates": lambda: solved_alike(Maze, MAZE.rows, solver=ponder.Beam(avoids_pits, 9)) == 7,
}


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzle(name):
    assert PUZZLES[name]()


class Counting:
    def start(self):
        return 0

    def actions(self, n):
        yield 1

    def result(self, n, action):
        return n + action

    def is_goal(self, n):
        return n == 3


class StackedHanoi(Counting):
    def start(self):
        return (2, 1), (), ()

    def result(self, pegs, to):
        return pegs[0][:-1], pegs[to] + pegs[0][-1:], pegs[2]  # here


class Tour(Counting):
    def start(self):
        return (0,)

    def result(self, path, square):  # here
        return path + (square,)


class Shrinking(Counting):
    def start(self):
        return (0, 1, 2)

    def result(self, items, at):  # here
        return items[at:]

    def is_goal(self, items):
        return len(items) == 1


class Lettered(Counting):
    def start(self):  # here
        return 3, "←"


class Visited(Counting):
    def start(self):  # here
        return frozenset()


class NoResult(Counting):
    def result(self, n, action):  # here
        n += action


class Unpriced(Counting):
    def cost(self, n, action):  # here
        return "dear"


class NoActions(Counting):
    def actions(self, n):  # here
        return n


class Compass(Counting):
    def actions(self, n):
        for way in {"north", "south"}:  # here
            yield len(way)


@pytest.mark.parametrize(
    ("cls", "advice"),
    [
        (StackedHanoi, "record where each piece is"),
        (Tour, "must keep the length"),
        (Shrinking, "must keep the length"),
        (Lettered, "a str that is not ASCII cannot be part of a state"),
        (Visited, "a frozenset cannot be part of a state"),
        (NoResult, "None cannot be part of a state"),
        (Unpriced, "must be a number"),
        (NoActions, "a loop to an int"),
        (Compass, "Loop over a tuple"),
    ],
)
def test_refused_games(cls, advice):
    with pytest.raises(ponder.CompileError, match=advice) as caught:
        ponder.AStar().solve(as_compiled(cls)(), nodes=100)
    assert str(caught.value).startswith(f"{marked_line(cls)}: ")


def test_heuristic_that_is_no_plain_function():
    with pytest.raises(ponder.CompileError, match=r"partial.*as a heuristic.*plain function"):
        ponder.AStar(functools.partial(max)).solve(as_compiled(Counting)())


class Rounding(Counting):
    def result(self, n, action):
        return n + int(np.float32(2**24) + action > 2**24) + 1


def test_game_that_acts_differently_is_refused_every_time():
    for _ in range(2):
        with pytest.raises(
            ponder.CompileError, match=r"acts differently.*result\(\) gives 2 compiled, but 1"
        ):
            ponder.BreadthFirst().solve(as_compiled(Rounding)())


class Dear(Counting):
    def cost(self, n, action):
        return 2**62


def test_summed_costs_overflow():
    with pytest.raises(ponder.IntegerOverflowError):
        ponder.AStar().solve(as_compiled(Dear)())


@dataclass(frozen=True)
class Errands(Counting):
    """Each step costs the length of plans that other searches find."""

    maze: Maze

    def cost(self, n, action):
        plans = (
            ponder.AStar(avoids_pits).solve(self.maze, (0, n % 1)).cost,
            ponder.IDAStar(lambda game, cell: 0).solve(MAZE, nodes=1000).cost,
            len(ponder.BreadthFirst().solve(Maze(self.maze.rows, (2, n + 1))).actions),
            ponder.Beam(None, width=2).solve(self.maze).states[-1][1],
        )
        return sum(plans)


def gives_up(game, n):
    return int(ponder.DepthFirst().solve(game.maze, nodes=n).status == "limit")


def test_solvers_called_from_compiled_code():
    assert solved_alike(Errands, MAZE, solver=ponder.AStar(gives_up)) == 3 * (7 + 3 + 3) + 4 + 3 + 2


INNER = as_compiled(Counting)()


def steps_left(game, n):
    return ponder.BreadthFirst().solve(INNER, n, nodes=9).expanded


def test_inner_game_may_be_marked_as_compiled():
    assert ponder.AStar(steps_left).solve(INNER).cost == 3


@ponder.compiled
class Spinner:
    """It returns iterators, and has a generator with a branch that is never taken."""

    SHARES = (0.5, 0.25, 0.25)

    def start(self):
        return 0, 0

    def player(self, state):
        return ponder.CHANCE if state[0] else 0

    def actions(self, state):
        if hasattr(self, "extras"):
            yield from self.extras()
        for bet, _ in self.bets():
            yield bet

    def bets(self):
        return zip((1, 2), self.SHARES, strict=False)

    def outcomes(self, state):
        return enumerate(self.SHARES)

    def result(self, state, action):
        return state[0] + 1, state[1] + action

    def is_over(self, state):
        return state[0] == 2

    def score(self, state, player):
        game, total = (self, state[1])[0], state[1]
        return total if hasattr(game, "SHARES") else 0


def test_returned_iterators_and_dead_yields():
    assert ponder.Expectimax(depth=2).decide(Spinner()).value == 2.75
