"""Run tasks on this machine's cores or on a Dask cluster, yielding each result as it ends."""

import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from lemmalab.running.cache import code_digest
from lemmalab.running.cores import available_cores
from lemmalab.running.tasks import Task
from lemmalab.running.worker import Worker, run_isolated
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.verdicts.results import Result

_CONNECT_SECONDS = 10


def run_locally(tasks: Sequence[Task], jobs: int | None) -> Iterator[tuple[Task, Result]]:
    workers = [Worker() for _ in range(min(jobs or available_cores(), len(tasks)))]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> tuple[Task, Result]:
        worker = idle.get()
        try:
            return task, worker.run(task)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield from (future.result() for future in as_completed([threads.submit(run, task) for task in tasks]))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


def _run_on_worker(task: Task, expected_code: str) -> Result:
    if code_digest() != expected_code:
        raise InputError(
            "--scheduler: a worker has other versions of lemmalab or its libraries than this machine"
        )
    return run_isolated(task)


def run_on_cluster(tasks: Sequence[Task], address: str) -> Iterator[tuple[Task, Result]]:
    """Dask reruns the tasks of a worker that is lost."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: install lemmalab with its extra `cluster`") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: cannot reach {address}: {error}") from None
    with client:
        futures = {client.submit(_run_on_worker, task, code_digest(), pure=False): task for task in tasks}
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except distributed.KilledWorker:
                yield futures[future], futures[future].failed("Every worker that took this task was lost.")
