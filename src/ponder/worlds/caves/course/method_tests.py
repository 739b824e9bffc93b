"""Tests each method of a student's Wampa World agent, on knowledge bases that a seed generates."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from ponder.core.faults import Fault, MethodResult
from ponder.worlds.caves.course import method_calls
from ponder.worlds.caves.course import method_checks as checks
from ponder.worlds.caves.course.method_checks import Ask
from ponder.worlds.caves.course.method_words import WrongAnswerError, situation_in_words
from ponder.worlds.caves.course.model_checking import QUERIES
from ponder.worlds.caves.course.situations import Situation, Turn, Walk, random_turns

CASES, GAMES, MOVES_A_GAME, MOST_FAULTS = 40, 10, 25, 3
FEWEST_WALKS, MOST_WALKS, EXAMPLES_OF_EACH = 25, 500, 2


class Question(NamedTuple):
    check: Callable[..., list[str]]
    situation: Situation
    arguments: tuple[Any, ...] = ()

    def put(self, ask: Ask, method: str, shown: list[Situation]) -> list[str]:
        shown.append(self.situation)
        return self.check(ask, self.situation, method, *self.arguments)


class Game(NamedTuple):
    """The student chooses the actions, and is handed a right KB before each."""

    seed: int

    def put(self, ask: Ask, method: str, shown: list[Situation]) -> list[str]:
        walk = Walk(random.Random(self.seed))
        for move, (_, _, now) in zip(range(MOVES_A_GAME), walk.turns(), strict=False):
            shown.append(now)
            action = ask(method_calls.choose, now.data, move == 0)
            if action is None:
                kb = now.agent.KB
                is_early = kb.luke or kb.safe_rooms - kb.visited_rooms
                return ["Missing: an action. It returned None, with safe moves left."] if is_early else []
            if wrong := checks.unsafe(now, action):
                return wrong
            walk.take(action)
        return []


Case = Question | Game


def test_methods(seed: int, ask: Ask) -> list[MethodResult]:
    """A result for each method, or none for an agent that is not written in the course's way."""
    cases = cases_of(seed)
    try:
        if not ask(method_calls.has_methods, list(cases)):
            return []
    except Fault as fault:
        return [MethodResult(name, 0, len(each), _quoted(fault)) for name, each in cases.items()]
    return [_test(name, each, ask) for name, each in cases.items()]


def _test(method: str, cases: Sequence[Case], ask: Ask) -> MethodResult:
    passed, faults, failures = 0, 0, []
    for case in cases:
        shown: list[Situation] = []
        try:
            wrong = case.put(ask, method, shown)
        except WrongAnswerError as error:
            wrong = [str(error)]
        except Fault as fault:
            wrong, faults = [_quoted(fault)], faults + 1
        if wrong:
            failures.append((shown[-1], wrong))
        passed += not wrong
        if faults == MOST_FAULTS:
            break
    if not failures:
        return MethodResult(method, passed, len(cases))
    situation, wrong = min(failures, key=lambda failure: failure[0].size())
    lines = wrong if method == "adjacent_locs" else [situation_in_words(situation), *wrong]
    if unasked := len(cases) - passed - len(failures):
        lines.append(f"After {MOST_FAULTS} faults, the other {unasked} cases were failed without a call.")
    return MethodResult(method, passed, len(cases), "\n".join(lines))


def _quoted(fault: Fault) -> str:
    return f"{fault.outcome.capitalize()}: {fault.message}\n{fault.trace}".rstrip()


