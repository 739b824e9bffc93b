"""Compiles one kernel: decides what each call means, and keeps the routines that result.

Nothing is shared between kernels, so none can meet another's stale code.
"""

import dataclasses
import enum
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np
from numba.core import callconv, errors, types
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from ponder.native import origins, shapes, state_shapes
from ponder.native.compiler import (
    absence,
    advice,
    binding,
    integers,
    kinds,
    linking,
    members,
    mixed_moves,
    operators,
    records,
    words,
)
from ponder.native.compiler.inference import Types, Typing
from ponder.native.compiler.lowering import Lowering
from ponder.native.compiler.registry import (
    OVERRIDES,
    REPLACEMENTS,
    Operation,
    Primitive,
    RefusalError,
    Type,
    Value,
)
from ponder.native.compiler.routines import Routine

MOST_NESTED_TYPINGS = 60


class Program:
    def __init__(self, name: str, function: FunctionType, arguments: shapes.Tuple) -> None:
        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)
        self.name, self.function, self.arguments = name, function, arguments
        self.text_room = state_shapes.text_room(arguments)
        self.source_of_states = ""  # "file:line: " of the game's `result`, for errors that show only later
        self.typing = Typing.for_program(self)
        self.context = cpu_target.target_context.subtarget(enable_nrt=True, enable_boundscheck=True)
        self.context.error_model = callconv.create_error_model("python", self.context)
        self.library = linking.Library(self.context.codegen(), name)
        self.library.enable_object_caching()
        self.module = self.library.create_ir_module(name)
        self._routines: dict[Any, Routine | RefusalError] = {}
        self.unfinished: list[Routine] = []
        self._constants: dict[int, tuple[Any, Type]] = {}
        self._numbers = itertools.count()

    def type_of(self, value: Any) -> Type:
        """The type of a constant."""
        if id(value) not in self._constants:
            self._constants[id(value)] = value, self._find_type(value)
        return self._constants[id(value)][1]

    def _find_type(self, value: Any) -> Type:
        advice.refuse_unsupported_value(value)
        if isinstance(value, bool | np.bool_):
            return types.literal(bool(value))
        if isinstance(value, int | np.integer):
            if not -(2**63) <= int(value) < 2**63:
                raise RefusalError(f"{value:#x} does not fit in a compiled int. {advice.USE_BITS}")
            return types.literal(int(value))
        if type(value) in (str, slice):
            return types.literal(value)
        if self._is_our_code(value):
            return kinds.Code(value)
        shape = words.constant_shape(value)
        if not isinstance(shape, shapes.Unusable | shapes.Constant):
            return kinds.type_of(shape)
        try:
            return cpu_target.typing_context.resolve_value_type(value)
        except (ValueError, errors.NumbaError):
            raise RefusalError(advice.for_constant(value)) from None

    def _is_our_code(self, value: Any) -> bool:
        """Whether calling this is up to the program, and not to Numba."""
        function = origins.plain_function(value)
        if isinstance(function, type) and issubclass(function, BaseException | enum.Enum):
            return False
        if isinstance(function, FunctionType | type):
            return not origins.is_library(function) or function in REPLACEMENTS
        return isinstance(value, Primitive) or (
            isinstance(value, BuiltinFunctionType) and value in REPLACEMENTS
        )

    def is_counted(self, kind: Type) -> bool:
        """Whether values of this type hold references that must be counted."""
        return bool(self.context.data_model_manager[kind].contains_nrt_meminfo())

    def replacement(self, target: Any) -> Any:
        function = origins.plain_function(target)
        function = getattr(function, "__compiled_as__", function)
        return REPLACEMENTS.get(function, function)

    def call(self, callee: Any, given: tuple[Type, ...], keywords: tuple[str, ...] = ()) -> Operation | None:
        """How to call something, or None to leave that to Numba. The last of `given` have `keywords`."""
        if isinstance(callee, kinds.Code):
            return self.invoke(callee.target, given, keywords)
        if isinstance(callee, kinds.Method):
            return self.invoke(callee.target, (callee.this, *given), keywords)
        if isinstance(callee, kinds.Record):
            return self.invoke(callee.cls.__call__, (callee, *given), keywords)
        if isinstance(callee, kinds.Unusable):
            raise RefusalError(f"{callee.what} cannot be called in compiled code. Use a plain function.")
        if isinstance(callee, kinds.Sequence) and callee.family is enum.EnumType:
            return self.invoke(members.with_value, (callee, *given))
        if isinstance(callee, types.NumberClass) and len(given) == 1:
            return integers.numpy_integer(callee.instance_type, given[0])
        function = getattr(callee, "typing_key", callee)
        if operation := operators.by_method(self, function, given):
            return operation
        for primitive in () if keywords else OVERRIDES.get(function, ()):
            if operation := primitive.define(self, *given):
                return operation
        return None if keywords else absence.without_none(self, function, given)

    def invoke(self, target: Any, given: tuple[Type, ...], keywords: tuple[str, ...] = ()) -> Operation:
        """How to call a Python function or class, or what replaces it."""
        callee = self.replacement(target)
        if isinstance(target, Primitive) or target is dataclasses.replace:  # these take any keywords
            positional = len(given) - len(keywords)
            operation: Operation | None = callee.define(
                self, *given[:positional], **dict(zip(keywords, given[positional:], strict=True))
            )
            return operation or advice.refuse_call(target, given)
        is_record = isinstance(callee, type) and (
            dataclasses.is_dataclass(callee) or hasattr(callee, "_fields")
        )
        if not is_record and not isinstance(callee, Primitive | FunctionType):
            raise RefusalError(advice.for_constant(target))
        parameters, gather = binding.bind(
            self, target if isinstance(callee, Primitive) else callee, given, keywords
        )
        if is_record:
            result, emit = records.construct(self, callee, parameters)
        elif isinstance(callee, Primitive):
            result, emit = callee.define(self, *parameters.values()) or advice.refuse_call(target, given)
        else:
            result, emit = self._call_routine(callee, tuple(parameters.values()))
        return result, lambda lower, values: emit(lower, gather(lower, values))

    def _call_routine(self, function: FunctionType, given: tuple[Type, ...]) -> Operation:
        routine = self.routine(function, tuple(map(kinds.plain, given)))

        def emit(lower: Lowering, values: list[Value]) -> Value:
            return routine.call(
                lower, [lower.cast(*each) for each in zip(values, given, routine.arguments, strict=True)]
            )

        return routine.result, emit

    def routine(self, function: FunctionType, arguments: tuple[Type, ...]) -> Routine:
        key = function, arguments
        if key not in self._routines:
            if len(self.unfinished) > MOST_NESTED_TYPINGS:
                raise RefusalError(
                    "each recursive call brings a new type, such as a longer tuple. Use a loop."
                )
            symbol = f"{self.name}.{next(self._numbers)}.{function.__name__}"
            self._routines[key] = routine = Routine(function, arguments, symbol)
            self.unfinished.append(routine)
            try:
                self._infer(routine)
            except RefusalError as refusal:
                self._routines[key] = refusal
            except Exception as error:
                self._routines[key] = advice.for_function(function, error)
            finally:
                self.unfinished.pop()
        found = self._routines[key]
        if isinstance(found, RefusalError):
            raise RefusalError(found.advice, found.place)
        if found.types is None:
            found.is_recursive = True
            if found.result is None:
                raise RefusalError("this recursion needs a case that returns without calling itself.")
        return found

    def _infer(self, routine: Routine) -> None:
        """A recursive function is typed again and again, each time taking its last result as a guess."""
        known = len(self._routines)
        found: Types | None
        while True:
            inference = routine.prepare(self)
            try:
                found = inference.run()
                result = found.result
                mixed_moves.refuse_stray_move(self, routine, result)
            except RefusalError:
                if routine.is_recursive:
                    found, result = None, inference.known_result()
                else:
                    found = mixed_moves.infer(self, routine)
                    result = found and found.result
                if result is None or (routine.is_recursive and result == routine.result):
                    raise
            if found and (not routine.is_recursive or result == routine.result):
                routine.types, routine.result = found, result
                return
            routine.result = result
            self._routines = dict(itertools.islice(self._routines.items(), known))

    @contextmanager
    def blaming(self, game: Type, method: str) -> Iterator[None]:
        """Put refusals that have no line of the user's at the head of one of the game's methods."""
        try:
            yield
        except RefusalError as refusal:
            code = getattr(getattr(kinds.class_of(game), method, None), "__code__", None)
            if advice.is_users(refusal.place) or not code:
                raise
            raise RefusalError(refusal.advice, (code.co_filename, code.co_firstlineno)) from None
