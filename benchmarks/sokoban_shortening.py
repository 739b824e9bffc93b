"""Shortens Festival's solutions, and sets them beside the records."""

import csv
import time

from benchmarks.harness import Row
from ponder.worlds.sokoban import Sokoban, read_levels, replay
from ponder.worlds.sokoban.shortening import shorten
from ponder.worlds.sokoban.steps import moves_of, pushes_of


def shortening(options):
    sets = options.data / "sokoban" / "sets"
    solutions = [row for row in _rows(sets / "festival_10s.csv") if row["solved"] == "1"]
    microban = (sets / "microban1_records.txt").read_text().splitlines()
    records = {
        "Microban_155.xsb": [int(line.split("/")[-1]) for line in microban],
        "XSokoban_90.xsb": [
            int(row["best_known_pushes_2020"]) for row in _rows(sets / "xsokoban_best_known.csv")
        ],
        "Sasquatch_50.xsb": None,
    }
    for name, fewest in records.items():
        entries = read_levels(sets / name)
        given = {int(row["level"]) - 1: row["lurd"] for row in solutions if row["set"] == name}
        _shortened(entries[min(given)].level, given[min(given)])  # compiles
        pushes, seconds = zip(*(_shortened(entries[at].level, given[at]) for at in given), strict=True)
        before = sum(sum(map(str.isupper, moves)) for moves in given.values())
        work = f"Shortening Festival's {len(given)} solutions of {name}"
        measured = f"{before:,} to {sum(pushes):,} pushes, in {sum(seconds) / len(given):.3f} s a level"
        if fewest:
            excess = sum(pushes) / sum(fewest[at] for at in given) - 1
            yield Row(work, f"{measured}: {excess:.1%} above the records", "10%", excess <= 0.1)
        else:
            yield Row(work, measured)


def _rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def _shortened(level, moves):
    """The pushes that are left, and the processor's seconds."""
    game = Sokoban(level)
    pushes, started = pushes_of(game, game.start(), moves), time.process_time()
    shorter = shorten(game, game.start(), pushes, None)
    seconds = time.process_time() - started
    assert replay(level, moves_of(game, game.start(), shorter)).solved
    return len(shorter), seconds
