"""For every package: write files so that none is ever left half written, and tell their contents apart."""

import hashlib
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import locket

from lemmalab.statements.core.errors import InputError


def digest(*parts: str | bytes) -> str:
    """SHA-256 in hex. Several parts are digested one by one first, so that their boundaries count."""
    whole = parts[0] if len(parts) == 1 else "".join(map(digest, parts))
    return hashlib.sha256(whole.encode() if isinstance(whole, str) else whole).hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path beside `path`, which takes its place if the block ends well."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: Path, contents: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(contents.encode() if isinstance(contents, str) else contents)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other thread or process holds the folder, and hold it. The lock ends with its process."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locket.lock_file(str(folder.resolve() / ".lemmalab.lock")))
        except OSError as error:
            raise InputError(f"{folder}: cannot write in it: {error.strerror}") from None
        yield
