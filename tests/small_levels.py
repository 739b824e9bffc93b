"""Random small levels, and a solver that shares no code with Ponder's."""

import heapq
import itertools
import random

from ponder.worlds.sokoban import Level

STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def least(level, walk_cost):
    """Dijkstra's algorithm on plain sets, with no pruning."""
    queue, done = [(0, level.player, tuple(sorted(level.boxes)))], set()
    while queue:
        cost, (row, column), boxes = entry = heapq.heappop(queue)
        if set(boxes) == level.goals:
            return cost
        if entry[1:] not in done:
            done.add(entry[1:])
            for down, right in STEPS.values():
                ahead, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
                if ahead not in level.walls and ahead not in boxes:
                    heapq.heappush(queue, (cost + walk_cost, ahead, boxes))
                elif ahead in boxes and beyond not in level.walls and beyond not in boxes:
                    heapq.heappush(queue, (cost + 1, ahead, tuple(sorted({*boxes, beyond} - {ahead}))))
    return None


def random_level(seed, most_boxes=3):
    draw = random.Random(seed)
    height, width, count = draw.randint(3, 5), draw.randint(4, 5), draw.randint(1, most_boxes)
    cells = list(itertools.product(range(height), range(width)))
    floor = draw.sample(cells, len(cells) - draw.randint(0, 3))
    inner = sorted(
        floor[1:],
        key=lambda cell: draw.random() + 0.8 * (cell[0] in (0, height - 1) or cell[1] in (0, width - 1)),
    )
    boxes, goals = inner[:count], draw.sample(floor, count)

    def symbol(cell):
        pair = "@+" if cell == floor[0] else "$*" if cell in boxes else " ." if cell in floor else "##"
        return pair[cell in goals]

    return Level.parse(
        "".join(symbol((row, column)) for column in range(-1, width + 1)) for row in range(-1, height + 1)
    )
