"""Why an agent acted, as data that any view can show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ponder.core.picture import Picture


@dataclass(frozen=True)
class Thought:
    reason: str = ""
    picture: Picture | None = None
    """The world as the agent knows it."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What a program may want to check, as keys for JSON."""
