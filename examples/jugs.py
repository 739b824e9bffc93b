"""Measure out an amount of water with two jugs that have no marks."""

from dataclasses import dataclass

import ponder


@ponder.compiled
@dataclass(frozen=True)
class Jugs:
    sizes: tuple[int, int] = (5, 3)
    wanted: int = 4

    def start(self):
        return 0, 0

    def actions(self, jugs):
        return range(6)

    def result(self, jugs, action):
        (a, b), (big, small) = jugs, self.sizes
        down, up = min(a, small - b), min(b, big - a)
        return ((big, b), (a, small), (0, b), (a, 0), (a - down, b + down), (a + up, b - up))[action]

    def is_goal(self, jugs):
        return self.wanted in jugs

    def name(self, action):
        return ("fill big", "fill small", "empty big", "empty small", "big to small", "small to big")[action]
