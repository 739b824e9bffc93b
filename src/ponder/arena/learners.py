"""The agents that can be trained. PyTorch is imported only to train a network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ponder.agents import dqn_options, q_learning
from ponder.agents.encoding import observation_of
from ponder.agents.learning import Array, Learner, Policy
from ponder.agents.network import Network
from ponder.agents.q_table import situation_of
from ponder.arena.stage import Stage
from ponder.core.errors import InputError, unknown
from ponder.core.plain import plain
from ponder.core.settings import Setting, parse_options, resolve

USUAL, DEVICES = "dqn", ("cpu", "cuda")


@dataclass(frozen=True)
class LearnerKind:
    summary: str
    options: Sequence[Setting]
    learner: Callable[[Stage, int, str, int, Mapping[str, Any]], Learner]
    """Given the stage, a seed, the device, the number of threads and the options."""
    policy: Callable[[Mapping[str, Array]], Policy]
    sight: Callable[[Any, Any], Any]
    """What its policy is shown of a game's state, in a form that `==` can compare."""
    seconds: float
    """The usual budget."""


def _dqn(stage: Stage, seed: int, device: str, threads: int, options: Mapping[str, Any]) -> Learner:
    from ponder.agents.dqn import DQN
    from ponder.arena.environments import environments_of

    return DQN(environments_of(stage, dqn_options.ENVIRONMENTS, threads, device), seed, device, **options)


def _q_learning(stage: Stage, seed: int, device: str, threads: int, options: Mapping[str, Any]) -> Learner:
    from ponder.arena.environments import q_learner

    if device != "cpu":
        raise InputError("q-learning runs only on the CPU. Leave --device out.")
    return q_learner(stage, seed, **options)


def _observation(game: Any, state: Any) -> Any:
    return observation_of(game, state).ravel().tolist()


def _situation(game: Any, state: Any) -> Any:
    return plain(situation_of(game, state))


LEARNERS = {
    "dqn": LearnerKind(
        "A neural network, which can play what it has not met",
        dqn_options.OPTIONS,
        _dqn,
        Network,
        _observation,
        60,
    ),
    "q-learning": LearnerKind(
        "A table, for games with few situations",
        q_learning.OPTIONS,
        _q_learning,
        q_learning.Table,
        _situation,
        5,
    ),
}


def find_learner(agent: str | None) -> tuple[str, dict[str, Any]]:
    """The name in `dqn:width=64`, and the value of every option."""
    if not isinstance(agent, str | None):
        raise InputError(f"The agent to train is a name, {' or '.join(LEARNERS)}, not {agent!r}.")
    typed, _, options = (agent or USUAL).partition(":")
    if (name := typed.strip().lower().replace("_", "-")) not in LEARNERS:
        raise unknown("learning agent", typed, LEARNERS)
    return name, resolve(LEARNERS[name].options, parse_options(options), name)
