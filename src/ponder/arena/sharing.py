"""Shares an experiment's trials out among threads, processes or a cluster. Results come in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from ponder.arena import cluster, processes
from ponder.arena.experiment import Experiment, Field, Result, Task
from ponder.core import workers

TASK_SECONDS, TASKS_A_CORE = 0.1, 4
MOST_TRIALS_A_TASK, GROWTH = 2**15, 8
SECONDS_WORTH_PROCESSES = 3.0


@dataclass(frozen=True)
class Crew:
    submit: Callable[[Task], Future[list[Result]]]
    in_flight: int
    """How many tasks keep it busy."""


class Pace:
    """Cuts trials into tasks that each take a moment, by how long the last ones took."""

    def __init__(self, work: Iterable[Task], grain: int) -> None:
        """Tasks end on multiples of `grain`."""
        self._work, self._size = deque(each for each in work if each.trials), 1
        self._grain = grain
        self._left = sum(len(each.trials) for each in self._work)
        self.seconds_left = self._each = 0.0

    def next_task(self, hands: int) -> Task | None:
        if not self._work:
            return None
        point, trials = self._work.popleft()
        size = min(self._size, self._left // hands + 1)  # smaller at the end, so that all finish together
        size += -(trials.start + size) % self._grain
        if trials[size:]:
            self._work.appendleft(Task(point, trials[size:]))
        self._left -= len(trials[:size])
        return Task(point, trials[:size])

    def note(self, task: Task, results: list[Result]) -> None:
        each = max(sum(result.seconds for result in results), 1e-9) / len(task.trials)
        self._size = max(1, min(int(TASK_SECONDS / each), GROWTH * self._size, MOST_TRIALS_A_TASK))
        # One slow task says little, since it may have paid for compiling or loading.
        self.seconds_left, self._each = min(each, self._each) * self._left, each


def play_all(
    field: Field, work: Sequence[Task], cores: int, address: str | None
) -> Generator[Result, None, None]:
    """Python agents hold the global lock, so they start here, and move to processes if that pays."""
    is_threadable, grain = field.at(0)[1].is_threadable, field.at(0)[1].grain
    may_move = cores > 1 and not is_threadable and field.experiment.is_portable() and not address
    pace, running = Pace(work, grain), deque[tuple[Task, Future[list[Result]]]]()
    with ExitStack() as stack:
        if address and work:
            submit, threads = stack.enter_context(cluster.connect(address, field.experiment))
            crew = Crew(submit, TASKS_A_CORE * threads)
        else:
            crew = (
                stack.enter_context(_threads(field, cores))
                if is_threadable
                else Crew(partial(_here, field), 1)
            )
        while True:
            while len(running) < crew.in_flight and (task := pace.next_task(crew.in_flight)):
                running.append((task, crew.submit(task)))
            if not running:
                return
            task, future = running.popleft()
            pace.note(task, results := workers.wait(future))
            yield from results
            if may_move and pace.seconds_left > SECONDS_WORTH_PROCESSES:
                crew, may_move = stack.enter_context(_processes(field.experiment, cores)), False


def _here(field: Field, task: Task) -> Future[list[Result]]:
    future = Future[list[Result]]()
    future.set_result(field.play(task))
    return future


@contextmanager
def _threads(field: Field, cores: int) -> Iterator[Crew]:
    with workers.pool(cores) as submit:
        yield Crew(lambda task: submit(partial(field.play, task)), 1 if cores == 1 else TASKS_A_CORE * cores)


@contextmanager
def _processes(experiment: Experiment, cores: int) -> Iterator[Crew]:
    with processes.pool(experiment, cores) as pool:
        yield Crew(partial(pool.submit, processes.play), TASKS_A_CORE * cores)
