"""Numba's type inference, taught Ponder's types and operations."""

import copy
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import errors, ir, typeinfer, types, typing
from numba.core.registry import cpu_target

from ponder.native.compiler import advice, dicts, kinds, records, sets
from ponder.native.compiler.registry import RefusalError, Type
from ponder.native.marks import is_stateful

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
        sets.refuse_showing_order(function, given)
        if dicts.is_on_dict(function, given):
            return dicts.signature(self, function, given)
        found = cpu_target.typing_context.resolve_function_type(function, tuple(arguments), keywords)
        return None if found and any(map(kinds.loses, arguments, found.args)) else found

    def resolve_getattr(self, kind: Type, name: str) -> Any:
        found = records.attribute(self.program, kind, name)
        return found[0] if found else cpu_target.typing_context.resolve_getattr(kind, name)

    def resolve_setattr(self, kind: Type, name: str, given: Type) -> Any:
        records.assignment(kind, name, given)
        return typing.signature(types.none, kind, given)

    def resolve_setitem(self, *given: Type) -> Any:
        if self.program.call(operator.setitem, given):
            return typing.signature(types.none, *given)
        if dicts.is_on_dict(operator.setitem, given):
            return dicts.signature(self, operator.setitem, given)
        items, _, item = given
        if isinstance(items, kinds.Row | kinds.Record):
            return None
        if isinstance(items, types.List) and kinds.loses(item, items.dtype):
            raise RefusalError(advice.for_list_item(items, item))
        return cpu_target.typing_context.resolve_setitem(*given)

    def unify_pairs(self, first: Type, second: Type) -> Any:
        if first == second:
            return first
        both = first, second
        if all(isinstance(each, types.Integer) for each in both):
            return types.int64  # Numba would make a float of uint64 and int64
        if all(isinstance(each, types.BaseTuple) for each in both) and len(first) == len(second):
            items = [self.unify_pairs(*pair) for pair in zip(first, second, strict=True)]
            named = kinds.class_of(first) if kinds.class_of(first) is kinds.class_of(second) else None
            return None if None in items else kinds.tuple_of(items, named)
        if all(isinstance(each, kinds.Record) for each in both) and first.cls is second.cls:
            if is_stateful(first.cls) or kinds.parts(first) is None:
                return None
            items = [self.unify_pairs(*pair) for pair in zip(*map(kinds.parts, both), strict=True)]
            return None if None in items else kinds.with_parts(first, items)
        if all(isinstance(each, types.BaseTuple | kinds.Row) for each in both):
            rows = [each.dtype for each in both if isinstance(each, kinds.Row)]
            items = [item for each in both if isinstance(each, types.BaseTuple) for item in kinds.plain(each)]
            item = self.unify_types(*rows, *items)
            return None if item is None or any(each != item for each in rows) else kinds.Row(item)
        if all(isinstance(each, types.Array) for each in both):
            # Either may be a new array, whose references must be counted.
            first, second = (
                types.Array(each.dtype, each.ndim, each.layout, not each.mutable) for each in both
            )
        return super().unify_pairs(first, second)


class _BuildTuple(typeinfer.BuildTupleConstraint):
    """Numba would keep literals, and so take `(0, n)` for a tuple of mixed types."""

    def __call__(self, inference: "Inference") -> None:
        items = [inference.typevars[item.name] for item in self.items]
        if all(item.defined for item in items):
            built = kinds.tuple_of([kinds.plain(item.getone()) for item in items])
            inference.add_type(self.target, built, loc=self.loc)


class _BuildSet(typeinfer.BuildSetConstraint):
    """Numba would take `{9}` for a set that can hold only nines."""

    @staticmethod
    def container_type(item: Type) -> Type:
        return types.Set(kinds.plain(item))


class _TypeEmptyContainer(NamedTuple):
    """An empty list or set takes the type of one that it is joined with, as in `items += more`."""

    items: str
    other: str
    loc: ir.Loc

    def __call__(self, inference: "Inference") -> None:
        items, other = (inference.typevars[name].type for name in (self.items, self.other))
        for container in types.List, types.Set:
            if isinstance(items, container) and not items.is_precise() and isinstance(other, container):
                inference.add_type(self.items, container(other.dtype), loc=self.loc)


class _Spread(NamedTuple):
    """In `f(*items)`, the number of arguments must be known."""

    items: str
    loc: ir.Loc

    def __call__(self, inference: "Inference") -> None:
        kind = inference.typevars[self.items].type
        if kind is not None and not isinstance(kind, types.BaseTuple):
            raise RefusalError(
                f"`*` in a call needs a tuple of fixed length, not {kinds.describe(kind)}. Write a loop."
            )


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
            self.type_empty_results()
            try:
                return Types(*self.unify())
            except Exception as error:
                raise advice.for_whole_function(self, error) from None

    def settle(self) -> None:
        """Apply the constraints until the types stop changing. Only the errors left then are real."""
        before, failures = None, list[tuple[Any, Exception]]()
        while before != (after := self.get_state_token()):
            before, failures = after, []
            for constraint in self.constraints.constraints:
                try:
                    constraint(self)
                except Exception as error:  # Numba also fails in ways that it does not mean to
                    failures.append((constraint, error))
        if failures:
            # One failure leaves other types undecided, and those failures tell nothing.
            raise advice.for_constraint(self, *min(failures, key=lambda each: "Undecided" in str(each[1])))

    def type_empty_results(self) -> None:
        """Give `return []` the type of the lists that are returned elsewhere."""
        for variable in self._get_return_vars():
            found = self.typevars[variable.name]
            if found.defined and not found.getone().is_precise():
                result = self.known_result()
                if result is not None and result.is_precise():
                    self.add_type(variable.name, result, loc=variable.loc)
                    self.propagate_refined_type(variable.name, result)
                    self.settle()

    def known_result(self) -> Type | None:
        """What the `return`s that could be typed give. A recursive function starts from this."""
        known = (self.typevars[variable.name] for variable in self._get_return_vars())
        found = [kinds.plain(variable.getone()) for variable in known if variable.defined]
        return self.context.unify_types(*found) if found else None

    def constrain_statement(self, statement: Any) -> None:
        try:
            super().constrain_statement(statement)
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var):
                sides = statement.value.name, statement.target.name
                self.constraints.append(_TypeEmptyContainer(*sides, statement.loc))
        except Exception as error:
            raise advice.for_statement(statement, error) from None

    def typeof_expr(self, statement: ir.Assign, target: ir.Var, expression: ir.Expr) -> None:
        if expression.op == "inplace_binop":
            sides = expression.lhs.name, expression.rhs.name
            self.constraints.append(_TypeEmptyContainer(*sides, statement.loc))
        if expression.op == "call" and expression.vararg:
            self.constraints.append(_Spread(expression.vararg.name, statement.loc))
        if expression.op == "build_tuple":
            self.constraints.append(_BuildTuple(target.name, expression.items, statement.loc))
        elif expression.op == "build_set" and expression.items:
            self.constraints.append(_BuildSet(target.name, expression.items, statement.loc))
        else:
            super().typeof_expr(statement, target, expression)

    def typeof_global(self, statement: ir.Assign, target: ir.Var, node: Any) -> None:
        if node.value is ir.UNDEFINED:
            raise RefusalError(f"the name {node.name!r} is not defined.")
        self.typeof_const(statement, target, node.value)

    def typeof_const(self, statement: ir.Assign, target: ir.Var, value: Any) -> None:
        self.add_type(target.name, self.program.type_of(value), loc=statement.loc)
