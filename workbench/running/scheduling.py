"""Run tasks on this machine's cores, yielding each result as it ends."""

import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from lemmalab.running.cores import available_cores
from lemmalab.running.tasks import Answer, Task
from lemmalab.running.worker import Worker


def run_locally(tasks: Sequence[Task], jobs: int | None) -> Iterator[tuple[Task, Answer]]:
    workers = [Worker() for _ in range(min(jobs or available_cores(), len(tasks)))]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> tuple[Task, Answer]:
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
