"""Turns an experiment's seed into separate streams for the world and the agents."""

import hashlib
import secrets
from typing import NamedTuple

from ponder.core import bits, chance
from ponder.core.errors import InputError

Seed = int | str | None
SECRET_BITS = 128


class Streams(NamedTuple):
    """Each key is a one-way hash of the seed, so an agent's own tells it nothing of the others."""

    world: int
    chance: int
    agent: int
    seed_bits: int

    def start_seed(self, trial: int) -> int:
        return bits.shift_right(chance.word(self.world, trial), 64 - self.seed_bits)

    def episode_seeds(self, trial: int) -> tuple[int, int]:
        """For the world's later chance, and for the agent."""
        return bits.add(self.chance, trial), bits.add(self.agent, trial)


def streams_of(seed: int, seed_bits: int) -> Streams:
    digests = (hashlib.sha256(f"{name} {seed}".encode()).digest() for name in ("world", "chance", "agent"))
    world, later, agent = (bits.word(int.from_bytes(digest[:8])) for digest in digests)
    return Streams(world, later, agent, seed_bits)


def settle_seed(seed: Seed) -> int:
    """The given seed, or else a new one that is short enough to type."""
    if seed is None:
        return secrets.randbelow(10**9)
    try:
        return int(str(seed))
    except ValueError:
        raise InputError(f"A seed is a whole number, not {seed!r}.") from None


def settle_secret_seed(seed: Seed) -> int:
    """The given seed, or else a new one that no student can find by trying them all."""
    return secrets.randbits(SECRET_BITS) if seed is None else settle_seed(seed)
