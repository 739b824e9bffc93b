"""Turns a compiled kernel into bytes and back, without waking the compiler."""

from collections.abc import Callable
from typing import Any

from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys


def serialise(kernel: CompileResult) -> bytes:
    with global_compiler_lock:
        saved: bytes = serialize.dumps((bool(kernel.metadata["allocates"]), kernel._reduce()))
    return saved


def restore(saved: tuple[bool, tuple[Any, ...]]) -> Callable[..., Any]:
    allocates, parts = saved
    with global_compiler_lock:
        context = cpu_target.target_context
        if allocates:
            rtsys.initialize(context)
        entry_point: Callable[..., Any] = CompileResult._rebuild(context, *parts).entry_point
    return entry_point
