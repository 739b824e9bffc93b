"""One Python function, specialised to the types of its arguments."""

from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from numba.core import (
    errors,
    funcdesc,
    ir_utils,
    itanium_mangler,
    postproc,
    rewrites,
    types,
    typing,
    untyped_passes,
)

from ponder.native.compiler import advice, control, flattening
from ponder.native.compiler.inference import Inference, Types
from ponder.native.compiler.lowering import Lowering
from ponder.native.compiler.registry import Type, Value
from ponder.native.marks import is_inlined

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program

ALWAYS_INLINED = 400  # statements, counting those of what it calls


@dataclass
class Routine:
    function: FunctionType
    arguments: tuple[Type, ...]
    symbol: str
    result: Type = None  # a guess while the types are being found
    is_recursive: bool = False
    code: Any = None
    types: Types | None = None
    size: int = 0  # 0 until it is written

    def prepare(self, program: "Program") -> Inference:
        self.code = flattening.flatten(program, self.function, self.arguments).code
        self.code._definitions = ir_utils.build_definitions(self.code.blocks)
        postproc.PostProcessor(self.code).run()
        state = SimpleNamespace(func_ir=self.code, typemap=None, calltypes=None)
        try:
            rewrites.rewrite_registry.apply("before-inference", state)
            untyped_passes.RewriteDynamicRaises().run_pass(state)
        except errors.NumbaError as error:
            raise advice.for_statement(SimpleNamespace(loc=error.loc or self.code.loc), error) from None
        return Inference(program, self.code, self.arguments)

    def descriptor(self, program: "Program") -> Any:
        found = self.types or Types({}, self.result, {})
        return funcdesc.FunctionDescriptor(
            native=True,
            modname=__name__,
            qualname=self.symbol,
            unique_name=self.symbol,
            doc="",
            typemap=found.variables,
            restype=self.result,
            calltypes=found.calls,
            args=(*self.code.arg_names, "workspace"),
            kws=(),
            mangler=lambda *_, **__: itanium_mangler.mangle(self.symbol, ()),
            argtypes=(*self.arguments, types.intp),
            env_name=f"{program.name}.environment",
        )

    def write(self, program: "Program") -> Lowering:
        """Add the function to the program's module, after those that it calls."""
        self.size = sum(len(block.body) for block in self.code.blocks.values())
        postproc.PostProcessor(self.code).run(emit_dels=True)
        lower = Lowering(program, self.descriptor(program), self.code)
        lower.routine = self
        try:
            lower.lower_normal_function(lower.fndesc)
        except Exception as error:
            raise advice.for_statement(lower, error) from None
        lower.function.linkage = "internal"
        if (self.size < ALWAYS_INLINED or is_inlined(self.function)) and not self.is_recursive:
            lower.function.attributes.add("alwaysinline")
        return lower

    def call(self, lower: Lowering, values: list[Value]) -> Value:
        if not self.size:
            self.write(lower.program)
        lower.routine.size += self.size if self.size < ALWAYS_INLINED else 0
        descriptor = self.descriptor(lower.program)
        signature = typing.signature(self.result, *descriptor.argtypes)
        if self.is_recursive:
            control.change_depth(lower, +1)
        result = lower.context.call_internal(lower.builder, descriptor, signature, [*values, lower.workspace])
        if self.is_recursive:
            control.change_depth(lower, -1)
        return result
