"""How many jobs run at once when the user does not say."""

import os


def available_cores() -> int:
    """Those that this process may use, which a container or `taskset` can make fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
