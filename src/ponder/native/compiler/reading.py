"""Turns a function's bytecode into Numba's IR, in the form that `inlining` needs."""

import functools
from types import CellType, FunctionType
from typing import Any, NamedTuple

from numba.core import bytecode, interpreter, ir, ir_utils, ssa
from numba.core.analysis import compute_cfg_from_blocks

from ponder.native import origins
from ponder.native.compiler import absence, advice, desugaring, rewriting, starred
from ponder.native.compiler.bodies import Body, is_expression, redirect

STARRED_REST = "$rest"


class Default(NamedTuple):
    """Stands for an inner function's default, which is computed where the function is defined."""

    position: int


class _Reader(interpreter.Interpreter):
    originals: dict[int, tuple[str, int]]
    """The instructions as they were before `rewriting`."""

    def get(self, name: str) -> ir.Var:
        """A loop or an inner function may name a variable that is assigned only further down."""
        is_variable = name in self.code_cellvars or (name in self.code_locals and name.isidentifier())
        if is_variable and (name in self.code_cellvars or name not in self.saved):
            self.current_scope.get_or_define(name, self.loc)
        return super().get(name)

    @functools.cached_property
    def saved(self) -> set[str]:
        return absence.saved_by_comprehensions(self.func_id.code)

    def op_LOAD_CONST(self, inst: Any, res: str) -> None:  # noqa: N802
        """Numba would build the set of `n in {1, 2}` anew each time, and in an order of its own."""
        if isinstance(value := self.code_consts[inst.arg], frozenset):
            self.store(ir.Global("set", value, self.loc), res)
        else:
            super().op_LOAD_CONST(inst, res)

    def op_LIST_APPEND(self, inst: Any, target: str, value: str, appendvar: str, res: str) -> None:  # noqa: N802
        if self.originals[inst.offset][0] == "SET_ADD":
            self.op_SET_ADD(inst, value, target, appendvar, res)
        else:
            super().op_LIST_APPEND(inst, target, value, appendvar, res)

    def op_UNPACK_SEQUENCE(self, inst: Any, iterable: str, stores: list[str], tupleobj: str) -> None:  # noqa: N802
        name, argument = self.originals[inst.offset]
        if name != "UNPACK_EX":
            super().op_UNPACK_SEQUENCE(inst, iterable, stores, tupleobj)
            return

        def constant(value: Any, label: str = "$starred") -> ir.Var:
            return self.store(ir.Global("starred", value, self.loc), f"{label}{inst.offset}", redefine=True)

        after, before = divmod(argument, 256)
        given = [self.get(iterable), constant(before + after)]
        items = self.store(ir.Expr.call(constant(starred.at_least), given, (), self.loc), tupleobj)
        for at, target in enumerate(stores):
            if at == before:
                given = [items, constant(before), constant(after)]
                part = ir.Expr.call(constant(starred.rest, STARRED_REST), given, (), self.loc)
            else:
                part = ir.Expr.getitem(items, constant(at if at < before else at - len(stores)), self.loc)
            self.store(part, target)

    def store(self, value: Any, name: str, redefine: bool = False) -> ir.Var:
        """A copy of a shared variable must stay a copy, since a call may change the original."""
        target = super().store(value, name, redefine)
        if isinstance(value, ir.Var) and value.name in self.code_cellvars:
            for copy in self.assigner.src_invalidate.pop(value.name, ()):
                self.assigner.dest_to_src.pop(copy, None)
            self.assigner.unused_dests.discard(target.name)
        return target

    def _remove_unused_temporaries(self) -> None:
        """Numba also merges temporaries into variables here, which loses one that `:=` uses twice."""
        unused = {name for name in self.assigner.unused_dests if name.startswith("$")}
        body = self.current_block.body
        body[:] = [each for each in body if not (isinstance(each, ir.Assign) and each.target.name in unused)]


