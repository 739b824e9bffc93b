"""Lets a result draw itself in a notebook."""

from collections.abc import Callable
from typing import Any, ClassVar, Self


class Drawn:
    """What a result came from is no field of it, so it is neither compared, copied nor pickled."""

    draw: ClassVar[Callable[[Any], str | None]]
    """The package sets it, since drawing takes code that this folder may not import."""

    def with_origin(self, origin: Any) -> Self:
        vars(self)["_origin"] = origin
        return self

    @property
    def origin(self) -> Any:
        """What it takes to draw this, if that is known."""
        return vars(self).get("_origin")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_origin"}

    def _repr_html_(self) -> str | None:
        return Drawn.draw(self)
