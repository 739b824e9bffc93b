import functools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder.agents.agreement import difference
from ponder.worlds.connect4 import ConnectFour
from ponder.worlds.connect4.heuristics import threat_count

GAME = ConnectFour()


def winner_on(columns):
    cells = {(x, y): player for x, column in enumerate(columns) for y, player in enumerate(column)}
    for (x, y), player in cells.items():
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            if all(cells.get((x + k * dx, y + k * dy)) == player for k in range(4)):
                return player
    return None


@given(st.integers())
def test_the_rules_equal_those_on_lists(seed):
    chooser, columns, position = random.Random(seed), [[] for _ in range(7)], GAME.start()
    for stones in range(43):
        winner = winner_on(columns)
        assert GAME.is_over(position) == (winner is not None or stones == 42)
        if GAME.is_over(position):
            worth = 0 if winner is None else (22 - (stones + 1) // 2) * (-1) ** winner
            assert [GAME.score(position, player) for player in (0, 1)] == [worth, -worth]
            break
        assert list(GAME.actions(position)) == [x for x in range(7) if len(columns[x]) < 6]
        assert not difference(GAME, threat_count, position, in_play=True) if stones % 10 == 9 else True
        columns[column := chooser.choice(list(GAME.actions(position)))].append(GAME.player(position))
        position = GAME.result(position, column)


@functools.cache
def brute_force(position):
    if GAME.is_over(position):
        return GAME.score(position, GAME.player(position))
    return max(-brute_force(GAME.result(position, column)) for column in GAME.actions(position))


def late_position(seed):
    """With 12 cells left, and no win in one."""
    chooser = random.Random(seed)
    while True:
        position = GAME.start()
        for _ in range(30):
            if not (safe := [column for column, _ in GAME.candidates(position)]):
                break
            quiet = [each for each in safe if not GAME.is_over(GAME.result(position, each))]
            if not quiet:
                break
            position = GAME.result(position, chooser.choice(quiet))
        else:
            return position


@given(st.integers())
def test_the_hooks_and_the_solver_against_brute_force(seed):
    position, chooser = late_position(seed), random.Random(seed)
    decision = ponder.Minimax().decide(GAME, position)
    assert decision.value == brute_force(position) == -brute_force(GAME.result(position, decision.action))
    assert GAME.score(functools.reduce(GAME.result, decision.line, position), 0) == decision.value
    while not GAME.is_over(position):
        least, most = GAME.bounds(position)
        assert least <= brute_force(position) <= most
        position = GAME.result(position, chooser.choice(list(GAME.actions(position))))


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 400), ("L1_R1", 400), ("L1_R2", 25)]
)
def test_pons_scores(data, tmp_path, name, count):
    lines = (data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]
    (tmp_path / "positions").write_text("\n".join(lines))
    records = [each.record for each in ponder.solve("connect4", tmp_path / "positions")]
    assert [f"{each['name']} {each['score']}" for each in records] == lines
    for record in records[:20]:
        (reply,) = ponder.solve("connect4", f"{record['name']}{record['best']}")
        assert reply.record["score"] == -record["score"]


def test_a_search_to_a_depth_proves_what_it_can():
    decision = ponder.Minimax(threat_count, depth=6).decide(GAME, GAME.after("4433"))
    assert (decision.value, decision.exact, GAME.name(decision.action) in "25") == (18, True, True)


@pytest.mark.parametrize(
    "text",
    [
        "4433 18\r\n121212\r\n",
        "moves,score\n4433,18\n\n121212,18\n",
        '"4433"\n1 2 1 2 1 2 # in one',
        "4,4,3,3\n121212;;",
    ],
)
def test_files_as_people_type_them(ponder_, tmp_path, text):
    (tmp_path / "positions.txt").write_text(text)
    records = ponder_("solve", "connect4", tmp_path / "positions.txt", "--json").records
    assert [(each["name"], each["score"]) for each in records] == [("4433", 18), ("121212", 18)]
    assert records[1]["best"] == 1


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("4480", "move 3 is '8'"),
        ("1111111", "move 7 is in column 1, which is full"),
        ("12121213", "move 8 comes after the end"),
        ("4 4", "may be a move or a score"),
        ("44x3", "move 3 is 'x'"),
    ],
)
def test_an_illegal_move_names_its_line(ponder_, tmp_path, moves, expected):
    (tmp_path / "positions.txt").write_text(f"4433\n{moves}\n")
    ran = ponder_("solve", "connect4", tmp_path / "positions.txt", "--json")
    assert (ran.status, [each["status"] for each in ran.records]) == (1, ["solved", "invalid"])
    assert "positions.txt, line 2" in ran.records[1]["message"]
    assert expected in ran.records[1]["message"]


def test_a_finished_game_and_a_time_limit(ponder_):
    assert ponder_("solve", "connect4", "1212121", "--json").records[0]["score"] == -18
    ran = ponder_("solve", "connect4", "4", "--seconds", 0.05, "--json")
    assert (ran.status, ran.records[0]["status"], ran.records[0]["score"]) == (1, "limit", None)


def test_a_limit_of_no_seconds_is_a_limit():
    (solution,) = ponder.solve("connect4", "4453", seconds=0)
    assert solution.record["status"] == "limit"
