"""How a world takes the agents that students write for a course."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, NamedTuple

from ponder.core.faults import MethodResult


class Dialect(NamedTuple):
    """A course's own way of writing an agent."""

    modules: Mapping[str, str]
    """The course's modules that such a file may import, each with the name of Ponder's stand-in for it."""
    adapt: Callable[[ModuleType, Any], Callable[[], Any] | None]
    """Given a user's module and the settings as attributes: what builds an agent with `act`, or else None."""
    describe: str
    """What it looks for, as in "a class MyAI with getAction()"."""
    test_methods: Callable[[int, Callable[..., Any]], list[MethodResult]] | None = None
    """Given a seed and `ask`. `ask(function, *arguments)` has the student's process call
    `function(module, *arguments)`, and gives the result as JSON has it, or raises a `Fault`."""
