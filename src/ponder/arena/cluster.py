"""Plays an experiment's tasks on the workers of a Dask scheduler.

Users' files travel as bytes, into folders named by their content, so files of one name never mix, and the
scheduler imports none of them.
"""

import contextlib
import hashlib
import multiprocessing
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from typing import Any

from ponder.arena import processes
from ponder.arena.experiment import Experiment, Result, Task
from ponder.arena.sources import Packed, packed_code, packed_data
from ponder.core import cache, folders
from ponder.core.errors import AgentError, InputError, needed
from ponder.native.origins import source_digest

SECONDS_TO_CONNECT, SECONDS_FOR_A_WORKER = 10, 60
HOME = "\0home\0"  # stands for a worker's cache folder
EXPERIMENTS_KEPT = 2


@dataclass(frozen=True)
class Parcel:
    experiment: Experiment
    """Its references to files start with HOME."""
    folders: dict[str, dict[str, bytes]]
    ponder: str


def pack(experiment: Experiment) -> Parcel:
    if not experiment.is_portable():
        raise InputError("A cluster needs its world and agents as names or files, not as Python objects.")
    packed: dict[str, dict[str, bytes]] = {}

    def send(reference: Any, packing: Callable[[Any], Packed | None] = packed_code) -> Any:
        if not (found := reference and packing(reference)):
            return reference
        packed[name := hashlib.sha256(pickle.dumps(found.files)).hexdigest()[:32]] = found.files
        return f"{HOME}/{cache.path_of(name).name}{found.reference}"

    entries = (
        replace(each, agent=send(each.agent), heuristic=send(each.heuristic)) for each in experiment.entries
    )
    source = send(experiment.source, packed_data)
    return Parcel(
        replace(experiment, world=send(experiment.world), entries=tuple(entries), source=source),
        packed,
        source_digest(),
    )


def unpack(parcel: Parcel) -> Experiment:
    if parcel.ponder != source_digest():
        raise InputError("A worker has another version of Ponder. Install the same one on every machine.")
    cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, contents in parcel.folders.items():
        home = cache.path_of(name)
        for file, content in contents.items():
            if not folders.holds(home / file, content):
                (home / file).parent.mkdir(parents=True, exist_ok=True)
                folders.save(home, {file: content})
        cache.mark_used(name)

    def arrive(reference: Any) -> Any:
        return reference.replace(HOME, str(cache.folder())) if isinstance(reference, str) else reference

    sent = parcel.experiment
    entries = tuple(
        replace(each, agent=arrive(each.agent), heuristic=arrive(each.heuristic)) for each in sent.entries
    )
    return replace(sent, world=arrive(sent.world), entries=entries, source=arrive(sent.source))


_pools: dict[str, Any] = {}  # a worker's, by the name of the run
_unpacking = threading.Lock()


def _play(name: str, parcel: bytes, task: tuple[int, int, int]) -> list[Result]:
    """In a process apart, since a worker's own threads draw from `random`, and it outlives the experiment."""
    import distributed

    with _unpacking:
        if name not in _pools:
            multiprocessing.current_process().daemon = False  # or it could start no process
            _pools[name] = processes.start(
                unpack(pickle.loads(parcel)), distributed.get_worker().state.nthreads
            )
            if len(_pools) > EXPERIMENTS_KEPT:
                _pools.pop(next(iter(_pools))).shutdown(wait=False)
        future = _pools[name].submit(processes.play, Task(task[0], range(*task[1:])))
    results: list[Result] = future.result()
    return results


@contextlib.contextmanager
def connect(
    address: str, experiment: Experiment
) -> Iterator[tuple[Callable[[Task], Future[list[Result]]], int]]:
    """What submits a task, and how many threads the workers have."""
    distributed = needed("distributed", "cluster", "A cluster")
    parcel = pickle.dumps(pack(experiment))
    name = uuid.uuid4().hex
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError(f"The scheduler at {address} has no workers.") from None
        # As a task, and not scattered data, so that the scheduler can make it again for a lost worker.
        sent, executor = client.submit(bytes, parcel, key=f"parcel-{name}"), client.get_executor(pure=False)
        try:
            yield (
                lambda task: executor.submit(
                    _play, name, sent, (task.point, task.trials.start, task.trials.stop)
                ),
                sum(client.nthreads().values()),
            )
        except distributed.KilledWorker:
            raise AgentError("Several workers died while playing the same trials.") from None
        except (CancelledError, distributed.client.FutureCancelledError, distributed.comm.CommClosedError):
            raise InputError(f"The scheduler at {address} was lost.") from None
