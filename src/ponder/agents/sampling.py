"""Random walks through a game, and what they tell of the shape of its states."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from ponder.core.game import moves_of
from ponder.native import shapes, state_shapes
from ponder.native.kernels import AsState

WALKS, STEPS = 4, 100
LARGEST = 4096  # words of a state or bytes of a string, past which a walk stops
_known: WeakKeyDictionary[type, list[shapes.Shape]] = WeakKeyDictionary()


def walks(
    game: Any, start: Any, count: int, steps: int, in_play: bool = False
) -> Iterator[tuple[Any, list[Any]]]:
    """The states on random walks, each with the actions that led to it. The walks are the same every time."""
    chooser = random.Random(0)
    for _ in range(count):
        state, taken = start, list[Any]()
        for _ in range(steps):
            yield state, taken
            if (game.is_over if in_play else game.is_goal)(state) or not (actions := moves_of(game, state)):
                break
            taken = [*taken, chooser.choice(actions)]
            state = game.result(state, taken[-1])


def as_state(game: Any, state: Any) -> AsState:
    """A state for a kernel, in a shape that the game's other states share, so that one kernel serves all."""
    own = shapes.shape_of(state, state=True)
    for shape in _known.get(type(game), ()):
        if state_shapes.fits(own, shape):
            return AsState(state, shape)
    if not state_shapes.is_open(own):
        return AsState(state, own)
    shape = state_shapes.widened(own, _shapes_met(game, state))
    _known.setdefault(type(game), []).append(shape)
    return AsState(state, shape)


def _shapes_met(game: Any, state: Any) -> Iterator[shapes.Shape]:
    # A walk may stray where the search never goes, and a game that is given its states may have no start.
    for is_from_start in True, False:
        with suppress(Exception):
            for met, _ in walks(
                game, game.start() if is_from_start else state, WALKS, STEPS, hasattr(game, "is_over")
            ):
                shape = shapes.shape_of(met, state=True)
                if max(shapes.size(shape), state_shapes.text_room(shape)) > LARGEST:
                    break
                shapes.pack(shape, met, lambda _: 0)  # raises on a huge int, which could grow without end
                yield shape
