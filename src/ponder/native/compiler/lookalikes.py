"""Refuses the uses of a value in which the simpler one that stands for it would act otherwise.

A list stands for an iterator that a function returns, and an int for an `IntFlag`.
"""

import enum
import inspect
import itertools
import operator
from types import FunctionType
from typing import Any

from numba.core import ir

from ponder.native import origins
from ponder.native.compiler import reading
from ponder.native.compiler.bodies import is_expression
from ponder.native.compiler.facts import Facts
from ponder.native.compiler.registry import RefusalError, place_of

READ_AGAIN = "this iterator comes from a helper or a branch, so it can only be read once. Take list() of it."
INVERTED = "where there is an IntFlag, `~` compiles only beside `&`. Write `every_flag & ~flags`."
DEEPEST_HELPER = 4


def refuse_misuse(facts: Facts, function: FunctionType) -> None:
    facts.refresh()
    has_flags = any(_is_flag(each) for each in function.__globals__.values())
    for each in facts.body.assignments():
        made = each.value
        if is_expression(made, "call"):
            _refuse_second_reading(facts, made)
        elif has_flags and is_expression(made, "unary") and made.fn is operator.invert:
            _refuse_bare_inversion(facts, made)


def _is_flag(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), enum.IntFlag)


def _refuse_bare_inversion(facts: Facts, made: ir.Expr) -> None:
    """An int's complement is negative, but a flag's stays among the flags. `&` hides the difference."""
    is_masked = all(
        is_expression(user, "binop", "inplace_binop") and user.fn in (operator.and_, operator.iand)
        for user in facts.possible_users(made)
    )
    if not is_masked and not isinstance(facts.value(made.value), int):
        raise RefusalError(INVERTED, place_of(made.loc))


def _refuse_second_reading(facts: Facts, call: ir.Expr) -> None:
    if not (callee := facts.callee(call)) or facts.is_view(call):
        return
    users = facts.possible_users(call)
    if inspect.isgeneratorfunction(callee.function) and len(users) == len(facts.users(call)):
        return  # `inlining` has it in sight, and keeps its place
    tests = (user for user in users if _tests_truth(facts, user))
    pairs = itertools.product(users, repeat=2)
    again = next(tests, None) or next((b for a, b in pairs if facts.body.leads_to(a, b, call)), None)
    if again and _gives_iterator(facts, call):
        raise RefusalError(READ_AGAIN, place_of(again.loc))


def _tests_truth(facts: Facts, user: Any) -> bool:
    if is_expression(user, "call"):
        return facts.value(user.func) is bool
    return is_expression(user, "unary") and user.fn is operator.not_


def _gives_iterator(facts: Facts, made: Any, depth: int = 0) -> bool:
    if not is_expression(made, "call") or facts.is_view(made):
        return False
    callee = facts.callee(made)
    if not callee or inspect.isgeneratorfunction(callee.function):
        return bool(callee) or any(facts.value(made.func) is each for each in (zip, enumerate))
    if origins.is_ponders(callee.function.__code__.co_filename) or depth == DEEPEST_HELPER:
        return False
    given = [facts.kind(each) for each in (*callee.receiver, *made.args)]
    unknown = [None] * len(inspect.signature(callee.function).parameters)
    inner = Facts(facts.program, reading.read(callee.function), (*given, *unknown))
    inner.refresh()
    exits = (block.terminator for block in inner.body.blocks.values())
    returned = (each for end in exits if isinstance(end, ir.Return) for each in inner.origins(end.value))
    return any(_gives_iterator(inner, each, depth + 1) for each in returned)
