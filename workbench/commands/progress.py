"""The progress bar of every command that computes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lemmalab.statements.core.progress import Progress, unwatched


@contextmanager
def progress_bar(waiting: str, counting: str) -> Iterator[Progress]:
    """It shows on a terminal only, with the words `waiting` until the total is known."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(waiting, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description=counting if total else None
        )
