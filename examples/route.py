"""Find the cheapest way across a grid, from corner to corner. Entering a cell costs its toll, 1 to 9."""

import ponder

SIZE, STEPS = 20, [(-1, 0), (1, 0), (0, -1), (0, 1)]
TOLLS = [[(row * row + 3 * row * column + column) % 9 + 1 for column in range(SIZE)] for row in range(SIZE)]


@ponder.compiled
class Route:
    def start(self):
        return 0, 0

    def actions(self, cell):
        yield from (step for step in STEPS if 0 <= cell[0] + step[0] < SIZE and 0 <= cell[1] + step[1] < SIZE)

    def result(self, cell, step):
        return cell[0] + step[0], cell[1] + step[1]

    def cost(self, cell, step):
        return TOLLS[cell[0] + step[0]][cell[1] + step[1]]

    def is_goal(self, cell):
        return cell == (SIZE - 1, SIZE - 1)


def steps_left(game, cell):
    return 2 * (SIZE - 1) - sum(cell)
