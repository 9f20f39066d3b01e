"""How long work in any package tells of its progress."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with the amount done, and with the total once that is known."""


def unwatched(done: int, total: int | None) -> None:
    """The `Progress` of work that nobody watches."""
