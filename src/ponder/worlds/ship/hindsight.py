"""Given a fire's whole course: how long each cell stays linked to the button, and near enough to it.

This code runs both compiled and interpreted.
"""

from ponder.native.containers import frontier, recycle_vectors, vectors_in_use
from ponder.worlds.ship.chart import BUTTON, DEADLINE, IGNITION, LIFELINE, STRIDE, Chart, steps_of


def add_hindsight(chart: Chart) -> None:
    _work_back(chart, LIFELINE, 0)
    _work_back(chart, DEADLINE, 1)


def _work_back(chart: Chart, column: int, pace: int) -> None:
    """A cell's time is its best neighbour's, or its own ignition if that is sooner, less `pace`.

    Latest first, from the button, each cell is settled by the first neighbour that reaches it.
    """
    mark, button, stride = vectors_in_use(), int(chart[BUTTON]), int(chart[STRIDE])
    chart[button, column] = chart[button, IGNITION]
    queue = frontier(0, 0, ())
    queue.push(-int(chart[button, column]), 0, button)
    while queue.heap:
        earliness, _, cells = queue.take(len(chart))
        for cell in cells:
            for step in steps_of(stride):
                time = min(-int(earliness), int(chart[cell + step, IGNITION])) - pace
                if time >= 0 and chart[cell + step, column] < 0:
                    chart[cell + step, column] = time
                    queue.push(-time, 0, cell + step)
    recycle_vectors(mark)
