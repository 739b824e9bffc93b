"""The maps of a run of trials, drawn once by compiled code into a block that every agent then reads."""

from typing import Any, NamedTuple

import numpy as np

from ponder.arena.batch import Column
from ponder.arena.seeds import Streams
from ponder.core import workers
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace

BYTES, MOST_MAPS = 2**21, 2**15  # about what the processor's cache holds


class Hand(NamedTuple):
    span: Column
    """The first trial, and the one after the last."""
    cells: Column
    places: Column
    """For each map: where it starts among the cells, its rows and its columns."""

    def map_of(self, trial: int) -> Any:
        first, rows, columns = self.places[trial - self.span[0]]
        return self.cells[first : first + rows * columns].reshape((rows, columns))


def map_for(game: Any, maps: Any, streams: Streams, trial: int) -> Any:
    """One of the given maps, with whatever chance adds to it, or else a new one."""
    if maps is None:
        return game.draw(streams.start_seed(trial))
    given = maps[trial % len(maps)]
    return game.draw_on(given, streams.start_seed(trial)) if hasattr(game, "draw_on") else given


def _deal(game: Any, maps: Any, streams: Streams, hand: Hand) -> None:
    first = 0
    for at in range(hand.span[1] - hand.span[0]):
        drawn = map_for(game, maps, streams, hand.span[0] + at)
        hand.places[at, 0], hand.places[at, 1], hand.places[at, 2] = first, drawn.shape[0], drawn.shape[1]
        for cell in drawn.flat:
            hand.cells[first] = cell
            first += 1


class Deck:
    """Each thread needs its own."""

    def __init__(self, game: Any, maps: list[Any] | None, streams: Streams, largest: Any) -> None:
        """`largest` is an array as large as any map, and of their type."""
        count = capacity(largest)
        cells = np.zeros(count * largest.size, largest.dtype)
        self.hand = Hand(np.zeros(2, np.int64), cells, np.zeros((count, 3), np.int64))
        self._call, self._trials = Call(_deal, game, maps, streams, self.hand), range(0)
        if not self._call.is_loaded():
            workers.wait(workers.start(lambda: self._call.load(f"the maps of {type(game).__name__}")))

    def deal(self, trials: range) -> None:
        if trials != self._trials:
            self._trials, self.hand.span[:] = trials, (trials.start, trials.stop)
            with Workspace() as workspace:
                self._call.run(workspace)

    def copies(self, trials: range) -> list[Any]:
        """The maps, for Python to keep."""
        self.deal(trials)
        places = self.hand.places[: len(trials)].tolist()
        return [
            self.hand.cells[at : at + rows * columns].reshape(rows, columns).copy()
            for at, rows, columns in places
        ]


def capacity(largest: Any) -> int:
    return min(max(BYTES // int(largest.nbytes), 1), MOST_MAPS)
