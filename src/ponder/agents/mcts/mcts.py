"""Monte Carlo tree search with UCT (Kocsis and Szepesvári, 2006), for any number of players and chance.

Each simulation walks down the tree by the most promising moves, adds to it, plays the game out at random,
and credits each move on the way with what its player got. The search runs both compiled and interpreted.
"""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ponder.agents.decider import Decider, Findings, Turn, require_positive
from ponder.agents.mcts.findings import findings_of, merged
from ponder.agents.mcts.payoffs import most_possible
from ponder.agents.mcts.proofs import drawn_child, prove, proved_ending, stakes
from ponder.agents.mcts.rollouts import RANDOM_BITS, next_random, play_out
from ponder.agents.mcts.tree import AT_ROOT, IN_GAME, NO_NODE, ROOT, Tree, new_tree
from ponder.core import bits, chance
from ponder.core.decision import Decision
from ponder.core.errors import InputError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import prefetch
from ponder.native.marks import PYTHON_ONLY

if TYPE_CHECKING:
    from ponder.agents.deciding import Session

USUAL_SIMULATIONS, LONG_SEARCH = 10_000, 50_000
USUAL_MEGABYTES = 256.0
UNLIMITED = 2**62
USUAL_ROLLOUT_MOVES = 500
CHECKED_SIMULATIONS = 50  # at each move, these check that a rollout policy's actions are legal
SMALLEST_SHARE, MOST_TREES = 500_000, 16
ROOT_LOGS = [math.sqrt(max(length - 0.5, 1) * math.log(2)) for length in range(64)]
"""About sqrt(ln(n)), by the bit length of n. The true function would take a tenth of the time."""


