"""What was learnt, with what it was learnt on: an agent, and the file that holds it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ponder.agents.greedy import GreedyPlayer
from ponder.arena import tensor_files
from ponder.arena.learners import LEARNERS
from ponder.arena.policy_fit import first_choice, mismatch
from ponder.arena.stage import Stage
from ponder.arena.tensor_files import Contents
from ponder.core.errors import InputError
from ponder.core.files import user_path

POLICY, SUFFIX = "policy.safetensors", ".safetensors"
FIELDS = {"kind": str, "world": str, "settings": dict, "actions": list}


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    """A policy, as `run` and `compare` take it."""

    name: str
    contents: Contents
    """Its fields are those of FIELDS."""

    def __repr__(self) -> str:
        return self.name

    def encode(self) -> bytes:
        return tensor_files.encode("policy", self.contents)

    def player(self, stage: Stage) -> GreedyPlayer:
        arrays, fields = self.contents
        if reason := mismatch(fields, stage):
            raise InputError(f"{self.name} {reason}")
        game, state = first_choice(stage)
        try:
            player = GreedyPlayer(LEARNERS[fields["kind"]].policy(arrays), fields["actions"])
            player.choose(game, state)
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self.name} cannot play {stage.world.name}. {error}") from None
        return player


def policy_file(agent: Any) -> Path | None:
    """The policy's file, if this is its name or that of a training's folder."""
    if not isinstance(agent, str | Path) or not str(agent):
        return None
    try:
        path = user_path(agent)
        if (path / POLICY).exists():
            return path / POLICY
    except (OSError, ValueError, RuntimeError):
        return None
    return path if path.suffix.lower() == SUFFIX else None


def load(path: Path, name: str) -> Trained:
    arrays, fields = contents = tensor_files.read("policy", path)
    for key, kind in FIELDS.items():
        if not isinstance(fields.get(key), kind):
            raise InputError(f"{path} is damaged: its metadata lacks the {key}.")
    if fields["kind"] not in LEARNERS:
        raise InputError(f"{path} was learnt by {fields['kind']}, which this Ponder lacks. Upgrade Ponder.")
    if not all(np.isfinite(each).all() for each in arrays.values()):
        raise InputError(f"{path} holds numbers that are not finite.")
    return Trained(name, contents)
