"""Copies generators and inner functions into the code that uses them.

A loop over a generator becomes plain jumps, so it costs nothing and cannot leak when it is left early.
A generator that is used in any other way becomes a list. What is known before inference is folded here
too: a module's attributes, `hasattr` and `is None`.
"""

import inspect
import operator
from collections import Counter, defaultdict
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import ir, ir_utils, types

from ponder.native import origins
from ponder.native.compiler import kinds, python, reading, records
from ponder.native.compiler.control import poll
from ponder.native.compiler.reading import Body, is_expression
from ponder.native.compiler.registry import RefusalError, Type

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program

CONSTANTS = (ir.Const, ir.Global, ir.FreeVar)
UNKNOWN = object()


class Callee(NamedTuple):
    function: FunctionType
    receiver: list[ir.Var]  # `self`, for a method
    shared: list[ir.Var] | None  # the variables of an inner function's closure


def flatten(program: "Program", function: FunctionType, arguments: tuple[Type, ...]) -> Body:
    """The IR of a function, with no generator or closure left in it."""
    flattener = _Flattener(program, _read(function), arguments)
    if inspect.isgeneratorfunction(function):
        flattener.return_list()
    while flattener.step():
        pass
    return flattener.body


def _read(function: FunctionType) -> Body:
    body = reading.read(function)
    for head, latch in body.latches.items():
        is_while = not any(body.blocks[head].find_exprs("iternext"))
        if is_while and origins.is_checked(function.__code__.co_filename):
            statements, loc = body.blocks[latch].body, body.blocks[latch].loc
            jump = statements.pop()
            stop = body.assign(statements, ir.Global("poll", poll, loc), loc)
            body.assign(statements, ir.Expr.call(stop, [], (), loc), loc)
            statements.append(jump)
    return body


