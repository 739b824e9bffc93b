"""How a world that agents play step by step declares its agents, its maps and its explanations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ponder.agents.players import Player
from ponder.core.picture import Picture
from ponder.core.settings import Setting, Settings
from ponder.core.thought import Thought
from ponder.worlds.dialect import Dialect

UPPER_BOUND = "upper bound"
"""The role of an agent that is shown what the others are not."""
YARDSTICK = "yardstick"
"""The role of an agent that no fair one can beat on average. Regret is measured against it."""


@dataclass(frozen=True)
class AgentKind:
    summary: str
    make: Callable[..., Player]
    """Given the game, and the options by name. The player is compiled with the game if both allow it."""
    options: Sequence[Setting] = ()
    role: str = ""
    is_compiled: bool = True
    is_heavy: bool = False
    """Whether even one episode is worth compiling for."""


class Map(NamedTuple):
    name: str
    content: Any
    """A 2D array, as the game's `draw(seed)` gives and its `start_on(map)` takes.

    Where chance adds something to a file's map, the game has `draw_on(map, seed)`. Its `largest_map()` gives
    an array as large as any that it draws.
    """


@dataclass(frozen=True)
class Maps:
    suffix: str
    read: Callable[[str], list[Map]]
    """The maps in a file. It may also take `file:name`, for one of them."""
    write: Callable[[Any], str]
    built_in: Mapping[str, Any] = field(default_factory=dict)
    """Contents by name."""
    mismatch: Callable[[Any, Any], str] = lambda game, content: ""
    """Why this game, with its settings, cannot be played on this map."""


class Narrator(Protocol):
    """Follows one episode, to say what the agent knew and why it acted."""

    def before(self, state: Any, action: Any) -> Thought:
        """Called once the player has chosen. The action is None if it gives up."""

    def after(self, state: Any) -> Thought:
        """Called with the last state."""


@dataclass(frozen=True)
class Episodes:
    game: Callable[[Settings], Any]
    agents: Mapping[str, AgentKind] = field(default_factory=dict)
    """Besides `random`, which every world has. The first is the default."""
    default_agent: str = ""
    """In a world that deciders can play: one of them, with its options."""
    decider_defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By decider: its options, where it is given no limit."""
    unfit_deciders: tuple[str, ...] = ()
    """Those that would refuse the game, and so are not offered."""
    opening: int | None = None
    """How many random moves begin a match's game. By default one, unless chance varies the games."""
    maps: Maps | None = None
    dialect: Dialect | None = None
    narrator: Callable[[Any, Player], Narrator] | None = None
    view: Callable[[Any, Sequence[Any], Sequence[Any]], Picture] | None = None
    """What a person may see, given the game, the states so far and the actions between them."""
    hint: Callable[[Any, Sequence[Any], Sequence[Any]], str] | None = None
    measures: Mapping[str, type] = field(default_factory=dict)
    """What the game's `measures(state)` says of an episode, as floats: their names and their true types."""
    verdict: Callable[[Mapping[str, Any]], str] = lambda measures: ""
    """Those, in a sentence."""
    scores_success: bool = False
    """Whether an episode scores 1 for success and 0 otherwise, so that a mean is a rate."""
    practice: Settings = field(default_factory=dict)
    """Settings that training adds, so that it never meets the trials of the exam."""
    exam: Settings = field(default_factory=dict)
    """Settings that the evaluation of a trained policy adds."""
    fault_score: Callable[[Any], float] | None = None
    """Given the game: what a death scores, and so an episode in which a graded agent fails."""
    seed_bits: int = 63
    """The size of the seeds that `start(seed)` gets."""
    most_steps: int = 2**62
    """For a game that may never end."""