@lru_cache(maxsize=4)  # a whole class gets the same
def cases_of(seed: int) -> dict[str, Sequence[Case]]:
    chance = random.Random(f"methods {seed}")  # text is hashed, so a case tells nothing of the seed
    arrived, recorded, inferred = zip(*_enough_turns(chance), strict=True)
    # Only before inference does the frontier have rooms that are consistent with nothing.
    undecided = [each for each in recorded if each.agent.frontier() and not each.agent.KB.scream]

    def varied(situations: Iterable[Situation], kind: Callable[[Situation], Hashable]) -> list[Situation]:
        """Takes from each kind in turn, so that rare ones are met. The simplest come first."""
        kinds = defaultdict(list)
        for each in {repr(each.data): each for each in situations}.values():
            kinds[kind(each)].append(each)
        for group in kinds.values():
            group.sort(key=Situation.size)
            group[1:] = chance.sample(group[1:], len(group) - 1)
        groups = chance.sample(list(kinds.values()), len(kinds))
        return sorted([*filter(None, chain(*zip_longest(*groups)))][:CASES], key=Situation.size)

    def questions(check: Callable[..., list[str]], situations: Iterable[Situation]) -> list[Question]:
        return [Question(check, each) for each in situations]

    frontiers = [each.without_hazards() for each in varied(undecided, _evidence)]
    settled = [each.without_hazards() for each in varied(inferred, _frontier_and_walls)]
    rooms = [(0, 0), *chance.sample([(x, y) for x in range(1, 9) for y in range(9)], CASES - 1)]
    queries = [
        Question(checks.model, each, (query, chance.choice(sorted(each.agent.frontier()))))
        for each, query in zip(frontiers, [*QUERIES] * CASES, strict=False)
    ]
    return {
        "adjacent_locs": [Question(checks.adjacent, arrived[0], (room,)) for room in rooms],
        "record_percepts": questions(checks.recording, varied(arrived, _sensation)),
        "enumerate_possible_worlds": questions(checks.enumeration, settled),
        "pit_room_is_consistent_with_KB": questions(checks.consistency, frontiers),
        "wampa_room_is_consistent_with_KB": questions(checks.consistency, frontiers),
        "find_model_of_KB": questions(checks.model, frontiers),
        "find_model_of_query": queries,
        "inference_algorithm": questions(checks.inference, varied(recorded, _lesson)),
        "all_safe_next_actions": questions(checks.safe_actions, varied(inferred, _choices)),
        "choose_next_action": [Game(chance.getrandbits(64)) for _ in range(GAMES)],
    }


def _enough_turns(chance: random.Random) -> list[Turn]:
    """Walks on until even the rare conclusions, such as a pit, have been drawn a few times."""
    turns: list[Turn] = []
    drawn = Counter[str]()
    for walks in range(1, MOST_WALKS + 1):
        for turn in random_turns(chance):
            turns.append(turn)
            drawn.update(_conclusions(turn.recorded))
        if walks >= FEWEST_WALKS and min(drawn.values()) >= EXAMPLES_OF_EACH:
            break
    return turns


def _conclusions(now: Situation) -> dict[str, bool]:
    required = {name: bool(rooms) for name, rooms in checks.required_conclusions(now).items()}
    return required | {"death": bool(now.agent.KB.scream and now.agent.KB.stench)}


def _sensation(now: Situation) -> Hashable:
    """What is sensed that the KB does not hold yet."""
    kb, room = now.agent.KB, now.agent.loc
    held = room in kb.stench, room in kb.breeze, kb.gasp, False, kb.scream
    news = (sense for sense, is_held in zip(now.percepts, held, strict=True) if sense and not is_held)
    return *news, room in kb.visited_rooms


def _evidence(now: Situation) -> Hashable:
    kb = now.agent.KB
    return min(len(kb.breeze), 2), min(len(kb.stench), 2), len(kb.breeze ^ kb.stench) > 0


def _frontier_and_walls(now: Situation) -> Hashable:
    return len(now.agent.frontier()), bool(now.agent.KB.walls)


def _lesson(now: Situation) -> Hashable:
    kb = now.agent.KB
    return *_conclusions(now).values(), now.agent.loc in kb.breeze | kb.stench


def _choices(now: Situation) -> Hashable:
    return tuple(now.agent.all_safe_next_actions()), now.agent.has_luke, bool(now.agent.frontier())
