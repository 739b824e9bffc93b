"""Copies generators and inner functions into the code that uses them.

A loop over a generator becomes plain jumps, so it costs nothing and cannot leak when it is left early.
A generator that is used in any other way becomes a list.
"""

import inspect
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import ir, ir_utils

from ponder.native import origins
from ponder.native.compiler import python, reading
from ponder.native.compiler.bodies import Body, is_expression, redirect
from ponder.native.compiler.control import poll
from ponder.native.compiler.facts import Callee, Facts
from ponder.native.compiler.registry import RefusalError, place_of


def read_with_polls(function: FunctionType) -> Body:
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


class Inliner:
    def __init__(self, facts: Facts, fold: Callable[[], bool]) -> None:
        self.facts, self.body, self.fold = facts, facts.body, fold
        self.copies = 0

    def copy_in(self, call: ir.Assign, callee: Callee) -> tuple[list[Any], list[int]]:
        """Add the callee's blocks. Returns the statements that pass its arguments, and its labels."""
        inner, loc = read_with_polls(callee.function), call.loc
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
            elif is_expression(node, "make_function"):
                passed_on = zip(node.code.__code__.co_freevars, node.closure, strict=True)
                node.closure = [shared.get(name, variable) for name, variable in passed_on]
            elif is_expression(node, "call"):
                self.facts.ancestry[node] = (*self.facts.ancestry[call.value], callee.function.__code__)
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
            raise RefusalError(
                f"{callee.function.__name__.lstrip('_')}(): {error}.", place_of(call.loc)
            ) from None
        passing: list[Any] = []
        for name in names:
            parameter = signature.parameters[name]
            given = bound.arguments.get(name, ir.Global("default", parameter.default, call.loc))
            if name not in bound.arguments and isinstance(parameter.default, reading.Default):
                given = self.facts.origin(call.value.func).defaults[parameter.default.position]
            if parameter.kind is parameter.VAR_POSITIONAL:
                given = ir.Expr.build_tuple(list(bound.arguments.get(name, ())), call.loc)
            self.body.assign(passing, given, call.loc)
        return passing, [each.target for each in passing]

    def inline_call(self, call: ir.Assign, callee: Callee, resumable: bool = False) -> None:
        """A generator's list is `resumable` if each use must go on from where the last one stopped."""
        label, at = self.body.find(call.value)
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
            result = ir.Expr.getiter(collected, call.loc) if resumable else collected or leave.value
            statements += [ir.Assign(result, call.target, leave.loc), ir.Jump(after, leave.loc)]

    def inline_loop(self, call: ir.Assign, callee: Callee, fetch: ir.Expr) -> None:
        """Each `yield` jumps to the loop's body, which jumps back to the statement after it."""
        body, loc = self.body, call.loc
        for assignment in body.assignments():
            if (
                is_expression(assignment.value, "getiter")
                and self.facts.origin(assignment.target) is call.value
            ):
                assignment.value = assignment.value.value
        label, at = self.body.find(call.value)
        passing, labels = self.copy_in(call, callee)
        body.blocks[label].body[at : at + 1] = [*passing, ir.Assign(ir.Const(None, loc), call.target, loc)]
        labels = self.live_among(labels)

        head, at = self.body.find(fetch)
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
            redirect(body.blocks[body.latches[head]], head, self.switch(which, resumptions))
        body.drop_unreachable()

    def live_among(self, labels: list[int]) -> list[int]:
        """The blocks of a copied function that can run. A `yield` that cannot must not be resumed from."""
        while self.fold():
            pass
        live = [labels[0]]
        for label in live:
            live += [
                each
                for each in dict.fromkeys(self.body.blocks[label].terminator.get_targets())
                if each not in live
            ]
        return sorted(live)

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


def _is_yield(statement: Any) -> bool:
    return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield)


def _again(copy: ir.Assign) -> ir.Assign:
    return ir.Assign(copy.value, copy.target, copy.loc)


def _relocate(body: Body, loc: ir.Loc) -> None:
    """Charge a stand-in's statements to the line that called it, for its checks and its errors."""
    for block in body.blocks.values():
        for statement in block.body:
            statement.loc = loc
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                statement.value.loc = loc
