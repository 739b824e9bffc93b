"""What is known of a function's variables before their types are inferred."""

import enum
import inspect
from collections import Counter, defaultdict
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import ir, ir_utils

from ponder.native import lookups
from ponder.native.compiler import iterators, kinds, python, records
from ponder.native.compiler.bodies import Body, is_expression, nodes_of
from ponder.native.compiler.registry import RefusalError, Type, place_of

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
        found = self.origins(variable)
        return found[0] if len(found) == 1 else None

    def origins(self, variable: ir.Var) -> list[Any]:
        found, seen, waiting = [], set(), [variable.name]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for definition in self.definitions.get(name, ()):
                    if source := _copied(definition):
                        waiting.append(source.name)
                    else:
                        found.append(definition)
        return found

    def users(self, made: ir.Expr) -> list[Any]:
        possible = self.possible_users(made)
        return [node for node in possible if any(self.origin(each) is made for each in node.list_vars())]

    def possible_users(self, made: ir.Expr) -> list[Any]:
        """Also those of a variable that holds this value only at times."""
        return [
            node
            for block in self.body.blocks.values()
            for node in nodes_of(block)
            if isinstance(node, ir.Inst) and not _copied(node)
            if any(each is made for variable in node.list_vars() for each in self.origins(variable))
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
        elif replacement := self.stand_in(call, kind):
            found = Callee(replacement, [], None)
        elif isinstance(kind, kinds.Code):
            found = Callee(self.program.replacement(kind.target), [], None)
        else:
            return None
        if not isinstance(found.function, FunctionType):
            return None
        is_recursive = found.function.__code__ in self.ancestry[call] and not python.is_stand_in(
            found.function
        )
        return None if is_recursive else found

    def stand_in(self, call: ir.Expr, kind: Type | None) -> Any:
        function = kind.target if isinstance(kind, kinds.Code) else self.value(call.func)
        if function is Counter and not call.args:
            text = "compiled code cannot fill a Counter. Write Counter(items), or {} and get(key, 0)."
            raise RefusalError(text, place_of(call.loc))
        if not call.args or function is UNKNOWN:
            return None
        last = [*call.args, *dict(call.kws).values()][-1]
        return python.stand_in(function, call, self.is_generator(call.args[0]), self.value(last))

    def is_empty(self, variable: ir.Var) -> bool:
        """Whether a value is known to hold nothing, so that its items have no type."""
        origin, kind = self.origin(variable), self.kind(variable)
        if is_expression(origin, "call"):
            function = self.value(origin.func)
            keeps_empty = (enumerate, zip, iterators.pool_of, iterators.by_position)
            return any(function is each for each in keeps_empty) and any(map(self.is_empty, origin.args))
        if kinds.is_dict(kind) and kind.cls is lookups.Lookup:  # type: ignore[union-attr]
            kind = kind.fields["_keys"]  # type: ignore[union-attr]
        return bool(kind == kinds.tuple_of([]))

    def is_generator(self, variable: ir.Var) -> bool:
        callee = self.callee(self.origin(variable))
        return callee is not None and inspect.isgeneratorfunction(callee.function)

    def is_view(self, made: Any) -> bool:
        """Whether an expression may be a dict's `keys()`, `values()` or `items()`."""
        method = self.origin(made.func) if is_expression(made, "call") and not made.args else None
        if not is_expression(method, "getattr") or method.attr not in ("keys", "values", "items"):  # type: ignore[union-attr]
            return False
        owner = self.kind(method.value)  # type: ignore[union-attr]
        return owner is None or kinds.is_dict(owner)


def _copied(node: Any) -> ir.Var | None:
    """The variable whose value a definition passes on. A generator is its own iterator."""
    if isinstance(node, ir.Var):
        return node
    return node.value if is_expression(node, "cast", "getiter") else None
