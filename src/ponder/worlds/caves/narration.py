"""Says what an agent knew at each step and why it acted, and shows a person only what they have sensed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ponder.agents.players import Player, Sensing
from ponder.core.picture import Picture
from ponder.core.thought import Thought
from ponder.view.text import percent
from ponder.worlds.caves.agents import logic
from ponder.worlds.caves.agents.utility import ExpectedUtility
from ponder.worlds.caves.inference.grid import STEPS, named, room_at
from ponder.worlds.caves.inference.knowledge import NO_PIT, VISITED, Knowledge
from ponder.worlds.caves.inference.reasoner import Reasoner
from ponder.worlds.caves.picture import HEADINGS, picture_of
from ponder.worlds.caves.reasons import Reasons, capital
from ponder.worlds.caves.rules import EATEN, FELL, RAN_OUT, WON, CaveGame, State
from ponder.worlds.caves.terms import ACTION_NAMES, FORWARD


class CaveNarrator:
    """It reasons from the percepts alone, so it can follow any agent."""

    def __init__(self, game: CaveGame, player: Player) -> None:
        self.game, self.player = game, player
        self._reasoner: Reasoner | None = None
        self._action = -1

    def follow(self, states: Sequence[State], actions: Sequence[int]) -> None:
        """Hear of the moves that led to the last of these states."""
        for state, action in zip(states, actions, strict=False):
            self._catch_up(state)
            self._action = action

    def before(self, state: State, action: int | None) -> Thought:
        reasons = self._catch_up(state)
        agent, known = getattr(self.player, "agent", None), reasons.known
        if isinstance(agent, logic.Logic):
            reason = motive(agent, reasons)
        else:
            ahead = known.room + STEPS[known.heading]
            reason = getattr(self.player, "explain", str)()
            is_risk = not known.is_safe(ahead)
            if action == FORWARD and not known.notes[ahead] & VISITED and (is_risk or not reason):
                reason = f"{reason.rstrip('.')}. {reasons.about(ahead)}".removeprefix(". ")
        self._action = -1 if action is None else action
        return self._thought(reasons, state, reason)

    def after(self, state: State) -> Thought:
        words = self.game.WORDS
        if state.ending in (FELL, EATEN):
            assert self._reasoner
            reasons, room = Reasons(self._reasoner), room_at(state.x, state.y)
            cause = "fell into a pit" if state.ending == FELL else f"walked into {words.wumpus}"
            return self._thought(
                reasons, state, f"The agent {cause}. It could know this: {reasons.about(room)}"
            )
        if state.ending == RAN_OUT or not self.game.is_over(state):
            return self._thought(self._catch_up(state), state, "The agent ran out of actions.")
        ending = f"The agent climbed out {'with' if state.ending == WON else 'without'} {words.gold}."
        return self._thought(self._catch_up(state), state, ending)

    def _catch_up(self, state: State) -> Reasons:
        if self._reasoner is None:
            self._reasoner = Reasoner(self.game, self.game.percept(state))
        else:
            self._reasoner.observe(self._action, self.game.percept(state))
        return Reasons(self._reasoner)

    def _thought(self, reasons: Reasons, state: State, reason: str) -> Thought:
        reports = reasons.reasoner.frontier()
        frontier = [
            {"room": room, "safe": report.is_safe, "danger": report.danger}
            | {name: getattr(report, name).probability for name in ("pit", "wumpus", "gold", "wall")}
            for room, report in reports.items()
        ]
        facts = {"room": (state.x, state.y), "heading": HEADINGS[state.heading], "frontier": frontier}
        picture = picture_of(reasons.known, state, reports)
        return Thought(reason, replace(picture, caption=status(self.game, state)), facts)


def motive(agent: logic.Logic, reasons: Reasons) -> str:
    """Why the agent has the plan that it has."""
    words, target = reasons.words, named(agent.target)
    if agent.aim == logic.TAKING:
        return f"{capital(words.gold)} is here: there is a {words.glitter}."
    if agent.aim == logic.FETCHING:
        return f"Going back for {words.gold}: there was a {words.glitter} at {target}."
    if agent.aim == logic.RETURNING:
        return f"Taking {words.gold} to (0,0) by the cheapest safe route."
    if agent.aim == logic.TIRING:
        return "Leaving, since going further could use up the actions that the way out needs."
    if agent.aim == logic.EXPLORING:
        return f"Heading for {target}. {reasons.about(agent.target)}"
    if agent.aim == logic.SHOOTING:
        opening = f"Lining up a shot at {target}." if agent.routes.planned else f"Shooting at {target}."
        if len(reasons.lairs()) == 1:
            effect = f"Its room will be safe: {reasons.why_no_pit(agent.target)}."
        elif agent.known.notes[agent.target] & NO_PIT:
            effect = f"Hit or miss, {target} will be safe: {reasons.why_no_pit(agent.target)}."
        else:
            effect = (
                "A hit would make it safe, as a room holds only one feature, and a miss narrows the search."
            )
        return f"{opening} {reasons.where_wumpus_is()} {effect}"
    stuck = "No safe room is left."
    if agent.aim == logic.RISKING and isinstance(agent, ExpectedUtility):
        shot = " A shot will rule out the wumpus first." * agent.would_shoot(agent.target)
        return (
            f"{stuck} Risking {target}. {reasons.about(agent.target)}{shot} "
            f"Once there alive, it expects {words.gold} with probability about {percent(agent.prospect)}, "
            f"so this is worth {agent.gain:+.0f} points over leaving."
        )
    risks = reasons.least_risks(room_at(*room) for room in reasons.reasoner.frontier())
    if agent.aim == logic.DECLINING:
        return "Leaving, since searching on is expected to cost more than it brings."
    if isinstance(agent, ExpectedUtility):
        return f"{stuck} {risks} Leaving, since no risk is expected to pay."
    return f"{stuck} {risks} {'Leaving' if agent.known.game.ends_on_climbing(False) else 'Giving up'}."


def status(game: CaveGame, state: State) -> str:
    sensed = [name for name, is_sensed in game.percept(state)._asdict().items() if is_sensed]
    place = f"At ({state.x},{state.y}) facing {HEADINGS[state.heading]}"
    return f"{place}. Senses: {', '.join(sensed) or 'nothing'}. Score: {game.score(state):,}."


def view(game: CaveGame, states: Sequence[State], actions: Sequence[int]) -> Picture:
    known, percepts = Knowledge(game), [game.percept(state) for state in states]
    known.follow(percepts, actions)
    if states[-1].ending not in (FELL, EATEN):
        known.sense(percepts[-1])
    carried = f" You have {game.WORDS.gold}." * known.has_gold + " The shot is spent." * (
        not known.has_arrow()
    )
    return replace(picture_of(known, states[-1]), caption=status(game, states[-1]) + carried)


def hint(game: CaveGame, states: Sequence[State], actions: Sequence[Any]) -> str:
    player = Sensing(logic.Logic(game) if game.ONE_FEATURE_A_ROOM else ExpectedUtility(game))
    narrator = CaveNarrator(game, player)
    player.follow(game, states, actions)
    narrator.follow(states, actions)
    action = player.choose(game, states[-1])
    move = "" if action is None else f"Hint: {ACTION_NAMES[action]}. "
    return move + narrator.before(states[-1], action).reason
