"""Values that may be missing: None, and variables that may not have been assigned."""

import dis
import operator
from types import CodeType
from typing import TYPE_CHECKING, Any

from numba.core import analysis, ir, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program
    from ponder.native.compiler.reading import Body


@Primitive
def _present(program: Any, kind: Type) -> Operation:
    required = kinds.required(kind)
    return required, lambda lower, values: lower.share(required, lower.cast(values[0], kind, required))


def _equal(first: Any, second: Any) -> Any:
    if first is None or second is None:
        return first is None and second is None
    return _present(first) == _present(second)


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


def _is_true(value: Any) -> bool:
    return value is not None and bool(_present(value))


def _is_false(value: Any) -> bool:
    return not _is_true(value)


@overrides(bool)
def _truth(program: "Program", *given: Type) -> Operation | None:
    return program.invoke(_is_true, given) if may_be_none(*given) else None


@overrides(operator.not_)
def _falsehood(program: "Program", kind: Type) -> Operation | None:
    return program.invoke(_is_false, (kind,)) if may_be_none(kind) else None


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
