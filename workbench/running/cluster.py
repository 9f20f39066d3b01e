"""Run tasks on a Dask cluster, yielding each result as it ends."""

import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from lemmalab.running.cache import code_digest
from lemmalab.running.tasks import Answer, Task
from lemmalab.running.worker import run_isolated
from lemmalab.statements.core.errors import InputError

_CONNECT_SECONDS = 10
WORKER_SECONDS = 30
"""How long the cluster may be without a worker. One that scales on demand starts them once it has tasks."""
_SAME_VERSIONS = "the scheduler and every worker need this machine's versions of lemmalab and its libraries"


def _run_on_worker(task: bytes, expected_code: str) -> Answer | None:
    """None if the worker has other code. The task comes pickled, as other code might not read it."""
    return run_isolated(pickle.loads(task)) if code_digest() == expected_code else None


def run_on_cluster(tasks: Sequence[Task], address: str) -> Iterator[tuple[Task, Answer]]:
    """Dask reruns the tasks of a worker that is lost."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: install lemmalab with its extra `cluster`") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(f"--scheduler: cannot reach {address}: {error}") from None
    try:
        with client:
            submit, code = client.submit, code_digest()
            futures = {submit(_run_on_worker, pickle.dumps(task), code, pure=False): task for task in tasks}
            for future in _as_completed(client, list(futures)):
                try:
                    answer = future.result()
                except distributed.KilledWorker:
                    answer = Answer(
                        result=futures[future].failed("Every worker that took this task was lost.")
                    )
                if answer is None:
                    raise InputError(f"a worker has other versions: {_SAME_VERSIONS}")
                yield futures[future], answer
    except InputError as error:
        raise InputError(f"--scheduler {address}: {error}") from None
    except Exception as error:
        # A task catches its own errors, so this one is from the connection or from loading our code.
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
        raise InputError(f"--scheduler {address}: the cluster failed ({cause}); {_SAME_VERSIONS}") from None


def _as_completed(client: Any, futures: list[Any]) -> Iterator[Any]:
    import distributed

    last_seen, has_said = time.monotonic(), False
    while futures:
        with suppress(TimeoutError), client.as_current():
            distributed.wait(futures, timeout=1, return_when="FIRST_COMPLETED")
        done = {future for future in futures if future.done()}
        yield from (future for future in futures if future in done)
        futures = [future for future in futures if future not in done]
        if done or client.nthreads():
            last_seen = time.monotonic()
        elif not has_said:
            print(f"The scheduler has no worker. Waiting {WORKER_SECONDS} s for one.", file=sys.stderr)
            last_seen, has_said = time.monotonic(), True
        elif time.monotonic() - last_seen > WORKER_SECONDS:
            raise InputError(
                f"it has had no worker for {WORKER_SECONDS} s: start one with `dask worker`. "
                f"If one has quit, see its log: {_SAME_VERSIONS}"
            )
