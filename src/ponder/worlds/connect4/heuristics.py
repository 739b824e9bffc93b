"""What a Connect Four position seems to be worth. This code runs both compiled and interpreted."""

from ponder.core import bits
from ponder.worlds.connect4.board import ODD_ROWS, column_of, threats
from ponder.worlds.connect4.rules import ConnectFour, Position
from ponder.worlds.heuristics import made_for

CENTRE, MIDDLE = column_of(3), column_of(2) | column_of(3) | column_of(4)


@made_for(ConnectFour)
def threat_count(game: ConnectFour, position: Position, player: int) -> float:
    """Open threes, above all on the rows that will fall to their owner, and stones near the centre."""
    first = position.taken ^ position.mine if game.player(position) else position.mine
    lead = _strength(first, position.taken, ODD_ROWS) - _strength(
        position.taken ^ first, position.taken, ~ODD_ROWS
    )
    return (-lead if player else lead) / 256


def _strength(stones: int, taken: int, good_rows: int) -> int:
    cells = threats(stones, taken)
    return (
        4 * bits.count(cells)
        + 6 * bits.count(cells & good_rows)
        + bits.count(stones & CENTRE)
        + bits.count(stones & MIDDLE)
    )
