"""Every error that Ponder raises on purpose."""

import difflib
import importlib
import sys
from collections.abc import Iterable
from types import ModuleType

SHORT_FOR = {
    "a*": "astar",
    "ida*": "idastar",
    "bfs": "breadth-first",
    "dfs": "depth-first",
    "alphabeta": "minimax",
    "uct": "mcts",
}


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
    listed = ", ".join(names) or "(none)"
    return InputError(f"There is no {kind} {name!r}.{guess(name, names)} Choose from: {listed}.")


def guess(name: str, choices: Iterable[str]) -> str:
    """A sentence, to go after another, that offers the nearest of `choices` if any is near."""
    folded = {each.casefold(): each for each in choices}
    folded |= {short: folded[full] for short, full in SHORT_FOR.items() if full in folded}
    nearest = difflib.get_close_matches(name.casefold(), folded, n=1)
    return f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""


def needed(module: str, extra: str, purpose: str) -> ModuleType:
    """Import what one of the package's extras brings, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PonderError(
            f"{purpose} needs the extra '{extra}' ({error}). Install it with:\n  {_installer(extra)}"
        ) from None


def _installer(extra: str) -> str:
    """It names the extra's packages, since Ponder is not on PyPI and its clone may be gone."""
    from importlib.metadata import requires

    marked = (each.partition(";") for each in requires("ponder") or ())
    packages = " ".join(f'"{package.strip()}"' for package, _, marker in marked if f"'{extra}'" in marker)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install {packages}"
