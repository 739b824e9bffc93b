"""The parameters of a user's class, as settings."""

import inspect
import re
from typing import Any

from ponder.core.settings import Setting, literal

REQUIRED = inspect.Parameter.empty
WORD = re.compile(r"[^\s,;]+")


def parameters_of(cls: type) -> list[inspect.Parameter]:
    parameters = inspect.signature(cls).parameters.values()
    return [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def setting_of(parameter: inspect.Parameter) -> Setting:
    """A field as a setting. Text is read as a Python literal, unless the field is declared to be text."""
    annotation = parameter.annotation
    wanted = type(parameter.default) if annotation is REQUIRED else annotation
    kind = str(getattr(wanted, "__name__", wanted)).partition("[")[0]

    def parse(text: str) -> Any:
        value = text if kind == "str" else literal(text)
        if kind == "tuple":
            value = _as_tuples(
                value if isinstance(value, list | tuple) else [*map(literal, WORD.findall(text))]
            )
        if kind == "ndarray":
            import numpy

            value = numpy.array(value)
        fits = {"int": (int,), "float": (int, float), "bool": (bool, int)}.get(kind)
        if fits and type(value) not in fits:
            raise ValueError(f"It must be of the type {kind}.")
        return value

    described = "" if annotation is REQUIRED else kind
    return Setting(parameter.name, described, parameter.default, parse, kind in ("tuple", "list", "ndarray"))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value
