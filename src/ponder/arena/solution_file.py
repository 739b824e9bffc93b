"""`solve --out`: a copy of a collection that gains solutions as they come, and from which a run resumes.

The file is only ever replaced whole, so neither a kill nor a full disk can leave half of it.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ponder.arena.problems import Job, Source
from ponder.core import files, folders
from ponder.core.errors import InputError
from ponder.core.game import show
from ponder.core.settings import resolve
from ponder.worlds.world import Problem

FORMAT = 1
HEADING = "Solutions found by Ponder, format"
PAUSE = 20  # after a save, the next waits this many times as long as it took
KEPT = "The solutions that were saved before are still there."


class SolutionFile:
    """Problems are told apart by their boards, so titles and order may change between runs."""

    def __init__(self, path: Path, job: Job, source: Source) -> None:
        assert job.world.solution_format
        self._path, self._world, self._format = path, job.world, job.world.solution_format
        self._heading = f"{self._format.comment} {HEADING} {FORMAT}\n\n"
        # The settings may choose one problem, but the file numbers them all as the collection does.
        problems = job.problems if len(job.problems) > 1 else self._read(source)
        self._problems = [(_board_of(each), each) for each in problems if each.game is not None]
        self._solutions: dict[str, str] = {}
        self._entries: dict[str, dict[int, str]] = {}  # by board, and by its places in the collection
        if path.exists() and path.stat().st_size:
            self._resume()
        for place, (board, problem) in enumerate(self._problems):
            entry = self._format.entry(problem, self._solutions.get(board))
            self._entries.setdefault(board, {})[place] = entry
        self._has_news, self._next_save = bool(self._problems), 0.0
        self.save()

    def _read(self, source: Source) -> list[Problem]:
        assert self._world.problems
        defaults = resolve(self._world.settings, {}, self._world.name)
        return self._world.problems(None if source is None else str(source), defaults)

    def _resume(self) -> None:
        content = files.read_bytes(self._path)
        version = re.match(rf"\W*{HEADING} (\d+)", content[:100].decode(errors="ignore"))
        if not version:
            raise InputError(f"{self._path} exists, and is no file of Ponder's solutions. Choose another.")
        if int(version[1]) != FORMAT:
            raise InputError(f"{self._path} has format {version[1]}, and this Ponder reads format {FORMAT}.")
        stored = [(_board_of(each), each) for each in self._read(self._path) if each.game is not None]
        boards = {board for board, _ in self._problems}
        if stored and boards.isdisjoint(board for board, _ in stored):
            raise InputError(f"{self._path} holds the solutions of another collection. Choose another file.")
        self._problems += [(board, each) for board, each in stored if board not in boards]

        assert self._world.judge
        for board, problem in stored:
            for moves in problem.solutions:
                if board not in self._solutions and self._world.judge(problem.game, moves).solved:
                    self._solutions[board] = moves
        entries = (self._format.entry(problem, self._solutions.get(board)) for board, problem in stored)
        if content != "".join([self._heading, *entries]).encode():
            folders.keep_copy(self._path, content)  # saving would drop someone's notes or solutions

    def known(self, problem: Problem) -> str | None:
        """A stored solution, which has been replayed."""
        return self._solutions.get(_board_of(problem))

    def add(self, problem: Problem, moves: str) -> None:
        board = _board_of(problem)
        if self._solutions.get(board) != moves:
            self._solutions[board], self._has_news = moves, True
            for place in (entries := self._entries[board]):
                entries[place] = self._format.entry(self._problems[place][1], moves)

    def is_due(self) -> bool:
        return not self._has_news or time.monotonic() >= self._next_save

    def save(self) -> None:
        if self._has_news:
            started = time.monotonic()
            entries = (self._entries[board][place] for place, (board, _) in enumerate(self._problems))
            content = "".join([self._heading, *entries]).encode()
            folders.save(self._path.parent, {self._path.name: content}, KEPT * bool(self._solutions))
            self._has_news, took = False, time.monotonic() - started
            self._next_save = started + took + min(PAUSE * took, 1.0)


def _board_of(problem: Problem) -> str:
    return show(problem.game, problem.game.start())


@contextmanager
def opened(path: Path, job: Job, source: Source) -> Iterator[SolutionFile]:
    """One process writes it at a time. What is unsaved is saved when the block ends, however it ends."""
    if job.world.solution_format is None:
        raise InputError(f"{job.world.name} has no file format for solutions. Use --json, and keep that.")
    with folders.naming(path, "--out takes the name of a file for the solutions."):
        target = folders.replaceable(path)
        if source is not None and path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(f"{path} is the input. Choose another file for the solutions.")
    target = target if path.is_symlink() else path
    with folders.locked(target.parent, "a solver", target.name):
        file = SolutionFile(target, job, source)
        try:
            yield file
        finally:
            file.save()
