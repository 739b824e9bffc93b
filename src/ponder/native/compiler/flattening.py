"""Rids a function of what inference cannot type: generators, closures and branches that are never taken.

What is known early is folded: a module's attributes, tests of type, `hasattr` and loops over nothing.
"""

import enum
import inspect
import itertools
import operator
from collections import defaultdict
from types import FunctionType
from typing import TYPE_CHECKING, Any

from numba.core import ir, types

from ponder.native import origins
from ponder.native.compiler import advice, inlining, kinds, lookalikes, operators, python, records
from ponder.native.compiler.bodies import Body, is_expression
from ponder.native.compiler.facts import CONSTANTS, UNKNOWN, Facts
from ponder.native.compiler.reading import STARRED_REST
from ponder.native.compiler.registry import RefusalError, Type, place_of

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program


def flatten(program: "Program", function: FunctionType, arguments: tuple[Type, ...]) -> Body:
    """The IR of a function, with no generator or closure left in it."""
    flattener = _Flattener(Facts(program, inlining.read_with_polls(function), arguments))
    if not origins.is_ponders(function.__code__.co_filename):
        lookalikes.refuse_misuse(flattener.facts, function)
    if inspect.isgeneratorfunction(function):
        flattener.inliner.return_list()
    while flattener.step():
        pass
    flattener.list_returned_iterators()
    flattener.index_originals()
    for each in flattener.body.assignments():
        if is_expression(made := each.value, "make_function"):
            if made.closure or made.defaults:
                raise RefusalError(advice.NO_CLOSURES, place_of(each.loc))
            each.value = ir.Global("function", made.code, each.loc)
    return flattener.body


