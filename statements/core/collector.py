"""The pace of the garbage collector. At its default it takes a fifth of a search, and a third of a start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SELDOM = 100_000, 20, 20


def collect_garbage_seldom() -> None:
    """For lemmalab's own processes."""
    gc.set_threshold(*_SELDOM)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work in a caller's process, which gets its own pace back. It also serves as a decorator."""
    before = gc.get_threshold()
    if not 0 < before[0] < _SELDOM[0]:
        yield
        return
    collect_garbage_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*before)
