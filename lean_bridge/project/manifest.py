"""What a project's folder remembers between runs: what was generated, and what Lean made of it."""

from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

from lemmalab.lean_bridge.printing.library import Unit
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file

LayoutName: TypeAlias = Literal["lake", "prove2me"]
State: TypeAlias = Literal["unchecked", "rejected", "stated", "proved"]
Model = TypeVar("Model", bound=BaseModel)
FILE_NAME = "lemmalab.json"


class Pin(BaseModel, frozen=True):
    toolchain: str
    mathlib: str | None
    """A tag or commit. None is Lean alone."""


class Status(BaseModel):
    state: State
    has_own_sorry: bool = False
    """False for a `stated` theorem whose own proof is complete, but rests on an unproved import."""
    messages: list[str] = []
    axioms: list[str] = []
    lean: str = ""
    edits: dict[str, str] = {}
    """For each file that it rests on, a digest of the user's text. Empty where there was no edit."""


class Entry(BaseModel):
    """One milestone."""

    name: str
    file: str
    digest: str
    uses: tuple[str, ...] = ()
    refutation: Refutation | None = None
    disproof: str | None = None
    status: Status | None = None


class Manifest(BaseModel):
    format: Literal[1] = 1
    layout: LayoutName
    pin: Pin
    theorems: dict[str, Entry] = {}
    definitions: dict[str, Unit] = {}
    generated: dict[str, str] = {}
    """Each file as lemmalab last wrote it, which is how the user's edits are told apart."""

    def save(self, folder: Path) -> None:
        write_file(folder / FILE_NAME, self.model_dump_json(indent=1) + "\n")


def load_manifest(folder: Path) -> Manifest | None:
    return load_model(folder / FILE_NAME, Manifest)


def load_model(path: Path, model: type[Model]) -> Model | None:
    text = read_source(path)
    try:
        return None if text is None else model.model_validate_json(text)
    except ValidationError:
        raise InputError(f"{path} is damaged: delete it, and your files will be kept") from None


def read_source(path: Path) -> str | None:
    """None if there is no such file."""
    try:
        return path.read_text(encoding="utf-8")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: it is not UTF-8 text") from None