class _Flattener:
    def __init__(self, program: "Program", body: Body, arguments: tuple[Type, ...]) -> None:
        self.program, self.body, self.arguments = program, body, arguments
        self.definitions: dict[str, list[Any]] = {}
        self.ancestry: dict[ir.Expr, tuple[CodeType, ...]] = defaultdict(lambda: (body.code.func_id.code,))
        self.copies = 0

    def step(self) -> bool:
        """Make one change, if any is left to make."""
        self.definitions = ir_utils.build_definitions(self.body.blocks)
        if self.fold():
            return True
        self.drop_unused()
        calls = {each: callee for each in self.body.assignments() if (callee := self.callee(each.value))}
        generators = {each.value: each for each in calls if inspect.isgeneratorfunction(calls[each].function)}
        for call, callee in calls.items():
            given = [self.origin(argument) for argument in call.value.list_vars()]
            takes_code = any(
                is_expression(each, "make_function") or _among(each, generators) for each in given
            )
            if call.value not in generators and (takes_code or python.is_stand_in(callee.function)):
                self.inline_call(call, callee)
                return True
        users = {made: self.users(made) for made in generators}
        for made, call in generators.items():
            if len(users[made]) == 1 and is_expression(users[made][0], "iternext"):
                self.inline_loop(call, calls[call], users[made][0])
                return True
        for made, call in generators.items():
            if not any(_among(user, generators) for user in users[made]):
                self.inline_call(call, calls[call])
                return True
        return False

    # What is known of a variable before inference.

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
            if inspect.ismodule(owner) or isinstance(owner, type):
                return getattr(owner, origin.attr, UNKNOWN)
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
        usable = (
            isinstance(found.function, FunctionType) and found.function.__code__ not in self.ancestry[call]
        )
        return found if usable else None

    def is_generator(self, variable: ir.Var) -> bool:
        callee = self.callee(self.origin(variable))
        return callee is not None and inspect.isgeneratorfunction(callee.function)

    # Folding.

    def fold(self) -> bool:
        changed = False
        for assignment in self.body.assignments():
            if isinstance(assignment.value, ir.Expr) and (known := self.known(assignment)) is not UNKNOWN:
                assignment.value = ir.Global("folded", known, assignment.loc)
                changed = True
        for block in self.body.blocks.values():
            if isinstance(branch := block.terminator, ir.Branch) and type(self.value(branch.cond)) is bool:
                block.body[-1] = ir.Jump(
                    branch.truebr if self.value(branch.cond) else branch.falsebr, branch.loc
                )
                changed = True
        if changed:
            self.body.drop_unreachable()
        return changed

    def known(self, assignment: ir.Assign) -> Any:
        expression = assignment.value
        if expression.op == "getattr":
            return self.value(assignment.target)
        if expression.op == "binop" and expression.fn in (operator.is_, operator.is_not):
            kind = self.kind(expression.lhs) if self.value(expression.rhs) is None else None
            if kind is not None and not isinstance(kind, types.Optional):
                return (kind == types.none) == (expression.fn is operator.is_)
        if expression.op == "call" and expression.args:
            function, first = self.value(expression.func), expression.args[0]
            if function is bool and type(self.value(first)) is bool:
                return self.value(first)
            if function is hasattr and (kind := self.kind(first)) is not None:
                return records.has(kind, self.value(expression.args[1]))
        return UNKNOWN

    def drop_unused(self) -> None:
        """Remove what folding and inlining left behind, since inference could not type it."""
        while True:
            statements = [each for block in self.body.blocks.values() for each in block.body]
            mentions = Counter(variable.name for each in statements for variable in each.list_vars())
            unused = {
                id(each)
                for each in self.body.assignments()
                if mentions[each.target.name] == 1
                if isinstance(each.value, (*CONSTANTS, ir.Var))
                or is_expression(each.value, "make_function", "build_tuple")
            }
            if not unused:
                return
            for block in self.body.blocks.values():
                block.body = [each for each in block.body if id(each) not in unused]

    # Inlining.

    def copy_in(self, call: ir.Assign, callee: Callee) -> tuple[list[Any], list[int]]:
        """Add the callee's blocks. Returns the statements that pass its arguments, and its labels."""
        inner, loc = _read(callee.function), call.loc
        self.copies += 1
        shared = dict(zip(callee.function.__code__.co_freevars, callee.shared or (), strict=False))
        names = {
            name: shared.get(variable.unversioned_name)
            or self.body.scope.define(f"{name}@{self.copies}", loc)
            for name, variable in inner.scope.localvars._con.items()
        }
        passing, parameters = self.bind(call, callee, inner.code.arg_names)
        for block in inner.blocks.values():
            block.scope = self.body.scope
            for statement in block.body:
                ir_utils.visit_vars_stmt(statement, lambda variable, _: names[variable.name], None)
        for assignment in inner.assignments():
            node = assignment.value
            if isinstance(node, ir.Arg):
                assignment.value = parameters[node.index]
            elif isinstance(node, ir.FreeVar) and node.name in shared:
                assignment.value = shared[node.name]
            elif is_expression(node, "call"):
                self.ancestry[node] = (*self.ancestry[call.value], callee.function.__code__)
        if python.is_stand_in(callee.function):
            _relocate(inner, loc)
        offset = max(self.body.blocks) + 1
        self.body.blocks.update(ir_utils.add_offset_to_labels(inner.blocks, offset))
        self.body.latches.update({head + offset: latch + offset for head, latch in inner.latches.items()})
        return passing, sorted(label + offset for label in inner.blocks)

    def bind(self, call: ir.Assign, callee: Callee, names: list[str]) -> tuple[list[Any], list[ir.Var]]:
        signature = inspect.signature(callee.function, follow_wrapped=False)
        try:
            bound = signature.bind(*callee.receiver, *call.value.args, **dict(call.value.kws))
        except TypeError as error:
            raise RefusalError(f"{callee.function.__name__}(): {error}.", _place(call.loc)) from None
        passing: list[Any] = []
        for name in names:
            parameter = signature.parameters[name]
            given = bound.arguments.get(name, ir.Global("default", parameter.default, call.loc))
            if parameter.kind is parameter.VAR_POSITIONAL:
                given = ir.Expr.build_tuple(list(bound.arguments.get(name, ())), call.loc)
            self.body.assign(passing, given, call.loc)
        return passing, [each.target for each in passing]

    def find(self, node: Any) -> tuple[int, int]:
        """The block that holds an expression, and its position there."""
        return next(
            (label, at)
            for label, block in self.body.blocks.items()
            for at, each in enumerate(block.body)
            if isinstance(each, ir.Assign) and each.value is node
        )

    def inline_call(self, call: ir.Assign, callee: Callee) -> None:
        label, at = self.find(call.value)
        block = self.body.blocks[label]
        passing, labels = self.copy_in(call, callee)
        after = self.body.add_block(block.body[at + 1 :])
        self.body.latches = {
            head: after if each == label else each for head, each in self.body.latches.items()
        }
        collected = None
        if inspect.isgeneratorfunction(callee.function):
            collected = self.body.assign(passing, ir.Expr.build_list([], call.loc), call.loc)
            self.append_yields(labels, collected)
        block.body[at:] = [*passing, ir.Jump(labels[0], call.loc)]
        for statements in self.returning(labels):
            leave = statements.pop()
            statements += [
                ir.Assign(collected or leave.value, call.target, leave.loc),
                ir.Jump(after, leave.loc),
            ]

    def inline_loop(self, call: ir.Assign, callee: Callee, fetch: ir.Expr) -> None:
        """Each `yield` jumps to the loop's body, which jumps back to the statement after it."""
        body, loc = self.body, call.loc
        for assignment in body.assignments():
            if is_expression(assignment.value, "getiter") and self.origin(assignment.target) is call.value:
                assignment.value = assignment.value.value
        label, at = self.find(call.value)
        passing, labels = self.copy_in(call, callee)
        body.blocks[label].body[at : at + 1] = [*passing, ir.Assign(ir.Const(None, loc), call.target, loc)]

        head, at = self.find(fetch)
        _, item, _, *copies, branch = body.blocks[head].body[at:]
        body.blocks[head].body[at:] = [ir.Jump(labels[0], loc)]
        for statements in self.returning(labels):
            still_needed = [_again(each) for each in copies if each.value != item.target]
            statements[-1:] = [*still_needed, ir.Jump(branch.falsebr, loc)]

        resumptions: list[int] = []
        which = body.variable(loc)
        while labels:
            label = labels.pop(0)
            statements = body.blocks[label].body
            at = next((at for at, each in enumerate(statements) if _is_yield(each)), -1)
            if at >= 0:
                given = statements[at]
                sent = ir.Assign(ir.Const(None, loc), given.target, loc)
                resumptions.append(body.add_block([sent, *statements[at + 1 :]]))
                labels.append(resumptions[-1])
                statements[at:] = [
                    ir.Assign(given.value.value, item.target, given.loc),
                    ir.Assign(ir.Const(len(resumptions) - 1, loc), which, loc),
                    *map(_again, copies),
                    ir.Jump(branch.truebr, loc),
                ]
        if body.latches.get(head) in body.blocks and resumptions:
            reading.redirect(body.blocks[body.latches[head]], head, self.switch(which, resumptions))
        body.drop_unreachable()

    def switch(self, which: ir.Var, targets: list[int]) -> int:
        """A block that jumps to `targets[which]`."""
        label, loc = targets[-1], which.loc
        for number in reversed(range(len(targets) - 1)):
            statements: list[Any] = []
            expected = self.body.assign(statements, ir.Const(number, loc), loc)
            matches = self.body.assign(statements, ir.Expr.binop(operator.eq, which, expected, loc), loc)
            label = self.body.add_block([*statements, ir.Branch(matches, targets[number], label, loc)])
        return label

    def return_list(self) -> None:
        """Make this generator an ordinary function that returns a list."""
        labels, start = sorted(self.body.blocks), list[Any]()
        loc = self.body.code.loc
        collected = self.body.assign(start, ir.Expr.build_list([], loc), loc)
        self.body.blocks[labels[0]].body[:0] = start
        self.append_yields(labels, collected)
        for statements in self.returning(labels):
            statements.pop()
            statements.append(ir.Return(self.body.assign(statements, ir.Expr.cast(collected, loc), loc), loc))
        self.body.code.is_generator = self.body.code.func_id.is_generator = False

    def append_yields(self, labels: list[int], collected: ir.Var) -> None:
        for block in map(self.body.blocks.__getitem__, labels):
            statements: list[Any] = []
            for each in block.body:
                if _is_yield(each):
                    append = self.body.assign(
                        statements, ir.Expr.getattr(collected, "append", each.loc), each.loc
                    )
                    each.value = ir.Expr.call(append, [each.value.value], (), each.loc)
                statements.append(each)
            block.body = statements

    def returning(self, labels: list[int]) -> list[list[Any]]:
        blocks = map(self.body.blocks.__getitem__, labels)
        return [block.body for block in blocks if isinstance(block.terminator, ir.Return)]


def _copied(node: Any) -> ir.Var | None:
    """The variable whose value a definition passes on. A generator is its own iterator."""
    if isinstance(node, ir.Var):
        return node
    return node.value if is_expression(node, "cast", "getiter") else None


def _among(node: Any, expressions: Any) -> bool:
    return any(node is each for each in expressions)


def _is_yield(statement: Any) -> bool:
    return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield)


def _again(copy: ir.Assign) -> ir.Assign:
    return ir.Assign(copy.value, copy.target, copy.loc)


def _place(loc: ir.Loc) -> tuple[str, int]:
    return loc.filename, loc.line


def _relocate(body: Body, loc: ir.Loc) -> None:
    """Charge a stand-in's statements to the line that called it, for its checks and its errors."""
    for block in body.blocks.values():
        for statement in block.body:
            statement.loc = loc
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                statement.value.loc = loc
