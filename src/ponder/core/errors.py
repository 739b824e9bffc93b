"""Every error that Ponder raises on purpose."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class PonderError(Exception):
    """The base of Ponder's errors. Its message is meant for people."""


class InputError(PonderError, ValueError):
    """A file, board, setting or option that cannot be used."""


class GameError(PonderError):
    """A game or heuristic that breaks the rules of the interface."""


class AgentError(PonderError):
    """An episode that could not go on: an agent's illegal action, or an error in its code or the game's."""


class IllegalActionError(AgentError, GameError):
    """An agent answered with something that is no legal action."""


class CompileError(GameError):
    """Code that cannot be compiled, or that acts differently once it is."""


class IntegerOverflowError(GameError, OverflowError):
    """A whole number outgrew the bits that hold it."""


class BadIndexError(GameError, IndexError):
    """Compiled code reached past the end of a tuple, list or array."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest one."""
    names = list(choices)
    nearest = difflib.get_close_matches(name, names, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(names) or '(none)'}.")


def needed(module: str, extra: str, purpose: str) -> ModuleType:
    """Import what one of the package's extras brings, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PonderError(
            f"{purpose} needs the extra '{extra}' ({error}). In Ponder's clone: pip install '.[{extra}]'"
        ) from None
