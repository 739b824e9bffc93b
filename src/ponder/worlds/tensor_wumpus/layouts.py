"""Draws a random cave that can be won. This runs in the interpreter, compiled, and on a GPU."""

from ponder.core import bits, chance
from ponder.native.marks import inlined
from ponder.worlds.tensor_wumpus.rules import Cave, Rules, around, begin

FRACTION_BITS, DRAWS_A_WORD = 57, 7  # a fraction times 64 cells fits in an int
FRACTION = 2**FRACTION_BITS - 1
ONE_TEST_IN = 8
CUT_OFF, REACHED, UNSETTLED = range(3)


def draw(rules: Rules, seed: int) -> Cave:
    while True:
        cave = scatter(rules, seed)
        if is_dealt(rules, cave) and can_reach_gold(rules, cave):
            return cave
        seed = cave.seed


@inlined
def scatter(rules: Rules, seed: int) -> Cave:
    """Puts everything on distinct uniform cells, by the last turns of an inside-out shuffle.

    Each turn opens one more cell, and puts a piece on any open one. What stood there moves to the new cell.
    """
    pieces, fraction = rules.pits + rules.walls + 3, 0
    pits = walls = wumpus = gold = adventurer = 0
    for turn in range(pieces):
        if turn % DRAWS_A_WORD == 0:
            seed = fraction = chance.word(seed, -2)
        newest = rules.size * rules.size - pieces + turn
        fraction = (fraction & FRACTION) * (newest + 1)
        cell, spare = bits.shift_left(1, fraction >> FRACTION_BITS), bits.shift_left(1, newest)
        rank = turn - rules.pits - rules.walls
        pits = _shuffled(pits, cell, spare, turn < rules.pits)
        walls = _shuffled(walls, cell, spare, -rules.walls <= rank < 0)
        wumpus = _shuffled(wumpus, cell, spare, rank == 0)
        gold = _shuffled(gold, cell, spare, rank == 1)
        adventurer = _shuffled(adventurer, cell, spare, rank == 2)
    return begin(rules, adventurer, wumpus, gold, pits, walls, seed)


def _shuffled(cells: int, taken: int, spare: int, is_taker: bool) -> int:
    moved = cells ^ taken | spare if cells & taken else cells
    return moved | taken if is_taker else moved


def can_reach_gold(rules: Rules, cave: Cave) -> bool:
    reached, verdict = flood(rules, cave, cave.adventurer)
    while verdict == UNSETTLED:
        reached, verdict = flood(rules, cave, reached)
    return verdict == REACHED


def flood(rules: Rules, cave: Cave, reached: int) -> tuple[int, int]:
    """The safe cells within some more steps, which are nearly always enough for a verdict on the gold."""
    safe = ~(cave.pits | cave.walls | cave.wumpus)
    for _ in range(2 * rules.size):
        before, reached = reached, reached | around(rules, reached) & safe
    return reached, REACHED if reached & cave.gold else CUT_OFF if reached == before else UNSETTLED


def is_dealt(rules: Rules, cave: Cave) -> bool:
    if rules.deals_training and rules.deals_tests:
        return True
    return is_test(cave) == rules.deals_tests


def is_test(cave: Cave) -> bool:
    """Whether a layout is one of those that are kept from training. It depends on nothing but the layout."""
    code = chance.word(cave.pits, 0)
    for cells in cave.walls, cave.wumpus, cave.gold, cave.entrance:
        code = chance.word(code ^ cells, 0)
    return code % ONE_TEST_IN == 0