@dataclass(frozen=True)
class MCTS(Decider):
    """Monte Carlo tree search. It ends after `simulations` or `seconds`, or once the value is proved."""

    simulations: int | None = field(default=None, metadata=PYTHON_ONLY)
    """For each move. With neither this nor `seconds`, 10,000."""
    seconds: float | None = field(default=None, metadata=PYTHON_ONLY)
    seed: int | None = field(default=None, metadata=PYTHON_ONLY)
    """With `simulations`, it fixes the decision, whatever `threads` is."""
    heuristic: Callable[[Any, Any, int], float] | None = None
    """`heuristic(game, state, player)`: the worth of a state at which a rollout is cut."""
    rollout: Callable[[Any, Any, float], Any] | None = None
    """`rollout(game, state, random)`: the action to play in a rollout, given a number from 0 up to 1."""
    rollout_moves: int | None = field(default=None, metadata=PYTHON_ONLY)
    """The players' moves after which a rollout is cut: 500, or 0 with a heuristic and no `rollout`."""
    exploration: float = 0.6
    """The weight of doubt against the mean payoff, as a share of the range of the payoffs."""
    megabytes: float = USUAL_MEGABYTES
    """Once its trees take this much, the search goes on without growing them."""
    threads: int | str = field(default=1, metadata=PYTHON_ONLY)
    """The most cores to use for a compiled game; 0 or "all" for every one. Each tree uses one."""
    trees: int | None = field(default=None, metadata=PYTHON_ONLY)
    """How many independent trees share the simulations. By default: one for each thread if there is
    only a time limit, and else 1, or 2 from a million simulations, 4 from four million, and so on."""

    def __post_init__(self) -> None:
        for name in "simulations", "trees":
            require_positive(name, getattr(self, name), numbers.Integral)
        require_positive("seconds", self.seconds)
        for name in "exploration", "megabytes":
            require_positive(name, getattr(self, name) or 0)
            object.__setattr__(self, name, float(getattr(self, name)))
        if self.trees is not None and self.trees > MOST_TREES:
            raise InputError(f"trees must be {MOST_TREES} at most, not {self.trees}.")
        if not (self.seed is None or isinstance(self.seed, numbers.Integral)):
            raise InputError(f"seed must be a whole number, not {self.seed!r}.")
        if not (self.rollout_moves is None or _is_count(self.rollout_moves)):
            raise InputError(f"rollout_moves must be a whole number, 0 or more, not {self.rollout_moves!r}.")
        if not (self.threads == "all" or _is_count(self.threads)):
            raise InputError(f'threads must be a whole number, or 0 or "all", not {self.threads!r}.')
        if not (self.rollout is None or callable(self.rollout)):
            raise InputError(f"rollout must be a function of (game, state, random), not {self.rollout!r}.")

    # The options with their defaults filled in. Compiled code reads these, so one kernel serves all budgets.

    @cached_property
    def quota(self) -> int:
        return min(int(self.simulations or (UNLIMITED if self.seconds else USUAL_SIMULATIONS)), UNLIMITED)

    @cached_property
    def tree_count(self) -> int:
        count = 1
        while self.quota < UNLIMITED and count < MOST_TREES and self.quota >= 2 * count**2 * SMALLEST_SHARE:
            count *= 2
        return min(int(self.trees or count), self.quota)

    @cached_property
    def longest_rollout(self) -> int:
        usual = USUAL_ROLLOUT_MOVES if self.heuristic is None or self.rollout else 0
        return usual if self.rollout_moves is None else min(int(self.rollout_moves), UNLIMITED)

    @cached_property
    def own_seed(self) -> tuple[bool, int]:
        return self.seed is not None, bits.word(self.seed or 0)

    @cached_property
    def grown_here(self) -> tuple[int, int]:
        """A range of the trees. Each thread's copy of the decider has its own."""
        return 0, self.tree_count

    def session(self, game: Any) -> "Session":
        from ponder.agents.mcts.sessions import session_for

        return session_for(self, game)

    def decide(self, game: Any, state: Any = None) -> Decision:
        """Choose an action. The last call's tree is reused, if it is of this game and holds the state."""
        from ponder.agents.mcts.sessions import decide_again

        return decide_again(self, game, state)

    def memory(self, game: Any, state: Any) -> list[Tree]:
        return [new_tree(state) for _ in range(self.grown_here[0], self.grown_here[1])]

    def search(self, game: Any, state: Any, memory: list[Tree], turn: Turn) -> Findings:
        for at in range(len(memory)):
            memory[at].move_to(game, state, turn.is_first)
            self._grow(game, memory[at], self.grown_here[0] + at, turn)
        findings = findings_of(game, memory[0], turn.wants_line)
        for at in range(1, len(memory)):
            findings = merged(findings, findings_of(game, memory[at], turn.wants_line))
        return findings

    def _grow(self, game: Any, tree: Tree, number: int, turn: Turn) -> None:
        """Run one tree's share of the simulations. Asked again about its root, it has none left to run."""
        seed = chance.word(self.own_seed[1] if self.own_seed[0] else turn.seed, number)
        share, done = (self.quota + number) // self.tree_count, tree.simulations
        most_nodes = tree.nodes_in(self.megabytes / self.tree_count)
        if share >= LONG_SEARCH:
            tree.make_room(min(most_nodes, tree.nodes_in(USUAL_MEGABYTES / self.tree_count)))
        if self.quota == UNLIMITED:
            done[AT_ROOT] = 0
        if tree.links[ROOT][1] == 0:
            tree.expand(game, ROOT, seed & RANDOM_BITS)
        while done[AT_ROOT] < share and tree.tallies[ROOT][3] < most_possible(game) and turn.budget.expand():
            random = chance.word(seed, done[IN_GAME]) & RANDOM_BITS
            if self._simulate(game, tree, random, len(tree.states) < most_nodes, turn.budget):
                done[IN_GAME] += 1
                done[AT_ROOT] += 1

    def _simulate(self, game: Any, tree: Tree, random: int, may_grow: bool, budget: Budget) -> bool:
        """One simulation, unless time runs out."""
        leaf, is_proved, random = self._descend(game, tree, random, may_grow)
        if is_proved:
            state, is_over = proved_ending(tree, leaf, random), True
        else:
            is_checked = tree.simulations[AT_ROOT] < CHECKED_SIMULATIONS
            state, is_over = play_out(
                game, tree.states[leaf], self.rollout, self.longest_rollout, random, is_checked, budget
            )
        if is_over:
            tree.payoffs.score(game, state, self.heuristic)
        elif budget.is_spent():
            return False
        else:
            tree.payoffs.estimate(game, state, self.heuristic)
        self._back_up(game, tree, random, is_proved)
        return True

    def _descend(self, game: Any, tree: Tree, random: int, may_grow: bool) -> tuple[int, bool, int]:
        """Fill the tree's path. Returns its last node, whether that is now proved, and the random number."""
        node, chooser, better = ROOT, CHANCE, NO_NODE
        loss, _, ceiling = stakes(game, tree)
        tree.path.clear()
        while True:
            tree.path.append((node, chooser, better))
            random = next_random(random)
            if tree.links[node][1] == 0:
                # A leaf grows at its second visit; the root's children at once, which shows any loss in one.
                if not may_grow or (tree.tallies[node][2] == 0 and len(tree.path) > 2):
                    return node, False, random
                tree.expand(game, node, random ^ RANDOM_BITS)
                loss, _, ceiling = stakes(game, tree)
            player = tree.links[node][2]
            if hasattr(game, "outcomes") and player == CHANCE:
                child, better = _draw(tree, node, random, ceiling)
            else:
                weight = self.exploration * tree.payoffs.spread(player)
                child, better = _select(tree, node, weight, loss, ceiling)
            if child == NO_NODE:
                return node, prove(game, tree, node, chooser, ceiling), random
            node, chooser = child, player

    def _back_up(self, game: Any, tree: Tree, random: int, is_proved: bool) -> None:
        """Credit each node on the path with its chooser's payoff, and carry a proof as far as it goes."""
        _, win, ceiling = stakes(game, tree)
        for step in range(len(tree.path) - 1, -1, -1):
            node, chooser, better = tree.path[step]
            if is_proved and step < len(tree.path) - 1:
                is_proved = prove(game, tree, node, chooser, ceiling)
            _credit(tree, node, chooser, win)
            if better != NO_NODE and step > 1:
                tree.payoffs.score(game, proved_ending(tree, better, random), self.heuristic)


