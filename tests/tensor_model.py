"""The tensor Wumpus once more, from its description, with sets of places and nothing of Ponder's."""

import numpy as np

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
WUMPUS, STENCH, PITS, BREEZE, GOLD, GLITTER, ADVENTURER, WALLS, VISITED, EXIT = range(10)


def marked(plane):
    return {tuple(each) for each in np.argwhere(np.asarray(plane) == 1).tolist()}


class Model:
    def __init__(self, drawing, explore_bonus=0, exit=False, observe="all", absent=-1, unvisited=-1, **_):
        rows = [row.replace(" ", "") for row in drawing.strip().replace("/", "\n").splitlines()]
        self.cells = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
        where = {mark: {cell for cell in self.cells if self.cells[cell] == mark} for mark in "@WGP#"}
        (self.here,), (self.wumpus,), (self.gold,) = where["@"], where["W"], where["G"]
        self.pits, self.walls, self.size = where["P"], where["#"], len(rows)
        self.start, self.visited, self.bumped, self.steps = self.here, {self.here}, set(), 0
        self.bonus, self.exit, self.sensed = explore_bonus, exit, observe == "sensed"
        self.absent, self.unvisited = absent, unvisited
        self.carrying, self.outcome = False, ""
        self.smelt = {self.here: self.here in self.near({self.wumpus})}

    def near(self, places):
        return {(r + dr, c + dc) for r, c in places for dr, dc in MOVES} & self.cells.keys()

    def haunts(self):
        return self.near({self.wumpus}) - self.pits - self.walls or {self.wumpus}

    def step(self, action, wumpus_goes=None):
        reward, self.steps = -1, self.steps + 1
        ahead = self.here[0] + MOVES[action][0], self.here[1] + MOVES[action][1]
        if ahead not in self.cells or ahead in self.walls:
            reward -= 10
            self.bumped |= {ahead} & self.walls
        else:
            self.here = ahead
        if self.here not in self.visited:
            reward += self.bonus
            self.visited.add(self.here)
        if self.carrying:
            self.gold = self.here
        if self.here in self.pits or self.here == self.wumpus:
            reward, self.outcome = reward - 100, "pit" if self.here in self.pits else "wumpus"
        elif self.carrying and self.here == self.start:
            reward, self.outcome = reward + 100, "gold"
        elif self.here == self.gold and not self.carrying:
            reward, self.carrying, self.outcome = reward + 100, True, "" if self.exit else "gold"
        if wumpus_goes and not self.outcome:
            assert wumpus_goes in self.haunts()
            self.wumpus = wumpus_goes
            if self.wumpus == self.here:
                reward, self.outcome = reward - 100, "wumpus"
        if self.steps == 100 and not self.outcome:
            reward, self.outcome = reward - 100, "starved"
        self.smelt[self.here] = self.here in self.near({self.wumpus})
        return reward

    def observation(self):
        sets = [{self.wumpus}, self.near({self.wumpus}), self.pits, self.near(self.pits), {self.gold}]
        sets += [self.near({self.gold}), {self.here}, self.walls, self.visited, *[{self.start}] * self.exit]
        if self.sensed:
            sets = [each & self.visited for each in sets]
            sets[WUMPUS], sets[WALLS] = {self.wumpus} & {self.here}, self.bumped
            sets[STENCH] = {cell for cell in self.smelt if self.smelt[cell]}
        planes = np.full((len(sets), self.size, self.size), self.absent)
        planes[VISITED] = self.unvisited
        for plane, places in zip(planes, sets, strict=True):
            for place in places:
                plane[place] = 1
        return planes

    def distance_to_gold(self):
        layer, reached, distance = {self.here}, {self.here}, 0
        while layer and self.gold not in layer:
            layer = self.near(layer) - reached - self.pits - self.walls - {self.wumpus}
            reached, distance = reached | layer, distance + 1
        return distance if layer else None
