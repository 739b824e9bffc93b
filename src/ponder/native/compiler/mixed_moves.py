"""Compiles a `result` that takes actions of one type and chance's outcomes of another, such as "roll" and 6.

It is compiled once for each type, and each copy has lines that are meant for the other. A line that cannot
be typed is made to raise its refusal, so one that does run is still an error.
"""

from typing import TYPE_CHECKING, Any

from numba.core import ir, ir_utils, postproc

from ponder.core.errors import CompileError
from ponder.native import origins
from ponder.native.compiler import absence, advice, records, states
from ponder.native.compiler.bodies import Body
from ponder.native.compiler.inference import Inference, Types
from ponder.native.compiler.registry import RefusalError, Type

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program
    from ponder.native.compiler.routines import Routine


def _any_action(game: Any, state: Any) -> Any:
    for action in game.actions(state):
        return action
    raise StopIteration


def _any_outcome(game: Any, state: Any) -> Any:
    for outcome, _ in game.outcomes(state):
        return outcome
    raise StopIteration


def _takes_two_types(program: "Program", routine: "Routine") -> bool:
    if routine.function.__name__ != "result" or len(routine.arguments) != 3:
        return False
    given = routine.arguments[:2]
    if not records.has(given[0], "outcomes"):
        return False
    return bool(program.invoke(_any_action, given)[0] != program.invoke(_any_outcome, given)[0])


def refuse_stray_move(program: "Program", routine: "Routine", result: Type) -> None:
    """Where another line stores None, the wrong type of move can be stored without a clash between lines."""
    if absence.may_hold_none(result) and _takes_two_types(program, routine):
        states.joined(program, routine.arguments[1], result)


class _Inference(Inference):
    state: Type

    def settle(self) -> None:
        """Where states are returned, also refuse one that holds the other type of move."""
        super().settle()
        leaves = [each.terminator for each in self.blocks.values() if isinstance(each.terminator, ir.Return)]
        refusals = []
        for leave in leaves:
            try:
                states.joined(self.program, self.state, self.typevars[leave.value.name].getone())
            except RefusalError as refusal:
                refusals.append(advice.for_statement(leave, refusal))
        if 0 < len(refusals) < len(leaves):
            raise refusals[0]


def infer(program: "Program", routine: "Routine") -> Types | None:
    """The types of what can be typed, in such a `result` or a function to which it passes the move.

    None for any other function, or if no `return` is left.
    """
    result = next((each for each in program.unfinished if _takes_two_types(program, each)), None)
    if not result or result.arguments[2] not in routine.arguments or origins.is_built_in(routine.function):
        return None
    body = Body(routine.prepare(program).func_ir)
    while any(isinstance(block.terminator, ir.Return) for block in body.blocks.values()):
        inference = _Inference(program, body.code, routine.arguments)
        inference.state = result.arguments[1]
        try:
            return inference.run()
        except RefusalError as refusal:
            if not _raise_instead(body, refusal):
                return None
    return None


def _raise_instead(body: Body, refusal: RefusalError) -> bool:
    for block in body.blocks.values():
        for statement in block.body:
            if statement.loc is refusal.loc and not isinstance(statement, ir.StaticRaise):
                body.raise_at(block, statement, CompileError, refusal.advice)
                body.drop_unreachable()
                body.code._definitions = ir_utils.build_definitions(body.blocks)
                postproc.PostProcessor(body.code).run()
                return True
    return False
