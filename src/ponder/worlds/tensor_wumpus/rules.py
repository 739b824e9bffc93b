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
    strides: tuple[int, int, int, int]
    """By action: what it adds to a cell's number, modulo 64."""


class Cave(NamedTuple):
    adventurer: int
    wumpus: int
    gold: int
    """Where the adventurer is, once she carries it."""
    entrance: int
    pits: int
    walls: int
    seen: int
    """The cells that she has visited, and the walls that she has bumped into."""
    smelt: int
    """Where there was a stench at her last visit."""
    steps: int
    ending: int
    seed: int
    """Of the wumpus's walk, and of the next episode."""


def beside(rules: Rules, cells: int, action: int) -> int:
    """The cells one step away, in one direction."""
    return bits.rotate(cells, rules.strides[action]) & rules.entered[action]


def around(rules: Rules, cells: int) -> int:
    upright = beside(rules, cells, UP) | beside(rules, cells, DOWN)
    return upright | beside(rules, cells, LEFT) | beside(rules, cells, RIGHT)


def begin(rules: Rules, adventurer: int, wumpus: int, gold: int, pits: int, walls: int, seed: int) -> Cave:
    smelt = adventurer & around(rules, wumpus) if rules.is_sensed else 0
    return Cave(adventurer, wumpus, gold, adventurer, pits, walls, adventurer, smelt, 0, PLAYING, seed)


def step(rules: Rules, cave: Cave, action: int) -> tuple[Cave, float]:
    """The cave after an action, and the reward."""
    cave, reward = walk(rules, cave, action)
    wumpus = cave.wumpus
    if rules.wumpus_moves:
        choices = haunts(rules, cave)
        for _ in range(chance.below(cave.seed, cave.steps, bits.count(choices))):
            choices &= choices - 1
        wumpus = choices & ~(choices - 1)
    cave, loss = settle(rules, cave, wumpus)
    return cave, reward + loss


def walk(rules: Rules, cave: Cave, action: int) -> tuple[Cave, float]:
    """The adventurer's half of a step. Flags are multiplied, since a processor cannot foresee a branch."""
    adventurer, wumpus, gold, entrance, pits, walls, seen, smelt, steps, _, seed = cave
    ahead = beside(rules, adventurer, action)
    bumps = ahead & ~walls == 0
    here = adventurer if bumps else ahead
    falls, is_eaten = here & pits != 0, here == wumpus
    carries = rules.has_exit and gold == adventurer
    earns = (here == (entrance if carries else gold)) & (not is_eaten)
    wins = earns & (carries or not rules.has_exit)

    reward = float(STEP + BUMP * bumps + DEATH * (falls | is_eaten) + PRIZE * earns)
    if rules.explore_bonus:
        reward += rules.explore_bonus * (here & seen == 0)
    ending = PLAYING + (GOLD - PLAYING) * wins + (PIT - PLAYING) * falls + (WUMPUS - PLAYING) * is_eaten
    gold = here if carries else gold
    return Cave(here, wumpus, gold, entrance, pits, walls, seen | ahead, smelt, steps + 1, ending, seed), reward


def haunts(rules: Rules, cave: Cave) -> int:
    """Where the wumpus may be next. Each of these cells is as likely as the others."""
    free = around(rules, cave.wumpus) & ~(cave.pits | cave.walls)
    return free if rules.wumpus_moves and free and cave.ending == PLAYING else cave.wumpus


def settle(rules: Rules, cave: Cave, wumpus: int) -> tuple[Cave, int]:
    """The other half: the wumpus takes its place, and hunger grows."""
    here, _, gold, entrance, pits, walls, seen, smelt, steps, ending, seed = cave
    loss = 0
    if rules.wumpus_moves and ending == PLAYING and wumpus == here:
        ending, loss = WUMPUS, DEATH
    elif steps >= MOST_STEPS and ending == PLAYING:
        ending, loss = STARVED, HUNGER
    if rules.is_sensed:
        smelt = smelt & ~here | around(rules, wumpus) & here
    return Cave(here, wumpus, gold, entrance, pits, walls, seen, smelt, steps, ending, seed), loss


def rules_of(
    size: int, pits: int, walls: int, bonus: float, has_exit: bool, observe: str, moves: bool, layouts: str
) -> Rules:
    def cells(rows: range, columns: range) -> int:
        return bits.word(sum(1 << row * size + column for row in rows for column in columns))

    line = range(size)
    entered = cells(line[:-1], line), cells(line, line[1:]), cells(line[1:], line), cells(line, line[:-1])
    options = has_exit, observe == "sensed", moves, layouts != "test", layouts != "train"
    return Rules(size, pits, walls, float(bonus), *options, entered, (64 - size, 1, size, 63))
