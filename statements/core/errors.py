"""The errors that reach a user as one message."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path


class InputError(ValueError):
    """Bad usage or input. The message names the file, the key and the cause."""


class StatementError(TypeError):
    """A statement is ill-formed or ill-typed, raised where it is written."""


def reject_unknown_keys(given: Iterable[str], known: Iterable[str], kind: str = "key") -> None:
    """Refuse the first name that is not known, and suggest the nearest that is."""
    choices = set(known)
    for name in given:
        if name not in choices:
            known = sorted(choices)
            lowered = {option.lower(): option for option in known}
            close = difflib.get_close_matches(str(name).lower(), lowered, n=1, cutoff=0.5)
            options = ", ".join(known[:40]) or "none"
            hint = f"did you mean {lowered[close[0]]!r}?" if close else f"the choices are {options}"
            raise InputError(f"unknown {kind} {name!r}: {hint}")


def described(error: Exception) -> str:
    """An unexpected error in one line, with the place that raised it."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
