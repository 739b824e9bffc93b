"""The logical agent: it enters only rooms that it has proved safe.

This code runs both compiled and interpreted.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

from ponder.native.marks import stateful
from ponder.worlds.caves.agents.routes import Routes, room_ahead
from ponder.worlds.caves.inference.certainty import MAY_PIT, MAY_WUMPUS, Certainty
from ponder.worlds.caves.inference.grid import HOME, NOWHERE, place_of
from ponder.worlds.caves.inference.knowledge import NO_PIT, SEEN, SMELLY, THREAT, VISITED, Knowledge
from ponder.worlds.caves.inference.prior import wall_odds
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import CLIMB, FORWARD, GRAB, SHOOT

# The aim of its present plan.
TAKING, RETURNING, EXPLORING, SHOOTING, RISKING, LEAVING, TIRING, DECLINING, FETCHING = range(9)
NO_LEAD = -1
SPARE_STEPS = 6  # to turn round twice, grab and climb

# How many actions it would walk to try a plain safe room instead.
A_BUMP = 2.0  # times the chance of a wall
A_SURE_SHOT = 3.0  # the gold may turn up without it, but coming back later costs steps too
A_GUESS = 1e5  # any other room may yet locate the wumpus
AN_EXPECTED_WALL = 1e6  # only a cave larger than any that the generator draws has a room there


@stateful
class Logic:
    def __init__(self, game: CaveGame) -> None:
        self.known, self.routes = Knowledge(game), Routes()
        self.certainty = Certainty(game) if game.ONE_FEATURE_A_ROOM else None
        self.wall_at_x, self.wall_at_y = wall_odds(game, 0), wall_odds(game, 1)
        self.aim, self.target = EXPLORING, NOWHERE

    def begin(self, seed: int) -> None:
        self.known.forget()

    def follow(self, percepts: Sequence[Any], actions: Sequence[int]) -> None:
        self.known.follow(percepts, actions)
        self.routes.planned = 0

    def act(self, percept: Any) -> int | None:
        if self.known.sense(percept) or not self.routes.planned:
            self.think()
        if not self.routes.planned:
            return None
        action = self.routes.next_action()
        self.known.did(action)
        return action

    def think(self) -> None:
        """Make a new plan. It stays empty if the agent gives up."""
        known = self.known
        if known.gold_room == known.room and not known.has_gold:
            self.aim = TAKING
            self.routes.do_only(GRAB)
            return
        self.aim = RETURNING if known.has_gold else LEAVING
        if known.has_gold or not self.pursue() or self.is_too_far_to_return():
            self.target, self.routes.planned = HOME, 0
            if known.game.ends_on_climbing(known.has_gold):
                self.routes.head_for(self.routes.way_home(known)[0], CLIMB)

    def pursue(self) -> bool:
        """Gold lies in a known room only where another player left it."""
        known = self.known
        if known.gold_room == NOWHERE:
            return self.search()
        self.aim, self.target = FETCHING, known.gold_room
        self.routes.head_for(self.routes.way_to(known, known.gold_room)[0], GRAB)
        return True

    def search(self) -> bool:
        """Plan the best way to learn something at no risk, if there is one."""
        lead = self.best_lead()
        if lead != NO_LEAD:
            self.approach(lead, EXPLORING)
        return lead != NO_LEAD

    def best_lead(self) -> int:
        """The pose that faces the room to try next."""
        known, best, least = self.known, NO_LEAD, inf
        if self.certainty is not None:  # noqa: SIM102
            if known.notes[known.room] & SMELLY or not known.has_safe_frontier():
                self.rule_out_more(self.certainty)
        for pose, cost in self.routes.spread(known):
            if cost >= least:
                break
            room = room_ahead(pose)
            if self.is_lead(room) and (total := cost + self.reluctance(room)) < least:
                best, least = pose, total
        return best

    def is_lead(self, room: int) -> bool:
        """Whether a room is unvisited and safe, or a shot into it could make it so."""
        notes = int(self.known.notes[room])
        if notes & THREAT:
            return self.may_shoot() and (notes & NO_PIT != 0 or self.known.game.ONE_FEATURE_A_ROOM)
        return notes & (VISITED | NO_PIT) == NO_PIT

    def may_shoot(self) -> bool:
        return self.known.has_arrow()

    def reluctance(self, room: int) -> float:
        known, (x, y) = self.known, place_of(room)
        wall = self.wall_at_x[x] * (x == known.least_width) + self.wall_at_y[y] * (y == known.least_height)
        if wall == 1:
            return AN_EXPECTED_WALL + A_GUESS * bool(known.notes[room] & THREAT)
        if not known.notes[room] & THREAT:
            return float(A_BUMP * wall)
        if known.lair_count == 1:
            return A_SURE_SHOT
        # The best guess is a room that exists, and that is safe after a miss too.
        return float(A_GUESS * (1 + wall + (not known.notes[room] & NO_PIT)))

    def approach(self, pose: int, aim: int) -> None:
        """Plan to enter the room ahead of a pose, or to shoot into it if the wumpus may be there."""
        self.target = room_ahead(pose)
        shoots = self.would_shoot(self.target)
        self.aim = SHOOTING if shoots and aim == EXPLORING else aim
        self.routes.head_for(pose, SHOOT if shoots else FORWARD)

    def would_shoot(self, room: int) -> bool:
        return self.known.has_arrow() and bool(self.known.notes[room] & THREAT)

    def rule_out_more(self, certainty: Certainty) -> None:
        """Note what follows from the rule of one feature a room."""
        known = self.known
        certainty.update(known)
        for room in known.rooms():
            if known.notes[room] & SEEN and certainty.rules_out(MAY_PIT, room):
                known.notes[room] |= NO_PIT
        for at in range(known.lair_count - 1, -1, -1):
            if not known.is_killed and certainty.rules_out(MAY_WUMPUS, int(known.lairs[at])):
                known.drop_lair(at)

    def is_too_far_to_return(self) -> bool:
        """Whether the game could end before this plan is done, undone and followed by the way home."""
        known = self.known
        spare = known.game.sure_steps() - known.steps - 2 * self.routes.planned - SPARE_STEPS
        # Retracing every step is a way home, so the search for a shorter one is seldom needed.
        if spare >= known.steps or spare >= self.routes.way_home(known)[1]:
            return False
        self.aim = TIRING
        return True
