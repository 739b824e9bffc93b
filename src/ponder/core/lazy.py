"""Lets a package import each of its public names only when it is used."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for a package. `homes` has, by module within it, its names parted by spaces."""
    modules = {name: module for module, names in homes.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = importlib.import_module(f"{package}.{modules[name]}")
        found = (
            module
            if modules[name].split(".")[-1] == name and not hasattr(module, name)
            else getattr(module, name)
        )
        vars(importlib.import_module(package))[name] = found
        return found

    return find
