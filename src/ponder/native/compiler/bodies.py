"""A function's IR, and the small ways to change it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks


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

    def raise_at(self, block: ir.Block, statement: Any, error: type[Exception], message: str) -> None:
        """Raise in place of a statement and the rest of its block."""
        at = next(at for at, each in enumerate(block.body) if each is statement)
        block.body[at:] = [ir.StaticRaise(error, (message,), statement.loc)]

    def find(self, node: Any) -> tuple[int, int]:
        """The block that holds an expression or a statement, and its position there."""
        return next(
            (label, at)
            for label, block in self.blocks.items()
            for at, each in enumerate(nodes_of(block))
            if each is node
        )

    def leads_to(self, first: Any, second: Any, source: ir.Expr) -> bool:
        """Whether `second` can run after `first`, with no new value from `source` between them.

        The rounds of one loop count as one run of its fetch.
        """
        label, at = self.find(first)
        is_loop = first is second and is_expression(first, "iternext")
        seen, waiting = {self.latches.get(label) if is_loop else None}, [(label, at + 1)]
        while waiting:
            label, at = waiting.pop()
            met = (each for each in nodes_of(self.blocks[label])[at:] if each is second or each is source)
            if (found := next(met, None)) is second:
                return True
            if found is None:
                targets = set(self.blocks[label].terminator.get_targets()) - seen
                waiting += [(each, 0) for each in targets]
                seen |= targets
        return False

    def drop_unreachable(self) -> None:
        for label in compute_cfg_from_blocks(self.blocks).dead_nodes():
            del self.blocks[label]


def nodes_of(block: ir.Block) -> list[Any]:
    """Its statements, with an assignment's value in place of the assignment."""
    return [each.value if isinstance(each, ir.Assign) else each for each in block.body]


def is_expression(node: Any, *operations: str) -> bool:
    return isinstance(node, ir.Expr) and node.op in operations


def redirect(block: ir.Block, old: int, new: int) -> None:
    for side in ("target", "truebr", "falsebr"):
        if getattr(block.terminator, side, None) == old:
            setattr(block.terminator, side, new)
