"""Wall time and peak memory of one run of the command."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """The peak, summed over all its processes."""
    status: int


def cache_variables(cache: Path) -> dict[str, str]:
    return {"LEMMALAB_CACHE": str(cache), "NUMBA_CACHE_DIR": str(cache / "numba")}


def measure(arguments: list[str], folder: Path, cache: Path) -> Usage:
    command, environment = [sys.executable, "-m", "lemmalab", *arguments], os.environ | cache_variables(cache)
    started, ended, sizes = time.perf_counter(), threading.Event(), [0]
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)

    def watch(root: psutil.Process) -> None:
        while not ended.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                sizes.append(sum(part.memory_info().rss for part in (root, *root.children(recursive=True))))

    threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
    status = process.wait()
    ended.set()
    return Usage(time.perf_counter() - started, max(sizes) / 1e6, status)
