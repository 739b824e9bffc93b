"""A game that no solver can finish."""

import ponder


class Endless:
    def start(self):
        return 0, 0, 0

    def actions(self, point):
        return range(3)

    def result(self, point, axis):
        return ponder.replace(point, axis, point[axis] + 1)

    def is_goal(self, point):
        return False


@ponder.compiled
class CompiledEndless(Endless):
    pass
