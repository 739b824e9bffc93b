"""What is known of a function's variables before their types are inferred."""

import enum
import inspect
from collections import defaultdict
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import ir, ir_utils

from ponder.native.compiler import kinds, python, records
from ponder.native.compiler.reading import Body, is_expression
from ponder.native.compiler.registry import RefusalError, Type

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program

CONSTANTS = (ir.Const, ir.Global, ir.FreeVar)
UNKNOWN = object()


class Callee(NamedTuple):
    function: Any
    receiver: list[ir.Var]  # `self`, for a method
    shared: list[ir.Var] | None  # the variables of an inner function's closure


class Facts:
    def __init__(self, program: "Program", body: Body, arguments: tuple[Type, ...]) -> None:
        self.program, self.body, self.arguments = program, body, arguments
        self.definitions: dict[str, list[Any]] = {}
        # For each call, the functions through which it was copied here: they must not be copied again.
        self.ancestry: dict[ir.Expr, tuple[CodeType, ...]] = defaultdict(lambda: (body.code.func_id.code,))

    def refresh(self) -> None:
        self.definitions = ir_utils.build_definitions(self.body.blocks)

    def origin(self, variable: ir.Var) -> Any:
        """The one definition that a variable is a copy of, or None if there are several."""
        found, seen, waiting = [], set(), [variable.name]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for definition in self.definitions.get(name, ()):
                    if source := _copied(definition):
                        waiting.append(source.name)
                    else:
                        found.append(definition)
        return found[0] if len(found) == 1 else None

    def users(self, made: ir.Expr) -> list[Any]:
        statements = (each for block in self.body.blocks.values() for each in block.body)
        nodes = (each.value if isinstance(each, ir.Assign) else each for each in statements)
        return [
            node
            for node in nodes
            if isinstance(node, ir.Inst) and not _copied(node)
            if any(self.origin(variable) is made for variable in node.list_vars())
        ]

    def value(self, variable: ir.Var) -> Any:
        origin = self.origin(variable)
        if is_expression(origin, "getattr"):
            owner = self.value(origin.value)
            if inspect.ismodule(owner) or isinstance(owner, type | enum.Enum):
                found = getattr(owner, origin.attr, UNKNOWN)
                return UNKNOWN if inspect.ismethod(found) and found.__self__ is owner else found
        return origin.value if isinstance(origin, CONSTANTS) and not self.is_iterator(variable) else UNKNOWN

    def is_iterator(self, variable: ir.Var) -> bool:
        return any(is_expression(each, "getiter") for each in self.definitions.get(variable.name, ()))

    def kind(self, variable: ir.Var) -> Type | None:
        origin = self.origin(variable)
        try:
            if isinstance(origin, ir.Arg):
                return self.arguments[origin.index]
            if isinstance(origin, CONSTANTS):
                return self.program.type_of(origin.value)
            if is_expression(origin, "getattr") and (owner := self.kind(origin.value)) is not None:
                found = records.attribute(self.program, owner, origin.attr)
                return found and found[0]
        except RefusalError:
            pass  # inference will meet it again, and knows the line
        return None

    def callee(self, call: Any) -> Callee | None:
        """The Python function that an expression calls, if it is known and could be copied in."""
        if not is_expression(call, "call") or call.vararg:
            return None
        origin, kind = self.origin(call.func), self.kind(call.func)
        if is_expression(origin, "make_function"):
            found = Callee(origin.code, [], origin.closure)
        elif isinstance(kind, kinds.Method) and not isinstance(kind.this, kinds.Code):
            found = Callee(self.program.replacement(kind.target), [origin.value], None)
        elif isinstance(kind, kinds.Code):
            found = Callee(self.program.replacement(kind.target), [], None)
        else:
            found = Callee(python.stand_in(self.value(call.func), call, self.is_generator), [], None)
        if not isinstance(found.function, FunctionType):
            return None
        is_recursive = found.function.__code__ in self.ancestry[call] and not python.is_stand_in(
            found.function
        )
        return None if is_recursive else found

    def is_generator(self, variable: ir.Var) -> bool:
        callee = self.callee(self.origin(variable))
        return callee is not None and inspect.isgeneratorfunction(callee.function)


def _copied(node: Any) -> ir.Var | None:
    """The variable whose value a definition passes on. A generator is its own iterator."""
    if isinstance(node, ir.Var):
        return node
    return node.value if is_expression(node, "cast", "getiter") else None
