"""A tiny game for two, which is never compiled."""


class Nim:
    """Take one stick or two. Whoever takes the last wins."""

    def start(self):
        return 0, 5

    def player(self, state):
        return state[0]

    def actions(self, state):
        return range(1, min(state[1], 2) + 1)

    def result(self, state, taken):
        return 1 - state[0], state[1] - taken

    def is_over(self, state):
        return not state[1]

    def score(self, state, player):
        return -1 if player == state[0] else 1
