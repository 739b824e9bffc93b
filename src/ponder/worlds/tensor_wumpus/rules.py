"""The rules, as plain functions. They run in the interpreter, compiled, and on a GPU.

A set of cells is one int, with a bit for each cell. A single cell is a set of one.

     0  1  2  3
     4  5  6  7
     8  9 10 11
    12 13 14 15
"""

from typing import NamedTuple

from ponder.core import bits, chance

ACTIONS = UP, RIGHT, DOWN, LEFT = tuple(range(4))
PLAYING, GOLD, PIT, WUMPUS, STARVED = range(-1, 4)
STEP, BUMP, DEATH, PRIZE, HUNGER = -1, -10, -100, 100, -100
MOST_STEPS = 100


class Rules(NamedTuple):
    size: int
    pits: int
    walls: int
    explore_bonus: float
    has_exit: bool
    is_sensed: bool
    wumpus_moves: bool
    deals_training: bool
    deals_tests: bool
    entered: tuple[int, int, int, int]
    """By action: the cells that it can lead into."""


class Cave(NamedTuple):
    wumpus: int
    stench: int
    """If only what is sensed is shown: as it was at her last visit to each cell."""
    pits: int
    breeze: int
    gold: int
    """Where the adventurer is, once she carries it."""
    glitter: int
    adventurer: int
    walls: int
    visited: int
    entrance: int
    bumped: int
    """The walls that she has found, if only what is sensed is shown."""
    steps: int
    ending: int
    seed: int
    """Of the wumpus's walk, and of the next episode."""


def beside(rules: Rules, cells: int) -> tuple[int, int, int, int]:
    """By action: the cells one step away."""
    return (
        bits.shift_right(cells, rules.size) & rules.entered[UP],
        bits.shift_left(cells, 1) & rules.entered[RIGHT],
        bits.shift_left(cells, rules.size) & rules.entered[DOWN],
        bits.shift_right(cells, 1) & rules.entered[LEFT],
    )


def around(rules: Rules, cells: int) -> int:
    up, right, down, left = beside(rules, cells)
    return up | right | down | left


def first_of(cells: int) -> int:
    return bits.shift_left(1, bits.lowest(cells))


def begin(rules: Rules, here: int, wumpus: int, gold: int, pits: int, walls: int, seed: int) -> Cave:
    stench = around(rules, wumpus) & (here if rules.is_sensed else -1)
    breeze, glitter = around(rules, pits), around(rules, gold)
    return Cave(wumpus, stench, pits, breeze, gold, glitter, here, walls, here, here, 0, 0, PLAYING, seed)


def step(rules: Rules, cave: Cave, action: int) -> tuple[Cave, float]:
    """The cave after an action, and the reward."""
    cave, reward = walk(rules, cave, action)
    wumpus = cave.wumpus
    if rules.wumpus_moves:
        choices = haunts(rules, cave)
        for _ in range(chance.below(cave.seed, cave.steps, bits.count(choices))):
            choices ^= first_of(choices)
        wumpus = first_of(choices)
    cave, loss = settle(rules, cave, wumpus)
    return cave, reward + loss


def walk(rules: Rules, cave: Cave, action: int) -> tuple[Cave, float]:
    """The adventurer's half of a step. Flags are multiplied, so that caves can share instructions."""
    wumpus, stench, pits, breeze, gold, glitter, was, walls, visited, entrance, bumped, steps, _, seed = cave
    up, right, down, left = beside(rules, was)
    ahead = (
        up * (action == UP) | right * (action == RIGHT) | down * (action == DOWN) | left * (action == LEFT)
    )
    bumps = ahead & ~walls == 0
    here = was if bumps else ahead
    falls, is_eaten = here & pits != 0, here == wumpus
    carries = rules.has_exit and gold == was
    earns = (here == (entrance if carries else gold)) & (not is_eaten)
    wins = earns & (carries or not rules.has_exit)

    reward = float(STEP + BUMP * bumps + DEATH * (falls | is_eaten) + PRIZE * earns)
    if rules.explore_bonus:
        reward += rules.explore_bonus * (here & visited == 0)
    ending = PLAYING + (GOLD - PLAYING) * wins + (PIT - PLAYING) * falls + (WUMPUS - PLAYING) * is_eaten
    if carries:
        gold, glitter = here, around(rules, here)
    if rules.is_sensed:
        bumped |= ahead & walls
    things = wumpus, stench, pits, breeze, gold, glitter, here, walls, visited | here, entrance
    return Cave(*things, bumped, steps + 1, ending, seed), reward


def haunts(rules: Rules, cave: Cave) -> int:
    """Where the wumpus may be next. Each of these cells is as likely as the others."""
    free = around(rules, cave.wumpus) & ~(cave.pits | cave.walls)
    return free if rules.wumpus_moves and free and cave.ending == PLAYING else cave.wumpus


def settle(rules: Rules, cave: Cave, wumpus: int) -> tuple[Cave, int]:
    """The other half: the wumpus takes its place, and hunger grows."""
    _, stench, pits, breeze, gold, glitter, here, walls, visited, entrance, bumped, steps, ending, seed = cave
    loss = 0
    if rules.wumpus_moves and ending == PLAYING and wumpus == here:
        ending, loss = WUMPUS, DEATH
    elif (steps >= MOST_STEPS) & (ending == PLAYING):
        ending, loss = STARVED, HUNGER
    if rules.is_sensed:
        stench = stench & ~here | around(rules, wumpus) & here
    elif rules.wumpus_moves:
        stench = around(rules, wumpus)
    things = wumpus, stench, pits, breeze, gold, glitter, here, walls, visited, entrance
    return Cave(*things, bumped, steps, ending, seed), loss


def rules_of(
    size: int, pits: int, walls: int, bonus: float, has_exit: bool, observe: str, moves: bool, layouts: str
) -> Rules:
    def cells(rows: range, columns: range) -> int:
        return bits.word(sum(1 << row * size + column for row in rows for column in columns))

    line = range(size)
    entered = cells(line[:-1], line), cells(line, line[1:]), cells(line[1:], line), cells(line, line[:-1])
    options = has_exit, observe == "sensed", moves, layouts != "test", layouts != "train"
    return Rules(size, pits, walls, float(bonus), *options, entered)
