"""The operations that Ponder supplies in place of Python's or Numba's.

A *primitive* writes LLVM itself. It is called with the program and its arguments' types, and returns
its result's type and a function that emits it, or None if it has nothing to say about these types.
A *stand-in* is plain Python that is compiled in place of another function.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from numba.core import errors

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

Type: TypeAlias = Any  # one of Numba's types
Value: TypeAlias = Any  # one of LLVM's values
Emit: TypeAlias = Callable[["Lowering", list[Value]], Value]
Operation: TypeAlias = tuple[Type, Emit]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Primitive:
    define: Callable[..., Operation | None]

    def __call__(self, *arguments: Any) -> Any:
        raise NotImplementedError("a primitive exists only in compiled code")


def place_of(loc: Any) -> tuple[str, int]:
    """The file and line of one of Numba's locations."""
    return loc.filename, loc.line


class RefusalError(errors.TypingError):
    """Code that cannot be compiled. `advice` says why and what to write instead."""

    def __init__(self, advice: str, place: tuple[str, int] | None = None) -> None:
        super().__init__(advice)
        self.advice = advice
        self.place = place
        self.loc: Any = None  # of the statement, in the function that was last being typed


REPLACEMENTS: dict[Any, Any] = {}
OVERRIDES: dict[Any, list[Primitive]] = defaultdict(list)
METHODS: dict[str, list[tuple[Any, Any]]] = defaultdict(list)


def replaces(*originals: Any) -> Callable[[Function], Function]:
    """Use this in place of every call to `originals`."""

    def register(replacement: Function) -> Function:
        REPLACEMENTS.update(dict.fromkeys(originals, replacement))
        return replacement

    return register


def overrides(*operations: Any) -> Callable[[Callable[..., Operation | None]], Primitive]:
    """Offer a primitive each use of these operators or built-in functions, ahead of Numba."""

    def register(define: Callable[..., Operation | None]) -> Primitive:
        for operation in operations:
            OVERRIDES[operation].append(Primitive(define))
        return Primitive(define)

    return register


def method(owners: Any, name: str) -> Callable[[Function], Function]:
    """Give a method to the types that are instances of `owners`."""

    def register(implementation: Function) -> Function:
        METHODS[name].append((owners, implementation))
        return implementation

    return register
