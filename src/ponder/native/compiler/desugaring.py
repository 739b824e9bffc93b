"""Puts `super()`, dicts in braces and the text of exceptions in terms that inference knows."""

from types import FunctionType
from typing import Any

from numba.core import ir

from ponder.native import lookups
from ponder.native.compiler import advice, records, texts
from ponder.native.compiler.bodies import Body, is_expression
from ponder.native.compiler.registry import RefusalError, place_of


def desugar(body: Body, function: FunctionType) -> None:
    _look_up_inherited(body, function)
    _make_dicts(body)
    _soften_messages(body)


def _look_up_inherited(body: Body, function: FunctionType) -> None:
    """Make `super().name` an attribute of `self`."""
    code, supers = function.__code__, set[str]()
    if "super" not in code.co_names:
        return
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    stores = [each for each in body.assignments() if not isinstance(each.value, ir.Arg)]
    for each in body.assignments():
        node = each.value
        is_call = is_expression(node, "call") and node.func.name in supers
        if is_call or (isinstance(node, ir.Global) and node.value is super):
            if (is_call and node.args) or "__class__" not in cells or not cells["__class__"].cell_contents:
                raise RefusalError(advice.NO_SUPER, place_of(each.loc))
            supers.add(each.target.name)
            each.value = ir.Const(None, each.loc)
        elif is_expression(node, "getattr") and node.value.name in supers:
            if any(one.target.unversioned_name == code.co_varnames[0] for one in stores):
                raise RefusalError(advice.NO_SUPER, place_of(each.loc))
            name = records.Inherited.of(node.attr, cells["__class__"].cell_contents)
            each.value = ir.Expr.getattr(body.scope.get_exact(code.co_varnames[0]), name, node.loc)


def _make_dicts(body: Body) -> None:
    """A dict in braces starts empty and is filled, if it is ever assigned to. Any other is a `Lookup`."""
    targets = (
        each.target for block in body.blocks.values() for each in block.find_insts((ir.SetItem, ir.DelItem))
    )
    names = {each.unversioned_name for each in targets}
    copies = (each for each in body.assignments() if isinstance(each.value, ir.Var))
    changed = {each.value.name for each in copies if each.target.unversioned_name in names}
    for block in body.blocks.values():
        known = {each.target.name: each.value for each in block.find_insts(ir.Assign)}
        statements: list[Any] = []
        for each in block.body:
            is_dict = isinstance(each, ir.Assign) and is_expression(each.value, "build_map")
            pairs, loc = each.value.items if is_dict else [], each.loc
            if pairs and each.target.name in changed:
                each.value = ir.Expr.build_map([], 0, None, None, loc)
                statements += [each, *(ir.SetItem(each.target, *pair, loc) for pair in pairs)]
                continue
            if pairs:
                keys = {node.value for key, _ in pairs if isinstance(node := known.get(key.name), ir.Const)}
                maker = lookups.Lookup if len(keys) == len(pairs) else lookups.written_out
                columns = [ir.Expr.build_tuple([*column], loc) for column in zip(*pairs, strict=True)]
                nodes = ir.Global("dict", maker, loc), *columns
                function, *given = (body.assign(statements, node, loc) for node in nodes)
                each.value = ir.Expr.call(function, given, (), loc)
            statements.append(each)
        block.body = statements


def _soften_messages(body: Body) -> None:
    """The text of an exception may leave out what compiled code cannot write."""
    for block in body.blocks.values():
        for each in block.find_insts(ir.Assign) if isinstance(block.terminator, ir.Raise) else ():
            if isinstance(each.value, ir.Global) and each.value.value is str:
                each.value = ir.Global("str", texts.roughly, each.loc)
