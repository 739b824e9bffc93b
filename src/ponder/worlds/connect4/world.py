"""Declares the world `connect4`."""

import threading
from typing import Any

from ponder.agents.minimax import Minimax
from ponder.core.errors import InputError
from ponder.core.settings import Setting
from ponder.worlds.connect4.files import read_positions
from ponder.worlds.connect4.heuristics import threat_count
from ponder.worlds.connect4.rules import ConnectFour
from ponder.worlds.episodes import Episodes
from ponder.worlds.world import Problem, Request, Settings, World

_threads = threading.local()


def _problems(source: str | None, settings: Settings) -> list[Problem]:
    if source is None and not settings["moves"]:
        raise InputError("Give a position as the columns that were played, as in 4453, or a file of them.")
    return read_positions(settings["moves"] if source is None else source)


def _solve(game: ConnectFour, request: Request) -> dict[str, Any]:
    if not hasattr(_threads, "session"):
        _threads.session = Minimax().session(ConnectFour())
    position = game.start()
    if game.is_over(position):
        score = game.score(position, game.player(position))
        return {"status": "solved", "score": score, "best": None, "nodes": 0, "seconds": 0.0}
    decision = _threads.session.decide(position, wants_line=False, seconds=request.limits.seconds)
    effort = {"nodes": decision.nodes, "seconds": decision.seconds}
    if decision.exact:
        return {"status": "solved", "score": int(decision.value), "best": decision.action + 1, **effort}
    message = f"The limit of {request.limits.seconds:g} seconds was reached."
    return {"status": "limit", "score": None, "best": None, **effort, "message": message}


def _moves(text: str) -> str:
    ConnectFour(moves := "".join(text.replace(",", " ").split()))
    return moves


WORLD = World(
    name="connect4",
    summary="Connect four stones in a line, on 7 columns of 6.",
    percept_note="mine has your stones, taken all. A cell is bit 7 * column + row, from 0 at bottom left.",
    settings=[Setting("moves", "the columns that have been played, as in 4453", "", _moves)],
    problems=_problems,
    heuristics={"threats": threat_count},
    heuristic_for=lambda game: threat_count,
    analyse=_solve,
    episodes=Episodes(
        game=lambda settings: ConnectFour(**settings),
        default_agent="minimax",
        decider_defaults={"minimax": {"depth": 12}, "expectimax": {"depth": 5}},
        opening=4,
    ),
)
