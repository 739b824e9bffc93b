"""The strongly connected components of a game's graph. This code runs both compiled and interpreted."""

from dataclasses import dataclass

from ponder.agents.game_graph import Graph
from ponder.agents.search import ROOT
from ponder.native.containers import fill, vector

UNMET, PLACED = -1, -2


@dataclass(frozen=True)
class Components:
    """Sets of positions that can all lead to one another. Each comes after every other that it leads to."""

    nodes: list[int]
    firsts: list[int]

    def count(self) -> int:
        return len(self.firsts) - 1

    def span(self, component: int) -> range:
        """Where its members are in `nodes`."""
        return range(self.firsts[component], self.firsts[component + 1])


def components_of(graph: Graph) -> Components:
    """Gabow's depth-first walk, with a stack of its own, since a game may be too long for recursion."""
    found = Components(vector(0), vector(0))
    path, waiting, starts, places = vector((0, 0)), vector(0), vector(0), vector(0)
    found.firsts.append(0)
    fill(places, len(graph.states), UNMET)  # where each node is in `waiting`
    path.append((ROOT, graph.firsts[ROOT]))
    while path:
        node, move = path.pop()
        if places[node] == UNMET:
            places[node] = len(waiting)
            starts.append(len(waiting))
            waiting.append(node)
        if move < graph.firsts[node + 1]:
            path.append((node, move + 1))
            target = graph.targets[move]
            if places[target] == UNMET:
                path.append((target, graph.firsts[target]))
            while 0 <= places[target] < starts[len(starts) - 1]:
                starts.pop()  # a cycle joins all that the walk has met since the target
        elif starts[len(starts) - 1] == places[node]:
            start = starts.pop()
            while len(waiting) > start:
                member = waiting.pop()
                places[member] = PLACED
                found.nodes.append(member)
            found.firsts.append(len(found.nodes))
    return found
