"""Walks up the left column, shooting at any stench, and brings Luke home if he is there."""

from utils import flatten, get_direction, is_facing_wampa


class KB:
    def __init__(self, agent):
        self.all_locs, self.sensed, self.wampa = {agent.loc}, set(), None


class Agent:
    def __init__(self, world):
        self.world = world
        self.loc, self.score, self.degrees, self.blaster, self.has_luke = (0, 0), 0, 0, True, False
        self.KB = KB(self)

    def turn_left(self):
        self.degrees -= 90

    def turn_right(self):
        self.degrees += 90

    def record_percepts(self, sensed_percepts):
        self.KB.sensed = set(sensed_percepts)

    def inference_algorithm(self):
        self.KB.wampa = flatten(((0, self.loc[1] + 1),)) if "stench" in self.KB.sensed else None

    def choose_next_action(self):
        if self.has_luke:
            if self.loc == (0, 0):
                return "climb"
            return "forward" if get_direction(self.degrees) == "down" else "left"
        if "gasp" in self.KB.sensed:
            return "grab"
        if self.blaster and is_facing_wampa(self):
            return "shoot"
        return None if self.KB.sensed & {"breeze", "bump"} else "forward"
