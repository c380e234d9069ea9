"""Runs a sweep on a Dask cluster, whose workers have pseudo but none of the user's files."""

import hashlib
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pseudo.api.batch import Batch
from pseudo.diagnostics import PseudoError, fault
from pseudo.experiments.schedule import Schedule

PIECE_SECONDS = 0.5
CONNECT_SECONDS, NO_WORKER_SECONDS = 10, 60
# One piece runs on each worker while the next is on its way.
PIECES_PER_WORKER, MOST_PIECES = 2, 512
_MOST_BATCHES = 4

_batches: dict[str, Batch] = {}
_running = threading.Lock()


def run_on_cluster(batch: Batch, schedule: Schedule, cluster: Any) -> None:
    """`cluster` is a scheduler's address, or a Dask client or cluster."""
    try:
        shipped = batch.shipped()
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise fault("an input cannot be copied to the cluster", None, str(error)) from None
    name = hashlib.sha256(shipped).hexdigest()
    with _connected(cluster) as client:
        # A task, unlike scattered data, is made again if the worker that holds it is lost.
        held = client.submit(bytes, shipped, key=f"pseudo-sweep-{name}")

        def run(cells: range, seconds: float) -> Any:
            arguments = name, held, cells.start, cells.stop, seconds
            return pickle.loads(client.submit(_run_piece, *arguments, pure=False).result())

        def feed() -> None:
            try:
                schedule.work(run, PIECE_SECONDS)
            except BaseException as error:
                schedule.close(error if isinstance(error, PseudoError | OSError) else _failed(error))

        feeders = 0
        try:
            while schedule.left and not schedule.is_closed:
                wanted = min(PIECES_PER_WORKER * _worker_count(client), MOST_PIECES)
                for _ in range(wanted - feeders):
                    threading.Thread(target=feed, daemon=True).start()
                feeders = max(feeders, wanted)
                all(schedule.wait() for _ in range(20))
        finally:
            schedule.close()


def _worker_count(client: Any) -> int:
    try:
        client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
        return len(client.nthreads())
    except TimeoutError:
        raise fault(f"the cluster has had no worker for {NO_WORKER_SECONDS} s") from None
    except Exception as error:
        raise _failed(error) from None


def _failed(error: BaseException) -> PseudoError:
    fix = "check that it is up, and that each worker has this release of pseudo and of Python"
    return fault("the cluster could not run the sweep", None, f"{type(error).__name__}: {error}", fix)


@contextmanager
def _connected(cluster: Any) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise fault("a cluster needs Dask", fix="pip install 'pseudo-textbook[cluster]'") from None
    if isinstance(cluster, distributed.Client):
        yield cluster
        return
    if not cluster:  # Dask would start a cluster of its own.
        raise fault("the cluster's address is empty")
    connect: Any = distributed.Client
    try:
        client = connect(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        fix = "give the scheduler's address, such as tcp://127.0.0.1:8786"
        raise fault(f"cannot reach a Dask scheduler at {cluster}", None, str(error), fix) from None
    try:
        yield client
    finally:
        client.close()


def _run_piece(name: str, shipped: bytes, start: int, stop: int, seconds: float) -> bytes:
    """Runs on a worker, whose threads take turns, since a batch serves one caller at a time."""
    with _running:
        _batches[name] = batch = _batches.pop(name, None) or Batch.received(shipped)
        if len(_batches) > _MOST_BATCHES:
            del _batches[next(iter(_batches))]
        return pickle.dumps(batch.run(range(start, stop), seconds))
