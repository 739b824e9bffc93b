"""Has numba-cuda compile the same plain functions that Ponder's compiler takes."""

import inspect
from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from numba import cuda
from numba.cuda import extending, types

from ponder.native import origins
from ponder.native.compiler.integers import ON_WORDS
from ponder.native.compiler.unpacking import emit_unpacking
from ponder.native.unpacking import unpack_bits

_known: set[Callable[..., Any]] = set()


@cache
def kernel_of(function: Callable[..., None]) -> Any:
    if not cuda.config.ENABLE_CUDASIM:
        _register(function)

    def kernel(count: int, arrays: tuple[Any, ...], flag: bool) -> None:
        index = cuda.grid(1)
        if index < count:
            function(index, arrays, flag)

    return cuda.jit(kernel)


def _register(function: Any) -> None:
    """Let device code call a function, and each of Ponder's own that it names."""
    if function in _known:
        return
    _known.add(function)
    if function in ON_WORDS:
        _define(function, types.int64, _on_words(ON_WORDS[function]))
    elif function is unpack_bits:
        _define(function, types.none, _unpacking)
    else:
        extending.register_jitable(function)
        code = function.__code__
        names = [name for each in (code, *code.co_consts) for name in getattr(each, "co_names", ())]
        named = [function.__globals__.get(name) for name in names]
        named += [
            getattr(each, name, None) for each in named if isinstance(each, ModuleType) for name in names
        ]
        for each in named:
            if isinstance(each, FunctionType) and not origins.is_library(each):
                _register(each)


def _define(function: Any, result: Any, emit: Callable[..., Any]) -> None:
    def typer(*arguments: Any) -> Any:
        return result

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    extending.type_callable(function)(lambda context: typer)
    extending.lower_builtin(function, types.VarArg(types.Any))(emit)


def _on_words(instructions: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(values, signature.args, strict=True)
        return instructions(builder, *(context.cast(builder, *each, types.int64) for each in given))

    return emit


def _unpacking(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    emit_unpacking(builder, array.data, values[1:], on_gpu=True)
    return context.get_dummy_value()
