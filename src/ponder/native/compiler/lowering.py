"""Numba's translation from typed IR to LLVM, taught Ponder's operations."""

import operator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, lowering, types

from ponder.native import origins
from ponder.native.compiler import (
    advice,
    control,
    counting,
    exactness,
    kinds,
    lists,
    operators,
    records,
    sets,
    words,
)
from ponder.native.compiler.bodies import is_expression
from ponder.native.compiler.registry import Operation, RefusalError, Type, Value

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program


class Lowering(lowering.Lower):
    """Writes one function into the program's module. Its last argument is the workspace's address."""

    def __init__(self, program: "Program", descriptor: Any, code: ir.FunctionIR) -> None:
        super().__init__(program.context, program.library, descriptor, code, metadata={})
        self.program, self.module = program, program.module

    # What primitives use.

    @property
    def workspace(self) -> Value:
        return self.fnargs[-1]

    @property
    def site(self) -> words.Site:
        return words.Site(self.context, self.builder)

    @property
    def is_checked(self) -> bool:
        return origins.is_checked(self.loc.filename)

    @property
    def is_users(self) -> bool:
        return not origins.is_ponders(self.loc.filename)

    def cast(self, value: Value, source: Type, target: Type) -> Value:
        if all(isinstance(each, types.List) for each in (source, target)) and source.dtype != target.dtype:
            raise RefusalError(advice.for_list_item(source, target.dtype))
        return self.context.cast(self.builder, value, source, target)

    def share(self, kind: Type, value: Value) -> Value:
        """A new reference to a value, as every operation must return."""
        self.incref(kind, value)
        return value

    def constant(self, value: Any) -> Value:
        kind = self.program.type_of(value)
        if isinstance(kind, kinds.Code):
            return self.context.get_dummy_value()
        if isinstance(kind, types.BaseTuple | types.Array | kinds.Sequence | kinds.Record | kinds.Member):
            return words.constant(self, value)
        value = getattr(kind, "literal_value", value)
        return self.share(kind, self.context.get_constant_generic(self.builder, kind, value))

    def fail_if(self, condition: Value, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, error, (message,))

    def apart(self, region: str, access: Value) -> Value:
        """Tell LLVM that this load or store cannot touch what those of other regions do."""
        if isinstance(access, llvm.LoadInstr | llvm.StoreInstr):
            add, zero = self.module.add_metadata, words.WORD(0)
            node = add([region, add(["ponder"]), zero])
            access.set_metadata("tbaa", add([node, node, zero]))
        return access

    # Numba's hooks.

    def incref(self, kind: Type, value: Value) -> None:
        if counting.is_board(kind):
            counting.count(self, kind, value, "incref")
        else:
            super().incref(kind, value)

    def decref(self, kind: Type, value: Value) -> None:
        if counting.is_board(kind):
            counting.count(self, kind, value, "decref")
        else:
            super().decref(kind, value)

    def lower_inst(self, statement: Any) -> None:
        first = self.builder.block, len(self.function.blocks)
        if isinstance(statement, ir.Return):
            self.check_copy(statement.value, self.fndesc.restype)
            self.place_errors(*first)
            super().lower_inst(statement)
        elif isinstance(statement, ir.SetAttr):
            record, given = statement.target.name, statement.value.name
            _, emit = records.assignment(self.typeof(record), statement.attr, self.typeof(given))
            emit(self, [self.loadvar(record), self.loadvar(given)])
        else:
            super().lower_inst(statement)
            self.place_errors(*first)

    def place_errors(self, first: llvm.Block, added_from: int) -> None:
        """Whatever leaves the function from these blocks is an error, which gets the user's line."""
        if self.is_users:
            current = self.builder.block
            for block in first, *self.function.blocks[added_from:]:
                if isinstance(block.terminator, llvm.Ret):
                    self.builder.position_before(block.terminator)
                    control.note_place(self)
            self.builder.position_at_end(current)

    def check_copy(self, variable: ir.Var, target: Type) -> None:
        if self.is_users and (source := self.typeof(variable.name)) != target:
            exactness.check_widening(self, self.loadvar(variable.name), source, target)

    def lower_assign(self, kind: Type, statement: ir.Assign) -> Value:
        node = statement.value
        if isinstance(node, ir.Const | ir.Global | ir.FreeVar):
            return self.cast(self.constant(node.value), self.program.type_of(node.value), kind)
        if isinstance(node, ir.Var):
            self.check_copy(node, kind)
            # Shared first, since a tuple that becomes a row hands its items over to it.
            source = self.typeof(node.name)
            return self.cast(self.share(source, self.loadvar(node.name)), source, kind)
        return super().lower_assign(kind, statement)

    def lower_expr(self, kind: Type, expression: ir.Expr) -> Value:
        operation, operands = None, []
        if is_expression(expression, "binop", "inplace_binop"):
            operands = [expression.lhs, expression.rhs]
            operation = self.operation(expression.fn, operands)
        elif is_expression(expression, "unary", "getiter"):
            operands = [expression.value]
            operation = self.operation(expression.fn if expression.op == "unary" else "getiter", operands)
        elif expression.op == "build_tuple":
            items = [(self.typeof(each.name), self.loadvar(each.name)) for each in expression.items]
            built = kinds.tuple_of([each for each, _ in items])
            value = self.context.make_tuple(self.builder, built, [self.share(*each) for each in items])
            return self.cast(value, built, kind)
        elif expression.op == "build_list" and not expression.items and isinstance(kind, types.List):
            return lists.empty(self, kind)
        elif expression.op == "exhaust_iter":
            sets.refuse_loop(self.typeof(expression.value.name))
            self.refuse_passing_over("getiter", [expression.value])
        elif expression.op == "static_getitem" and expression.index_var:
            self.refuse_passing_over(operator.getitem, [expression.value, expression.index_var])
        elif expression.op == "getattr":
            operands = [expression.value]
            operation = records.attribute(self.program, self.typeof(expression.value.name), expression.attr)
        if operation:
            return self.apply(operation, [self.loadvar(each.name) for each in operands], kind)
        return super().lower_expr(kind, expression)

    def refuse_passing_over(self, function: Any, operands: list[ir.Var]) -> None:
        """Numba would go straight to a named tuple's fields, past the method of its class."""
        given = tuple(self.typeof(each.name) for each in operands)
        if isinstance(given[0], types.BaseNamedTuple) and operators.by_method(self.program, function, given):
            raise RefusalError(
                "a NamedTuple's own __getitem__ or __iter__ is not used here. Use a dataclass."
            )

    def lower_getitem(
        self, kind: Type, expression: ir.Expr, owner: ir.Var, index: ir.Var, signature: Any
    ) -> Value:
        if operation := self.operation(operator.getitem, [owner, index]):
            value = self.loadvar(owner.name)
            value.slot = self.varmap.get(owner.name)  # spares a tuple a copy
            return self.apply(operation, [value, self.loadvar(index.name)], kind)
        return super().lower_getitem(kind, expression, owner, index, signature)

    def lower_setitem(self, owner: ir.Var, index: ir.Var, item: ir.Var, signature: Any) -> Value:
        if operation := self.operation(operator.setitem, [owner, index, item]):
            return self.apply(
                operation, [self.loadvar(each.name) for each in (owner, index, item)], types.none
            )
        exactness.check_store(self, self.typeof(owner.name), self.loadvar(item.name), self.typeof(item.name))
        return super().lower_setitem(owner, index, item, signature)

    def lower_call(self, kind: Type, call: ir.Expr) -> Value:
        function, keywords = self.typeof(call.func.name), dict(call.kws)
        given = [(self.typeof(each.name), self.loadvar(each.name)) for each in call.args]
        if call.vararg:
            spread = self.typeof(call.vararg.name)
            given += zip(
                spread,
                cgutils.unpack_tuple(self.builder, self.loadvar(call.vararg.name), len(spread)),
                strict=True,
            )
        given += [(self.typeof(each.name), self.loadvar(each.name)) for each in keywords.values()]
        if operation := self.program.call(function, tuple(each for each, _ in given), tuple(keywords)):
            values = [value for _, value in given]
            if isinstance(function, kinds.Method):
                values.insert(0, self.builder.extract_value(self.loadvar(call.func.name), 0))
            elif isinstance(function, kinds.Record | kinds.Sequence):
                values.insert(0, self.loadvar(call.func.name))
            return self.apply(operation, values, kind)
        if getattr(function, "typing_key", None) == "list.append":
            (source, item), owner = given[0], function.this
            item = self.cast(self.share(source, item), source, owner.dtype)
            lists.append(self, owner, self.loadvar(call.func.name), item)
            return self.context.get_dummy_value()
        return super().lower_call(kind, call)

    def operation(self, function: Any, operands: list[ir.Var]) -> Operation | None:
        return self.program.call(function, tuple(self.typeof(each.name) for each in operands))

    def apply(self, operation: Operation, values: list[Value], kind: Type) -> Value:
        result = operation[1](self, values)
        return self.cast(self.context.get_dummy_value() if result is None else result, operation[0], kind)