def _select(tree: Tree, node: int, weight: float, loss: float, ceiling: float) -> tuple[int, int]:
    """The unproved child with the highest upper confidence bound, or none if the node can be proved.

    A proved child has nothing left to teach. If one beats that bound, it is returned too: the nodes above
    are credited with its result, since the player would choose it.
    """
    tallies, visits = tree.tallies, tree.tallies[node][2]
    first, count, _, _ = tree.links[node]
    weight *= ROOT_LOGS[visits.bit_length()]
    chosen, highest, proved, proved_value = NO_NODE, -math.inf, NO_NODE, loss
    for child in range(first, first + count):
        value, doubt, _, proof = tallies[child]
        prefetch(tree.links, child)
        if proof < ceiling:
            bound = value + weight * doubt
            if bound > highest:
                chosen, highest = child, bound
        elif value >= ceiling:
            return NO_NODE, child
        elif value > proved_value:
            proved, proved_value = child, value
    return chosen, proved if proved_value > highest else NO_NODE


def _draw(tree: Tree, node: int, random: int, ceiling: float) -> tuple[int, int]:
    """Like `_select`, for chance. If the outcome drawn is proved, the next that is not is explored."""
    first, count, _, _ = tree.links[node]
    drawn = drawn_child(tree, node, random)
    if tree.tallies[drawn][3] < ceiling:
        return drawn, NO_NODE
    for distance in range(1, count):
        child = first + (drawn - first + distance) % count
        if tree.tallies[child][3] < ceiling:
            return child, drawn
    return NO_NODE, drawn


def _credit(tree: Tree, node: int, chooser: int, win: float) -> None:
    value, doubt, visits, proof = tree.tallies[node]
    visits += 1
    if chooser != CHANCE:
        share = 1 / visits
        doubt = math.sqrt(share)
        if proof < win:
            value += (tree.payoffs.latest[chooser] - value) * share
    tree.tallies[node] = value, doubt, visits, proof


def _is_count(value: object) -> bool:
    return isinstance(value, numbers.Integral) and int(value) >= 0
