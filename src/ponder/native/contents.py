"""Tells whether objects, or any code or global that they reach, have changed within one process."""

import functools
import secrets
from collections import deque
from collections.abc import Mapping
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from ponder.native import origins
from ponder.native.fingerprint import _Walk


def digest_of(*objects: Any) -> str:
    walk = _FullWalk()
    try:
        walk.values(objects)
        walk.attributes()
    except RecursionError:
        return secrets.token_hex()  # too tangled to tell, so it counts as changed
    return walk.digest.hexdigest()


class _FullWalk(_Walk):
    """Also looks into what only the interpreter can use."""

    def content(self, value: Any) -> None:
        if isinstance(value, Mapping):
            self.values(value.items())
        elif isinstance(value, deque | bytearray):
            self.values(value)
        elif isinstance(value, functools.partial):
            self.values([value.func, value.args, value.keywords])
        else:
            super().content(value)
            is_definition = isinstance(value, FunctionType | type | ModuleType)
            if isinstance(value, SimpleNamespace) or not (is_definition or origins.is_library(type(value))):
                self.values([type(value), object.__getstate__(value)])
