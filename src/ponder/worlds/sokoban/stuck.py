"""Names a box that can never reach a goal, in words for a player. It searches nothing."""

from ponder.native.bitsets import members
from ponder.worlds.sokoban.freeze import frozen_boxes
from ponder.worlds.sokoban.rules import Position, Sokoban

WALLED_OFF = "A box or a goal lies where the player can never go."


def why_stuck(game: Sokoban, position: Position) -> str:
    """Empty if no box is walled off, on a dead square, or frozen off its goal."""
    floor = game.floor
    if not game.is_sound:
        return WALLED_OFF
    for box in members(position.boxes):
        if floor.is_dead(box):
            return f"{named(game, box)} is on a dead square: no pushes lead from there to a goal."
    for box in members(frozen_boxes(floor, position.boxes) & ~floor.goals):
        return f"{named(game, box)} is frozen off a goal: walls and other boxes hold it for good."
    return ""


def named(game: Sokoban, box: int) -> str:
    row, column = game.floor.squares[box]
    return f"The box at row {row + 1}, column {column + 1}"
