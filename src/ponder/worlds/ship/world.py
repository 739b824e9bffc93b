"""Declares the world `ship`."""

from collections.abc import Sequence

from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.depth_first import DepthFirst
from ponder.core.settings import Setting, probability, whole_number
from ponder.worlds.episodes import UPPER_BOUND, AgentKind, Episodes, Maps
from ponder.worlds.ship import files, narration
from ponder.worlds.ship.bots.clairvoyant import Clairvoyant
from ponder.worlds.ship.bots.danger import Bot4
from ponder.worlds.ship.bots.forecast import MOST_FIRES, Forecast
from ponder.worlds.ship.bots.sight import Looking, sight_of
from ponder.worlds.ship.bots.simple import Bot1, Bot2, Bot3
from ponder.worlds.ship.chart import LONGEST_SIDE, SMALLEST_SIDE
from ponder.worlds.ship.rules import ACTION_NAMES, Ship, State
from ponder.worlds.world import World


def _hint(game: Ship, states: Sequence[State], actions: Sequence[int]) -> str:
    bot, sight = Forecast(game), sight_of(states[-1])
    return f"Hint: {ACTION_NAMES[bot.act(sight)]}. {bot.explain(sight)}"


WORLD = World(
    name="ship",
    summary="Reach the button before the fire reaches you or it.",
    percept_note="bot and button are (row, column), q is the flammability, and row 0 is at the top.",
    settings=[
        Setting(
            "size", "cells a side, of random ships", Ship.size, whole_number(SMALLEST_SIDE, LONGEST_SIDE)
        ),
        Setting("q", "the chance that a burning cell lights a neighbour in a step", Ship.q, probability()),
    ],
    episodes=Episodes(
        game=lambda settings: Ship(**settings),
        scores_success=True,
        agents={
            "forecast": AgentKind(
                "Takes the move that wins in the most imagined fires",
                lambda game, fires: Looking(Forecast(game, fires)),
                [
                    Setting(
                        "fires",
                        "the most that it imagines for one choice",
                        MOST_FIRES,
                        whole_number(1, 10**5),
                    )
                ],
                is_heavy=True,
            ),
            "bot1": AgentKind("Follows one shortest path", lambda game: Looking(Bot1(BreadthFirst()))),
            "bot1-dfs": AgentKind("Follows one depth-first path", lambda game: Looking(Bot1(DepthFirst()))),
            "bot2": AgentKind("Takes the shortest path around the fire", lambda game: Looking(Bot2())),
            "bot3": AgentKind("Keeps a cell away from the fire if it can", lambda game: Looking(Bot3())),
            "bot4": AgentKind(
                "Avoids the cells that imagined fires burn",
                lambda game, fires: Looking(Bot4(game, fires)),
                [Setting("fires", "how many it imagines", 50, whole_number(1, 10**5))],
                is_heavy=True,
            ),
            "clairvoyant": AgentKind(
                "Knows the fire's future: an upper bound", lambda game: Clairvoyant(), role=UPPER_BOUND
            ),
        },
        maps=Maps(".txt", files.read, files.write),
        narrator=narration.ShipNarrator,
        view=narration.view,
        hint=_hint,
        measures={"could_win": bool, "lost_at": int},
        verdict=narration.verdict,
    ),
)
