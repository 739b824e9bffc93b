"""What can be proved of a Connect Four position without search. This code runs both compiled and interpreted.

`mine` are the stones of the player to move. The rules about odd and even rows are from Allis (1988).
"""

from ponder.core import bits
from ponder.worlds.connect4.board import (
    BOARD,
    CELLS,
    ODD_ROWS,
    SPARE_ROW,
    STRIDE,
    column_of,
    has_four,
    playable,
    threats,
)

UNBOUNDED = CELLS


def safe_cells(mine: int, taken: int) -> int:
    """Where the player to move can play without letting the other win at once."""
    cells, dangers = playable(taken), threats(taken ^ mine, taken)
    if forced := cells & dangers:
        cells = 0 if forced & (forced - 1) else forced
    return cells & ~(dangers >> 1)


def against_following_up(mine: int, taken: int) -> int:
    """The most that the first player can score if the second always answers in the same column.

    That gives the second the even rows. Columns whose next cell is even are answered in pairs.
    """
    theirs, free = taken ^ mine, BOARD & ~taken
    promised = free & ~ODD_ROWS & ~playable(taken)
    never_reached = SPARE_ROW - (threats(theirs, taken) & promised)  # what lies above a sure win
    if has_four(mine | free & ~promised & ~never_reached):
        return UNBOUNDED
    return -int(has_four(theirs | promised)) - bits.count(free & ~promised & never_reached)


def against_odd_threat(mine: int, taken: int) -> int:
    """The most that the second player can score if the first has a threat on an odd row.

    The first answers as above in the other columns, until the second must play below the threat.
    """
    free, lowest = BOARD & ~taken, playable(taken)
    waiting = threats(taken ^ mine, taken) & ODD_ROWS & SPARE_ROW - (lowest & ~ODD_ROWS)
    if not waiting:
        return UNBOUNDED
    threat = waiting & -waiting
    column = column_of(bits.lowest(threat) // STRIDE)
    elsewhere, below = ~column & (free & ODD_ROWS | lowest), column & free & ~ODD_ROWS & threat - 1
    return UNBOUNDED if has_four(mine | elsewhere | below) else -(bits.count(column & -threat) // 2)
