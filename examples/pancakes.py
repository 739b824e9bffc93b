"""Sort a stack of pancakes, numbered from 1, by flipping the top few."""

from dataclasses import dataclass

from ponder import compiled, replace


@compiled
@dataclass(frozen=True)
class Pancakes:
    stack: tuple[int, ...] = (7, 2, 11, 5, 9, 1, 12, 4, 8, 3, 10, 6)

    def start(self):
        return self.stack

    def actions(self, stack):
        return range(2, len(stack) + 1)

    def result(self, stack, count):
        for at in range(count // 2):
            stack = replace(replace(stack, at, stack[count - 1 - at]), count - 1 - at, stack[at])
        return stack

    def is_goal(self, stack):
        return all(pancake == at for at, pancake in enumerate(stack, 1))


def gaps(game, stack):
    return sum(abs(stack[at] - stack[at + 1]) > 1 for at in range(len(stack) - 1)) + (stack[-1] != len(stack))
