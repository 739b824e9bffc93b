"""Calls a plain Python function as machine code, compiling it only if no cache has it."""

import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np

from ponder.core import cache, progress, workers
from ponder.core.errors import BadIndexError, PonderError
from ponder.native import shapes
from ponder.native.fingerprint import fingerprint
from ponder.native.marks import compiled_as
from ponder.native.workspace import StoppedError, Workspace

_loaded: dict[str, Callable[..., Any]] = {}
_loading: dict[str, threading.Lock] = {}  # one for each kernel, since verifying one may load others


@dataclass(frozen=True)
class AsState:
    """Marks an argument as a state, whose tuples must stay tuples."""

    value: Any
    shape: shapes.Shape | None = None  # one that it fits, if not its own


class Call:
    """A function and its arguments. The result comes back flat, as numbers and vectors' addresses."""

    def __init__(self, function: Callable[..., Any], *arguments: Any, passed: tuple[Any, ...] = ()) -> None:
        """`passed` has examples of the function's last arguments, which come with each `direct` call."""
        assert isinstance(function, FunctionType)
        self._function = function
        (values, self._shape), self._passed = _shaped(arguments), _shaped(passed)[1]
        self.key = fingerprint(function, shapes.Tuple((self._shape, self._passed), None))
        self._owners: list[np.ndarray[Any, Any]] = []
        self._rebound: list[np.ndarray[Any, Any]] = []
        place = partial(_place, self._owners)
        self._address, self._values = place(shapes.pack(self._shape, values, place)), values

    def rebind(self, first: int, *arguments: Any) -> bool:
        """Replace the arguments from position `first` on, if the new ones have the same shapes."""
        values, shape = _shaped(arguments)
        if shape.items != self._shape.items[first:]:
            return False
        self._rebound = []
        words = shapes.pack(shape, values, partial(_place, self._rebound))
        self._owners[-1][len(self._owners[-1]) - len(words) :] = words
        return True

    def is_loaded(self) -> bool:
        return self.key in _loaded

    def load(self, title: str, verify: Callable[[], None] = lambda: None) -> None:
        """Find or make the machine code. New code is kept only if `verify` does not raise."""
        with _loading.setdefault(self.key, threading.Lock()):
            if self.is_loaded():
                return
            from ponder.native import machine_code

            if saved := cache.load(f"{self.key}.kernel"):
                _loaded[self.key] = machine_code.restore(pickle.loads(saved))
                return
            with progress.task(f"Compiling {title}", at_once=True):
                from ponder.native.compiler.entry import compile_kernel

                kernel = compile_kernel(self._function, self._shape, self._passed, self.key)
                verify()
            cache.save(f"{self.key}.kernel", machine_code.serialise(kernel))
            _loaded[self.key] = kernel.entry_point

    def run(self, workspace: Workspace) -> Any:
        """Run the loaded code, without holding Python's global lock."""
        whole = self._owners[-1]
        words = {bool: whole, int: whole, float: whole.view(np.float64)}
        for owner, name, kind, offset in self._changing_fields:
            words[kind][offset] = getattr(owner, name)
        try:
            return _loaded[self.key](self._address, (), workspace.address)
        except (StoppedError, MemoryError):
            raise
        except Exception as error:
            raise _located(error, workspace.place_of_error()) from None
        finally:
            for owner, name, kind, offset in self._changing_fields:
                setattr(owner, name, kind(words[kind][offset]))

    def direct(self) -> Callable[[tuple[Any, ...]], Any]:
        """What to call with the passed arguments, where a call must cost well under a microsecond.

        The function may use no vector. A passed array must be dense, and is seen as flat, with the dtype of
        its example. Keep this object for as long as the result is used.
        """
        self._workspace = Workspace()
        entry, address, workspace = _loaded[self.key], self._address, self._workspace.address
        return lambda passed: entry(address, passed, workspace)

    @cached_property
    def _changing_fields(self) -> list[tuple[Any, str, type, int]]:
        return list(shapes.changing_fields(self._shape, self._values))


def loaded_count() -> int:
    return len(_loaded)


def _shaped(arguments: tuple[Any, ...]) -> tuple[list[Any], shapes.Tuple]:
    values = [each.value if isinstance(each, AsState) else each for each in arguments]
    return values, shapes.Tuple(tuple(map(_shape, arguments)), None)


def _shape(argument: Any) -> shapes.Shape:
    if isinstance(argument, AsState):
        return argument.shape or shapes.shape_of(argument.value, state=True)
    return shapes.shape_of(argument)


def _place(owners: list[np.ndarray[Any, Any]], content: np.ndarray[Any, Any] | list[Any]) -> int:
    """The address of the content, which `owners` keeps alive."""
    owners.append(content if isinstance(content, np.ndarray) else np.array(content, np.int64))
    return int(owners[-1].ctypes.data)


def run(title: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Compile a function that returns numbers or fills arrays, and call it."""
    call = Call(function, *arguments)
    call.load(title)
    with Workspace() as workspace:
        return call.run(workspace)


def always_compiled(title: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """For heavy work on stateful objects and arrays: even the interpreter calls it as machine code."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @compiled_as(function)
        def call(*arguments: Any) -> None:
            workers.wait(workers.start(lambda: run(title, function, *arguments)))

        return call

    return decorate


def _located(error: Exception, place: str) -> Exception:
    """Compiled code leaves no traceback, so its errors must say where they came from."""
    if not place:
        return error
    if type(error) is IndexError:
        return BadIndexError(f"{place}: {error or 'index out of range'}")
    if isinstance(error, PonderError):
        return type(error)(f"{place}: {error}")
    error.add_note(f"Raised in compiled code at {place}")
    return error
