"""A training's folder. The checkpoint holds all that matters, and the other files are made from it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ponder.agents.learning import Array
from ponder.arena import tensor_files
from ponder.arena.policies import POLICY
from ponder.arena.tensor_files import Contents
from ponder.core import folders
from ponder.core.errors import InputError

CHECKPOINT, CURVE = "checkpoint.safetensors", "curve.csv"
MADE_FROM_IT = (POLICY, CURVE, "curve.png", "curve.svg")
CARRY_ON = "The last checkpoint is kept, and the same command will carry on."
ELSEWHERE = "Choose another folder with --out, or delete this one."


@dataclass(frozen=True)
class Course:
    """What is learnt, and how. Only the same course may carry on in a folder."""

    world: str
    agent: str
    options: dict[str, Any]
    settings: dict[str, Any]
    seed: int
    maps: str
    world_code: str

    def difference(self, asked: "Course") -> str:
        pairs = [
            ("the world ", self.world, asked.world),
            ("the agent ", self.agent, asked.agent),
            *((f"{name}=", self.options.get(name), each) for name, each in asked.options.items()),
            ("other maps", self.maps, asked.maps),
            *((f"{name}=", self.settings.get(name), each) for name, each in asked.settings.items()),
            ("the seed ", self.seed, asked.seed),
            ("a world whose code has since changed", self.world_code, asked.world_code),
        ]
        for words, before, now in pairs:
            if before != now:
                return f"{words}{before}, not {now}" if words.endswith((" ", "=")) else words
        return ""


@dataclass
class Log:
    """How far a course has got."""

    course: Course
    steps: int = 0
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)


def read(folder: Path) -> tuple[Log, Mapping[str, Array]] | None:
    """The log and the learner's arrays, if a training has begun here."""
    with folders.naming(folder):
        others = [name for name in MADE_FROM_IT if (folder / name).exists()]
        if not (folder / CHECKPOINT).exists():
            if others:
                raise InputError(f"{folder} holds a {others[0]}, but no checkpoint. {ELSEWHERE}")
            return None
    try:
        arrays, fields = tensor_files.read("checkpoint", folder / CHECKPOINT)
        return Log(**{**fields, "course": Course(**fields["course"])}), arrays
    except InputError as error:
        raise InputError(f"{error} {ELSEWHERE}") from None
    except (TypeError, LookupError):
        raise InputError(f"{folder / CHECKPOINT} is damaged: its metadata is wrong. {ELSEWHERE}") from None


def write(folder: Path, log: Log, arrays: Mapping[str, Array], others: Mapping[str, bytes]) -> None:
    checkpoint = tensor_files.encode("checkpoint", Contents(arrays, asdict(log)))
    folders.save(folder, {CHECKPOINT: checkpoint, **others}, CARRY_ON)
