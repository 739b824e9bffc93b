"""Feature-space search (Shoham and Schaeffer, 2020). This code runs both compiled and interpreted.

A state's features name its *cell*. The cells take turns, so progress in any one feature gets its share of
the work. On its turn a cell plays its lightest move, where weight counts the departures from advice.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ponder.agents.heaps import EMPTY, Heaps, empty_heaps
from ponder.agents.search import LIMIT, ROOT, SOLVED, UNSOLVABLE, Outcome, Tree, empty_tree
from ponder.agents.solver import Solver
from ponder.core.game import require
from ponder.core.values import same
from ponder.native.budget import Budget
from ponder.native.containers import like, vector

FIRST_QUEUED, LATER_QUEUED = 3, 12  # of a state's unadvised moves. Most of the others are never needed
PLAY = NO_CELL = -1


class Entry(NamedTuple):
    weight: int
    features: Any
    tie: int
    parent: int
    node: int
    resume: int
    """PLAY; or the parent's move of this number was the last to be queued, and more should be."""


class Offer(NamedTuple):
    features: Any
    tie: int
    move: Any
    """An action of `rated_actions`, or else the next state."""
    is_advised: bool


@dataclass(frozen=True)
class FESS(Solver):
    """Feature-space search. Finds a plan, not a cheap one, in a game that supplies features and advice."""

    favours_best: bool = True
    """Whether the best cell so far gets every second turn."""

    def prepared(self, game: Any) -> Self:
        require(game, ["features"], "FESS")
        return self

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        """Without a plan, the path leads to the state with the best features."""
        tree, features = empty_tree(game, start), game.features(start)
        cells, queues, is_played = empty_tree(self, features), vector(EMPTY), vector(False)
        heaps = empty_heaps(Entry(0, features, 0, ROOT, ROOT, PLAY))
        offers = vector(Offer(features, 0, 0 if hasattr(game, "rated_actions") else start, False))
        cells.add(features, ROOT)
        tree.add(start, ROOT)
        is_played.append(False)
        queues.append(heaps.push(EMPTY, heaps.items[EMPTY]))

        best, best_node, best_cell, turn, is_extra_turn = (features, 2**62), ROOT, 0, 0, False
        while True:
            is_extra_turn = is_extra_turn and queues[best_cell] != EMPTY
            cell = best_cell if is_extra_turn else (turn := _next_with_moves(queues, turn))
            if cell == NO_CELL:
                return Outcome(UNSOLVABLE, tree.path_from(best_node), False)
            entry, queues[cell] = heaps.items[queues[cell]], heaps.rest(queues[cell])
            node, weight, home = entry.node, entry.weight, cell
            if entry.resume != PLAY:
                node, weight = entry.parent, weight - 1
            elif is_played[node]:
                continue
            if not budget.expand():
                return Outcome(LIMIT, tree.path_from(best_node), False)
            if entry.resume == PLAY:
                is_played[node], tree.parents[node] = True, entry.parent
                if game.is_goal(tree.states[node]):
                    return Outcome(SOLVED, tree.path_from(node), False)
                if hasattr(game, "is_dead") and game.is_dead(tree.states[node]):
                    continue
                if (entry.features, entry.tie) < best:
                    best, best_node = (entry.features, entry.tie), node
                # A state that got worse stays in its best ancestor's cell, or bad cells would multiply.
                if entry.features < cells.states[cell]:
                    home = cells.node_of(entry.features, ROOT)
                    if home == len(queues):
                        queues.append(EMPTY)
                        best_cell = home if entry.features < cells.states[best_cell] else best_cell
            _list_offers(game, tree.states[node], offers)
            budget.generate(len(offers))
            queues[home] = _queue(
                game, tree, heaps, queues[home], offers, node, weight, entry.resume, is_played
            )
            if not is_extra_turn:
                turn = (turn + 1) % len(queues)
            is_extra_turn = self.favours_best and cell != best_cell


def _next_with_moves(queues: list[int], turn: int) -> int:
    for skipped in range(len(queues)):
        if queues[cell := (turn + skipped) % len(queues)] != EMPTY:
            return cell
    return NO_CELL


def _list_offers(game: Any, state: Any, offers: list[Offer]) -> None:
    offers.clear()
    if hasattr(game, "rated_actions"):
        for features, tie, action, is_advised in game.rated_actions(state):
            offers.append(Offer(features, tie, action, is_advised))
        return
    for action in game.actions(state):
        child = like(state, game.result(state, action))
        offers.append(Offer(game.features(child), 0, child, False))
    if hasattr(game, "advice"):
        for action in game.advice(state):
            child = like(state, game.result(state, action))
            for at in range(len(offers)):
                if same(offers[at].move, child):
                    offers[at] = offers[at]._replace(is_advised=True)


def _queue(
    game: Any,
    tree: Tree,
    heaps: Heaps,
    heap: int,
    offers: list[Offer],
    parent: int,
    weight: int,
    last: int,
    is_played: list[bool],
) -> int:
    """Queue a state's advised moves and the best few others; or the next few after the move `last`."""

    def push(heap: int, at: int, weight: int) -> int:
        features, tie, move, _ = offers[at]
        state = tree.states[parent]
        child = like(state, game.result(state, move)) if hasattr(game, "rated_actions") else move
        node = tree.node_of(child, parent)
        if node == len(is_played):
            is_played.append(False)
        return heap if is_played[node] else heaps.push(heap, Entry(weight, features, tie, parent, node, PLAY))

    for at in range(len(offers) * (last == PLAY)):
        if offers[at].is_advised:
            heap = push(heap, at, weight)
    for _ in range(FIRST_QUEUED if last == PLAY else LATER_QUEUED):
        last = _next_best(offers, last)
        if last == PLAY:
            return heap
        heap = push(heap, last, weight + 1)
    features, tie, _, _ = offers[last]
    return heaps.push(heap, Entry(weight + 1, features, tie, parent, len(is_played), last))


def _next_best(offers: list[Offer], last: int) -> int:
    def rank(at: int) -> tuple[Any, int, int]:
        return offers[at].features, offers[at].tie, at

    best = PLAY
    for at in range(len(offers)):
        if (best == PLAY or rank(at) < rank(best)) and (last == PLAY or rank(last) < rank(at)):
            best = at
    return best
