from types import SimpleNamespace

from ponder.view.terminal import draw
from ponder.worlds import NPuzzle, Sokoban
from ponder.worlds.sokoban import Level


def test_pictures():
    puzzle, warehouse = NPuzzle("1 2/_ 3"), Sokoban(Level.parse("######\n#@$.*#\n######"))
    assert draw(puzzle, puzzle.start()).plain == " 1  2 \n    3 "
    assert draw(warehouse, warehouse.start()).plain.splitlines()[1] == "██@@[]··<>██"


def test_shown_text_is_neither_markup_nor_control_codes():
    assert draw(SimpleNamespace(show=lambda state: "[bold]\x1b[2J"), 0).plain == "[bold] [2J"
