"""A trained Q-network, which plays with NumPy alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ponder.agents.learning import Array
from ponder.core.errors import InputError


def check_arrays(arrays: Mapping[str, Array], shapes: Mapping[str, tuple[int, ...]], owner: str) -> None:
    """Refuse all but finite numbers under exactly these names, in these shapes."""
    for name in sorted(shapes.keys() ^ arrays.keys()):
        raise InputError(f"{owner} {'lacks the' if name in shapes else 'has an unknown'} array {name!r}.")
    for name, shape in shapes.items():
        array = np.asarray(arrays[name])
        if array.shape != shape:
            raise InputError(
                f"{owner}'s array {name!r} has the shape {array.shape}, where {shape} is needed."
            )
        if array.dtype.kind not in "fiu" or not np.isfinite(array).all():
            raise InputError(f"{owner}'s array {name!r} holds something that is not a finite number.")


class Network:
    """An observation is flattened, less `centre`, times `gain`. Then come the layers, with ReLU between.

    Layer `n`, counted from 0, is the arrays `weight.n` (outputs by inputs) and `bias.n`.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        depth = max(1, sum(name.startswith("weight.") for name in arrays))
        sizes = [np.size(arrays.get(name, ())) for name in ("centre", *(f"bias.{n}" for n in range(depth)))]
        shapes: dict[str, tuple[int, ...]] = {"centre": (sizes[0],), "gain": (sizes[0],)}
        for n in range(depth):
            shapes |= {f"weight.{n}": (sizes[n + 1], sizes[n]), f"bias.{n}": (sizes[n + 1],)}
        check_arrays(arrays, shapes, "The network")
        if 0 in sizes:
            raise InputError("The network has an empty layer.")
        self.arrays: Mapping[str, Array] = dict(arrays)
        self.input_count, self.action_count = sizes[0], sizes[-1]
        self._layers = [(arrays[f"weight.{n}"].T, arrays[f"bias.{n}"]) for n in range(depth)]

    def values(self, game: Any, state: Any) -> Array:
        from ponder.agents.encoding import observation_of

        values: Array = self.batch_values(observation_of(game, state)[np.newaxis])[0]
        return values

    def batch_values(self, observations: Array) -> Array:
        """A row of values for each observation."""
        rows = observations.reshape(len(observations), -1).astype(np.float32)
        if rows.shape[1] != self.input_count:
            raise InputError(
                f"The network was trained on observations of {self.input_count} numbers, "
                f"and this game's have {rows.shape[1]}. Use the settings that it was trained with."
            )
        signal: Array = (rows - self.arrays["centre"]) * self.arrays["gain"]
        for n, (weight, bias) in enumerate(self._layers):
            signal = (np.maximum(signal, 0) if n else signal) @ weight + bias
        return signal