def read(function: FunctionType) -> Body:
    code = function.__code__
    advice.refuse_unsupported_syntax(code)
    identity = bytecode.FunctionIdentity.from_function(_without_wrapping(function))
    # With `try` refused, the only handlers left are those that tidy up after generators and comprehensions.
    # Numba would take some for `try` blocks, and lose keywords in them. Its reader for 3.11 leaves them be.
    instructions = bytecode.ByteCodePy311(identity)
    instructions.exception_entries = ()
    reader = _Reader(identity)
    reader.originals = rewriting.rewrite(instructions)
    try:
        body = Body(reader.interpret(instructions))
    except Exception as error:
        raise advice.for_statement(reader, error) from None
    body.drop_unreachable()
    _join_split_loop_heads(body)
    _bind_closures(body, function)
    desugaring.desugar(body, function)
    if not origins.is_ponders(code.co_filename):
        absence.guard_unassigned(body, code)
    _add_latches(body)
    _split_variables(body, shared={*code.co_cellvars, *code.co_freevars})
    return body


def _without_wrapping(function: FunctionType) -> FunctionType:
    """A copy that shows its own signature, not that of a function which it decorates."""
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _bind_closures(body: Body, function: FunctionType) -> None:
    """Give each inner function its globals, and the very variables that it shares."""
    built = {each.target.name: each.value for each in body.assignments()}
    for assignment in body.assignments():
        made = assignment.value
        if is_expression(made, "make_function"):
            names = made.code.co_freevars
            copies = built[made.closure.name].items if names else []
            made.closure = [
                body.scope.get_or_define(name, made.loc) if name in function.__code__.co_cellvars else copy
                for name, copy in zip(names, copies, strict=True)
            ]
            cells = tuple(CellType(None) for _ in names)
            given = built[made.defaults.name] if made.defaults else ir.Const(None, made.loc)
            made.defaults = [] if isinstance(given, ir.Const) else list(given.items)
            defaults = tuple(map(Default, range(len(made.defaults)))) or given.value
            made.code = FunctionType(made.code, function.__globals__, None, defaults, cells)


def _join_split_loop_heads(body: Body) -> None:
    """A long loop's first instruction has a prefix, and Numba gives that a block of its own."""
    graph = compute_cfg_from_blocks(body.blocks)
    for label, block in list(body.blocks.items()):
        sources = [source for source, _ in graph.predecessors(label)]
        if any(block.find_exprs("iternext")) and len(sources) == 1:
            prefix = body.blocks.get(sources[0])
            if prefix and len(prefix.body) == 1 and isinstance(prefix.terminator, ir.Jump):
                prefix.body = body.blocks.pop(label).body


def _add_latches(body: Body) -> None:
    for label, block in list(body.blocks.items()):
        for head in set(block.terminator.get_targets()):
            if head <= label:
                if head not in body.latches:
                    body.latches[head] = body.add_block([ir.Jump(head, body.blocks[head].loc)])
                redirect(block, head, body.latches[head])


def _split_variables(body: Body, shared: set[str]) -> None:
    """Rename each new use of a variable, so that it may hold a type of its own."""
    graph = compute_cfg_from_blocks(body.blocks)
    frontiers = ssa._iterated_domfronts(graph)
    cache = ssa._CacheListVars()
    for name in sorted(set(ssa._find_defs_violators(body.blocks, graph)) - shared):
        renamed, definitions = ssa._fresh_vars(body.blocks, name)
        body.code.blocks = ssa._fix_ssa_vars(renamed, name, definitions, graph, frontiers, cache)
    for label, block in list(body.blocks.items()):
        merges = [each for each in block.find_insts(ir.Assign) if is_expression(each.value, "phi")]
        block.body = [each for each in block.body if not any(each is merge for merge in merges)]
        for source, _ in graph.predecessors(label) if merges else ():
            _copy_on_edge(body, merges, source, label)
    body.code._definitions = ir_utils.build_definitions(body.blocks)


def _copy_on_edge(body: Body, merges: list[ir.Assign], source: int, target: int) -> None:
    """Turn the merges of values that arrive from `source` into copies, made all at once."""
    reads: list[Any] = []
    writes = []
    for merge in merges:
        value = merge.value.incoming_values[merge.value.incoming_blocks.index(source)]
        if value is not ir.UNDEFINED:
            held = body.assign(reads, value, value.loc) if len(merges) > 1 else value
            writes.append(ir.Assign(held, merge.target, value.loc))
    block = body.blocks[source]
    if isinstance(block.terminator, ir.Jump):
        block.body[-1:-1] = reads + writes
    else:
        redirect(block, target, body.add_block([*reads, *writes, ir.Jump(target, block.terminator.loc)]))
