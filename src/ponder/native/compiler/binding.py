"""Matches a call's arguments to a function's parameters."""

import inspect
import itertools
from typing import TYPE_CHECKING, Any

from ponder.native.compiler import kinds
from ponder.native.compiler.lowering import Lowering
from ponder.native.compiler.registry import RefusalError, Type, Value

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program


def bind(
    program: "Program", callee: Any, given: tuple[Type, ...], keywords: tuple[str, ...]
) -> tuple[dict[str, Type], Any]:
    """Each parameter's type, and a function that puts the values in that order, defaults included."""
    signature, positional = inspect.signature(callee, follow_wrapped=False), len(given) - len(keywords)
    try:
        bound = signature.bind(*range(positional), **dict(zip(keywords, itertools.count(positional))))
    except TypeError as error:
        raise RefusalError(f"{callee.__qualname__}(): {error}.") from None
    parameters = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            raise RefusalError(
                f"{callee.__qualname__}() takes **{name}, which is a dict. Name each parameter."
            )
        if parameter.kind is parameter.VAR_POSITIONAL:
            parameters[name] = kinds.tuple_of([given[at] for at in bound.arguments.setdefault(name, ())])
        else:
            parameters[name] = (
                given[bound.arguments[name]]
                if name in bound.arguments
                else program.type_of(parameter.default)
            )

    def gather(lower: Lowering, values: list[Value]) -> list[Value]:
        def value_of(name: str) -> Value:
            at = bound.arguments.get(name)
            if isinstance(at, tuple):
                return lower.context.make_tuple(
                    lower.builder, parameters[name], [values[each] for each in at]
                )
            return lower.constant(signature.parameters[name].default) if at is None else values[at]

        return [value_of(name) for name in parameters]

    return parameters, gather
