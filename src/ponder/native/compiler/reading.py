"""Turns a function's bytecode into Numba's IR, in the form that `inlining` needs."""

import dis
import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CellType, FunctionType
from typing import Any, NamedTuple

from numba.core import bytecode, interpreter, ir, ir_utils, ssa
from numba.core.analysis import compute_cfg_from_blocks

from ponder.native import origins
from ponder.native.compiler import absence, advice


@dataclass
class Body:
    """A function's IR."""

    code: ir.FunctionIR
    latches: dict[int, int] = field(default_factory=dict)
    """For the block that heads a loop, the block through which the loop comes round again."""

    @property
    def blocks(self) -> dict[int, ir.Block]:
        blocks: dict[int, ir.Block] = self.code.blocks
        return blocks

    @property
    def scope(self) -> ir.Scope:
        return next(iter(self.blocks.values())).scope

    def assignments(self) -> Iterator[ir.Assign]:
        for block in list(self.blocks.values()):
            yield from block.find_insts(ir.Assign)

    def add_block(self, statements: list[Any]) -> int:
        label = max(self.blocks) + 1
        self.blocks[label] = ir.Block(self.scope, statements[-1].loc)
        self.blocks[label].body = statements
        return label

    def variable(self, loc: ir.Loc) -> ir.Var:
        return self.scope.make_temp(loc)

    def assign(self, statements: list[Any], value: Any, loc: ir.Loc) -> ir.Var:
        """Add a statement that puts `value` in a new variable."""
        statements.append(ir.Assign(value, self.variable(loc), loc))
        return statements[-1].target

    def drop_unreachable(self) -> None:
        for label in compute_cfg_from_blocks(self.blocks).dead_nodes():
            del self.blocks[label]


def is_expression(node: Any, *operations: str) -> bool:
    return isinstance(node, ir.Expr) and node.op in operations


def redirect(block: ir.Block, old: int, new: int) -> None:
    for side in ("target", "truebr", "falsebr"):
        if getattr(block.terminator, side, None) == old:
            setattr(block.terminator, side, new)


class Default(NamedTuple):
    """Stands for an inner function's default, which is computed where the function is defined."""

    position: int


class _Reader(interpreter.Interpreter):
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
    _loop_over_yield_from(instructions)
    reader = _Reader(identity)
    try:
        body = Body(reader.interpret(instructions))
    except Exception as error:
        raise advice.for_statement(reader, error) from None
    body.drop_unreachable()
    _join_split_loop_heads(body)
    _bind_closures(body, function)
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


def _loop_over_yield_from(instructions: bytecode.ByteCode) -> None:
    """Rewrite `yield from items` as `for item in items: yield item`, which takes as many instructions."""
    start = ["GET_ITER", "NOP", "FOR_ITER", "YIELD_VALUE", "POP_TOP", "JUMP_BACKWARD"]
    ending = {11: ["NOP"], 12: ["END_FOR", "NOP"], 13: ["END_FOR", "POP_TOP"]}[sys.version_info.minor]
    listed = list(instructions)
    for at, first in enumerate(listed):
        if first.opname == "GET_YIELD_FROM_ITER":
            for instruction, name in zip(listed[at:], start + ending, strict=False):
                instruction.opname, instruction.opcode = name, dis.opmap[name]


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
