"""Shortens Festival's solutions, and sets them beside the records."""

import time

from benchmarks.harness import Row
from benchmarks.sokoban import festival_solutions, record_pushes
from ponder.worlds.sokoban import Sokoban, read_levels, replay
from ponder.worlds.sokoban.shortening import shorten
from ponder.worlds.sokoban.steps import moves_of, pushes_of


def shortening(options):
    sets = options.data / "sokoban" / "sets"
    solutions, records = festival_solutions(sets), record_pushes(sets) | {"Sasquatch_50.xsb": None}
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


def _shortened(level, moves):
    """The pushes that are left, and the processor's seconds."""
    game = Sokoban(level)
    pushes, started = pushes_of(game, game.start(), moves), time.process_time()
    shorter = shorten(game, game.start(), pushes, None)
    seconds = time.process_time() - started
    assert replay(level, moves_of(game, game.start(), shorter)).solved
    return len(shorter), seconds
