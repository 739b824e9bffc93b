"""The textbook agent for `wampa`, which reasons by model checking.

A *possible world* is one way to put pits and the Wampa into the *frontier*: the rooms next to visited ones
that are not known to be safe, or walls. The *model* of a statement is the set of worlds in which it is true.
The knowledge base (KB) *entails* a query if the KB's model is a subset of the query's: however the cave
really is, the query holds.

Each room of the frontier doubles the worlds. The agent `logic` counts them without listing them.
"""

from collections.abc import Callable, Collection, Iterable
from itertools import combinations
from typing import Any

from ponder.core.errors import PonderError, unknown
from ponder.worlds.caves.course.routes import Route, shortest_route
from ponder.worlds.caves.course.utils import DELTAS, get_direction, is_facing_wampa, room_ahead
from ponder.worlds.caves.terms import START, Room, room_name

Place = Room | tuple[()]  # (0, 2), or () for nowhere
World = tuple[frozenset[Place], Place]  # (pit_rooms, wampa_room), such as (frozenset({(2, 0)}), (0, 2))

NO_PITS: frozenset[Place] = frozenset({()})
LARGEST_FRONTIER = 16
"""The most rooms over which pits are enumerated: 65,536 ways to place them."""

QUERIES: dict[str, Callable[[Room, World], bool]] = {
    "pit_in_room": lambda room, world: room in world[0],
    "wampa_in_room": lambda room, world: room == world[1],
    "no_pit_in_room": lambda room, world: room not in world[0],
    "no_wampa_in_room": lambda room, world: room != world[1],
}


class KB:
    """What the agent has sensed, and what it has concluded."""

    def __init__(self, agent: "Agent") -> None:
        self.all_locs = {agent.loc}  # every room known to exist, walls included
        self.visited_rooms = {agent.loc}
        self.stench: set[Room] = set()
        self.breeze: set[Room] = set()
        self.bump: dict[Room, str] = {}  # the direction of the last bump in a room
        self.gasp = False
        self.scream = False

        self.safe_rooms = {agent.loc}
        self.walls: set[Room] = set()
        self.pits: set[Room] = set()
        self.wampa: Room | None = None  # while it lives
        self.luke: Room | None = None
        self.edges: dict[str, Room] = {}  # for each direction bumped, one room of that wall
        self.target: Room | None = None  # the room that the blaster was fired at
        self.why_safe: dict[Room, str] = {}


