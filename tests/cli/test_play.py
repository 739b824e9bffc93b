import os
import select
import subprocess
import sys

import pytest

BOARD = "1 2 3/4 5 6/_ 7 8"


@pytest.mark.parametrize("moves", ["R\nR\n", "rr", "right, right\r\n", "U undo R restart R R L"])
def test_moves_from_a_pipe(ponder_, moves):
    ran = ponder_("play", "npuzzle", BOARD, stdin=moves)
    assert ran.status == 0
    assert ran.output.endswith("7 8 _\nSolved in 2 moves.\n")


def test_names_with_spaces_and_a_hint(ponder_):
    ran = ponder_("play", "examples/jugs.py", "--set", "wanted=2", stdin="Fill Big\nhint\nbig to small\n")
    assert "Hint: big to small" in ran.output
    assert ran.output.endswith("Solved in 2 moves.\n")


def test_a_hint_knows_a_dead_position(ponder_, tmp_path):
    (tmp_path / "level.xsb").write_text("######\n#@$. #\n######\n")
    assert "Hint: right" in ponder_("play", "sokoban", tmp_path / "level.xsb", stdin="hint").output
    (tmp_path / "level.xsb").write_text("######\n#.@$ #\n######\n")
    assert (
        "no solution from here" in ponder_("play", "sokoban", tmp_path / "level.xsb", stdin="R hint").output
    )


def test_an_illegal_move_names_its_line(ponder_):
    ran = ponder_("play", "npuzzle", BOARD, stdin="R\nD\n")
    assert ran.status == 2
    assert "Line 2, after 1 move: 'D' is not a legal move here. Legal moves: U, L, R." in ran.errors
    assert "Not solved after 1 move." in ran.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_arrow_keys_undo_and_a_hint_in_a_terminal():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "ponder", "play", "npuzzle", BOARD]

    def wait_for(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        try:
            wait_for("move 0")
            for keys, expected in [
                ("\x1b[A", "move 1"),
                ("\x7f", "move 0"),
                ("?", "Hint: R"),
                ("\x1b[C\x1b[C", "Solved in 2"),
            ]:
                os.write(ours, keys.encode())
                wait_for(expected)
            assert process.wait(20) == 0
        finally:
            process.kill()
