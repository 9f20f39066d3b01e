"""The progress bar of every command that computes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(waiting: str, counting: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """None where standard error is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(waiting, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description=counting if total else None
        )
