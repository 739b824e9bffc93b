"""Writes levels with their solutions in the SOK format, which most Sokoban programs read."""

from ponder.worlds.sokoban.lurd import replay
from ponder.worlds.world import Problem, SolutionFormat


def _entry(problem: Problem, moves: str | None) -> str:
    level = problem.game.level
    # Under a key, a title passes for neither moves nor a caption. With both # and |, it could for a board.
    title = problem.name.replace("|", "\N{BROKEN BAR}") if "#" in problem.name else problem.name
    text = f"{level.text()}\nTitle: {title}\n\n"
    if moves:
        played = replay(level, moves)
        text += f"Solution {played.moves}/{played.pushes}\n{played.lurd}\n\n"
    return text


SOK = SolutionFormat(comment="::", entry=_entry)
