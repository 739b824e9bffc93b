"""Games as users write them, with no hooks: compiled, interpreted, and under a hand-written loop."""

import functools
import random
from dataclasses import dataclass

import ponder
from benchmarks.harness import Row, best_of
from benchmarks.peers import astar_by_hand
from examples.kalah import Kalah, stores
from examples.pancakes import Pancakes, gaps
from examples.rush_hour import RushHour, blockers


@dataclass(frozen=True)
class Tiles:
    tiles: tuple[int, ...]
    side: int

    def start(self):
        return self.tiles

    def actions(self, tiles):
        blank = tiles.index(0)
        row, column = divmod(blank, self.side)
        if row > 0:
            yield blank - self.side
        if row < self.side - 1:
            yield blank + self.side
        if column > 0:
            yield blank - 1
        if column < self.side - 1:
            yield blank + 1

    def result(self, tiles, cell):
        return ponder.replace(ponder.replace(tiles, tiles.index(0), tiles[cell]), cell, 0)

    def is_goal(self, tiles):
        return all(tile == cell for cell, tile in enumerate(tiles))


def distance(game, tiles):
    side = game.side
    return sum(
        abs(tile // side - cell // side) + abs(tile % side - cell % side)
        for cell, tile in enumerate(tiles)
        if tile
    )


@dataclass(frozen=True)
class Grid:
    tolls: tuple[tuple[float, ...], ...]

    def start(self):
        return 0, 0

    def actions(self, cell):
        for step in (0, 1), (1, 0), (0, -1), (-1, 0):
            if 0 <= cell[0] + step[0] < len(self.tolls) and 0 <= cell[1] + step[1] < len(self.tolls):
                yield step

    def result(self, cell, step):
        return cell[0] + step[0], cell[1] + step[1]

    def cost(self, cell, step):
        return self.tolls[cell[0] + step[0]][cell[1] + step[1]]

    def is_goal(self, cell):
        return cell == (len(self.tolls) - 1, len(self.tolls) - 1)


def steps_left(game, cell):
    return 2 * len(game.tolls) - 2 - cell[0] - cell[1]


def _twins(cls, *fields):
    """The game compiled, and interpreted."""
    return ponder.compiled(type(cls.__name__, (cls,), {}))(*fields), type(cls.__name__, (cls,), {})(*fields)


def _grid(draw, size=500):
    return _twins(Grid, tuple(tuple(draw(1, 9) for _ in range(size)) for _ in range(size)))


def speed_up(options):
    draw = random.Random(1)
    cases = [
        ("A*", ponder.AStar(), "8-puzzle", _twins(Tiles, (8, 7, 6, 0, 4, 1, 2, 5, 3), 3), 20),
        ("A*", ponder.AStar(steps_left), "grid, int costs", _grid(draw.randint), 20),
        ("A*", ponder.AStar(steps_left), "grid, float costs", _grid(draw.uniform), 20),
        (
            "IDA*",
            ponder.IDAStar(distance),
            "15-puzzle",
            _twins(Tiles, (14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15), 4),
            100,
        ),
        (
            "IDA*",
            ponder.IDAStar(gaps),
            "40 pancakes",
            _twins(Pancakes, tuple(draw.sample(range(1, 41), 40))),
            100,
        ),
    ]
    for algorithm, solver, name, (fast, slow), target in cases:
        most = 10_000 if "pancakes" in name else None
        plan, compiled = best_of(lambda: solver.solve(fast, nodes=most))  # noqa: B023
        twin, interpreted = best_of(lambda: solver.solve(slow, nodes=most), 2)  # noqa: B023
        assert (plan.actions, plan.expanded) == (twin.actions, twin.expanded)
        ratio = interpreted / compiled
        yield Row(
            f"compiled over interpreted: {algorithm}, {name}", f"{ratio:.0f}x", f"{target}x", ratio >= target
        )
        if algorithm == "A*":
            (cost, _), by_hand = best_of(lambda: astar_by_hand(slow, solver.heuristic), 2)  # noqa: B023
            assert abs(cost - plan.cost) < 1e-6
            ratio, peer = (
                interpreted / by_hand,
                f"heapq loop {by_hand:.2f} s; compiled is {by_hand / compiled:.0f}x",
            )
            yield Row("its interpreted time over a heapq loop's", f"{ratio:.2f}x", "1.5x", ratio <= 1.5, peer)


def everyday(options):
    """Games that make lists and dataclasses at every move."""
    cases = [
        ("A*, Rush Hour", RushHour, lambda game: ponder.AStar(blockers).solve(game).actions),
        ("minimax, Kalah", Kalah, lambda game: ponder.Minimax(stores, 12).decide(game).value),
    ]
    for name, cls, search in cases:
        (answer, compiled), (twin, interpreted) = (
            best_of(functools.partial(search, game), 2) for game in _twins(cls)
        )
        assert answer == twin
        yield Row(f"compiled over interpreted: {name}", f"{interpreted / compiled:.0f}x")
