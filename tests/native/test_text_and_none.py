"""States that hold strings and None."""

from enum import IntEnum
from itertools import product
from typing import NamedTuple

import pytest
from native.oracle import compiled, refused

import ponder
from ponder.agents.q_table import key_of
from ponder.agents.sampling import as_state, walks
from ponder.native import containers, kernels, shapes


class Walk(NamedTuple):
    board: str
    marks: tuple = (None, None, None)
    last: tuple | None = None
    word: str = "left"


class Strip:
    """None, "" and 0 all occur in one place, and must count as different states."""

    def start(self):
        return Walk("x" + "." * 29)

    def actions(self, state):
        return [step for step in (-1, 0, 1) if 0 <= self.place(state) + step < 30]

    def place(self, state):
        return sum(at for at in range(len(state.board)) if state.board[at] == "x")

    def result(self, state, step):
        at = self.place(state) + step
        marks = ponder.replace(state.marks, at % 3, "o" if step > 0 else "" if step else None)
        last = (step + 1, 0) if step else None
        return Walk(BOARDS[at], marks, last, "right" if state.last and state.last[0] else "left")

    def is_goal(self, state):
        return state.board[-1] == "x" and state.marks == (None, "", "o")


BOARDS = ["." * at + "x" + "." * (29 - at) for at in range(30)]


@ponder.compiled
class CompiledStrip(Strip):
    pass


def test_search_meets_the_states_that_the_interpreter_does():
    slow, fast = (ponder.BreadthFirst().solve(game) for game in (Strip(), CompiledStrip()))
    assert (fast.status, fast.states, fast.expanded) == ("solved", slow.states, slow.expanded)


def test_all_states_share_one_shape():
    game = type("Fresh", (Strip,), {})()
    states = [state for state, _ in walks(game, game.start(), 10, 30)]
    assert len({shapes.shape_of(state, state=True) for state in states}) > 5
    (shape,) = {as_state(game, state).shape for state in states}
    assert shape.items[1].items == (shapes.Maybe(shapes.Text(shapes.LEAST_ROOM)),) * 3


def keep(word):
    words = containers.vector("")
    words.append(word)
    return words[0] == word


def test_table_refuses_what_it_cannot_hold():
    assert [compiled(keep, word) for word in ("", "a", "\0b", "a" * 20)] == [[True]] * 4
    with pytest.raises(ponder.CompileError, match="outgrew the 20 characters"):
        compiled(keep, "a" * 21)
    with pytest.raises(ponder.CompileError, match="not ASCII"):
        compiled(keep, "é")


def read(text, at, number):
    maybe = number if number else None
    return text[at] == "●", text[at] != "é", text[at] == text[0], maybe in range(3)


def test_characters_of_every_width():
    for text in "aba", "éaé", "●a●", "😀é●":
        for at in range(-3, 3):
            assert compiled(read, text, at, at) == list(read(text, at, at))
    with pytest.raises(ponder.BadIndexError):
        compiled(read, "abc", 3, 0)


def build(first, second, added, joined):
    total = first
    total += second + "!"
    parts = (each if each else None for each in (first, second, "z"))
    return total == added, second.join(each or "-" for each in parts) == joined, "".join(list(added)) == added


def test_adding_and_joining_strings_of_every_width():
    for first, second in product(("", "a", "abc", "é", "a●", "😀b"), repeat=2):
        joined = second.join((first or "-", second or "-", "z"))
        assert compiled(build, first, second, f"{first}{second}!", joined) == [True] * 3
    assert compiled(build, "a", "b", "ab?", "abbbb") == [False, False, True]


def learn(number):
    return key_of((1, number if number else None), 0, containers.vector((0, 0.0)))


def test_compiled_table_refuses_a_none_that_it_would_key_differently():
    kernels.run("a key", learn, 1)
    with pytest.raises(ponder.CompileError, match="cannot take None"):
        kernels.run("a key", learn, 0)


@refused("strings have no identity", "a")
def test_identity_of_strings(mark):
    return mark is mark[0]  # here


@refused("may hold None has no order", 1)
def test_order_of_tuples_with_none(n):
    return (n or None, 1) < (1, 2)  # here


class Side(IntEnum):
    WHITE, BLACK = 0, 1

    def __invert__(self):
        return Side(1 - self)


@refused("operators of its own", 1)
def test_int_enum_with_operators(n):
    return ~Side(n)  # here


class Zeros(dict):
    def __missing__(self, key):
        return 0


def test_subclass_of_dict_is_not_read_as_a_dict():
    assert shapes.shape_of(Zeros({1: 2})) == shapes.Unusable("a subclass of dict (use dict)")
