"""Start the child processes of `worker.py`. This module is light, so one can start before sympy loads."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from lemmalab.statements.core.collector import collect_garbage_seldom

Child: TypeAlias = "subprocess.Popen[bytes]"

# Sums in a threaded BLAS depend on the thread count, and the jobs already use the cores.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)
_KEPT_MEMORY = {"MALLOC_TOP_PAD_": str(2**26)}
"""Without it, glibc hands each large array's pages back, and the next array has to fault them in again."""
_waiting: list[Child] = []


def new_child() -> Child:
    try:
        return _waiting.pop()
    except IndexError:
        return _started()


def stop(child: Child) -> None:
    child.kill()
    child.wait()


@contextmanager
def head_start() -> Iterator[None]:
    """One child loads its libraries while this process loads its own. It is stopped if not needed."""
    _waiting.append(_started())
    try:
        yield
    finally:
        while _waiting:
            stop(_waiting.pop())


def _started() -> Child:
    # -P keeps the user's working directory, and any numpy.py in it, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    environment = {**os.environ, **ONE_THREAD, **_KEPT_MEMORY, "PYTHONHASHSEED": "0"}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


if __name__ == "__main__":
    collect_garbage_seldom()
    from lemmalab.running.worker import serve

    serve()
