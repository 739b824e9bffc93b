"""An agent for the world wumpus: it walks east while all is calm, and then goes home."""


class Dasher:
    def __init__(self):
        self.walked, self.way_home = 0, None

    def act(self, percept):
        if percept.glitter:
            return "grab"
        if self.way_home is None:
            if not (percept.breeze or percept.stench or percept.bump):
                self.walked += 1
                return "forward"
            steps = self.walked - percept.bump
            self.way_home = ["left", "left"] * (steps > 0) + ["forward"] * steps + ["climb"]
        return self.way_home.pop(0)
