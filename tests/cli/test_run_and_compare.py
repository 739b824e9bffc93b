import pytest

CAVE = "4 4\n2 3\n1 0\n1\n3 3\n"


def test_run_names_the_map_and_lists_the_actions(ponder_, tmp_path):
    (tmp_path / "easy.txt").write_text(CAVE)
    (record,) = ponder_("run", "wumpus", "--map", tmp_path / "easy.txt", "--json").records
    assert [record[key] for key in ("name", "score", "outcome")] == ["easy", 994, "gold"]
    assert record["actions"] == ["forward", "grab", "left", "left", "forward", "climb"]


def test_a_stray_file_is_named_and_skipped(ponder_, tmp_path):
    for name, text in (
        ("cave10.txt", CAVE),
        ("cave2.txt", CAVE),
        ("notes.md", "Week 3"),
        (".DS_Store", "\0\1"),
        ("cave2.txt~", CAVE),
        ("~$cave2.txt", ""),
    ):
        (tmp_path / name).write_text(text)
    for command in "run", "compare":
        ran = ponder_(command, "wumpus", "--agent", "logic", "--map", tmp_path, "--json")
        assert ran.status == 0
        assert [line.count("Skipped") for line in ran.errors.splitlines()] == [1]
        assert "notes.md" in ran.errors
        assert [each.get("name", each.get("trials")) for each in ran.records] in (["cave2", "cave10"], [2])


def test_explanations_as_json(ponder_):
    (record,) = ponder_("run", "wampa", "--map", "s1", "--explain", "--json").records
    second = record["explanation"][1]
    assert (second["room"], second["percept"]["stench"]) == ([0, 1], True)
    assert {tuple(each["room"]): each["wumpus"] for each in second["frontier"]} == pytest.approx(
        {(1, 0): 0, (1, 1): 0.5, (0, 2): 0.5}
    )


def test_compare_prints_its_seed_and_says_what_is_noise(ponder_):
    ran = ponder_("compare", "wumpus", "--agent", "logic", "--agent", "logic", "--agent", "random")
    seed = ran.output.splitlines()[0].split()[-1]
    assert "The gap between logic and logic #2 is within noise" in ran.output
    assert "logic beats random by" in ran.output
    again = ponder_("compare", "wumpus", "--agent", "logic", "--seed", seed, "--json").records[0]
    assert f"gold {again['outcomes']['gold']}" in ran.output


def test_one_trial_has_no_interval(ponder_):
    (record,) = ponder_("compare", "wumpus", "--agent", "random", "--trials", 1, "--json").records
    assert record["ci"] == [None, None]


def test_generate_never_overwrites_another_map(ponder_, tmp_path):
    command = "generate", "wumpus", "--seed", 1, "--count", 3, "--out", tmp_path
    assert ponder_(*command).status == ponder_(*command).status == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    ran = ponder_(*command, "--size", "9x9")
    assert (ran.status, len(before)) == (2, 3)
    assert "holds something else" in ran.errors
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_hidden_world_of_a_user_is_played_by_its_percepts(ponder_):
    ran = ponder_("play", "examples/doors.py", "--seed", 3, stdin="listen right")
    assert (
        ran.output == "Percept(growl=None)\n\nPercept(growl='left')\nOver after 2 moves: treasure, score 9.\n"
    )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("run wumpus --agent logik", "Did you mean 'logic'?"),
        ("run wampa --agent cautious", "There is no wampa agent 'cautious'"),
        ("run wumpus --agent astar", "A solver needs a puzzle"),
        ("run wumpus --agent optimal", "size=4x4"),
        ("run wumpus --agent logic:depth=2", "There is no logic setting 'depth'"),
        ("run wumpus --agent nobody.py", "nobody.py: No such file"),
        ("run wumpus --size 65x4", "at most 64 a side"),
        ("run wampa --size 1x2", "3 rooms or more"),
        ("run wumpus --set pits=1.5", "from 0 to 0.9"),
        ("run wumpus --seed abc", "A seed is a whole number"),
        ("run wumpus --trial -1", "no trial -1"),
        ("run wampa --map S7", "Choose from: S1"),
        ("run wumpus --map none.txt", "none.txt: No such file"),
        ("run wumpus --map docs", "nothing in this folder"),
        ("run examples/doors.py --map docs", "has no maps"),
        ("compare wumpus --trials 0", "number of trials"),
        ("compare wumpus --threads 0", "number of threads"),
        ("compare wampa --regret", "No best policy"),
        ("compare npuzzle --agent astar:depth=2", "There is no astar setting"),
        ("solve wumpus", "Try: ponder run wumpus"),
        ("generate npuzzle", "has no maps"),
    ],
)
def test_bad_usage(ponder_, command, expected):
    ran = ponder_(*command.split())
    assert (ran.status, ran.output) == (2, "")
    assert expected in ran.errors


def test_a_map_must_have_the_size_that_agents_are_told(ponder_, tmp_path):
    (tmp_path / "easy.txt").write_text(CAVE)
    assert "easy is 4x4" in ponder_("run", "wumpus", "--map", tmp_path, "--size", 5).errors
