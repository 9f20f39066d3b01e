"""Run tasks in a child process, so that an evaluator that crashes or hangs takes one task down, not all."""

import os
import pickle
import queue
import threading
from typing import IO, Any

from lemmalab.inputs.sources import CatalogueSource, ClaimSource, PythonSource
from lemmalab.inputs.user_files import before_running
from lemmalab.running.reads import Reads, Watcher
from lemmalab.running.spawning import Child, new_child, stop
from lemmalab.running.tasks import Answer, Task


class Worker:
    """It starts its process when first needed, and again after losing it."""

    def __init__(self) -> None:
        self._process: Child | None = None
        self._loaded: PythonSource | None = None
        self._reads = Reads()

    def run(self, task: Task) -> Answer:
        """A process that read something since changed may still hold the old contents, so it is replaced."""
        if next(self._reads.changed("file", "listing", "path"), None) is not None:
            self.stop()
        answer = self._answer(task)
        self._reads = answer.reads if answer.reads.states else self._reads
        return answer

    def _answer(self, task: Task) -> Answer:
        if isinstance(task.source, PythonSource) and task.source != self._loaded:
            # Two files, or two versions of one, may import different modules of the same name.
            if self._loaded is not None:
                self.stop()
            self._loaded = task.source
        if self._process is None or self._process.poll() is not None:
            self._process = new_child()
        process, timed_out = self._process, threading.Event()
        assert process.stdin is not None and process.stdout is not None

        def give_up() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(task.seconds_allowed, give_up)
        timer.daemon = True
        timer.start()
        try:
            _send(task, process.stdin)
            answer: Answer = pickle.load(process.stdout)
            return answer
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if timed_out.is_set():
                cause = f"An evaluator was stopped after {task.seconds_allowed:g} s (see --timeout)."
            else:
                cause = f"An evaluator crashed its process (exit status {process.returncode})."
            return Answer(result=task.failed(cause))
        finally:
            timer.cancel()

    def stop(self) -> None:
        process, self._process, self._reads = self._process, None, Reads()
        if process is not None:
            stop(process)


def _send(message: Any, stream: IO[bytes]) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _receive(stream: IO[bytes], tasks: "queue.Queue[Task]") -> None:
    """The end of the stream means that the parent is gone, even if a task is still running."""
    try:
        while True:
            tasks.put(pickle.load(stream))
    finally:
        os._exit(0)


def serve() -> None:
    """The child's loop. Whatever an evaluator prints goes to standard error."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: queue.Queue[Task] = queue.Queue()
    threading.Thread(target=_receive, args=(requests, tasks), daemon=True).start()
    watcher = Watcher()
    before_running.append(watcher.start)
    while True:
        task = tasks.get()
        result = task.run()
        is_built_in = isinstance(task.source, CatalogueSource | ClaimSource)
        _send(Answer(result=result, reads=Reads() if is_built_in else watcher.reads), answers)


_of_this_thread = threading.local()


def run_isolated(task: Task) -> Answer:
    """On this thread's own worker, which lives as long as the thread does."""
    if not hasattr(_of_this_thread, "worker"):
        _of_this_thread.worker = Worker()
    answer: Answer = _of_this_thread.worker.run(task)
    return answer
