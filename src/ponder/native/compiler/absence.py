"""Values that may be missing: None, and variables that may not have been assigned."""

import dis
import operator
from types import CodeType
from typing import TYPE_CHECKING, Any

from numba.core import analysis, ir, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, Value, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.bodies import Body
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


@Primitive
def present(program: Any, kind: Type) -> Operation:
    required = kinds.required(kind)
    return required, lambda lower, values: lower.share(required, lower.cast(values[0], kind, required))


def _equal(first: Any, second: Any) -> Any:
    if first is None or second is None:
        return first is None and second is None
    return present(first) == present(second)


def _unequal(first: Any, second: Any) -> Any:
    return not _equal(first, second)


def may_be_none(*given: Type) -> bool:
    return any(isinstance(each, types.Optional | types.NoneType) for each in given)


@overrides(operator.eq)
def _equality(program: "Program", *sides: Type) -> Operation | None:
    return program.invoke(_equal, sides) if may_be_none(*sides) else None


@overrides(operator.ne)
def _inequality(program: "Program", *sides: Type) -> Operation | None:
    return program.invoke(_unequal, sides) if may_be_none(*sides) else None


def may_hold_none(kind: Type) -> bool:
    return may_be_none(kind) or any(map(may_hold_none, kinds.parts(kind) or ()))


def _identical(first: Any, second: Any) -> Any:
    if first is None or second is None:
        return first is None and second is None
    return present(first) is present(second)


def _distinct(first: Any, second: Any) -> Any:
    return not _identical(first, second)


def _identity(compare: Any) -> Any:
    def define(program: "Program", *sides: Type) -> Operation | None:
        """Numba takes values of two types for distinct, though one may be the other or None."""
        if types.none in sides:
            return None
        if all(kinds.is_text(kinds.required(each)) for each in sides):
            raise RefusalError("compiled strings have no identity. Use ==.")
        if all(kinds.parts(kinds.required(each)) or kinds.family(each) is tuple for each in sides):
            raise RefusalError("compiled tuples and objects have no identity. Use ==, or compare indexes.")
        return program.invoke(compare, sides) if may_be_none(*sides) else None

    return define


overrides(operator.is_)(_identity(_identical))
overrides(operator.is_not)(_identity(_distinct))


def _is_true(value: Any) -> bool:
    return value is not None and bool(present(value))


def _is_false(value: Any) -> bool:
    return not _is_true(value)


@overrides(bool)
def _truth(program: "Program", *given: Type) -> Operation | None:
    return program.invoke(_is_true, given) if may_be_none(*given) else None


@overrides(operator.not_)
def _falsehood(program: "Program", kind: Type) -> Operation | None:
    return program.invoke(_is_false, (kind,)) if may_be_none(kind) else None


# Python raises a TypeError if the first operand of these is None, or any operand of the others.
ON_FIRST = (operator.getitem, operator.contains, "getiter", len, list, tuple, enumerate)
ON_ALL = (operator.add, operator.iadd, operator.lt, operator.le, operator.gt, operator.ge, zip)


def _has_member(items: Any, item: Any) -> bool:
    return item is not None and present(item) in items


def _has_substring(text: str, part: Any) -> bool:
    return present(part) in text


def without_none(program: "Program", function: Any, given: tuple[Type, ...]) -> Operation | None:
    """An operation on a tuple or string that might be None, which is then an error."""
    if not any(isinstance(each, types.Optional) for each in given):
        return None
    if function is operator.contains and not may_be_none(given[0]):  # a range, a set, a dict or a string
        return program.invoke(_has_substring if kinds.is_text(given[0]) else _has_member, given)
    count = 1 if function in ON_FIRST else len(given) if function in ON_ALL else 0
    sure = (
        *(getattr(each, "type", each) if may_be_none(each) else each for each in given[:count]),
        *given[count:],
    )
    if sure == given or not (operation := program.call(function, sure)):
        return None
    result, emit = operation
    return result, lambda lower, values: emit(lower, [*map(lower.cast, values, given, sure)])


@Primitive
def _require_assigned(program: Any, flag: Type, name: Type) -> Operation:
    def emit(lower: "Lowering", values: list[Value]) -> None:
        is_unassigned = lower.builder.not_(lower.cast(values[0], flag, types.boolean))
        lower.fail_if(is_unassigned, UnboundLocalError, f"the variable {name.literal_value!r} has no value")

    return types.none, emit


def _read_too_early(body: "Body") -> set[str]:
    """The variables that some path reads before assigning them."""
    uses = analysis.compute_use_defs(body.blocks)
    needed = {label: set(names) for label, names in uses.usemap.items()}
    changed = True
    while changed:
        changed = False
        for label, block in reversed(body.blocks.items()):
            for target in block.terminator.get_targets():
                if more := needed[target] - uses.defmap[label] - needed[label]:
                    needed[label] |= more
                    changed = True
    return needed[min(body.blocks)]


def saved_by_comprehensions(code: CodeType) -> set[str]:
    """From Python 3.12, a comprehension saves and restores its variables, whether they have values or not."""
    return {each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_FAST_AND_CLEAR"}


def guard_unassigned(body: "Body", code: CodeType) -> None:
    """Give a flag to each variable that could be read before it is assigned, and test the flag first."""
    first = body.blocks[min(body.blocks)]
    suspects = set(code.co_varnames) - saved_by_comprehensions(code) - set(code.co_cellvars)
    for name in sorted(name for name in _read_too_early(body) if name.partition(".")[0] in suspects):
        flag = body.variable(first.loc)
        for block in body.blocks.values():
            statements: list[Any] = []
            for each in block.body:
                loc, assigns = each.loc, isinstance(each, ir.Assign) and each.target.name == name
                if sum(variable.name == name for variable in each.list_vars()) > assigns:
                    check = body.assign(statements, ir.Global("check", _require_assigned, loc), loc)
                    label = body.assign(statements, ir.Const(name.partition(".")[0], loc), loc)
                    body.assign(statements, ir.Expr.call(check, [flag, label], (), loc), loc)
                statements += [each, ir.Assign(ir.Const(True, loc), flag, loc)] if assigns else [each]
            block.body = statements
        first.body.insert(0, ir.Assign(ir.Const(False, first.loc), flag, first.loc))
