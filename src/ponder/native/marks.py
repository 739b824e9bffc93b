"""The marks that say what is compiled. Importing this file does not import Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

from ponder.core.errors import GameError

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])

PYTHON_ONLY = {"python_only": True}
"""Metadata for a dataclass field that compiled code never reads, so that it is not copied for it."""


def compiled(cls: Class) -> Class:
    """Have agents compile this game, with its heuristic and helpers, when they first meet it."""
    if not isinstance(cls, type):
        raise GameError(
            "@ponder.compiled goes on a game's class. Its heuristics and helpers need no mark: "
            "they are compiled with it."
        )
    setattr(cls, "__compiled__", True)  # noqa: B010
    return cls


def is_compiled(game: object) -> bool:
    """A subclass needs a mark of its own, since it may add code that cannot be compiled."""
    return "__compiled__" in vars(type(game))


def stateful(cls: Class) -> Class:
    """Let compiled code assign to the number fields of objects that Python made, as an agent's memory needs.

    A kernel shares the object's arrays, and hands its numbers back when it returns. It copies them once for
    each path to the object, so hold such an object in one place, and pass it to whatever else needs it.
    """
    setattr(cls, "__stateful__", True)  # noqa: B010
    return cls


def is_stateful(cls: type) -> bool:
    return hasattr(cls, "__stateful__")


def inlined(function: Function) -> Function:
    """Copy a large function into its compiled callers, as small ones are, where it may simplify."""
    setattr(function, "__inlined__", True)  # noqa: B010
    return function


def is_inlined(function: Callable[..., Any]) -> bool:
    return hasattr(function, "__inlined__")


def compiled_as(stand_in: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make compiled code that calls the decorated function get `stand_in` instead."""

    def mark(function: Function) -> Function:
        setattr(function, "__compiled_as__", stand_in)  # noqa: B010
        return function

    return mark
