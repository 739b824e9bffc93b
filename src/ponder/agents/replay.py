"""The latest transitions, kept on the device that learns from them."""

from typing import NamedTuple

import torch
from torch import Tensor

from ponder.core.errors import InputError

MOST_BYTES = 4 << 30


class Transitions(NamedTuple):
    before: Tensor
    actions: Tensor
    rewards: Tensor
    after: Tensor
    terminated: Tensor
    legal_after: Tensor


class Replay:
    """A ring: once it is full, each new transition takes the place of the oldest."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.added = 0
        self._columns: list[Tensor] = []

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, new: Transitions) -> None:
        self._columns = self._columns or self._allocate(new)
        count = min(len(new.actions), self.capacity)
        places = torch.arange(self.added, self.added + count, device=new.actions.device) % self.capacity
        for column, rows in zip(self._columns, new, strict=True):
            column.index_copy_(0, places, rows[:count])
        self.added += count

    def sample(self, count: int, generator: torch.Generator) -> Transitions:
        places = torch.randint(len(self), (count,), generator=generator, device=generator.device)
        return Transitions(*(column.index_select(0, places) for column in self._columns))

    def everything(self) -> Transitions:
        return Transitions(*(column[: len(self)] for column in self._columns))

    def _allocate(self, like: Transitions) -> list[Tensor]:
        each = sum(rows.shape[1:].numel() * rows.element_size() for rows in like)
        if each * self.capacity > MOST_BYTES:
            raise InputError(
                f"memory={self.capacity} will not do for DQN: at {each:,} bytes a transition, it would take "
                f"more than {MOST_BYTES >> 30} GiB. It must be {MOST_BYTES // each} or less."
            )
        return [rows.new_empty((self.capacity, *rows.shape[1:])) for rows in like]
