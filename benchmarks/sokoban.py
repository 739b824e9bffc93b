"""Sokoban, by generic search."""

from benchmarks.harness import Row, solve


def microban(options):
    sets = options.data / "sokoban" / "sets"
    records = solve("sokoban", sets / "Microban_155.xsb", "--optimal", "pushes", "--seconds", 10)
    fewest = [int(line.split("/")[-1]) for line in (sets / "microban1_records.txt").read_text().splitlines()]
    solved = [
        (each["pushes"], best)
        for each, best in zip(records, fewest, strict=True)
        if each["status"] == "solved"
    ]
    assert all(pushes == best for pushes, best in solved)
    yield Row("Microban, push-optimal, 10 s a level", f"{len(solved)} of 155", "145", len(solved) >= 145)
