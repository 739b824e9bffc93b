"""Draws a cave as it is known: what was sensed, and if asked, what follows from that."""

from collections.abc import Callable

from ponder.core.picture import Label, Picture, Piece
from ponder.worlds.caves.inference.grid import place_of, room_at
from ponder.worlds.caves.inference.knowledge import BREEZY, SMELLY, VISITED, Knowledge
from ponder.worlds.caves.inference.reasoner import Report

WIDEST_VIEW, TALLEST_VIEW = 11, 15  # in rooms; a larger cave is shown around the agent
HEADINGS = ("east", "north", "west", "south")
BELIEFS = "ok: safe, P: pit, W: {wumpus}, !: certain, %: chance of death"


def picture_of(known: Knowledge, reports: dict[tuple[int, int], Report] | None = None) -> Picture:
    """`reports` are those on the frontier, by room."""
    x, y = place_of(known.room)
    columns = _around(x, known.least_width + 1, WIDEST_VIEW)
    rows = _around(y, known.least_height + 1, TALLEST_VIEW)[::-1]
    believed = reports or {}

    def grid(cell: Callable[[int, int], object]) -> tuple[tuple[object, ...], ...]:
        return tuple(tuple(cell(column, row) for column in columns) for row in rows)

    def ground(x: int, y: int) -> str:
        if x >= known.most_width or y >= known.most_height:
            return "wall"
        if known.notes[room_at(x, y)] & VISITED:
            return "visited"
        return "safe" if (x, y) in believed and believed[x, y].is_safe else "fog"

    texts = grid(
        lambda x, y: _believed(believed[x, y]) if (x, y) in believed else _sensed(known, room_at(x, y))
    )
    words = known.game.WORDS
    legend = f"b: breeze, s: stench, g: {words.glitter}"
    return Picture(
        tiles=grid(ground),  # type: ignore[arg-type]
        pieces=(Piece(rows.index(y), columns.index(x), f"facing {HEADINGS[known.heading]}"),),
        labels=tuple(
            Label(row, column, str(text))
            for row, line in enumerate(texts)
            for column, text in enumerate(line)
            if text
        ),
        heat=grid(lambda x, y: believed[x, y].danger if (x, y) in believed else 0.0),  # type: ignore[arg-type]
        row_names=tuple(map(str, rows)),
        column_names=tuple(map(str, columns)),
        legend=f"{legend}, {BELIEFS.format(wumpus=words.wumpus.split()[-1])}"
        if reports is not None
        else legend,
    )


def _around(middle: int, length: int, most: int) -> range:
    first = max(min(middle - most // 2, length - most), 0)
    return range(first, min(first + most, length))


def _sensed(known: Knowledge, room: int) -> str:
    notes = known.notes[room]
    has_gold = room == known.gold_room and not known.has_gold
    return "b" * bool(notes & BREEZY) + "s" * bool(notes & SMELLY) + "g" * has_gold


def _believed(report: Report) -> str:
    if report.is_safe:
        return "ok"
    hazards = {"P": report.pit, "W": report.wumpus}
    if certain := "".join(letter for letter, belief in hazards.items() if belief.certain):
        return f"{certain}!"
    return "".join(letter for letter, belief in hazards.items() if belief.certain is None) + percent(
        report.danger
    )


def percent(probability: float) -> str:
    """Never 0% or 100% by rounding alone."""
    return (
        "<1%"
        if 0 < probability < 0.01
        else ">99%"
        if 0.99 < probability < 1 - 1e-12
        else f"{probability:.0%}"
    )
