"""Numba's type inference, taught Ponder's types and operations."""

import copy
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import errors, ir, typeinfer, types, typing
from numba.core.registry import cpu_target

from ponder.native.compiler import advice, kinds, records
from ponder.native.compiler.registry import RefusalError, Type

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program


class Typing(typing.Context):
    """Numba's typing context, which asks the program first. Other users of Numba never see it."""

    program: "Program"

    @staticmethod
    def for_program(program: "Program") -> "Typing":
        context: Typing = copy.copy(cpu_target.typing_context)
        context.__class__, context.program = Typing, program
        return context

    def resolve_function_type(self, function: Any, arguments: Iterable[Type], keywords: Any) -> Any:
        given = (*arguments, *dict(keywords).values())
        if operation := self.program.call(function, given, tuple(dict(keywords))):
            return typing.signature(operation[0], *given)
        return cpu_target.typing_context.resolve_function_type(function, tuple(arguments), keywords)

    def resolve_getattr(self, kind: Type, name: str) -> Any:
        found = records.attribute(self.program, kind, name)
        return found[0] if found else cpu_target.typing_context.resolve_getattr(kind, name)

    def resolve_setitem(self, *given: Type) -> Any:
        if self.program.call(operator.setitem, given):
            return typing.signature(types.none, *given)
        return cpu_target.typing_context.resolve_setitem(*given)

    def unify_pairs(self, first: Type, second: Type) -> Any:
        if first != second and isinstance(first, types.BaseTuple) and isinstance(second, types.BaseTuple):
            if len(first) != len(second):
                return None
            items = [self.unify_pairs(*pair) for pair in zip(first, second, strict=True)]
            named = kinds.class_of(first) if kinds.class_of(first) is kinds.class_of(second) else None
            return None if None in items else kinds.tuple_of(items, named)
        return super().unify_pairs(first, second)


class Types(NamedTuple):
    variables: dict[str, Type]
    result: Type
    calls: dict[Any, Any]


class Inference(typeinfer.TypeInferer):
    def __init__(self, program: "Program", code: ir.FunctionIR, arguments: tuple[Type, ...]) -> None:
        super().__init__(program.typing, code, errors.WarningsFixer(errors.NumbaWarning))
        self.program, self.arguments = program, arguments
        for position, (name, kind) in enumerate(zip(code.arg_names, arguments, strict=True)):
            self.seed_argument(name, position, kind)

    def run(self) -> Types:
        context = cpu_target.typing_context
        with context.callstack.register(cpu_target.target_context.target, self, self.func_id, self.arguments):
            self.build_constraint()
            self.settle()
            try:
                return Types(*self.unify())
            except errors.TypingError as error:
                raise advice.for_whole_function(self, error) from None

    def settle(self) -> None:
        """Apply the constraints until the types stop changing. Only the errors left then are real."""
        before, failures = None, []
        while before != (after := self.get_state_token()):
            before, failures = after, []
            for constraint in self.constraints.constraints:
                try:
                    constraint(self)
                except errors.NumbaError as error:
                    failures.append((constraint, error))
        if failures:
            # One failure leaves other types undecided, and those failures tell nothing.
            raise advice.for_constraint(self, *min(failures, key=lambda each: "Undecided" in str(each[1])))

    def known_result(self) -> Type | None:
        """What the `return`s that could be typed give. A recursive function starts from this."""
        known = (self.typevars[variable.name] for variable in self._get_return_vars())
        found = [kinds.plain(variable.getone()) for variable in known if variable.defined]
        return self.context.unify_types(*found) if found else None

    def constrain_statement(self, statement: Any) -> None:
        try:
            super().constrain_statement(statement)
        except errors.NumbaError as error:
            raise advice.for_statement(statement, error) from None

    def typeof_global(self, statement: ir.Assign, target: ir.Var, node: Any) -> None:
        if node.value is ir.UNDEFINED:
            raise RefusalError(f"the name {node.name!r} is not defined.")
        self.typeof_const(statement, target, node.value)

    def typeof_const(self, statement: ir.Assign, target: ir.Var, value: Any) -> None:
        self.add_type(target.name, self.program.type_of(value), loc=statement.loc)
