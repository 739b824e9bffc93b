import pytest

KEYS = {"name", "status", "cost", "optimal", "expanded", "generated", "seconds"}
LEVEL = "#####\n#@$.#\n#####\n"


@pytest.mark.parametrize("board", [["1 2 3/4 5 6/_ 7 8"], ["1,2,3,4,5,6,0,7,8"], list("123456078")])
def test_a_typed_board(ponder_, board):
    ran = ponder_("solve", "npuzzle", *board, "--json")
    (record,) = ran.records
    assert (ran.status, set(record)) == (0, KEYS | {"moves"})
    assert (record["moves"], record["cost"], record["optimal"]) == ("RR", 2, True)


def test_a_file_with_a_bad_and_a_hopeless_board(ponder_, tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text("id,tiles\na,1 2 3 4 5 6 7 0 8\nb,1 1 3 4 5 6 7 0 8\nc,2 1 3 4 5 6 7 8 0\n")
    ran = ponder_("solve", "npuzzle", path, "--json")
    assert [(each["name"], each["status"]) for each in ran.records] == [
        ("a", "solved"),
        ("b", "invalid"),
        ("c", "unsolvable"),
    ]
    assert ran.status == 1
    assert "boards.csv" in ran.records[1]["message"]
    assert "Solved 1 of 3, 1 invalid, 1 unsolvable" in ponder_("solve", "npuzzle", path).output


def test_a_seed_fixes_the_scramble(ponder_):
    moves = [ponder_("solve", "npuzzle", "--seed", seed, "--json").records[0]["moves"] for seed in (4, 4, 5)]
    assert moves[0] == moves[1] != moves[2]


def test_a_limit_is_status_1(ponder_):
    ran = ponder_("solve", "npuzzle", "8 6 7 2 5 4 3 0 1", "--nodes", 10, "--json")
    assert (ran.status, ran.records[0]["status"], ran.records[0]["expanded"]) == (1, "limit", 10)


def test_sokoban_levels_come_in_file_order(ponder_, tmp_path):
    path = tmp_path / "three.sok"
    path.write_text(f"One\n{LEVEL}\nTwo\n#####\n#@$$#\n#####\n\n[red]Three\x1b[2J\n{LEVEL}")
    ran = ponder_("solve", "sokoban", path, "--json")
    assert [each["status"] for each in ran.records] == ["solved", "invalid", "solved"]
    assert (ran.status, ran.records[0]["moves"], ran.records[0]["pushes"]) == (1, "R", 1)
    assert ponder_("solve", "sokoban", path, "--level", 2).status == 2
    shown = ponder_("solve", "sokoban", path, "--level", 3).output
    assert "[red]Three" in shown
    assert "\x1b" not in shown


def test_a_users_game_with_settings_agent_and_heuristic(ponder_):
    jugs = ponder_("solve", "examples/jugs.py:Jugs", "--set", "wanted=2", "--json").records[0]
    assert (jugs["name"], jugs["actions"]) == ("Jugs", ["fill big", "big to small"])
    assert ponder_("solve", "examples/jugs.py", "--set", "sizes=6,3").status == 1
    options = "--set", "stack=3 1 2", "--agent", "astar:weight=2", "--heuristic", "examples/pancakes.py:gaps"
    pancakes = ponder_("solve", "examples/pancakes.py:Pancakes", *options, "--json").records[0]
    assert (pancakes["actions"], pancakes["optimal"]) == (["3", "2"], False)


def test_what_a_game_prints_stays_out_of_the_json(ponder_, tmp_path):
    path = tmp_path / "noisy.py"
    path.write_text(
        "print('loading')\n"
        "class Noisy:\n"
        "    def start(self): return 0\n"
        "    def actions(self, n): print('thinking'); return [1]\n"
        "    def result(self, n, step): return n + step\n"
        "    def is_goal(self, n): return n == 2\n"
    )
    ran = ponder_("solve", f"{path}:Noisy", "--json")
    assert (ran.records[0]["cost"], ran.errors.count("loading")) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "npuzle"], "Did you mean 'npuzzle'?"),
        (["solve", "npuzzle", "1 2 3"], "3"),
        (["solve", "npuzzle", "missing.csv"], "missing.csv: No such file"),
        (["solve", "npuzzle", "--agent", "astra"], "Did you mean 'astar'?"),
        (["solve", "npuzzle", "--agent", "astar:wieght=2"], "Did you mean 'weight'?"),
        (["solve", "npuzzle", "--agent", "astar:weight=lots"], "weight must be"),
        (["solve", "npuzzle", "--heuristic", "manhatan"], "Did you mean 'manhattan'?"),
        (["solve", "npuzzle", "--level", "2"], "no npuzzle setting 'level'"),
        (["solve", "npuzzle", "--size", "9x9"], "2 to 8"),
        (["solve", "npuzzle", "--seconds", "-1"], "zero or more"),
        (["solve", "npuzzle", "--seconds", "soon"], "soon"),
        (["solve", "npuzzle", "--threads", "0"], "1 or more"),
        (["solve", "sokoban", "--level", "11"], "the last is 10"),
        (["solve", "sokoban", "--optimal", "time"], "moves or pushes"),
        (["solve", "sokoban", "README.md"], "README.md"),
        (["solve", "sokoban", "docs"], "docs"),
        (["solve", "examples/jugs.py:Jug"], "Did you mean 'Jugs'?"),
        (["solve", "examples/jugs.py", "--set", "wanted"], "name=value"),
        (["solve", "examples/jugs.py", "--set", "wanted=four"], "of the type int"),
        (["slove"], "slove"),
    ],
)
def test_bad_usage(ponder_, arguments, message):
    ran = ponder_(*arguments)
    assert (ran.status, ran.output) == (2, "")
    assert message in ran.errors
    assert "Traceback" not in ran.errors
    assert "PONDER_DEBUG" not in ran.errors


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Game:\n    def start(self)\n", "broken.py:2: SyntaxError"),
        ("\nimport absent_module\n", "broken.py:2: ModuleNotFoundError"),
        (
            "class Game:\n    def start(self):\n        return 1 / 0\n"
            "    actions = result = is_goal = start\n",
            "broken.py:3: ZeroDivisionError",
        ),
        ("class Game:\n    def __init__(self, size): pass\n", "--set size="),
    ],
)
def test_a_fault_in_a_users_file_is_located(ponder_, tmp_path, source, message):
    (tmp_path / "broken.py").write_text(source)
    ran = ponder_("solve", f"{tmp_path / 'broken.py'}:Game")
    assert ran.status == 2
    assert message in ran.errors
