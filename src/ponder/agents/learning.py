"""What learning agents share: the games that they practise on, and what a trainer asks of them."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

Array = np.ndarray[Any, Any]


class Feedback(NamedTuple):
    """A row for each game. The arrays are the caller's to keep. On a GPU they are PyTorch's tensors."""

    observations: Any
    rewards: Any
    terminated: Any
    truncated: Any
    masks: Any
    """Which actions are legal next, or None in a game where all always are."""


class Environments(Protocol):
    """Many games of one kind, stepped together. An action is a position in the list of all actions."""

    count: int
    action_count: int
    observation_shape: tuple[int, ...]

    def reset(self, seed: int) -> Feedback:
        """Game number `i` gets the episodes of the seed `seed + i`."""

    def step(self, actions: Any) -> Feedback:
        """A game that ended in the last step ignores its action, and begins a new episode with no reward."""


class Policy(Protocol):
    """What was learnt. It needs nothing but NumPy, and is made again from its `arrays`."""

    arrays: Mapping[str, Array]

    def values(self, game: Any, state: Any) -> Array:
        """The worth of each of all the actions."""


class Learner(Protocol):
    steps: int
    """How many actions it has taken."""

    def learn(self, progress: float) -> None:
        """Practise for a moment. `progress` is the share of the whole training that is done, from 0 to 1."""

    def policy(self) -> Policy: ...

    def checkpoint(self) -> dict[str, Array]:
        """All that `restore` needs to carry on."""

    def restore(self, arrays: Mapping[str, Array]) -> None: ...
