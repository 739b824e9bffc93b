"""Declares the world `tensor-wumpus`."""

from ponder.worlds.episodes import YARDSTICK, AgentKind, Episodes, Maps
from ponder.worlds.tensor_wumpus import files, narration
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.optimal import Optimal
from ponder.worlds.tensor_wumpus.rules import DEATH
from ponder.worlds.tensor_wumpus.settings import SETTINGS
from ponder.worlds.world import World

WORLD = World(
    name="tensor-wumpus",
    summary="Find the gold in a small cave that is shown as planes of numbers.",
    percept_note="Its planes have names: wumpus, stench, pits, breeze, gold, glitter, adventurer, walls and\n"
    "visited. percept.gold[row, column] is 1 where the gold is.",
    settings=SETTINGS,
    episodes=Episodes(
        game=lambda settings: TensorWumpus(**settings),
        agents={
            "optimal": AgentKind(
                "Sees the whole cave, and plans the best expected return",
                lambda game: Optimal(),
                role=YARDSTICK,
            )
        },
        maps=Maps(".txt", files.read, files.write, mismatch=files.mismatch),
        narrator=narration.CaveNarrator,
        view=lambda game, states, actions: game.picture(states[-1]),
        hint=narration.hint,
        fault_score=lambda game: DEATH,
        practice={"layouts": "train"},
        exam={"layouts": "test"},
    ),
)
