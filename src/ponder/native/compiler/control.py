"""The controls at the head of the workspace: stopping, the depth of recursion, the place of an error."""

from typing import TYPE_CHECKING, Any

from numba.core import types

from ponder.core.errors import GameError
from ponder.native.compiler.registry import Operation, Primitive, Value
from ponder.native.compiler.words import WORD
from ponder.native.workspace import Control, StoppedError

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

DEEPEST_RECURSION = 10_000


def address(lower: "Lowering", control: int) -> Value:
    words = lower.builder.inttoptr(lower.workspace, WORD.as_pointer())
    return lower.builder.gep(words, [WORD(int(control))])


def stop_if_asked(lower: "Lowering") -> None:
    # A plain load would be hoisted out of the loop that it is meant to end.
    asked = lower.builder.load_atomic(address(lower, Control.STOP), "monotonic", 8)
    lower.fail_if(lower.builder.icmp_signed("!=", asked, WORD(0)), StoppedError, "stopped")


@Primitive
def poll(program: Any) -> Operation:
    return types.none, lambda lower, _: stop_if_asked(lower)


def change_depth(lower: "Lowering", change: int) -> None:
    """Count a recursive call, so that endless recursion is an error and not a crash."""
    builder, counter = lower.builder, address(lower, Control.DEPTH)
    depth = builder.add(builder.load(counter), WORD(change))
    builder.store(depth, counter)
    if change > 0:
        too_deep = builder.icmp_signed(">", depth, WORD(DEEPEST_RECURSION))
        lower.fail_if(too_deep, GameError, f"recursion went more than {DEEPEST_RECURSION:,} calls deep")
        stop_if_asked(lower)


def note_place(lower: "Lowering") -> None:
    """Record the current line as the place of an error, unless a deeper call did so already."""
    builder, slot = lower.builder, address(lower, Control.PLACE)
    text = lower.context.insert_const_string(lower.module, f"{lower.loc.filename}:{lower.loc.line}")
    earlier = builder.load(slot)
    is_first = builder.icmp_signed("==", earlier, WORD(0))
    builder.store(builder.select(is_first, builder.ptrtoint(text, WORD), earlier), slot)
