"""What a user's code reads while it runs, so that a result is reused only while all of that is unchanged.

Python's audit events report files, folders and imports. Lookups of a path or of an environment variable
raise no event, so those two functions are wrapped. Only a worker's own process is ever watched.
"""

import hashlib
import os
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec, source_from_cache
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from types import FrameType
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

from lemmalab.statements.core.files import digest

LIBRARIES = {
    **{name: name for name in ("hypothesis", "llvmlite", "mpmath", "networkx", "numba", "numpy", "scipy")},
    "sympy": "sympy",
    "pydantic": "pydantic",
    "flint": "python-flint",
    "ot": "pot",
    "z3": "z3-solver",
}
"""By module, the distributions that a verdict depends on. Their versions stand for their files."""
_OUR_PACKAGES = ("", ".statements", ".witnesses", ".lean_bridge", ".reports")
_OUT_OF_SIGHT = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "socket.connect")

Kind: TypeAlias = Literal["file", "listing", "path", "variable", "folder"]
_stat = os.stat


class Reads(BaseModel):
    states: dict[Kind, dict[str, str]] = {}
    """By kind and by name, what `state_of` gave when it was first read."""
    complete: bool = True
    """False if the code also ran a program or opened a connection, whose inputs cannot be known."""

    def changed(self, *kinds: Kind) -> Iterator[str]:
        for kind in kinds or self.states:
            yield from (
                name for name, old in self.states.get(kind, {}).items() if state_of(kind, name) != old
            )

    @property
    def are_current(self) -> bool:
        return self.complete and next(self.changed(), None) is None


def state_of(kind: Kind, name: str) -> str:
    """A text that differs whenever reading it would give something else."""
    if kind == "variable":
        return digest(ascii(os.environ.get(name)))
    try:
        if kind == "folder":
            return os.getcwd()
        if kind == "listing":
            return digest(ascii(sorted(os.listdir(name))))
        mode = _stat(name).st_mode
        if kind == "path" or not S_ISREG(mode):
            return "folder" if S_ISDIR(mode) else "file" if S_ISREG(mode) else "device"
        with open(name, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return "absent"


class Watcher:
    """It never forgets, as a process may keep what it read for one task and use it in the next."""

    def __init__(self) -> None:
        self.reads = Reads()
        self._busy = threading.local()
        self._known: tuple[str, ...] = ()

    def start(self) -> None:
        if self._known:
            return
        specs = map(find_spec, [*LIBRARIES, *(f"lemmalab{name}" for name in _OUR_PACKAGES)])
        self._known = tuple(os.path.dirname(spec.origin) + os.sep for spec in specs if spec and spec.origin)
        # A compiled module is trusted by size and whole seconds, so a quick edit could be missed.
        sys.dont_write_bytecode = True
        self._note("folder", ".")
        self._note("variable", "PYTHONPATH")
        sys.addaudithook(self._heard)
        os.stat = self._wrapped(os.stat, "os.stat", 0)
        environ = type(os.environ)
        environ.__getitem__ = self._wrapped(environ.__getitem__, "os.getenv", 1)  # type: ignore[method-assign]

    def _wrapped(self, function: Callable[..., Any], event: str, place: int) -> Callable[..., Any]:
        def audited(*arguments: Any, **options: Any) -> Any:
            self._heard(event, arguments[place:] or (None,))
            return function(*arguments, **options)

        return audited

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or getattr(self._busy, "is_set", False):
            return
        self._busy.is_set = True
        try:
            self._record(event, *arguments)
        finally:
            self._busy.is_set = False

    def _record(self, event: str, subject: Any = None, *details: Any) -> None:
        reader = self._reader(sys._getframe())
        if event == "import":
            self._record_import(subject, details[0])
        elif event == "open" and reader == "import" and isinstance(subject, str):
            with suppress(ValueError):
                subject = source_from_cache(subject)
            self._note_path("file", subject)
        elif reader != "user":
            return
        elif event in _OUT_OF_SIGHT:
            self.reads.complete = False
        elif event == "os.getenv":
            self._note("variable", str(subject))
        elif not (event == "open" and details[1] & (os.O_WRONLY | os.O_TRUNC)):
            self._note_path(_KINDS[event], "." if subject is None else subject)

    def _record_import(self, name: str, extension: str | None) -> None:
        """A module of the same name may appear earlier on the path, or where there was none."""
        if extension is not None:
            self._note_path("file", extension)
        elif "." not in name and name not in {*sys.stdlib_module_names, *LIBRARIES, "lemmalab"}:
            for folder in sys.path:
                self._note_path("path", os.path.join(folder, name))
                self._note_path("path", os.path.join(folder, f"{name}.py"))

    def _reader(self, innermost: FrameType) -> Literal["user", "import", "lemmalab"]:
        frame: FrameType | None = innermost
        while frame is not None:
            file = frame.f_code.co_filename
            if file.startswith("<frozen importlib"):
                return "import"
            if not (file.startswith("<") or self._is_known(file)):
                return "user"
            frame = frame.f_back
        return "lemmalab"

    def _is_known(self, file: str) -> bool:
        return file.startswith(self._known) or (file.startswith(_STANDARD) and "-packages" not in file)

    def _note_path(self, kind: Kind, path: Any) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            name = str(Path(os.fsdecode(path)).absolute())
            if not self._is_known(name):
                self._note(kind, name)

    def _note(self, kind: Kind, name: str) -> None:
        states = self.reads.states.setdefault(kind, {})
        if name not in states:
            states[name] = state_of(kind, name)
            if kind == "file" and states[name] == "device":
                self.reads.complete = False


_STANDARD = sysconfig.get_path("stdlib") + os.sep
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["open", "sqlite3.connect", "ctypes.dlopen"], "file"),
    **dict.fromkeys(["os.listdir", "os.scandir"], "listing"),
    "os.stat": "path",
}
_EVENTS = {"import", "os.getenv", *_KINDS, *_OUT_OF_SIGHT}