class Agent:
    """R2-D2. The world writes `loc`, `score`, `blaster` and `has_luke`, and calls the two turns."""

    def __init__(self, world: Any = None) -> None:
        self.world = world
        self.loc: Room = START
        self.score = 0
        self.degrees = 0
        self.blaster = True
        self.has_luke = False
        self.orientation_to_delta = dict(DELTAS)
        self.KB = KB(self)
        self._reason = ""
        self._last_checked: object = None

    def turn_left(self) -> None:
        self.degrees -= 90

    def turn_right(self) -> None:
        self.degrees += 90

    # Sensing

    def adjacent_locs(self, room: Room) -> set[Room]:
        x, y = room
        return {(x + dx, y + dy) for dx, dy in DELTAS.values()}

    def record_percepts(self, sensed_percepts: Iterable[str | None]) -> None:
        kb, sensed = self.KB, set(sensed_percepts)
        kb.visited_rooms.add(self.loc)
        kb.safe_rooms.add(self.loc)
        kb.all_locs |= {self.loc, *self.adjacent_locs(self.loc)}
        if "stench" in sensed:
            kb.stench.add(self.loc)
        if "breeze" in sensed:
            kb.breeze.add(self.loc)
        if "bump" in sensed:
            kb.bump[self.loc] = get_direction(self.degrees)
        kb.gasp |= "gasp" in sensed
        kb.scream |= "scream" in sensed

    # Model checking

    def frontier(self) -> set[Room]:
        return self.KB.all_locs - self.KB.safe_rooms - self.KB.walls

    def enumerate_possible_worlds(self) -> set[World]:
        """Every way to fill the frontier, whether or not it fits what was sensed."""
        return worlds_over(self.frontier(), self.frontier())

    def pit_room_is_consistent_with_KB(self, room: Place) -> bool:  # noqa: N802
        """A pit makes a breeze in every room next to it. A cave with no pit, `()`, makes none."""
        if not room:
            return not self.KB.breeze
        return self.adjacent_locs(room) & self.KB.visited_rooms <= self.KB.breeze

    def wampa_room_is_consistent_with_KB(self, room: Place) -> bool:  # noqa: N802
        """There is one Wampa at most, so the visited rooms next to it are exactly those that smell."""
        if not room:
            return not self.KB.stench
        if self.KB.scream or room == self.KB.target:  # it is dead, or a shot at this room missed it
            return False
        return self.adjacent_locs(room) & self.KB.visited_rooms == self.KB.stench

    def find_model_of_KB(self, possible_worlds: Collection[World]) -> set[World]:  # noqa: N802
        """The worlds whose Wampa and pits are all consistent. None is asked to explain every breeze."""
        places: set[Place] = set().union(*({wampa, *pits} for pits, wampa in possible_worlds))
        pit_fits = set(filter(self.pit_room_is_consistent_with_KB, places))
        wampa_fits = set(filter(self.wampa_room_is_consistent_with_KB, places))
        return {(pits, wampa) for pits, wampa in possible_worlds if wampa in wampa_fits and pits <= pit_fits}

    def find_model_of_query(self, query: str, room: Room, possible_worlds: Iterable[World]) -> set[World]:
        if query not in QUERIES:
            raise unknown("query", query, QUERIES)
        return {world for world in possible_worlds if QUERIES[query](room, world)}

    def entails(self, model_of_kb: Iterable[World], query: str, room: Room) -> bool:
        """`model_of_kb <= find_model_of_query(query, room, ...)`, stopping at the first counterexample."""
        return all(QUERIES[query](room, world) for world in model_of_kb)

    # Inference

    def inference_algorithm(self) -> None:
        """Draw the plain conclusions, and then those that take model checking."""
        kb = self.KB
        if kb.gasp and kb.luke is None:
            kb.luke = self.loc
        if kb.scream:
            self._infer_from_scream()
        if self.loc not in kb.breeze and self.loc not in kb.stench:
            for room in self.adjacent_locs(self.loc):
                self._conclude_safe(room, f"no breeze and no stench at {room_name(self.loc)}")
        self.infer_wall_locations()
        evidence = len(kb.visited_rooms), len(kb.walls), kb.scream, kb.target
        if evidence != self._last_checked:  # turns and steps back teach nothing
            self._check_models()
            self._last_checked = evidence

    def infer_wall_locations(self) -> None:
        """The cave is a rectangle, so one bump reveals a whole side."""
        kb = self.KB
        for (x, y), direction in kb.bump.items():
            dx, dy = DELTAS[direction]
            kb.edges[direction] = x + dx, y + dy
        for direction, wall in kb.edges.items():
            axis = 0 if direction in ("left", "right") else 1
            kb.walls |= {room for room in kb.all_locs if room[axis] == wall[axis]}
        kb.safe_rooms -= kb.walls

    def _infer_from_scream(self) -> None:
        kb = self.KB
        if lair := kb.wampa or kb.target:
            self._conclude_safe(lair, "the Wampa died there, and a room with the Wampa has no pit")
        kb.wampa = None
        kb.stench.clear()

    def _check_models(self) -> None:
        # One inconsistent room rules out every world that uses it, so those worlds are never listed.
        # The model is the same as that of `enumerate_possible_worlds()`.
        frontier = self.frontier()
        pit_rooms = set(filter(self.pit_room_is_consistent_with_KB, frontier))
        model = self.find_model_of_KB(worlds_over(pit_rooms, self._wampa_suspects()))
        if not model:  # from a contradiction, everything would follow
            raise PonderError("No possible world fits the percepts that were recorded.")
        for room in frontier:
            if self.entails(model, "pit_in_room", room):
                self.KB.pits.add(room)
            elif self.entails(model, "wampa_in_room", room):
                self.KB.wampa = room
            elif self.entails(model, "no_pit_in_room", room) and self.entails(
                model, "no_wampa_in_room", room
            ):
                models = f"none of the {len(model):,} models has a pit or"
                if len(model) == 1:
                    models = "the only model has neither a pit nor"
                self._conclude_safe(room, f"{models} the Wampa there")

    def _wampa_suspects(self) -> set[Room]:
        return set(filter(self.wampa_room_is_consistent_with_KB, self.frontier()))

    def _conclude_safe(self, room: Room, why: str) -> None:
        self.KB.safe_rooms.add(room)
        self.KB.why_safe.setdefault(room, why)

    # Acting

    def all_safe_next_actions(self) -> list[str]:
        allowed = {
            "left": True,
            "right": True,
            "forward": room_ahead(self.loc, self.degrees) in self.KB.safe_rooms,
            "shoot": self.blaster and is_facing_wampa(self),
            "grab": self.loc == self.KB.luke and not self.has_luke,
            "climb": self.loc == START and self.has_luke,
        }
        return [action for action, is_allowed in allowed.items() if is_allowed]

    def choose_next_action(self) -> str | None:
        """The next action, or None if nothing safe is left to try."""
        action, self._reason = self._decide()
        return action

    def explain(self) -> str:
        """The reason for the last action chosen."""
        return self._reason

    def _decide(self) -> tuple[str | None, str]:
        kb, actions = self.KB, self.all_safe_next_actions()
        if "climb" in actions:
            return "climb", "Luke is aboard, and (0,0) is the way out"
        if "grab" in actions:
            return "grab", f"Luke is here: a gasp at {room_name(self.loc)}"
        if self.has_luke and (route := self._route(lambda room, _: room == START)):
            return route.actions[0], "Luke is aboard: back to (0,0), through safe rooms"
        if kb.luke and (route := self._route(lambda room, _: room == kb.luke)):
            return route.actions[0], f"Luke was left behind: a gasp at {room_name(kb.luke)}"
        if kb.wampa and "shoot" in actions:
            return "shoot", f"every model has the Wampa at {room_name(kb.wampa)}, straight ahead"
        if route := self._route(lambda room, _: room not in kb.visited_rooms):
            why = kb.why_safe.get(route.room, "it was put into KB.safe_rooms")
            return route.actions[0], f"{room_name(route.room)} is safe: {why}"
        return self._try_the_blaster()

    def _try_the_blaster(self) -> tuple[str | None, str]:
        """Fire from a room that smells. Only the next room can then be hit, so even a miss teaches."""
        kb = self.KB
        suspects = self._wampa_suspects() if self.blaster else set()
        route = self._route(lambda room, degrees: room in kb.stench and room_ahead(room, degrees) in suspects)
        if route is None:
            return None, "every room known to be safe has been visited, and no shot can open another"
        target = room_ahead(route.room, route.degrees)
        rooms = " or ".join(map(room_name, sorted(suspects)))
        reason = f"no safe room is left, and the Wampa is at {rooms}: aim at {room_name(target)}"
        if route.actions:
            return route.actions[0], reason
        kb.target = target
        return "shoot", reason

    def _route(self, is_goal: Callable[[Room, int], bool]) -> Route | None:
        return shortest_route(self.loc, self.degrees, self.KB.safe_rooms, is_goal)


def worlds_over(pit_rooms: Collection[Room], wampa_rooms: Collection[Room]) -> set[World]:
    """Any set of the pit rooms, with the Wampa in one of its rooms or in none. No room holds both."""
    if len(pit_rooms) > LARGEST_FRONTIER:
        raise PonderError(
            f"Model checking stops here: {len(pit_rooms)} frontier rooms may hold pits, in "
            f"{2 ** len(pit_rooms):,} ways, and its limit is {LARGEST_FRONTIER} rooms. "
            "The agent `logic` reasons without listing worlds: use --agent logic."
        )
    wampa_places: list[Place] = [(), *wampa_rooms]
    return {
        (frozenset(pits) or NO_PITS, wampa)
        for count in range(len(pit_rooms) + 1)
        for pits in combinations(pit_rooms, count)
        for wampa in wampa_places
        if wampa not in pits
    }
