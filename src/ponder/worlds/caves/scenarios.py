"""The built-in scenarios of `wampa`."""

from typing import Any

SCENARIOS: dict[str, dict[str, Any]] = {
    # . . . P
    # W L P .
    # . . . .
    # ^ . P .
    "S1": {"grid": [4, 4], "wampa": [0, 2], "pits": [[2, 0], [2, 2], [3, 3]], "luke": [1, 2]},
}
