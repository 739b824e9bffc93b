"""The peer on a GPU: the default tensor Wumpus under JAX's `vmap` and `jit`.

Its job is a little easier than Ponder's: a new cave need not be winnable, and actions are not checked.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp

SIZE, CELLS = 4, 16
ALL, FIRST_COLUMN, LAST_COLUMN = 0xFFFF, 0x1111, 0x8888


class Cave(NamedTuple):
    """Each set of cells is an int, with a bit for each cell."""

    wumpus: jax.Array
    pits: jax.Array
    gold: jax.Array
    adventurer: jax.Array
    walls: jax.Array
    visited: jax.Array
    steps: jax.Array
    ended: jax.Array


def beside(cells):
    return cells >> SIZE, (cells & ~LAST_COLUMN) << 1, cells << SIZE & ALL, (cells & ~FIRST_COLUMN) >> 1


def around(cells):
    up, right, down, left = beside(cells)
    return up | right | down | left


def draw(key):
    """Seven distinct cells, by an inside-out shuffle."""
    words, placed = jax.random.bits(key, (7,)), []
    for turn in range(7):
        newest = CELLS - 7 + turn
        cell = 1 << (words[turn] % (newest + 1)).astype(jnp.int32)
        placed = [*(jnp.where(each == cell, 1 << newest, each) for each in placed), cell]
    wumpus, gold, here, wall, *pits = placed
    return Cave(wumpus, sum(pits), gold, here, wall, here, jnp.int32(0), jnp.bool_(False))


def walk(cave, action):
    ahead = sum(each * (action == way) for way, each in enumerate(beside(cave.adventurer)))
    bumps = ahead & ~cave.walls == 0
    here, steps = jnp.where(bumps, cave.adventurer, ahead), cave.steps + 1
    dies, wins = here & (cave.pits | cave.wumpus) != 0, here == cave.gold
    starves = (steps >= 100) & ~dies & ~wins
    reward = -1.0 - 10 * bumps - 100 * (dies | starves) + 100 * wins
    ended = dies | wins | starves
    return cave._replace(adventurer=here, visited=cave.visited | here, steps=steps, ended=ended), reward


def observe(cave):
    sources = [each for cells in (cave.wumpus, cave.pits, cave.gold) for each in (cells, around(cells))]
    planes = jnp.stack([*sources, cave.adventurer, cave.walls, cave.visited])
    return (2 * (planes[:, None] >> jnp.arange(CELLS) & 1) - 1).astype(jnp.int8).reshape(9, SIZE, SIZE)


def advance(cave, action, key):
    walked, reward = walk(cave, action)
    after = jax.tree.map(lambda new, old: jnp.where(cave.ended, new, old), draw(key), walked)
    return after, (observe(after), jnp.where(cave.ended, 0.0, reward), after.ended)


class Caves:
    def __init__(self, count):
        def step(caves, key, actions):
            key, spent = jax.random.split(key)
            return key, *jax.vmap(advance)(caves, actions, jax.random.split(spent, count))

        self._step, self._key = jax.jit(step, donate_argnums=0), jax.random.key(1)
        self._caves = jax.vmap(draw)(jax.random.split(jax.random.key(2), count))
        self._caves = jax.tree.map(jnp.copy, self._caves)  # donated arrays must be distinct

    def step(self, actions):
        self._key, self._caves, outputs = self._step(self._caves, self._key, actions)
        return outputs

    def finish(self):
        jax.block_until_ready(self._caves)
