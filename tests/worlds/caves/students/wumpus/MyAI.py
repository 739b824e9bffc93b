"""Walks along the bottom row while that is safe, and then comes home."""

from Agent import Agent


class MyAI(Agent):
    def __init__(self):
        self.x, self.plan, self.has_arrow = 0, [], True

    def getAction(self, stench, breeze, glitter, bump, scream):  # noqa: N802
        do = Agent.Action
        self.x -= bump
        if self.plan:
            return self.plan.pop(0)
        if glitter or breeze or bump:
            self.plan = [do.TURN_LEFT, do.TURN_LEFT, *[do.FORWARD] * self.x, do.CLIMB]
            return do.GRAB if glitter else self.plan.pop(0)
        if stench and self.has_arrow:
            self.has_arrow = False
            return do.SHOOT
        self.x += 1
        return do.FORWARD
