"""Refuses other years' versions of the Wampa World assignment. It stands in for their `helper_types`."""

from typing import NoReturn

from ponder.core.errors import InputError


def another_year(sign: str) -> InputError:
    return InputError(
        f"This agent is written for another year's version of Wampa World: it {sign}. Ponder runs the "
        "version with KB.all_locs, adjacent_locs(room) and record_percepts(sensed_percepts)."
    )


def __getattr__(name: str) -> NoReturn:
    if name.startswith("_") and name != "__all__":  # Python's own tools probe for such names
        raise AttributeError(name)
    raise another_year("imports helper_types")
