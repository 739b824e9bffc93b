"""Wraps a program's module so that Python can call it, and has LLVM optimise it once, as a whole."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, codegen, compiler, typing

from ponder.native.compiler import spares

if TYPE_CHECKING:
    from ponder.native.compiler.program import Program
    from ponder.native.compiler.routines import Routine


class Library(codegen.JITCodeLibrary):
    """Numba would optimise each function, and the whole twice more. Once is as good, and much quicker."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)  # for tuples
        passes.run(self._final_module, builder)


def _count_references_inline(module: llvm.Module) -> None:
    """What a kernel allocates never leaves its thread, so its counts need not be atomic, or behind a call."""
    for name, change in ("NRT_incref", +1), ("NRT_decref", -1):
        if function := module.globals.get(name):
            function.linkage = "internal"
            function.attributes.add("alwaysinline")
            builder, (owner,) = llvm.IRBuilder(function.append_basic_block()), function.args
            with builder.if_then(cgutils.is_not_null(builder, owner)):
                counter = builder.bitcast(owner, cgutils.intp_t.as_pointer())
                count = builder.add(builder.load(counter), cgutils.intp_t(change))
                builder.store(count, counter)
                with builder.if_then(
                    builder.and_(cgutils.bool_t(change < 0), cgutils.is_null(builder, count))
                ):
                    free = cgutils.get_or_insert_function(module, function.ftype, "NRT_MemInfo_call_dtor")
                    builder.call(free, [owner])
            builder.ret_void()


def link(program: "Program", entry: "Routine") -> compiler.CompileResult:
    context, library = program.context, program.library
    context.nrt = spares.Runtime(context, True)
    lower = entry.write(program)
    spares.release_on_return(lower.function)
    lower.function.linkage = ""
    lower.function.attributes.discard("alwaysinline")
    lower.emit_environment_object()
    _count_references_inline(program.module)
    context.post_lowering(program.module, library)
    library.add_ir_module(program.module)
    context.create_cpython_wrapper(library, lower.fndesc, lower.env, lower.call_helper, release_gil=True)
    entry_point = context.get_executable(library, lower.fndesc, lower.env)
    allocates = any("NRT_" in function.name for function in library._final_module.functions)
    return compiler.compile_result(
        typing_context=context.typing_context,
        target_context=context,
        entry_point=entry_point,
        library=library,
        signature=typing.signature(entry.result, *lower.fndesc.argtypes),
        objectmode=False,
        lifted=(),
        fndesc=lower.fndesc,
        environment=lower.env,
        metadata={"allocates": allocates},
        reload_init=[],
    )
