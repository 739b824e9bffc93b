"""How 2048 declares itself."""

from ponder.worlds.episodes import Episodes
from ponder.worlds.game2048.heuristic import orderliness
from ponder.worlds.game2048.rules import Game2048
from ponder.worlds.world import World

WORLD = World(
    name="2048",
    summary="Slide tiles together and merge equal ones, while chance adds more.",
    percept_note="Cell i, row by row, is board >> 4 * i & 15: 0 if it is empty, or n for the tile 2**n.",
    settings=[],
    heuristics={"orderliness": orderliness},
    heuristic_for=lambda game: orderliness,
    episodes=Episodes(
        game=lambda settings: Game2048(),
        default_agent="expectimax:nodes=54000,cutoff=0.0001",
        decider_defaults={"expectimax": {"depth": 3}, "mcts": {"simulations": 1000}},
        unfit_deciders=("minimax",),
    ),
)