class _Flattener:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.body, self.inliner = facts, facts.body, inlining.Inliner(facts, self.fold)

    def step(self) -> bool:
        """Make one change, if any is left to make."""
        if self.fold():
            self.body.drop_unreachable()
            return True
        self.drop_unused()
        calls = {
            each: callee for each in self.body.assignments() if (callee := self.facts.callee(each.value))
        }
        generators = {each.value: each for each in calls if inspect.isgeneratorfunction(calls[each].function)}
        for call, callee in calls.items():
            given = [self.facts.origin(argument) for argument in call.value.list_vars()]
            takes_code = any(
                is_expression(each, "make_function") or _among(each, generators) for each in given
            )
            if call.value not in generators and (takes_code or python.is_stand_in(callee.function)):
                self.inliner.inline_call(call, callee)
                return True
        users = {made: self.facts.users(made) for made in generators}
        for made, call in generators.items():
            is_looped_over = len(users[made]) == 1 and is_expression(users[made][0], "iternext")
            if is_looped_over and not self.body.leads_to(users[made][0], users[made][0], made):
                self.inliner.inline_loop(call, calls[call], users[made][0])
                return True
        for made, call in generators.items():
            if not any(_among(user, generators) for user in users[made]):
                self.inliner.inline_call(call, calls[call], self.is_resumed(call, users[made]))
                return True
        return False

    def is_resumed(self, call: ir.Assign, users: list[Any]) -> bool:
        """Whether a generator may be read twice, so that it must remember how far it has got."""
        if self.facts.is_view(call.value):
            return False
        if not all(is_expression(user, "call", "binop") for user in users):
            return any(is_expression(user, "iternext") for user in users)
        uses = sum(self.facts.origin(each) is call.value for user in users for each in user.list_vars())
        return uses > 1 or any(self.body.leads_to(user, user, call.value) for user in users)

    def fold(self) -> bool:
        self.facts.refresh()
        changed = False
        for assignment in self.body.assignments():
            if isinstance(assignment.value, ir.Expr) and (known := self.known(assignment)) is not UNKNOWN:
                assignment.value = ir.Global("folded", known, assignment.loc)
                changed = True
        for block in self.body.blocks.values():
            changed |= self.fail_on_empty(block)
            if (
                isinstance(branch := block.terminator, ir.Branch)
                and type(self.facts.value(branch.cond)) is bool
            ):
                block.body[-1] = ir.Jump(
                    branch.truebr if self.facts.value(branch.cond) else branch.falsebr, branch.loc
                )
                changed = True
        return changed

    def fail_on_empty(self, block: ir.Block) -> bool:
        """An empty tuple or dict has no item to give, so what follows can never run."""
        for each in block.find_insts(ir.Assign):
            if is_expression(each.value, "getitem") and self.facts.is_empty(each.value.value):
                index = self.facts.origin(each.value.index)
                if kinds.is_dict(self.facts.kind(each.value.value)):
                    self.body.raise_at(block, each, KeyError, "the dict is empty")
                    return True
                if not (is_expression(index, "call") and self.facts.value(index.func) is slice):
                    self.body.raise_at(block, each, IndexError, "index out of range")
                    return True
        return False

    def known(self, assignment: ir.Assign) -> Any:
        expression = assignment.value
        if expression.op == "getattr":
            return self.facts.value(assignment.target)
        if expression.op == "binop" and expression.fn in (operator.is_, operator.is_not):
            kind = self.facts.kind(expression.lhs) if self.facts.value(expression.rhs) is None else None
            if is_expression(self.facts.origin(expression.lhs), "make_function"):
                return expression.fn is operator.is_not
            if kind is not None and not isinstance(kind, types.Optional):
                return (kind == types.none) == (expression.fn is operator.is_)
        if expression.op == "binop" and expression.fn in operators.COMPARISONS:
            self.refuse_views(expression)
        if expression.op == "unary":
            if expression.fn is operator.not_ and self.is_iterator(expression.value):
                return False
            if expression.fn is operator.invert and isinstance(
                flag := self.facts.value(expression.value), enum.Flag
            ):
                return ~flag
        if expression.op == "pair_second":
            return False if self.facts.is_empty(self.facts.origin(expression.value).value) else UNKNOWN
        if expression.op == "getitem" and _among(self.facts.value(expression.value), (tuple, list)):
            return None  # an inner function's annotation
        if expression.op == "call" and expression.vararg:
            function = self.facts.value(expression.func)
            if _among(function, (itertools.product, itertools.chain, map)):
                text = f"{function.__name__}() cannot be given `*`. Name each argument, or write loops."
                raise RefusalError(text, place_of(expression.loc))
        if expression.op == "call" and expression.args:
            function, first = self.facts.value(expression.func), expression.args[0]
            if function is bool and type(self.facts.value(first)) is bool:
                return self.facts.value(first)
            if function is bool and self.is_iterator(first):
                return True
            if function is hasattr and (kind := self.facts.kind(first)) is not None:
                return records.has(kind, self.facts.value(expression.args[1]))
            if function is isinstance and (kind := self.facts.kind(first)) is not None:
                return _is_instance(kind, self.facts.value(expression.args[-1]))
        return UNKNOWN

    def is_iterator(self, variable: ir.Var) -> bool:
        """One is true even if it has nothing to yield, unlike the list that would stand for it."""
        return self.facts.is_generator(variable) and not self.facts.is_view(self.facts.origin(variable))

    def refuse_views(self, comparison: ir.Expr) -> None:
        """Python compares a dict's views as sets, but lists stand for them here."""
        if any(self.facts.is_view(self.facts.origin(side)) for side in (comparison.lhs, comparison.rhs)):
            text = "a dict's keys(), values() or items() cannot be compared. Take set() or sorted() of it."
            raise RefusalError(text, place_of(comparison.loc))

    def list_returned_iterators(self) -> None:
        """Numba's `zip` and `enumerate` live on the stack, so they cannot leave their function."""
        self.facts.refresh()
        for block in self.body.blocks.values():
            leave = block.terminator
            made: Any = self.facts.origin(leave.value) if isinstance(leave, ir.Return) else None
            if is_expression(made, "call") and _among(self.facts.value(made.func), (zip, enumerate)):
                block.body.pop()
                lister = self.body.assign(block.body, ir.Global("list", list, leave.loc), leave.loc)
                listed = self.body.assign(
                    block.body, ir.Expr.call(lister, [leave.value], (), leave.loc), leave.loc
                )
                block.body.append(
                    ir.Return(
                        self.body.assign(block.body, ir.Expr.cast(listed, leave.loc), leave.loc), leave.loc
                    )
                )

    def index_originals(self) -> None:
        """Index a variable itself and not a copy just made of it, which for a long tuple costs dearly."""
        for block in self.body.blocks.values():
            originals: dict[str, ir.Var] = {}
            for each in block.find_insts(ir.Assign):
                if is_expression(each.value, "getitem"):
                    each.value.value = originals.get(each.value.value.name, each.value.value)
                changed = each.target.name
                originals = {
                    copy: source for copy, source in originals.items() if changed not in (copy, source.name)
                }
                if isinstance(each.value, ir.Var) and len(self.facts.definitions[changed]) == 1:
                    originals[changed] = each.value
        self.drop_unused()

    def drop_unused(self) -> None:
        """Remove what folding and inlining left behind, since inference could not type it."""
        needed, sources = list[str](), defaultdict[str, list[str]](list)
        for block in self.body.blocks.values():
            for each in block.body:
                names = [variable.name for variable in each.list_vars()]
                (sources[each.target.name] if _is_plain_value(each) else needed).extend(names)
        used: set[str] = set()
        while needed:
            if (name := needed.pop()) not in used:
                used.add(name)
                needed += sources[name]
        for block in self.body.blocks.values():
            block.body = [
                each for each in block.body if not _is_plain_value(each) or each.target.name in used
            ]


def _is_instance(kind: Type, cls: Any) -> Any:
    """Numbers are left to Numba."""
    own = str if isinstance(kind, types.UnicodeType) else kinds.class_of(kind) or kinds.family(kind)
    if not isinstance(cls, type) or isinstance(kind, types.Optional) or kinds.is_dict(kind):
        return UNKNOWN
    if isinstance(kind, types.Number | types.Boolean) and not issubclass(cls, int | float):
        return UNKNOWN if origins.is_library(cls) else False
    return issubclass(own, cls) if own else UNKNOWN


def _is_plain_value(statement: Any) -> bool:
    """Whether a statement only names a value, and so can go if nothing needs that."""
    value: Any = statement.value if isinstance(statement, ir.Assign) else None
    if is_expression(value, "call") and value.func.name.startswith(STARRED_REST):
        return True
    return isinstance(value, (*CONSTANTS, ir.Var)) or is_expression(value, "make_function", "build_tuple")


def _among(node: Any, expressions: Any) -> bool:
    return any(node is each for each in expressions)
