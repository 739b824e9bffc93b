"""Sokoban's collections, beside Festival's recorded results."""

import csv
import json

from benchmarks.harness import Row, measured, solve

# By file: how many levels should be solved, and in how many seconds altogether.
TARGETS = {
    "boxoban_hard_000.txt": (1000, 5),
    "Microban_155.xsb": (155, 15),
    "XSokoban_90.xsb": (90, None),
    "Sasquatch_50.xsb": (40, None),
}


def collections(options):
    sets = options.data / "sokoban" / "sets"
    festival = [row["set"] for row in festival_solutions(sets)]
    for level in 1, 10:  # these compile the quick search and the main one
        solve("sokoban", sets / "XSokoban_90.xsb", "--level", level)
    peaks = []
    for name, (wanted, allowed) in TARGETS.items():
        lines, seconds, peak = measured(
            "solve", "sokoban", sets / name, "--seconds", 10, "--threads", 1, "--json"
        )
        records = [json.loads(line) for line in lines]
        peaks.append(peak)
        solved = {at: each["pushes"] for at, each in enumerate(records) if each["status"] == "solved"}
        yield Row(
            f"{name}, 10 s a level",
            f"{len(solved):,} of {len(records):,}, in {seconds:.1f} s",
            f"{wanted:,}" + (f", in {allowed} s" if allowed else ""),
            len(solved) >= wanted and seconds <= (allowed or seconds),
            f"Festival {festival.count(name)}, as recorded" if name in festival else "",
        )
        if name == "XSokoban_90.xsb":
            best = record_pushes(sets)[name]
            excess = sum(solved.values()) / sum(best[at] for at in solved) - 1
            yield Row("its pushes above the records", f"{excess:.1%}", "10%", excess <= 0.1)
    yield Row("the peak memory of those four commands", f"{max(peaks):.0f} MB", "500 MB", max(peaks) <= 500)


def festival_solutions(sets):
    return [row for row in _rows(sets / "festival_10s.csv") if row["solved"] == "1"]


def record_pushes(sets):
    """By file and level, where records are published."""
    microban = (sets / "microban1_records.txt").read_text("utf-8").splitlines()
    xsokoban = _rows(sets / "xsokoban_best_known.csv")
    return {
        "Microban_155.xsb": [int(line.split("/")[-1]) for line in microban],
        "XSokoban_90.xsb": [int(row["best_known_pushes_2020"]) for row in xsokoban],
    }


def _rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def microban(options):
    sets = options.data / "sokoban" / "sets"
    records = solve("sokoban", sets / "Microban_155.xsb", "--optimal", "pushes", "--seconds", 10)
    fewest = record_pushes(sets)["Microban_155.xsb"]
    solved = [
        (each["pushes"], best)
        for each, best in zip(records, fewest, strict=True)
        if each["status"] == "solved"
    ]
    assert all(pushes == best for pushes, best in solved)
    yield Row("Microban, push-optimal, 10 s a level", f"{len(solved)} of 155", "145", len(solved) >= 145)
